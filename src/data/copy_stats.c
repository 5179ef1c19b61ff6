#include "data/copy_stats.h"

#include "base/unicode.h"

#define FEW_RARE 0.01   /* of the targets' words */
#define FEW_COPIED 0.15 /* of the rare ones */

enum { LEARNT_COUNT = 5, SURVEYED_RECORDS = 4000, TELLING_WORDS = 200 /* rare ones */ };

/* In lower case, as a model may copy a word and change its case. */
static Span lowered(const Corpus *c, Id id, Buffer *text)
{
	text->count = 0;
	unicode_lower(text, vocab_word(&c->words, c->counts.at[id].bare));
	return buffer_span(text);
}

bool copying_falls_short(Corpus *c)
{
	double words = 0, rare = 0, copied = 0;
	Table source = {0};
	Buffer text = {0};

	for (size_t i = 0; i < c->train.count; i += c->train.count / SURVEYED_RECORDS + 1, table_clear(&source)) {
		const Entry e = c->train.at[i];
		const Id *ids = corpus_ids(c, e);

		words += e.target;
		for (const Id *id = ids + e.source; id < ids + e.source + e.target; id++) {
			if (c->counts.at[c->counts.at[*id].bare].seen >= LEARNT_COUNT)
				continue;
			for (uint32_t at = table_size(&source) ? e.source : 0; at < e.source; at++)
				if (ids[at] >= ID_FIRST_WORD)
					table_add(&source, lowered(c, ids[at], &text));
			rare++;
			copied += table_find(&source, lowered(c, *id, &text)) != TABLE_ABSENT;
		}
	}
	table_free(&source);
	free(text.at);
	return rare >= TELLING_WORDS && rare > FEW_RARE * words && copied < FEW_COPIED * rare;
}
