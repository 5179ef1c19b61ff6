#include "metric/tokenize_choice.h"

#include <utf8proc.h>

#include "metric/script.h"

/* The hypotheses of one system, or the references. */
typedef struct {
	ScriptCounts script;
	size_t composed, decomposed; /* texts with such accents */
} SideCounts;

static bool has_composed_character(Span text)
{
	for (size_t at = 0; at < text.size;) {
		const CodePoint c = unicode_next(text, &at);
		utf8proc_int32_t parts[4];

		if (c >= 0x80 &&
		    utf8proc_decompose_char((utf8proc_int32_t)c, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, NULL) > 1)
			return true;
	}
	return false;
}

static void count_text(SideCounts *side, Span text, bool with_accents, Buffer *scratch)
{
	script_count(&side->script, text);
	if (!with_accents || script_is_ascii(text))
		return;
	side->composed += has_composed_character(text);
	side->decomposed += !span_equal(unicode_compose(scratch, text), text);
}

static bool is_decomposed(SideCounts side)
{
	return side.decomposed > 4 * side.composed;
}

/* A stray combining accent, on one side of a text that has no others, leaves the reference tools' figure alone. */
static bool need_composing(SideCounts a, SideCounts b)
{
	return is_decomposed(a) == is_decomposed(b) ? is_decomposed(a) : a.composed + b.composed > 0;
}

/* WMT scores Chinese with zh and Japanese with char. zh would leave runs of kana or Thai whole. */
static BleuTokenizer tokenizer_for(ScriptCounts script)
{
	if (script_unspaced_share(script) <= 0.5)
		return BLEU_13A;
	return 10 * script.ideographs >= 9 * script.unspaced ? BLEU_ZH : BLEU_CHAR;
}

void tokenize_choose(TokenizeSettings *settings, InputSample sample)
{
	enum { ACCENT_LINES = 200 };
	SideCounts refs = {0}, *hyps = NEW(SideCounts, sample.systems);
	Buffer scratch = {0};

	for (size_t i = 0; i < sample.count; i++) {
		const MetricInput *line = sample_line(sample, i);

		for (size_t r = 0; r < line->ref_count; r++)
			count_text(&refs, line->refs[r], i < ACCENT_LINES, &scratch);
		for (size_t s = 0; s < sample.systems; s++)
			count_text(&hyps[s], line[s].hyp, i < ACCENT_LINES, &scratch);
	}
	const ScriptCounts script = refs.script.all ? refs.script : hyps[0].script;
	bool segmented = script_is_segmented(script);

	for (size_t s = 0; s < sample.systems; s++) {
		segmented &= script_is_segmented(hyps[s].script) || !hyps[s].script.unspaced;
		settings->compose |= need_composing(hyps[s], refs) && refs.script.all;
	}
	if (settings->bleu_given)
		settings->split_unspaced = settings->bleu == BLEU_ZH || settings->bleu == BLEU_CHAR;
	else
		settings->bleu = (int)tokenizer_for(script);
	settings->split_unspaced |= settings->bleu != BLEU_NONE && tokenizer_for(script) != BLEU_13A && !segmented;
	free(hyps);
	free(scratch.at);
}
