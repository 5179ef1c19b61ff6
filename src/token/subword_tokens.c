#include "token/subword_tokens.h"

#include "base/scan.h"

/* Several times faster than printf, which would take as long as the cutting. */
static void add_number(Buffer *out, int number)
{
	if (number >= 10)
		add_number(out, number / 10);
	buffer_put(out, (char)('0' + number % 10));
}

void subword_tokens_encode(SubwordTokens *t, Span text, Buffer *out)
{
	t->ids.count = 0;
	subword_encode(t->pieces, text, &t->ids, NULL);
	for (size_t i = 0; i < t->ids.count; i++) {
		if (i)
			buffer_put(out, ' ');
		if (t->as_ids)
			add_number(out, t->ids.at[i]);
		else
			buffer_add(out, subword_spelling(t->pieces, t->ids.at[i]));
	}
}

void subword_tokens_decode(SubwordTokens *t, Span tokens, const Reader *in, Buffer *out)
{
	const size_t start = out->count;
	const bool keeps_spaces = t->pieces->special_ids.unk < 0; /* BPE, which loses nothing */

	t->ids.count = 0;
	for (Span token; span_token(&tokens, &token);) {
		const int id = t->as_ids ? scan_number(token) : subword_find(t->pieces, token);

		if (id < 0 || id >= subword_count(t->pieces))
			reader_fail(in, "'%.*s' is not %s of this model", SPAN_SHOWN(token),
			            t->as_ids ? "an id" : "a piece");
		ARRAY_PUSH(t->ids, id);
	}
	subword_decode(t->pieces, t->ids.at, (int)t->ids.count, out);
	if (!keeps_spaces && out->count > start && out->at[start] == ' ')
		memmove(out->at + start, out->at + start + 1, --out->count - start);
}

void subword_tokens_free(SubwordTokens *t)
{
	subword_free(t->pieces);
	free(t->ids.at);
}
