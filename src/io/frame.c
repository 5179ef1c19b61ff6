#include "io/frame.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are read and written as they lie in memory");

enum { MAX_HEADER = 1 << 24, ALIGNMENT = 8, FIRST_READ = 1 << 26 };

static const struct {
	const char *name;
	size_t size;
} types[] = {
	[FRAME_F64] = {"F64", 8}, [FRAME_U64] = {"U64", 8},   [FRAME_F32] = {"F32", 4}, [FRAME_U32] = {"U32", 4},
	[FRAME_F16] = {"F16", 2}, [FRAME_BF16] = {"BF16", 2}, [FRAME_U8] = {"U8", 1},
};

static size_t tensor_bytes(FrameTensor t)
{
	return t.rows * t.cols * types[t.type].size;
}

static uint32_t checksum_add(uint32_t checksum, const void *data, size_t size)
{
	return size ? (uint32_t)crc32_z(checksum, data, size) : checksum;
}

typedef struct {
	char *name;
	FrameTensor tensor;
} Entry;

struct FrameWriter {
	json_t *metadata;
	ARRAY(Entry) entries; /* widest type first, which keeps every tensor aligned */
	ARRAY(void *) given;
	bool foreign;
};

FrameWriter *frame_begin(const FrameFormat *format)
{
	FrameWriter *w = NEW(FrameWriter, 1);

	w->metadata = json_object();
	w->foreign = !format;
	if (format) {
		frame_put_text(w, "format", "%s", format->name);
		frame_put_text(w, "version", "%d", format->version);
	}
	return w;
}

void frame_put_text(FrameWriter *w, const char *key, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (json_object_set_new(w->metadata, key, json_vsprintf(format, arguments)) != 0)
		fail("cannot store %s: it is not UTF-8", key);
	va_end(arguments);
}

void frame_put(FrameWriter *w, const char *name, FrameTensor tensor)
{
	ARRAY_RESERVE(w->entries, w->entries.count + 1);
	size_t at = w->entries.count++;

	for (; at > 0 && w->entries.at[at - 1].tensor.type > tensor.type; at--)
		w->entries.at[at] = w->entries.at[at - 1];
	w->entries.at[at] = (Entry){string_printf("%s", name), tensor};
}

void frame_give(FrameWriter *w, const char *name, FrameTensor tensor)
{
	frame_put(w, name, tensor);
	ARRAY_PUSH(w->given, (void *)tensor.data);
}

static void describe(json_t *header, const char *name, FrameTensor t, size_t *offset)
{
	const json_int_t start = (json_int_t)*offset, end = (json_int_t)(*offset += tensor_bytes(t));
	json_t *shape = json_pack(t.rank == 1 ? "[I]" : "[II]", (json_int_t)t.rows, (json_int_t)t.cols);

	json_object_set_new(
		header, name,
		json_pack("{ss so s[II]}", "dtype", types[t.type].name, "shape", shape, "data_offsets", start, end));
}

static uint32_t emit(uint32_t checksum, const void *data, size_t size, FILE *out, const char *out_name)
{
	if (size && fwrite(data, 1, size, out) != size)
		fail_errno(out_name);
	return checksum_add(checksum, data, size);
}

void frame_end(FrameWriter *w, FILE *out, const char *out_name)
{
	json_t *header = json_pack("{so}", "__metadata__", w->metadata);
	size_t offset = 0;

	for (size_t i = 0; i < w->entries.count; i++)
		describe(header, w->entries.at[i].name, w->entries.at[i].tensor, &offset);
	if (!w->foreign)
		describe(header, "checksum", FRAME_VECTOR(FRAME_U32, NULL, 1), &offset);
	char *text = json_dumps(header, JSON_COMPACT);

	if (!text)
		fail("out of memory");
	const uint64_t size = strlen(text), padded = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	uint32_t checksum = emit(0, &padded, sizeof padded, out, out_name);

	checksum = emit(checksum, text, size, out, out_name);
	checksum = emit(checksum, "       ", padded - size, out, out_name);
	for (const Entry *e = w->entries.at; e != w->entries.at + w->entries.count; e++) {
		checksum = emit(checksum, e->tensor.data, tensor_bytes(e->tensor), out, out_name);
		free(e->name);
	}
	if (!w->foreign)
		emit(0, &checksum, sizeof checksum, out, out_name);
	json_decref(header);
	free(text);
	for (size_t i = 0; i < w->given.count; i++)
		free(w->given.at[i]);
	free(w->given.at);
	free(w->entries.at);
	free(w);
}

void frame_end_visiting(FrameWriter *w, void (*visit)(void *context, const char *key, const char *text), void *context)
{
	for (void *entry = json_object_iter(w->metadata); entry; entry = json_object_iter_next(w->metadata, entry))
		visit(context, json_object_iter_key(entry), json_string_value(json_object_iter_value(entry)));
	json_decref(w->metadata);
	free(w);
}

struct Frame {
	const char *file; /* owned if the frame is foreign */
	json_t *header;
	char *data;
	size_t size;   /* of `data`, without the checksum */
	Span mapping;  /* that holds `data`, if the frame is foreign */
	Frame *others; /* the other shards */
};

void frame_fail(const Frame *f, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fail_at(f->file, 0, format, arguments);
}

static _Noreturn void refuse_cut_off(const Frame *f)
{
	frame_fail(f, "cut off: the file is incomplete, or an earlier stage failed");
}

/* Memory grows with what arrives, so a damaged size cannot claim it all. */
static char *read_block(const Frame *f, Source *source, size_t size)
{
	char *block = memory_resize(NULL, 0, 1);

	for (size_t have = 0, want; have < size; have = want) {
		want = MIN(size, MAX(2 * have, (size_t)FIRST_READ));
		block = memory_resize(block, want, 1);
		if (source_fill(source, block + have, want - have) != want - have)
			refuse_cut_off(f);
	}
	return block;
}

static void check_format(const Frame *f, const FrameFormat *format)
{
	const char *name = frame_text(f, "format");

	if (name && format->alternative && strcmp(name, format->alternative->name) == 0)
		format = format->alternative;
	if (!name || strcmp(name, format->name) != 0)
		frame_fail(f, "expected %s, found %s", format->noun,
		           name && span_starts(span_of(name), "baleen ") ? name : "other safetensors data");
	if (frame_number(f, "version") > (uint64_t)format->version)
		frame_fail(f, "format version %s needs a later Baleen", frame_text(f, "version"));
}

static void parse_header(Frame *f, const char *text, size_t size)
{
	f->header = json_loadb(text, size, JSON_REJECT_DUPLICATES, NULL);
	if (!f->header)
		frame_fail(f, "damaged: the header is not JSON");
}

Frame *frame_map(const char *path, Frame *others)
{
	Frame *f = NEW(Frame, 1);
	const int file = open(path, O_RDONLY | O_CLOEXEC);
	struct stat info;
	uint64_t header_size;

	f->file = string_printf("%s", path);
	f->others = others;
	if (file < 0 || fstat(file, &info) != 0)
		fail_errno(path);
	if ((size_t)info.st_size < sizeof header_size)
		refuse_cut_off(f);
	char *bytes = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, file, 0);

	if (bytes == MAP_FAILED)
		fail_errno(path);
	close(file);
	f->mapping = (Span){bytes, (size_t)info.st_size};
	memcpy(&header_size, bytes, sizeof header_size);
	if (header_size > MAX_HEADER)
		frame_fail(f, "expected safetensors, found text or other data (a Git LFS pointer, perhaps)");
	if (header_size > f->mapping.size - sizeof header_size)
		refuse_cut_off(f);
	parse_header(f, bytes + sizeof header_size, header_size);
	f->data = bytes + sizeof header_size + header_size;
	f->size = f->mapping.size - sizeof header_size - header_size;
	for (void *entry = json_object_iter(f->header); entry; entry = json_object_iter_next(f->header, entry)) {
		const json_t *offsets = json_object_get(json_object_iter_value(entry), "data_offsets");

		if (json_integer_value(json_array_get(offsets, 1)) > (json_int_t)f->size)
			refuse_cut_off(f);
	}
	return f;
}

bool frame_is_next(Source *source)
{
	char start[SOURCE_PEEK];

	return memchr(start, 0, source_peek(source, start)); /* the high bytes of a header's length */
}

Frame *frame_read(Source *source, const FrameFormat *format)
{
	uint64_t header_size = 0;
	const size_t got = source_fill(source, &header_size, sizeof header_size);

	if (!got)
		return NULL;
	Frame *f = NEW(Frame, 1);

	f->file = source_name(source);
	if (!memchr(&header_size, 0, got) || header_size > MAX_HEADER)
		frame_fail(f, "expected %s, found text or other data (%s)", format->noun, format->for_text);
	if (got < sizeof header_size)
		refuse_cut_off(f);
	char *text = read_block(f, source, header_size);
	uint32_t checksum = checksum_add(checksum_add(0, &header_size, sizeof header_size), text, header_size), stored;
	json_int_t start, end;

	parse_header(f, text, header_size);
	free(text);
	check_format(f, format);
	if (json_unpack(f->header, "{s{s[II]}}", "checksum", "data_offsets", &start, &end) != 0 || start < 0)
		frame_fail(f, "damaged: no checksum");
	f->size = (size_t)start;
	f->data = read_block(f, source, f->size);
	if (source_fill(source, &stored, sizeof stored) != sizeof stored)
		refuse_cut_off(f);
	if (stored != checksum_add(checksum, f->data, f->size))
		frame_fail(f, "damaged: the checksum does not match");
	return f;
}

const char *frame_name(const Frame *f)
{
	return f->file;
}

const char *frame_text(const Frame *f, const char *key)
{
	return json_string_value(json_object_get(json_object_get(f->header, "__metadata__"), key));
}

uint64_t frame_number(const Frame *f, const char *key)
{
	const char *text = frame_text(f, key);
	char *end = NULL;

	errno = 0;
	const uint64_t number = text ? strtoull(text, &end, 10) : 0;

	if (end == text || *end || errno)
		frame_fail(f, "damaged: %s is not a number", key);
	return number;
}

int frame_int(const Frame *f, const char *key, int lowest, int highest)
{
	const uint64_t number = frame_number(f, key);

	if (number < (uint64_t)lowest || number > (uint64_t)highest)
		frame_fail(f, "damaged: %s is out of range", key);
	return (int)number;
}

static const Frame *shard_with(const Frame *f, const char *name)
{
	while (f && !json_object_get(f->header, name))
		f = f->others;
	return f;
}

bool frame_has(const Frame *f, const char *name)
{
	return shard_with(f, name);
}

/* A tensor whose type is one of those whose bits are set in `allowed`. */
static FrameTensor find(const Frame *f, const char *name, unsigned allowed, const char *expected)
{
	const char *dtype;
	json_t *shape;
	json_int_t start, end, rows, cols = 1;
	size_t bytes, type = 0;

	if (frame_has(f, name))
		f = shard_with(f, name);
	if (json_unpack(f->header, "{s{ss so s[II!]}}", name, "dtype", &dtype, "shape", &shape, "data_offsets", &start,
	                &end))
		frame_fail(f, "tensor %s is missing", name);
	const int rank = json_array_size(shape) == 1 ? 1 : 2;

	while (type < COUNT_OF(types) && strcmp(dtype, types[type].name) != 0)
		type++;
	if (!(allowed >> type & 1))
		frame_fail(f, "tensor %s is %s, not %s", name, dtype, expected);
	if (json_unpack(shape, rank == 1 ? "[I!]" : "[II!]", &rows, &cols) || rows < 0 || cols < 0 ||
	    __builtin_mul_overflow(rows, cols, &bytes) || __builtin_mul_overflow(bytes, types[type].size, &bytes) ||
	    start < 0 || end < start || (size_t)end > f->size || (size_t)(end - start) != bytes)
		frame_fail(f, "damaged: the shape and offsets of tensor %s disagree", name);
	return (FrameTensor){(FrameType)type, rank, (size_t)rows, (size_t)cols, f->data + start};
}

FrameTensor frame_get(const Frame *f, const char *name, FrameType type)
{
	const FrameTensor t = find(f, name, 1u << type, types[type].name);

	if ((uintptr_t)t.data % types[type].size)
		frame_fail(f, "damaged: tensor %s is not aligned", name);
	return t;
}

FrameTensor frame_get_floats(const Frame *f, const char *name, size_t rows, size_t cols)
{
	const FrameTensor t = find(f, name, 1u << FRAME_F32 | 1u << FRAME_F16 | 1u << FRAME_BF16, "F32, F16 or BF16");
	const size_t found_rows = t.rank == 1 ? 1 : t.rows, found_cols = t.rank == 1 ? t.rows : t.cols;

	if (found_rows != rows || found_cols != cols)
		frame_fail(f, "tensor %s is %zu x %zu, not %zu x %zu", name, found_rows, found_cols, rows, cols);
	return t;
}

const void *frame_get_exactly(const Frame *f, const char *name, FrameType type, size_t count)
{
	const FrameTensor t = frame_get(f, name, type);

	if (t.rows * t.cols != count)
		frame_fail(f, "tensor %s has %zu items, not %zu", name, t.rows * t.cols, count);
	return t.data;
}

void *frame_copy(const Frame *f, const char *name, FrameType type, size_t count)
{
	const void *data = frame_get_exactly(f, name, type, count);

	return memcpy(memory_aligned(count, types[type].size), data, count * types[type].size);
}

void frame_release(const Frame *f)
{
	for (; f && f->mapping.data; f = f->others)
		madvise((void *)f->mapping.data, f->mapping.size, MADV_DONTNEED);
}

void frame_free(Frame *f)
{
	for (Frame *next; f; f = next) {
		next = f->others;
		json_decref(f->header);
		if (f->mapping.data)
			munmap((void *)f->mapping.data, f->mapping.size);
		free(f->mapping.data ? (char *)f->file : f->data);
		free(f);
	}
}
