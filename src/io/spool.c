#include "io/spool.h"

#include <unistd.h>

#include "base/buffer.h"

#define NAME "a temporary file (TMPDIR says where)"

FILE *spool_open(void)
{
	const char *folder = getenv("TMPDIR");
	char *path = string_printf("%s/baleen-XXXXXX", folder && *folder ? folder : P_tmpdir);
	const int fd = mkstemp(path);
	FILE *spool = fd < 0 || unlink(path) != 0 ? NULL : fdopen(fd, "w+b");

	if (!spool)
		fail_errno(NAME);
	free(path);
	return spool;
}

void spool_write(FILE *spool, const void *data, size_t size)
{
	if (size && fwrite(data, 1, size, spool) != size)
		fail_errno(NAME);
}

static void flush(FILE *spool)
{
	if (fflush(spool) != 0)
		fail_errno(NAME);
}

void spool_read(FILE *spool, uint64_t offset, void *data, size_t size)
{
	flush(spool);
	if (size && pread(fileno(spool), data, size, (off_t)offset) != (ssize_t)size)
		fail_errno(NAME);
}

char *spool_path(FILE *spool)
{
	flush(spool);
	return string_printf("/dev/fd/%d", fileno(spool));
}
