#include "token/subword_tokens.h"

#include "base/scan.h"

/* Several times faster than printf, which would take as long as the cutting. */
static void add_number(Buffer *out, int number)
{
	if (number >= 10)
		add_number(out, number / 10);
	buffer_put(out, (char)('0' + number % 10));
}

void piece_tokens_cut(PieceTokens *t, Span text, Buffer *out)
{
	t->ids.count = 0;
	pieces_cut(t->pieces, text, &t->ids, NULL);
	for (size_t i = 0; i < t->ids.count; i++) {
		if (i)
			buffer_put(out, ' ');
		if (t->as_ids)
			add_number(out, t->ids.at[i]);
		else
			buffer_add(out, pieces_spelling(t->pieces, t->ids.at[i]));
	}
}

void piece_tokens_join(PieceTokens *t, Span tokens, const Reader *in, Buffer *out)
{
	const size_t start = out->count;
	const bool keeps_spaces = pieces_marks(t->pieces).unknown < 0; /* BPE, which loses nothing */

	t->ids.count = 0;
	for (Span token; span_token(&tokens, &token);) {
		const int id = t->as_ids ? scan_number(token) : pieces_find(t->pieces, token);

		if (id < 0 || id >= pieces_count(t->pieces))
			reader_fail(in, "'%.*s' is not %s of this model", SPAN_SHOWN(token),
			            t->as_ids ? "an id" : "a piece");
		ARRAY_PUSH(t->ids, id);
	}
	pieces_join(t->pieces, t->ids.at, (int)t->ids.count, out);
	if (!keeps_spaces && out->count > start && out->at[start] == ' ')
		memmove(out->at + start, out->at + start + 1, --out->count - start);
}

void piece_tokens_free(PieceTokens *t)
{
	pieces_free(t->pieces);
	free(t->ids.at);
}
