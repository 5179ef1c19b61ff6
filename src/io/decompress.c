/* The libraries' own file functions wait until a buffer is full, which would stall a filter used as a co-process. */
#include "io/decompress.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <limits.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include "base/fail.h"
#include "base/memory.h"
#include "io/shared_library.h"

typedef union {
	z_stream gzip;
	bz_stream bzip2;
	lzma_stream xz;
	ZSTD_DCtx *zstd;
} Stream;

typedef struct {
	const char *in;
	char *out;
	unsigned in_left, out_left; /* a step counts these down */
} Buffers;

typedef enum { STEP_GOES_ON, STEP_ENDS_MEMBER, STEP_FAILS } Step;

typedef struct {
	const char *name;
	const char *magics[2];  /* '#' stands for a digit */
	bool (*open)(Stream *); /* which is zeroed; false if memory runs out */
	Step (*step)(Stream *, Buffers *);
	void (*close)(Stream *);
} Codec;

struct Decompressor {
	const Codec *codec;
	const char *file;
	Stream stream;
	bool in_member; /* the stream is open */
};

/* Linking these three libraries would make every program take a third longer to start, so they are loaded on use. */
#define BZIP2(f) SHARED_FUNCTION("libbz2.so.1", f)
#define XZ(f) SHARED_FUNCTION("liblzma.so.5", f)
#define ZSTD(f) SHARED_FUNCTION("libzstd.so.1", f)

static bool gzip_open(Stream *s)
{
	enum { GZIP_WRAPPER = 16 };

	return inflateInit2(&s->gzip, GZIP_WRAPPER + MAX_WBITS) == Z_OK;
}

static Step gzip_step(Stream *s, Buffers *b)
{
	z_stream *z = &s->gzip;

	z->next_in = (const Bytef *)b->in;
	z->avail_in = b->in_left;
	z->next_out = (Bytef *)b->out;
	z->avail_out = b->out_left;
	const int status = inflate(z, Z_NO_FLUSH);

	b->in_left = z->avail_in;
	b->out_left = z->avail_out;
	return status == Z_STREAM_END                    ? STEP_ENDS_MEMBER
	       : status == Z_OK || status == Z_BUF_ERROR ? STEP_GOES_ON
	                                                 : STEP_FAILS;
}

static void gzip_close(Stream *s)
{
	inflateEnd(&s->gzip);
}

static bool bzip2_open(Stream *s)
{
	return BZIP2(BZ2_bzDecompressInit)(&s->bzip2, 0, 0) == BZ_OK;
}

static Step bzip2_step(Stream *s, Buffers *b)
{
	bz_stream *z = &s->bzip2;

	z->next_in = (char *)b->in; /* which libbz2 only reads */
	z->avail_in = b->in_left;
	z->next_out = b->out;
	z->avail_out = b->out_left;
	const int status = BZIP2(BZ2_bzDecompress)(z);

	b->in_left = z->avail_in;
	b->out_left = z->avail_out;
	return status == BZ_STREAM_END ? STEP_ENDS_MEMBER : status == BZ_OK ? STEP_GOES_ON : STEP_FAILS;
}

static void bzip2_close(Stream *s)
{
	BZIP2(BZ2_bzDecompressEnd)(&s->bzip2);
}

static bool xz_open(Stream *s)
{
	return XZ(lzma_stream_decoder)(&s->xz, UINT64_MAX, 0) == LZMA_OK;
}

static Step xz_step(Stream *s, Buffers *b)
{
	lzma_stream *z = &s->xz;

	z->next_in = (const uint8_t *)b->in;
	z->avail_in = b->in_left;
	z->next_out = (uint8_t *)b->out;
	z->avail_out = b->out_left;
	const lzma_ret status = XZ(lzma_code)(z, LZMA_RUN);

	b->in_left = (unsigned)z->avail_in;
	b->out_left = (unsigned)z->avail_out;
	return status == LZMA_STREAM_END                       ? STEP_ENDS_MEMBER
	       : status == LZMA_OK || status == LZMA_BUF_ERROR ? STEP_GOES_ON
	                                                       : STEP_FAILS;
}

static void xz_close(Stream *s)
{
	XZ(lzma_end)(&s->xz);
}

/* Large dumps are packed with --long=31, whose window is above the library's default limit. */
static bool zstd_open(Stream *s)
{
	s->zstd = ZSTD(ZSTD_createDCtx)();
	if (s->zstd)
		ZSTD(ZSTD_DCtx_setParameter)
	(s->zstd, ZSTD_d_windowLogMax, ZSTD(ZSTD_dParam_getBounds)(ZSTD_d_windowLogMax).upperBound);
	return s->zstd;
}

static Step zstd_step(Stream *s, Buffers *b)
{
	ZSTD_inBuffer in = {.src = b->in, .size = b->in_left};
	ZSTD_outBuffer out = {.dst = b->out, .size = b->out_left};
	const size_t status = ZSTD(ZSTD_decompressStream)(s->zstd, &out, &in);

	b->in_left -= (unsigned)in.pos;
	b->out_left -= (unsigned)out.pos;
	return ZSTD(ZSTD_isError)(status) ? STEP_FAILS : status ? STEP_GOES_ON : STEP_ENDS_MEMBER;
}

static void zstd_close(Stream *s)
{
	ZSTD(ZSTD_freeDCtx)(s->zstd);
}

/* gzip's third byte matters: a tensor frame starts with a length, which may well begin 1f 8b. The second magic of
 * bzip2 is an empty file's, and that of Zstandard is the skippable frame that pzstd writes first.
 */
static const Codec codecs[] = {
	{.name = "gzip", .magics = {"\x1f\x8b\x08"}, .open = gzip_open, .step = gzip_step, .close = gzip_close},
	{.name = "bzip2",
         .magics = {"BZh#1AY&SY", "BZh#\x17rE8P\x90"},
         .open = bzip2_open,
         .step = bzip2_step,
         .close = bzip2_close},
	{.name = "xz", .magics = {"\3757zXZ"}, .open = xz_open, .step = xz_step, .close = xz_close},
	{.name = "Zstandard",
         .magics = {"\x28\xb5\x2f\xfd", "P*M\x18\x04"},
         .open = zstd_open,
         .step = zstd_step,
         .close = zstd_close},
};

/* Whether the two are the same as far as the shorter goes. */
static bool agrees(Span start, const char *magic)
{
	for (size_t i = 0; i < start.size && magic[i]; i++)
		if (magic[i] == '#' ? start.data[i] < '1' || start.data[i] > '9' : start.data[i] != magic[i])
			return false;
	return true;
}

/* The first codec of whose magic `start` holds all, if `whole` is set, and otherwise only a part. */
static const Codec *find_codec(Span start, bool whole)
{
	for (const Codec *c = codecs; c < codecs + COUNT_OF(codecs); c++)
		for (size_t i = 0; i < COUNT_OF(c->magics) && c->magics[i]; i++)
			if (agrees(start, c->magics[i]) && (start.size >= strlen(c->magics[i])) == whole)
				return c;
	return NULL;
}

bool decompressor_undecided(Span start)
{
	return find_codec(start, false);
}

Decompressor *decompressor_new(Span start, const char *file)
{
	const Codec *codec = find_codec(start, true);

	if (!codec)
		return NULL;
	Decompressor *d = NEW(Decompressor, 1);

	d->codec = codec;
	d->file = file;
	return d;
}

/* Passes over padding. False if no input is left. */
static bool open_member(Decompressor *d, Span *input)
{
	while (input->size && !input->data[0])
		*input = span_skip(*input, 1);
	if (!input->size)
		return false;
	memset(&d->stream, 0, sizeof d->stream);
	if (!d->codec->open(&d->stream))
		fail("out of memory");
	return d->in_member = true;
}

size_t decompressor_run(Decompressor *d, Span *input, void *into, size_t size)
{
	const unsigned room = (unsigned)MIN(size, (size_t)UINT_MAX);

	while (d->in_member || open_member(d, input)) {
		const unsigned offered = (unsigned)MIN(input->size, (size_t)UINT_MAX);
		Buffers b = {.in = input->data, .in_left = offered, .out = into, .out_left = room};
		const Step step = d->codec->step(&d->stream, &b);

		if (step == STEP_FAILS)
			fail("%s: the %s data is damaged", d->file, d->codec->name);
		if (step == STEP_ENDS_MEMBER) {
			d->codec->close(&d->stream);
			d->in_member = false;
		}
		*input = span_skip(*input, offered - b.in_left);
		if (b.out_left < room || !room || !input->size)
			return room - b.out_left;
	}
	return 0;
}

void decompressor_check_end(const Decompressor *d)
{
	if (d->in_member)
		fail("%s: the %s data is cut off", d->file, d->codec->name);
}

void decompressor_free(Decompressor *d)
{
	if (d && d->in_member)
		d->codec->close(&d->stream);
	free(d);
}
