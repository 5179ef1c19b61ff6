#include "model/subword_vectors.h"

#include "layer/transformer.h"

enum { MARGINS_IN_CONTEXT = 8 }; /* a margin is what a piece sees at least, on each side that the model looks at */

typedef struct {
	IdList ids;
	PieceList rows; /* of the pass, for each piece */
	ARRAY(Sequence) windows;
	ARRAY(Interval) wanted; /* of each window; between them they hold each piece once */
} Reading;

static void cut_item(Reading *r, const Model *m, const Batch *p, int item)
{
	const Span *words = p->items[item].words;
	const Interval rows = p->sequences[item];
	const size_t first = r->rows.count;
	int *word_rows = TAPE_NEW(p->tape, int, rows.to - rows.from), count = 0;
	Buffer text = {0};

	for (int row = rows.from; row < rows.to; row++, words++)
		if (words->size) {
			buffer_add_word(&text, *words);
			word_rows[count++] = row;
		}
	r->ids.count = 0;
	pretrained_cut(m->pretrained, buffer_span(&text), &r->ids, &r->rows);
	for (size_t i = first; i < r->rows.count; i++)
		r->rows.at[i] = word_rows[r->rows.at[i]];
	free(text.at);
}

static void add_windows(Reading *r, Tape *t, const Pretrained *p)
{
	const bool causal = p->family->causal;
	const int total = (int)r->ids.count, marks = causal ? 1 : 2, room = p->positions - marks;
	const int margin = p->positions / MARGINS_IN_CONTEXT;

	for (int done = 0, kept; done < total; done = kept) {
		const int from = MAX(0, done - margin), length = MIN(room, total - from);
		Id *ids = TAPE_NEW(t, Id, length + 2);

		ids[0] = ID_BOS;
		memcpy(ids + 1, r->ids.at + from, sizeof *ids * (size_t)length);
		ids[length + 1] = ID_EOS;
		kept = from + length - (causal || from + length == total ? 0 : margin);
		ARRAY_PUSH(r->windows, (Sequence){.ids = ids, .to = length + marks});
		ARRAY_PUSH(r->wanted, (Interval){1 + done - from, 1 + kept - from});
	}
}

void subword_vectors(const Model *m, const Batch *p, Mat vectors)
{
	Reading r = {0};

	for (int i = 0; i < p->count; i++) {
		cut_item(&r, m, p, i);
		add_windows(&r, p->tape, m->pretrained);
	}
	const Mat states = transformer_read(p->tape, m, r.windows.at, r.wanted.at, (int)r.windows.count)->value;

	mat_fill(vectors, 0);
	for (int first = 0, end = 0; first < (int)r.rows.count; first = end) {
		while (end < (int)r.rows.count && r.rows.at[end] == r.rows.at[first])
			end++;
		for (int piece = first; piece < end; piece++)
			mat_add(mat_rows(vectors, r.rows.at[first], 1), 1 / (float)(end - first),
			        mat_rows(states, piece, 1));
	}
	free(r.ids.at);
	free(r.rows.at);
	free(r.windows.at);
	free(r.wanted.at);
}
