/* cpu_quota.h: the processor time that Linux's control groups allow this process, as `docker run --cpus` sets it.
 *
 * A quota hides no core, so OpenMP would start a thread for each, and they would all be throttled together.
 */
#pragma once

/* The tightest quota of the process's group and the groups above it, in cores, under cgroup v1 or v2. It is infinite
 * if there is none or it cannot be read. `root` goes before every path: "" for this machine.
 */
double cpu_quota(const char *root);
