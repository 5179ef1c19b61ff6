/* frame.h: safetensors frames, the container of models, checkpoints and tensor streams.
 *
 * A frame is an 8-byte length, a JSON header and the tensors' bytes, all little-endian. Our last tensor, "checksum", is
 * the CRC-32 of every byte before it. The metadata names the frame's `format` and that format's `version`. A foreign
 * frame, as other programs write it, has none of the three.
 */
#pragma once
#include <stdint.h>
#include <stdio.h>

#include "base/fail.h"
#include "base/span.h"
#include "io/source.h"

typedef enum {
	FRAME_F64,
	FRAME_U64,
	FRAME_F32,
	FRAME_U32,
	FRAME_F16,
	FRAME_BF16,
	FRAME_U8
} FrameType; /* widest first */

typedef struct {
	FrameType type;
	int rank; /* 1 or 2; with 1, cols is 1 */
	size_t rows, cols;
	const void *data;
} FrameTensor;

#define FRAME_VECTOR(type, data, count) ((FrameTensor){type, 1, count, 1, data})
#define FRAME_MATRIX(type, data, rows, cols) ((FrameTensor){type, 2, rows, cols, data})

typedef struct FrameFormat {
	const char *name;                      /* the metadata's `format` */
	int version;                           /* the one written; earlier ones are read too */
	const char *noun;                      /* for messages: "a model" */
	const char *for_text;                  /* the advice when text is found instead */
	const struct FrameFormat *alternative; /* another that a reader accepts, or NULL */
} FrameFormat;

typedef struct FrameWriter FrameWriter;

FrameWriter *frame_begin(const FrameFormat *format); /* NULL for a foreign frame */
void frame_put_text(FrameWriter *w, const char *key, const char *format, ...) PRINTF_LIKE(3);
void frame_put(FrameWriter *w, const char *name, FrameTensor tensor);  /* copies the name, borrows the data */
void frame_give(FrameWriter *w, const char *name, FrameTensor tensor); /* the same, but the writer frees the data */
void frame_end(FrameWriter *w, FILE *out, const char *out_name);       /* writes the frame and frees the writer */

/* Frees a writer that has no tensors, and hands its metadata to `visit` instead of a file. */
void frame_end_visiting(FrameWriter *w, void (*visit)(void *context, const char *key, const char *text), void *context);

typedef struct Frame Frame;

/* The next frame, or NULL at the end of the source, whose name it borrows. Anything but a whole frame of this format,
 * or of its alternative, exits.
 */
Frame *frame_read(Source *source, const FrameFormat *format);
/* A file that is one foreign frame. It takes over `others`, which may be NULL, and has their tensors beside its own. */
Frame *frame_map(const char *path, Frame *others);
bool frame_is_next(Source *source);     /* whether an unread source starts with a frame, as opposed to text */
const char *frame_name(const Frame *f); /* of its file */
const char *frame_text(const Frame *f, const char *key);                 /* NULL if there is none */
uint64_t frame_number(const Frame *f, const char *key);                  /* exits unless it is a whole number */
int frame_int(const Frame *f, const char *key, int lowest, int highest); /* or outside this range */
bool frame_has(const Frame *f, const char *name);
/* Exits, naming the tensor, if it is missing or of another type. The data is aligned, and valid until frame_free. */
FrameTensor frame_get(const Frame *f, const char *name, FrameType type);
/* The same for a tensor that must hold exactly `count` items. */
const void *frame_get_exactly(const Frame *f, const char *name, FrameType type, size_t count);
void *frame_copy(const Frame *f, const char *name, FrameType type, size_t count); /* of those, for the caller to free */
/* The same for [rows, cols] floats of any of the three narrower types, which need not be aligned. One row may be
 * [cols]. */
FrameTensor frame_get_floats(const Frame *f, const char *name, size_t rows, size_t cols);
_Noreturn void frame_fail(const Frame *f, const char *format, ...) PRINTF_LIKE(2); /* "file: message" */
void frame_release(const Frame *f); /* gives back the pages read of a mapped file; its tensors stay valid */
void frame_free(Frame *f);
