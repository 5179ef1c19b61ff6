#include "metric/input_warnings.h"

#include "base/unicode.h"

enum { SAMPLED_LINES = 500, SAMPLED_BYTES = 1000 /* of each text */ };

static unsigned traits_beyond_ascii(CodePoint c)
{
	if (c >= 0x300 && c <= 0x36f)
		return 1U << TRAIT_COMBINING_ACCENTS;
	if ((c >= 0xc0 && c <= 0x17f) || (c >= 0x1e00 && c <= 0x1fff))
		return 1U << TRAIT_COMPOSED_ACCENTS;
	return (unsigned)script_is_unspaced(c) << TRAIT_UNSPACED_SCRIPT;
}

/* A point counts only at the end, since tokenised text keeps those of abbreviations. */
static unsigned traits_of(Span text)
{
	unsigned traits = 0;
	CodePoint before = 0;

	for (size_t at = 0; at < MIN(text.size, (size_t)SAMPLED_BYTES);) {
		const CodePoint c = unicode_next(text, &at);

		traits |= (unsigned)unicode_is(c, UNICODE_LOWER) << TRAIT_SMALL_LETTERS;
		traits |= (unsigned)unicode_is(c, UNICODE_UPPER) << TRAIT_CAPITALS;
		traits |= (unsigned)(c == '\r') << TRAIT_CARRIAGE_RETURN;
		if (c >= 0x80)
			traits |= traits_beyond_ascii(c);
		if (at == text.size ? scan_among(c, ".?!") : c == ',' && text.data[at] == ' ') {
			traits |= (unsigned)(before == ' ') << TRAIT_LOOSE_PUNCTUATION;
			traits |= (unsigned)unicode_is_word(before) << TRAIT_TIGHT_PUNCTUATION;
		}
		before = c;
	}
	return traits;
}

static void look_at(TraitCounts *looks, Span text)
{
	const unsigned traits = traits_of(text);

	looks->texts += text.size > 0;
	for (Trait t = 0; t < TRAIT_COUNT; t++)
		looks->having[t] += traits >> t & 1;
}

void input_warnings_add(InputWarnings *a, const MetricInput *line)
{
	const bool sampled = ++a->lines <= SAMPLED_LINES;
	bool has_blank = false;

	if (sampled)
		look_at(&a->hyps, line->hyp);
	for (const Span *ref = line->refs; ref < line->refs + line->ref_count; ref++) {
		if (sampled)
			look_at(&a->refs, *ref);
		if (unicode_skip_space(*ref, 0) == ref->size)
			has_blank = true;
		else if (!a->first_perfect && span_equal(*ref, line->hyp))
			a->first_perfect = a->lines;
	}
	if (has_blank && !a->blank_ref_lines++)
		a->first_blank_ref = a->lines;
}

static bool outweighs(const TraitCounts *looks, Trait one, Trait other)
{
	return looks->having[one] > 4 * looks->having[other];
}

static bool only_lower_cased(const TraitCounts *side, const TraitCounts *other)
{
	return side->having[TRAIT_SMALL_LETTERS] > 20 * side->having[TRAIT_CAPITALS] &&
	       2 * other->having[TRAIT_CAPITALS] > other->texts;
}

static bool only_tokenised(const TraitCounts *side, const TraitCounts *other)
{
	return outweighs(side, TRAIT_LOOSE_PUNCTUATION, TRAIT_TIGHT_PUNCTUATION) &&
	       outweighs(other, TRAIT_TIGHT_PUNCTUATION, TRAIT_LOOSE_PUNCTUATION);
}

static bool only_decomposed(const TraitCounts *side, const TraitCounts *other)
{
	return outweighs(side, TRAIT_COMBINING_ACCENTS, TRAIT_COMPOSED_ACCENTS) &&
	       !outweighs(other, TRAIT_COMBINING_ACCENTS, TRAIT_COMPOSED_ACCENTS);
}

static bool minds_case(const Meter *m)
{
	return tokenize_keeps_case(m->pair->tokenizer);
}

static bool minds_tokens(const Meter *m)
{
	return m->metric->tok != TOKENIZE_CODE;
}

static bool minds_accents(const Meter *m)
{
	return m->metric->tok != TOKENIZE_ROUGE || m->settings->tokenize.ascii;
}

/* A way in which the two sides can differ in form. */
typedef struct {
	bool (*only)(const TraitCounts *side, const TraitCounts *other);
	bool (*minds)(const Meter *m);
	const char *complaint;
} Mismatch;

static const Mismatch mismatches[] = {
	{only_lower_cased, minds_case, "look lower-cased (--lowercase ignores case)"},
	{only_tokenised, minds_tokens, "look tokenised (tok -d joins tokens; tok cuts the other side alike)"},
	{only_decomposed, minds_accents,
         "write accents as separate characters (NFD), and those do not match composed ones"},
};

static void compare_sides(const InputWarnings *a, const Scorer *s, const Mismatch *mismatch, const char *name)
{
	const bool in_hyps = mismatch->only(&a->hyps, &a->refs);
	bool minded = false;

	for (const Column *c = s->columns.at; c < s->columns.at + s->columns.count; c++)
		minded |= c->meter.metric->needs == NEEDS_REFERENCES && mismatch->minds(&c->meter);
	if (minded && (in_hyps || mismatch->only(&a->refs, &a->hyps)))
		warning("%s: only the %s %s", name, in_hyps ? "hypotheses" : "references", mismatch->complaint);
}

static void judge_column(const InputWarnings *a, const Scorer *s, const Column *c, const char *name)
{
	const Metric *metric = c->meter.metric;
	const bool ascii = metric->tok == TOKENIZE_ROUGE && c->meter.settings->tokenize.ascii;
	const bool cuts_every_script =
		metric->tok == TOKENIZE_CHARACTERS || metric->tok == TOKENIZE_CODE || metric->tok == TOKENIZE_ROUGE;

	if (!cuts_every_script && 2 * a->hyps.having[TRAIT_UNSPACED_SCRIPT] > a->hyps.texts)
		warning("%s: %s finds words by their spaces; unless you have put those in, use chrf or ROUGE for this "
		        "script",
		        name, metric->name);
	else if (metric->needs == NEEDS_REFERENCES && !metric->revise && a->first_perfect &&
	         column_value(c, s->total) == 0)
		warning("%s: %s is 0 although line %zu equals its reference: it finds too few words%s", name,
		        metric->name, a->first_perfect, ascii ? " (--ascii drops other letters)" : "");
}

void input_warnings_give(const InputWarnings *a, const Scorer *finished, const char *name)
{
	if (a->lines == 1 && a->hyps.having[TRAIT_CARRIAGE_RETURN] + a->refs.having[TRAIT_CARRIAGE_RETURN] > 0)
		warning("%s: scored as one line, since a CR without an LF does not end one", name);
	if (a->blank_ref_lines)
		warning("%s: line %zu has a blank reference (%zu such in all), which counts as one with no words", name,
		        a->first_blank_ref, a->blank_ref_lines);
	for (size_t i = 0; i < COUNT_OF(mismatches); i++)
		compare_sides(a, finished, &mismatches[i], name);
	for (size_t i = 0; i < finished->columns.count; i++)
		judge_column(a, finished, &finished->columns.at[i], name);
}
