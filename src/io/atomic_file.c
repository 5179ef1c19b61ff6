#include "io/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/hash.h"

#define OPEN_FILES "/proc/self/fd" /* through which a file with no name can be given one */

enum { CLAIM_TRIES = 5, CLAIM_PAUSE_MICROSECONDS = 20000 };

static char *target, *temporary; /* NULL unless a regular file is being written */
static bool named;               /* whether `temporary` is the name of that file yet */

static void forget(void)
{
	fail_undo(NULL);
	free(target);
	free(temporary);
	target = temporary = NULL;
}

static void discard(void)
{
	if (named)
		unlink(temporary);
	forget();
}

bool atomic_file_is_regular(const char *path)
{
	struct stat info;

	return stat(path, &info) != 0 || S_ISREG(info.st_mode);
}

static void check_existing(const char *path)
{
	struct stat info;

	if (span_ends(span_of(path), "/") || (stat(path, &info) == 0 && S_ISDIR(info.st_mode)))
		fail("%s: %s", path, strerror(EISDIR));
	if (access(path, W_OK) != 0 && (errno != ENOENT || !*path))
		fail_errno(path);
}

/* Unlike realpath, it reaches a file that is not there yet. check_existing has refused a loop. */
static char *follow_links(const char *path)
{
	char *end = string_printf("%s", path), link[PATH_MAX];

	for (ssize_t size; (size = readlink(end, link, sizeof link)) > 0;) {
		char *next = *link == '/' ? string_printf("%.*s", (int)size, link)
		                          : string_printf("%s/%.*s", dirname(end), (int)size, link);

		free(end);
		end = next;
	}
	return end;
}

/* A file with no name vanishes with a process that is killed. NFS and FAT cannot make one. */
static int open_beside_target(mode_t mode)
{
	char *copy = string_printf("%s", target);
	const char *folder = dirname(copy);
	const int fd = access(OPEN_FILES, X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;

	temporary = string_printf("%s/.baleen-%08x.part", folder, arc4random());
	named = fd < 0;
	free(copy);
	return named ? open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode) : fd;
}

static FILE *open_temporary(const char *path)
{
	struct stat old;
	const bool exists = stat(path, &old) == 0;

	target = follow_links(path);
	const int fd = open_beside_target(exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);

	if (fd < 0)
		return NULL;
	fail_undo(discard);
	if (exists)
		fchmod(fd, old.st_mode & ACCESSPERMS); /* some file systems have no permissions to set */
	return fdopen(fd, "wb");
}

FILE *atomic_file_begin(const char *path)
{
	check_existing(path);
	FILE *out = atomic_file_is_regular(path) ? open_temporary(path) : fopen(path, "wb");

	if (!out)
		fail_errno(path);
	return out;
}

void atomic_file_check(const char *path)
{
	if (!atomic_file_is_regular(path)) {
		check_existing(path);
		return;
	}
	fclose(atomic_file_begin(path));
	discard();
}

/* The lock is on one byte of the folder, which the name chooses, because the file may not exist and will be replaced.
 * So nothing is left on disk. A folder can only be locked for reading: we take our lock, then look for another.
 */
static bool is_contested(int folder, const char *name)
{
	struct flock lock = {.l_type = F_RDLCK, .l_start = (off_t)(hash_span(span_of(name)) >> 2), .l_len = 1};
	struct flock rival = {.l_type = F_WRLCK, .l_start = lock.l_start, .l_len = 1};

	if (fcntl(folder, F_OFD_SETLK, &lock) != 0 || fcntl(folder, F_OFD_GETLK, &rival) != 0 ||
	    rival.l_type == F_UNLCK)
		return false;
	lock.l_type = F_UNLCK;
	fcntl(folder, F_OFD_SETLK, &lock);
	return true;
}

void atomic_file_claim(const char *path)
{
	if (!atomic_file_is_regular(path))
		return;
	char *end = follow_links(path), *name = string_printf("%s", basename(end));
	const int folder = open(dirname(end), O_RDONLY | O_DIRECTORY | O_CLOEXEC); /* stays open, to hold the lock */
	int tries = CLAIM_TRIES;

	/* Two processes that start together may each see the other, so both step back for a random time. */
	while (folder >= 0 && is_contested(folder, name) && --tries)
		usleep(arc4random_uniform(CLAIM_PAUSE_MICROSECONDS));
	free(end);
	free(name);
	if (!tries)
		fail("%s: another run is writing this file: wait for it, or choose another name", path);
}

/* The mode of the file that both lead to, or 0. An `other` of "-" is the open file `standard`. */
static mode_t shared_mode(const char *path, const char *other, int standard)
{
	struct stat a, b;
	const bool same = stat(path, &a) == 0 &&
	                  (strcmp(other, "-") == 0 ? fstat(standard, &b) : stat(other, &b)) == 0 &&
	                  a.st_dev == b.st_dev && a.st_ino == b.st_ino;

	return same ? a.st_mode : 0;
}

void atomic_file_refuse_input(const char *path, const char *input)
{
	if (S_ISREG(shared_mode(path, input, STDIN_FILENO)))
		fail_usage("%s is an input, and would be overwritten", path);
}

bool atomic_file_is_stdout(const char *path)
{
	const mode_t mode = shared_mode(path, "-", STDOUT_FILENO);

	return strcmp(path, "-") == 0 || (mode && !S_ISCHR(mode));
}

char *atomic_file_backup_name(const char *path)
{
	char *end = follow_links(path), *name = string_printf("%s.prev", end);

	free(end);
	return name;
}

/* A second link keeps the target in its place meanwhile. FAT has no links, so there the target moves. */
static void back_up_target(const char *backup)
{
	if ((unlink(backup) != 0 && errno != ENOENT) || (link(target, backup) != 0 && rename(target, backup) != 0))
		fail_errno(backup);
}

/* A link cannot replace a file, so the finished one has the temporary name for an instant. */
static bool take_place(int fd, const char *backup)
{
	char handle[sizeof OPEN_FILES + 16];

	if (fsync(fd) != 0)
		return false;
	snprintf(handle, sizeof handle, OPEN_FILES "/%d", fd);
	if (backup)
		back_up_target(backup);
	named = named || linkat(AT_FDCWD, handle, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0;
	return named && rename(temporary, target) == 0;
}

static void commit(FILE *out, const char *path, const char *backup)
{
	if (fflush(out) != 0 || ferror(out) || (temporary && !take_place(fileno(out), backup)) || fclose(out) != 0)
		fail_errno(path);
	forget();
}

void atomic_file_commit(FILE *out, const char *path)
{
	commit(out, path, NULL);
}

void atomic_file_commit_with_backup(FILE *out, const char *path)
{
	struct stat old;
	char *backup = target && stat(target, &old) == 0 && old.st_size ? atomic_file_backup_name(path) : NULL;

	commit(out, path, backup);
	if (backup)
		warning("the earlier %s is now %s", path, backup);
	free(backup);
}
