/* stream.h: records of ids as a run of frames. baleen-formats(5) describes the format. */
#pragma once
#include "io/frame.h"
#include "model/embedder_name.h"

extern const FrameFormat stream_format;

/* A record's fields. Inside a field, ID_EOS separates sentences. */
typedef struct {
	int fields;
	const Id *ids;
	const uint32_t *offsets; /* [fields + 1] field i is ids[offsets[i] .. offsets[i + 1]) */
	const float *vectors;    /* if the stream has them: a row for each id of the first field, or one row if they are
	                            pooled */
} Record;

typedef struct StreamWriter StreamWriter;

StreamWriter *stream_begin(FILE *out);
FrameWriter *stream_opening(StreamWriter *w); /* for more metadata, before any record is added */
/* Adds a line as a record. Every line but the blank ones must have the same number of fields. */
void stream_add(StreamWriter *w, Span line);
void stream_add_vectors(StreamWriter *w, const float *vectors, size_t rows, int width); /* of the latest record */
void stream_end(StreamWriter *w);

int stream_line_fields(Span line); /* 0 for one that holds spaces at most */
/* Takes the next token of a field, as span_token does, and says whether a sentence mark parts it from an earlier one.
 */
bool stream_token(Span *rest, Span field, Span *token, bool *new_sentence);

typedef struct StreamReader StreamReader;

/* Sees each stream's opening frame, and says which embedder's vectors follow. The name is borrowed. */
typedef const EmbedderName *Opener(void *context, const Frame *opening);

/* Reads the files (stdin if none) in turn, each holding one or more whole streams. Words join `vocab`, and records use
 * its ids.
 */
StreamReader *stream_open(char *const *paths, Vocab *vocab, Opener *opener, void *context);
/* The same for one open source, which it closes, and whose first frame has been read and is handed over. */
StreamReader *stream_resume(Source *source, Frame *first, Vocab *vocab, Opener *opener, void *context);
bool stream_record(StreamReader *r, Record *record); /* false at the end; valid until the next call */
const char *stream_name(const StreamReader *r);      /* of the current file */
void stream_close(StreamReader *r);
