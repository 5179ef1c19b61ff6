#include "model/subword_vectors.h"

enum { MARGINS_IN_CONTEXT = 8 }; /* a margin is what a piece sees at least, on each side that the model looks at */

typedef struct {
	Encoding text;
	ARRAY(int) rows; /* of the batch, for each piece */
	ARRAY(Sequence) windows;
	ARRAY(Interval) wanted; /* of each window; between them they hold each piece once */
} Reading;

static void encode_sequence(Reading *r, const Tokenizer *tokenizer, const Batch *b, int sequence)
{
	const Span *words = b->sequences[sequence].words;
	const Interval rows = b->spans[sequence];
	int *word_rows = TAPE_NEW(b->tape, int, rows.to - rows.from), count = 0;
	Buffer text = {0};

	for (int row = rows.from; row < rows.to; row++, words++)
		if (words->size) {
			buffer_add_word(&text, *words);
			word_rows[count++] = row;
		}
	encoding_clear(&r->text);
	tokenizer->encode(tokenizer, buffer_span(&text), &r->text);
	for (size_t i = 0; i < r->text.ids.count; i++)
		ARRAY_PUSH(r->rows, word_rows[r->text.word_numbers.at[i]]);
	free(text.at);
}

static void add_windows(Reading *r, Tape *t, const Network *n)
{
	const int total = (int)r->text.ids.count, positions = n->processor.positions;
	const int lead = !n->bidirectional || n->processor.tokenizer->adds_bos; /* the bos before the pieces */
	const int special = lead + n->bidirectional, margin = positions / MARGINS_IN_CONTEXT;

	for (int done = 0, kept; done < total; done = kept) {
		const int from = MAX(0, done - margin), length = MIN(positions - special, total - from);
		Id *ids = TAPE_NEW(t, Id, length + 2);

		ids[0] = n->processor.tokenizer->bos;
		memcpy(ids + lead, r->text.ids.at + from, sizeof *ids * (size_t)length);
		ids[lead + length] = n->processor.tokenizer->eos;
		kept = from + length - (n->bidirectional && from + length < total ? margin : 0);
		ARRAY_PUSH(r->windows, (Sequence){.ids = ids, .to = length + special});
		ARRAY_PUSH(r->wanted, (Interval){lead + done - from, lead + kept - from});
	}
}

void subword_vectors(const Network *n, const Batch *b, Mat vectors)
{
	Reading r = {0};

	for (int i = 0; i < b->count; i++) {
		encode_sequence(&r, n->processor.tokenizer, b, i);
		add_windows(&r, b->tape, n);
	}
	const Mat states = network_read(n, b->tape, r.windows.at, r.wanted.at, (int)r.windows.count, b->dropout)->value;

	mat_fill(vectors, 0);
	for (int first = 0, end = 0; first < (int)r.rows.count; first = end) {
		while (end < (int)r.rows.count && r.rows.at[end] == r.rows.at[first])
			end++;
		for (int piece = first; piece < end; piece++)
			mat_add(mat_rows(vectors, r.rows.at[first], 1), 1 / (float)(end - first),
			        mat_rows(states, piece, 1));
	}
	encoding_free(&r.text);
	free(r.rows.at);
	free(r.windows.at);
	free(r.wanted.at);
}
