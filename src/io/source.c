/* zlib's gzread waits until its buffer is full, which would stall a filter used as a co-process: hence inflate. */
#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/fail.h"
#include "base/memory.h"

enum { GZIP_ID1 = 0x1f, GZIP_ID2 = 0x8b, GZIP_METHOD = 8, GZIP_WRAPPER = 16 };

struct Source {
	const char *name;
	int fd;
	bool started, ended, gzipped, inside_member;
	z_stream z; /* next_in and avail_in describe the unread part of `raw`, gzipped or not */
	unsigned char raw[1 << 16];
	char peeked[SOURCE_PEEK];
	size_t peeked_count;
};

char *const *source_paths(char *const *operands)
{
	static char dash[] = "-";
	static char *const standard_input[] = {dash, NULL};

	return operands && *operands ? operands : standard_input;
}

Source *source_open(const char *path)
{
	const bool standard = strcmp(path, "-") == 0;
	Source *s = NEW(Source, 1);

	s->name = standard ? "stdin" : path;
	s->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
	if (s->fd < 0)
		fail_errno(s->name);
	return s;
}

const char *source_name(const Source *s)
{
	return s->name;
}

static size_t read_some(Source *s, void *into, size_t size)
{
	while (!s->ended) {
		const ssize_t got = read(s->fd, into, size);

		if (got > 0)
			return (size_t)got;
		if (got < 0 && errno != EINTR)
			fail_errno(s->name);
		s->ended = got == 0;
	}
	return 0;
}

/* The third byte matters: a tensor frame starts with a length, which may well begin 1f 8b. */
static void start(Source *s)
{
	static const unsigned char magic[] = {GZIP_ID1, GZIP_ID2, GZIP_METHOD};
	size_t have = 0;

	while (!s->ended && have < sizeof magic && memcmp(s->raw, magic, have) == 0)
		have += read_some(s, s->raw + have, sizeof s->raw - have);
	s->started = true;
	s->gzipped = have >= sizeof magic && memcmp(s->raw, magic, sizeof magic) == 0;
	s->z.next_in = s->raw;
	s->z.avail_in = (uInt)have;
	if (s->gzipped && inflateInit2(&s->z, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
		fail("out of memory");
}

static size_t read_gzipped(Source *s, void *into, size_t size)
{
	const uInt room = (uInt)MIN(size, (size_t)UINT_MAX);

	s->z.next_out = into;
	s->z.avail_out = room;
	while (s->z.avail_out == room) {
		if (!s->z.avail_in) {
			s->z.next_in = s->raw;
			s->z.avail_in = (uInt)read_some(s, s->raw, sizeof s->raw);
		}
		if (!s->z.avail_in && !s->inside_member)
			break;
		const int status = inflate(&s->z, Z_NO_FLUSH);

		s->inside_member = status != Z_STREAM_END;
		if (status == Z_STREAM_END)
			inflateReset(&s->z);
		else if (status != Z_OK)
			fail("%s: the gzip data is %s", s->name, status == Z_BUF_ERROR ? "cut off" : "damaged");
	}
	return room - s->z.avail_out;
}

size_t source_read(Source *s, void *into, size_t size)
{
	if (!s->started)
		start(s);
	if (s->peeked_count) {
		const size_t taken = MIN(size, s->peeked_count);

		memcpy(into, s->peeked, taken);
		memmove(s->peeked, s->peeked + taken, s->peeked_count -= taken);
		return taken;
	}
	if (s->gzipped)
		return read_gzipped(s, into, size);
	if (!s->z.avail_in)
		return read_some(s, into, size);
	const size_t taken = MIN(size, (size_t)s->z.avail_in);

	memcpy(into, s->z.next_in, taken);
	s->z.next_in += taken;
	s->z.avail_in -= (uInt)taken;
	return taken;
}

size_t source_fill(Source *s, void *into, size_t size)
{
	size_t have = 0;

	for (size_t got = 1; got && have < size; have += got)
		got = source_read(s, (char *)into + have, size - have);
	return have;
}

size_t source_peek(Source *s, char bytes[static SOURCE_PEEK])
{
	const size_t count = source_fill(s, bytes, SOURCE_PEEK);

	memcpy(s->peeked, bytes, count);
	return s->peeked_count = count;
}

bool source_ready(const Source *s)
{
	return s->ended || s->peeked_count || s->z.avail_in ||
	       poll(&(struct pollfd){.fd = s->fd, .events = POLLIN}, 1, 0) > 0;
}

void source_close(Source *s)
{
	if (s->gzipped)
		inflateEnd(&s->z);
	close(s->fd);
	free(s);
}
