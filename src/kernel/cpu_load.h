/* cpu_load.h: how long some cores have been busy, by Linux's /proc/stat. */
#pragma once
#include <sched.h>
#include <stdbool.h>

/* Their user and system time since the machine started, with or without that of niced processes. It is 0 if the file
 * cannot be read. */
double cpu_busy_seconds(const char *path, const cpu_set_t *cores, bool with_niced);
