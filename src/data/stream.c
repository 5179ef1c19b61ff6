#include "data/stream.h"

#include <inttypes.h>

#include "base/hash.h"
#include "io/reader.h"

enum { FRAME_ITEMS = 1 << 16, FRAME_FLOATS = 1 << 19 }; /* a frame is sent once it has this many ids, or floats */

const FrameFormat stream_format = {"baleen stream", 1, "tensors", "pipe text through embed", NULL};

enum { RECENT_BITS = 14 };

typedef struct {
	uint64_t bytes; /* zeros follow the word, which holds none */
	Id id;
} ShortWord;

struct StreamWriter {
	Vocab vocab;
	ShortWord recent[1 << RECENT_BITS];
	Id sent_words;
	uint64_t frames;
	int fields; /* 0 while all lines have been blank */
	IdList ids;
	ARRAY(uint32_t) offsets;
	ARRAY(float) vectors;
	int width; /* of a vector; 0 for none */
	FILE *out;
	FrameWriter *opening; /* until it is sent */
};

static FrameWriter *next_frame(StreamWriter *w, const char *kind)
{
	FrameWriter *frame = frame_begin(&stream_format);

	frame_put_text(frame, "kind", "%s", kind);
	frame_put_text(frame, "frame", "%" PRIu64, w->frames++);
	return frame;
}

/* The opening frame waits for the first records, so that a failure on the first lines writes nothing. */
static void send_records(StreamWriter *w)
{
	if (w->opening)
		frame_end(w->opening, w->out, "the output");
	w->opening = NULL;
	if (w->offsets.count == 1)
		return;
	FrameWriter *frame = next_frame(w, "records");

	frame_put_text(frame, "fields", "%d", MAX(w->fields, 1));
	frame_put(frame, "ids", FRAME_VECTOR(FRAME_U32, w->ids.at, w->ids.count));
	frame_put(frame, "offsets", FRAME_VECTOR(FRAME_U32, w->offsets.at, w->offsets.count));
	if (w->width)
		frame_put(
			frame, "vectors",
			FRAME_MATRIX(FRAME_F32, w->vectors.at, w->vectors.count / (size_t)w->width, (size_t)w->width));
	vocab_store(&w->vocab, w->sent_words, frame, "words");
	frame_end(frame, w->out, "the output");
	w->sent_words = vocab_size(&w->vocab);
	w->ids.count = w->vectors.count = 0;
	w->offsets.count = 1;
}

StreamWriter *stream_begin(FILE *out)
{
	StreamWriter *w = NEW(StreamWriter, 1);

	w->out = out;
	w->opening = next_frame(w, "open");
	w->sent_words = ID_FIRST_WORD;
	ARRAY_PUSH(w->offsets, 0);
	return w;
}

FrameWriter *stream_opening(StreamWriter *w)
{
	return w->opening;
}

bool stream_token(Span *rest, Span field, Span *token, bool *new_sentence)
{
	const char *gap = rest->data;

	if (!span_token(rest, token))
		return false;
	*new_sentence = gap != field.data && token->data - gap > 1 &&
	                memchr(gap, SENTENCE_MARK[0], (size_t)(token->data - gap));
	return true;
}

/* Most tokens are a few ASCII characters between two spaces. One load cuts such a token, and one more finds its id. */
static bool add_short_word(StreamWriter *w, Span *rest)
{
	const uint64_t ones = UINT64_MAX / 255, tops = ones << 7;
	uint64_t bytes;

	if (rest->size <= sizeof bytes || rest->data[0] != ' ')
		return false;
	memcpy(&bytes, rest->data + 1, sizeof bytes);
	const uint64_t stops =
		(((bytes ^ ' ' * ones) - ones) | bytes) & tops; /* exact up to the first space or high byte */
	const size_t size = stops ? (size_t)__builtin_ctzll(stops) / 8 : 0;

	if (!size || rest->data[1 + size] != ' ')
		return false;
	bytes &= (UINT64_C(1) << 8 * size) - 1;
	ShortWord *word = &w->recent[bytes * HASH_GOLDEN >> (64 - RECENT_BITS)];

	if (word->bytes != bytes)
		*word = (ShortWord){bytes, vocab_add(&w->vocab, (Span){rest->data + 1, size})};
	ARRAY_PUSH(w->ids, word->id);
	*rest = span_skip(*rest, 1 + size);
	return true;
}

static void add_field(StreamWriter *w, Span field)
{
	bool new_sentence;

	for (Span rest = field, token; stream_token(&rest, field, &token, &new_sentence);) {
		if (new_sentence)
			ARRAY_PUSH(w->ids, ID_EOS);
		ARRAY_PUSH(w->ids, vocab_add(&w->vocab, token));
		while (add_short_word(w, &rest))
			;
	}
	ARRAY_PUSH(w->offsets, (uint32_t)w->ids.count);
}

void stream_add_vectors(StreamWriter *w, const float *vectors, size_t rows, int width)
{
	const size_t count = rows * (size_t)width;

	w->width = width;
	ARRAY_RESERVE(w->vectors, w->vectors.count + count);
	memcpy(w->vectors.at + w->vectors.count, vectors, count * sizeof *vectors);
	w->vectors.count += count;
}

int stream_line_fields(Span line)
{
	int fields = 0;

	for (Span rest = line, field; span_field(&rest, '\t', &field);)
		fields++;
	return fields == 1 && !span_token(&line, &(Span){0}) ? 0 : fields;
}

void stream_add(StreamWriter *w, Span line)
{
	const int fields = stream_line_fields(line);

	if (w->ids.count + w->offsets.count >= FRAME_ITEMS || w->vectors.count >= FRAME_FLOATS ||
	    (fields > 1 && !w->fields && w->offsets.count > 1))
		send_records(w);
	w->fields = MAX(w->fields, fields);
	for (int i = 0; i < MAX(w->fields, 1); i++) {
		Span field = {0};

		span_field(&line, '\t', &field);
		add_field(w, field);
	}
}

void stream_end(StreamWriter *w)
{
	send_records(w);
	frame_end(next_frame(w, "close"), w->out, "the output");
	vocab_free(&w->vocab);
	free(w->ids.at);
	free(w->offsets.at);
	free(w->vectors.at);
	free(w);
}

struct StreamReader {
	char *const *paths; /* those not yet opened */
	Source *source;
	bool source_empty;
	Vocab *vocab;
	IdList renumbered; /* from the open stream's ids to the vocabulary's */
	uint64_t expected; /* the next frame's number; 0 between streams */
	Frame *frame;
	IdList ids;
	Record next;
	size_t records_left;
	Opener *opener;
	void *context;
	const EmbedderName *embedder;
};

static size_t vector_floats(const StreamReader *r, const uint32_t *offsets)
{
	return (r->embedder->pooling ? 1 : offsets[1] - offsets[0]) * (size_t)vector_width(r->embedder->layout);
}

static void take_records(StreamReader *r)
{
	const Frame *f = r->frame;
	const FrameTensor ids = frame_get(f, "ids", FRAME_U32), offsets = frame_get(f, "offsets", FRAME_U32);
	const uint64_t fields = frame_number(f, "fields");
	const uint32_t *offset = offsets.data, *id = ids.data;
	bool sound = ids.rank == 1 && offsets.rank == 1 && fields > 0 && fields < offsets.rows &&
	             (offsets.rows - 1) % fields == 0;

	for (Span rest = vocab_stored_words(f, "words"), word; vocab_next_stored(f, &rest, &word);)
		ARRAY_PUSH(r->renumbered, vocab_add(r->vocab, word));
	for (size_t i = 1; sound && i < offsets.rows; i++)
		sound = offset[i - 1] <= offset[i] && offset[i] <= ids.rows;
	ARRAY_RESERVE(r->ids, ids.rows);
	for (size_t i = 1; sound && i < offsets.rows; i++) /* a sentence mark lies between two words */
		for (uint32_t j = offset[i - 1]; j < offset[i]; j++)
			sound &= id[j] != ID_EOS || (j > offset[i - 1] && j + 1 < offset[i] && id[j - 1] != ID_EOS);
	for (size_t i = 0; sound && i < ids.rows; i++)
		if ((sound = id[i] >= ID_EOS && id[i] < r->renumbered.count))
			r->ids.at[i] = r->renumbered.at[id[i]];
	if (!sound)
		frame_fail(f, "damaged: the ids or offsets of frame %" PRIu64 " are out of range", r->expected - 1);
	r->records_left = (offsets.rows - 1) / fields;
	size_t floats = 0;

	for (size_t i = 0; i < r->records_left; i++)
		floats += vector_floats(r, offset + i * fields);
	r->next =
		(Record){(int)fields, r->ids.at, offset,
	                 vector_width(r->embedder->layout) ? frame_get_exactly(f, "vectors", FRAME_F32, floats) : NULL};
}

static void take_opening(StreamReader *r)
{
	r->renumbered.count = 0;
	for (Id marker = 0; marker < ID_FIRST_WORD; marker++)
		ARRAY_PUSH(r->renumbered, marker);
	r->embedder = r->opener(r->context, r->frame);
}

static void take_frame(StreamReader *r, Frame *f)
{
	const char *kind = frame_text(f, "kind");

	r->frame = f;
	r->source_empty = false;
	if (frame_number(f, "frame") != r->expected || !kind || (strcmp(kind, "open") == 0) != (r->expected == 0))
		frame_fail(f, "cut off or out of order: frame %" PRIu64 " of a stream is missing", r->expected);
	if (r->expected++ == 0)
		take_opening(r);
	else if (strcmp(kind, "close") == 0)
		r->expected = 0;
	else
		take_records(r);
}

static bool read_frame(StreamReader *r)
{
	if (r->frame)
		frame_free(r->frame);
	while (!(r->frame = frame_read(r->source, &stream_format))) {
		if (r->expected)
			fail("%s: cut off: the stream has no closing frame", stream_name(r));
		if (r->source_empty)
			fail("%s: no input: it is empty, or an earlier stage failed", stream_name(r));
		if (!r->paths || !*r->paths)
			return false;
		source_close(r->source);
		r->source = source_open(*r->paths++);
		r->source_empty = true;
	}
	take_frame(r, r->frame);
	return true;
}

StreamReader *stream_open(char *const *paths, Vocab *vocab, Opener *opener, void *context)
{
	StreamReader *r = NEW(StreamReader, 1);

	paths = source_paths(paths);
	*r = (StreamReader){.paths = paths + 1,
	                    .source = source_open(paths[0]),
	                    .source_empty = true,
	                    .vocab = vocab,
	                    .opener = opener,
	                    .context = context};
	return r;
}

StreamReader *stream_resume(Source *source, Frame *first, Vocab *vocab, Opener *opener, void *context)
{
	StreamReader *r = NEW(StreamReader, 1);

	*r = (StreamReader){.source = source, .vocab = vocab, .opener = opener, .context = context};
	take_frame(r, first);
	return r;
}

bool stream_record(StreamReader *r, Record *record)
{
	while (!r->records_left)
		if (!read_frame(r))
			return false;
	*record = r->next;
	if (r->next.vectors)
		r->next.vectors += vector_floats(r, r->next.offsets);
	r->next.offsets += r->next.fields;
	r->records_left--;
	return true;
}

const char *stream_name(const StreamReader *r)
{
	return source_name(r->source);
}

void stream_close(StreamReader *r)
{
	if (r->frame)
		frame_free(r->frame);
	source_close(r->source);
	free(r->renumbered.at);
	free(r->ids.at);
	free(r);
}
