#include "infer/embedding.h"

#include "data/stream.h"
#include "token/template.h"

enum { BATCH_LINES = 128, BATCH_BYTES = 1 << 15, LONGEST_TEXT = 1 << 17 };

typedef struct {
	const Embedder *embedder;
	StreamWriter *out;
	Tape tape;
	Buffer lines; /* each ended by an LF */
	int count;
	IdList ids; /* of the first fields, only telling words from sentence marks */
	ARRAY(Span) words;
	size_t vectors;
	bool any_word, any_vector; /* so far: whether there was a word, and a vector that is not zero */
} Pending;

static int add_first_field(Pending *b, Span line)
{
	const size_t start = b->ids.count;
	Span field = line;
	bool new_sentence;

	span_field(&line, '\t', &field);
	for (Span rest = field, token; stream_token(&rest, field, &token, &new_sentence);) {
		if (new_sentence) {
			ARRAY_PUSH(b->ids, ID_EOS);
			ARRAY_PUSH(b->words, token);
		}
		ARRAY_PUSH(b->ids, ID_UNK);
		ARRAY_PUSH(b->words, token);
		b->vectors += !embedder_name(b->embedder)->pooling;
	}
	b->vectors += embedder_name(b->embedder)->pooling != POOL_NONE;
	return (int)(b->ids.count - start);
}

static Mat vectors_of(Pending *b, const Reader *in, Sequence *sequences)
{
	Span rest = buffer_span(&b->lines), line;

	b->ids.count = b->words.count = 0;
	ARRAY_RESERVE(b->ids, 1);
	ARRAY_RESERVE(b->words, 1);
	for (int i = 0; i < b->count && span_field(&rest, '\n', &line); i++)
		if ((sequences[i].to = sequences[i].word_count = add_first_field(b, line)) > LONGEST_TEXT)
			reader_fail(in, "a text with vectors may have at most %d words", LONGEST_TEXT);
	for (int i = 0, start = 0; i < b->count; start += sequences[i++].to) {
		sequences[i].ids = b->ids.at + start;
		sequences[i].words = b->words.at + start;
	}
	tape_begin(&b->tape, false, (Random){0}, embedder_precision(b->embedder));
	return embedder_read(b->embedder, batch_new(&b->tape, sequences, b->count, (DropoutRates){0}), NULL);
}

static void send(Pending *b, const Reader *in)
{
	Sequence sequences[BATCH_LINES] = {0};
	const Mat vectors = vectors_of(b, in, sequences);
	Span rest = buffer_span(&b->lines), line;

	b->any_word |= b->words.count > 0;
	for (int row = 0; row < vectors.rows && !b->any_vector; row++)
		for (int col = 0; col < vectors.cols; col++)
			b->any_vector |= mat_row(vectors, row)[col] != 0;
	for (int i = 0, row = 0; i < b->count && span_field(&rest, '\n', &line); i++) {
		const int rows = embedder_name(b->embedder)->pooling ? 1 : sequences[i].to;

		stream_add(b->out, line);
		stream_add_vectors(b->out, mat_row(vectors, row), (size_t)rows, vectors.cols);
		row += rows;
	}
	b->lines.count = 0;
	b->count = 0;
}

static void add_line(Pending *b, const Reader *in, Span line)
{
	if (!b->embedder) {
		stream_add(b->out, line);
		return;
	}
	buffer_add(&b->lines, line);
	buffer_put(&b->lines, '\n');
	if (++b->count == BATCH_LINES || b->lines.count >= BATCH_BYTES)
		send(b, in);
}

/* An empty first field stays empty. */
static Span with_template(Buffer *scratch, const char *pattern, Span line)
{
	Span rest = line, first = line;

	if (!pattern || !span_field(&rest, '\t', &first) || !first.size)
		return line;
	template_fill(scratch, pattern, first);
	buffer_add(scratch, span_skip(line, first.size));
	return buffer_span(scratch);
}

size_t embed_text(Reader *in, const Embedder *embedder, const char *pattern, FILE *out)
{
	Pending b = {.embedder = embedder, .out = stream_begin(out)};
	Buffer filled = {0};
	size_t lines = 0;
	int expected = 0;

	if (embedder)
		embedder_name_store(embedder_name(embedder), stream_opening(b.out));
	for (Span line; reader_line(in, &line); lines++) {
		const int fields = stream_line_fields(line);

		if (memchr(line.data, '\r', line.size))
			reader_fail(in, "a CR inside the line: only LF ends one (tok makes a CR a space)");
		if (fields && expected && fields != expected)
			reader_fail(in,
			            "expected %d field%s as on the lines before, found %d (tok makes a tab in prose a "
			            "space)",
			            expected, expected == 1 ? "" : "s", fields);
		expected = MAX(expected, fields);
		add_line(&b, in, with_template(&filled, pattern, line));
	}
	if (!lines)
		reader_fail(in, "no input: it is empty, or an earlier stage failed");
	if (b.count)
		send(&b, in);
	if (b.any_word && !b.any_vector)
		fail("%s has none of the input's words, so every vector is zero: is it for another language, or for "
		     "text cut in another way?",
		     embedder_name(embedder)->path);
	stream_end(b.out);
	tape_free(&b.tape);
	free(filled.at);
	free(b.lines.at);
	free(b.ids.at);
	free(b.words.at);
	return b.vectors;
}
