#include "kernel/cpu_quota.h"

#include <math.h>
#include <stdio.h>

#include "base/buffer.h"

enum { MOUNT_ROOT = 3, MOUNT_POINT = 4 }; /* fields of mountinfo, from 0: see proc(5) */

/* The whole of a small file, or nothing if it cannot be read. The caller frees it. */
static Buffer read_file(const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	FILE *in = fopen(path, "re");
	Buffer text = {0};

	for (int byte; in && (byte = getc_unlocked(in)) != EOF;)
		buffer_put(&text, (char)byte);
	if (in)
		fclose(in);
	free(path);
	return text;
}

/* The first or second number of a file. A word such as "max" gives 0. */
static double read_number(const char *folder, const char *name, bool second)
{
	Buffer text = read_file(folder, name);
	char *rest;
	const double first = strtod(buffer_string(&text), &rest), number = second ? strtod(rest, NULL) : first;

	free(text.at);
	return number;
}

static double group_quota(const char *folder, bool v2)
{
	const double quota = read_number(folder, v2 ? "cpu.max" : "cpu.cfs_quota_us", false);
	const double period = quota > 0 ? read_number(folder, v2 ? "cpu.max" : "cpu.cfs_period_us", v2) : 0;

	return period > 0 ? quota / period : INFINITY;
}

static bool lists_cpu(Span list)
{
	for (Span name; span_field(&list, ',', &name);)
		if (span_is(name, "cpu"))
			return true;
	return false;
}

/* Finds the process's group among lines of "number:controllers:path". That of v2 names no controller. */
static bool find_group(Span lines, bool v2, Span *group)
{
	for (Span number, controllers; span_field(&lines, '\n', group);)
		if (span_field(group, ':', &number) && span_field(group, ':', &controllers) &&
		    (v2 ? !controllers.size : lists_cpu(controllers)))
			return true;
	return false;
}

/* The quota under one line of mountinfo. A container mounts its own group, so the mount's root is cut from the path. */
static double mount_quota(const char *root, Span line, Span groups)
{
	Span fields[MOUNT_POINT + 1] = {0}, field = {0}, type = {0}, options = {0}, group;

	for (size_t i = 0; span_field(&line, ' ', &field) && !span_is(field, "-"); i++)
		if (i < COUNT_OF(fields))
			fields[i] = field;
	if (!fields[MOUNT_POINT].size || !span_field(&line, ' ', &type) || !span_field(&line, ' ', &field) ||
	    !span_field(&line, ' ', &options))
		return INFINITY;
	const bool v2 = span_is(type, "cgroup2");
	const Span top = span_is(fields[MOUNT_ROOT], "/") ? span_of("") : fields[MOUNT_ROOT];

	if (!(v2 || (span_is(type, "cgroup") && lists_cpu(options))) || !find_group(groups, v2, &group))
		return INFINITY;
	const bool inside = group.size > top.size && memcmp(group.data, top.data, top.size) == 0;
	Buffer folder = {0};
	double quota = INFINITY;

	buffer_add(&folder, span_of(root));
	buffer_add(&folder, fields[MOUNT_POINT]);
	const size_t mount_size = folder.count;

	if (inside)
		buffer_add(&folder, span_skip(group, top.size));
	for (buffer_put(&folder, '/'); folder.count-- > mount_size;)
		if (folder.at[folder.count] == '/')
			quota = MIN(quota, group_quota(buffer_string(&folder), v2));
	free(folder.at);
	return quota;
}

double cpu_quota(const char *root)
{
	const Buffer groups = read_file(root, "proc/self/cgroup"), mounts = read_file(root, "proc/self/mountinfo");
	double quota = INFINITY;

	for (Span lines = buffer_span(&mounts), line; span_field(&lines, '\n', &line);)
		quota = MIN(quota, mount_quota(root, line, buffer_span(&groups)));
	free(groups.at);
	free(mounts.at);
	return quota;
}
