/* CPU quotas, on mock trees laid out as Docker, Kubernetes and systemd lay out the real ones. */
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "kernel/cpu_quota.h"
#include "unit.h"

#define V2_MOUNT "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
	(void)info, (void)type, (void)place;
	return remove(path);
}

/* `files` holds paths and their contents in turn. */
static void assert_quota(double expected, const char *const *files)
{
	char *root = string_printf("%s/quota-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");

	assert_non_null(mkdtemp(root));
	for (; *files; files += 2) {
		char *path = string_printf("%s/%s", root, files[0]);

		for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
			*slash = 0;
			mkdir(path, S_IRWXU);
		}
		FILE *out = fopen(path, "w");

		assert_non_null(out);
		fputs(files[1], out);
		fclose(out);
		free(path);
	}
	const double quota = cpu_quota(root);

	nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	free(root);
	assert_true(quota == expected);
}

#define ASSERT_QUOTA(expected, groups, mounts, ...)                                                                    \
	assert_quota(expected, (const char *const[]){"proc/self/cgroup", (groups), "proc/self/mountinfo", (mounts),    \
	                                             __VA_ARGS__, NULL})

TEST(test_v2_takes_the_tightest_group_on_the_way_up)
{
	ASSERT_QUOTA(2, "0::/\n", V2_MOUNT, "cg/cpu.max", "200000 100000\n");
	ASSERT_QUOTA(1.5, "0::/pods/a:b/c\n", V2_MOUNT, "cg/pods/a:b/c/cpu.max", "max 100000\n", "cg/pods/a:b/cpu.max",
	             "75000 50000\n", "cg/pods/cpu.max", "800000 100000\n", "cg/other/cpu.max", "1000 100000\n");
}

TEST(test_v1_follows_the_cpu_controller_and_the_root_of_its_mount)
{
	const char *groups = "5:cpuset:/x\n4:cpu,cpuacct:/docker/f00/job\n0::/\n";

	ASSERT_QUOTA(3, groups, "31 25 0:27 /docker/f00 /cg/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n",
	             "cg/cpu,cpuacct/cpu.cfs_quota_us", "400000\n", "cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n",
	             "cg/cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n", "cg/cpu,cpuacct/job/cpu.cfs_period_us",
	             "100000\n");
	ASSERT_QUOTA(0.5, groups, V2_MOUNT "31 25 0:27 / /c rw - cgroup cgroup rw,cpuacct,cpu\n",
	             "c/docker/f00/cpu.cfs_quota_us", "50000\n", "c/docker/f00/cpu.cfs_period_us", "100000\n");
	ASSERT_QUOTA(INFINITY, groups, "31 25 0:27 / /c rw - cgroup cgroup rw,cpuset\n", "c/cpu.cfs_quota_us",
	             "50000\n", "c/cpu.cfs_period_us", "100000\n");
}

TEST(test_no_quota_or_unreadable_files_set_no_limit)
{
	assert_quota(INFINITY, (const char *const[]){NULL});
	ASSERT_QUOTA(INFINITY, "0::/\n", V2_MOUNT, "cg/cpu.max", "max 100000\n");
	ASSERT_QUOTA(INFINITY, "0::/\n", V2_MOUNT, "cg/cpu.max", "200000\n");
	ASSERT_QUOTA(INFINITY, "0\n", "1 2 -\n\n1 2 3 / /cg - cgroup2\n" V2_MOUNT, "cg/cpu.max", "200000 100000\n");
	ASSERT_QUOTA(INFINITY, "1:cpu:/\n", "31 25 0:27 / /c rw - cgroup cgroup rw,cpu\n", "c/cpu.cfs_quota_us", "-1\n",
	             "c/cpu.cfs_period_us", "100000\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_v2_takes_the_tightest_group_on_the_way_up),
		cmocka_unit_test(test_v1_follows_the_cpu_controller_and_the_root_of_its_mount),
		cmocka_unit_test(test_no_quota_or_unreadable_files_set_no_limit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
