#include "metric/input_warnings.h"

enum { SAMPLED_LINES = 500, SAMPLED_BYTES = 1000 /* of each text */, LATER_LINES_APART = 17, COLUMN_BITS = 64 };

static unsigned case_traits(Span text)
{
	unsigned char small = 0, capitals = 0, all = 0;

	for (size_t i = 0; i < text.size; i++) { /* this loop becomes vector code */
		const unsigned char byte = (unsigned char)text.data[i];

		small |= (unsigned char)(byte - 'a') < 26;
		capitals |= (unsigned char)(byte - 'A') < 26;
		all |= byte;
	}
	for (size_t at = 0; all >= 0x80 && !(small && capitals) && at < text.size;) {
		const CodePoint c = unicode_next(text, &at);

		small |= unicode_is(c, UNICODE_LOWER);
		capitals |= unicode_is(c, UNICODE_UPPER);
	}
	return (small ? 1U << TRAIT_SMALL_LETTERS : 0) | (capitals ? 1U << TRAIT_CAPITALS : 0);
}

static unsigned punctuation_traits(Span text, size_t at)
{
	const CodePoint before = unicode_before(text, at);

	return (unsigned)(before == ' ') << TRAIT_LOOSE_PUNCTUATION | (unsigned)unicode_is_word(before)
	                                                                      << TRAIT_TIGHT_PUNCTUATION;
}

/* A point counts only at the end, since tokenised text keeps those of abbreviations. */
static unsigned traits_of(Span whole)
{
	const Span text = span_prefix(whole, SAMPLED_BYTES);
	unsigned traits = case_traits(text);

	for (size_t at = 0; (at = scan_for(text, at, ",\r")) < text.size; at++)
		if (text.data[at] == '\r')
			traits |= 1U << TRAIT_CARRIAGE_RETURN;
		else if (scan_byte(text, at + 1) == ' ')
			traits |= punctuation_traits(text, at);
	if (whole.size && scan_among((unsigned char)whole.data[whole.size - 1], ".?!"))
		traits |= punctuation_traits(whole, whole.size - 1);
	return traits;
}

static void look_at(TraitCounts *looks, Span text)
{
	const unsigned traits = traits_of(text);

	looks->texts += text.size > 0;
	for (Trait t = 0; t < TRAIT_COUNT; t++)
		looks->having[t] += traits >> t & 1;
}

static uint64_t find_zero_columns(const Scorer *s)
{
	uint64_t zeros = 0;

	for (size_t c = 0; c < MIN(s->columns.count, COLUMN_BITS); c++)
		zeros |= (uint64_t)(column_line_value(&s->columns.at[c], scorer_row(s, s->line_count - 1)) == 0) << c;
	return zeros;
}

void input_warnings_add(InputWarnings *a, const MetricInput *line, const Scorer *s)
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
	if (a->first_perfect == a->lines)
		a->zero_columns = find_zero_columns(s);
	if (sampled || a->lines % LATER_LINES_APART == 0)
		script_count(&a->script, line->ref_count ? line->refs[0] : line->hyp);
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

static bool minds_case(const Meter *m)
{
	return tokenize_keeps_case(m->pair->tokenizer);
}

static bool minds_tokens(const Meter *m)
{
	return m->metric->tok != TOKENIZE_CODE && !(m->metric->tok == TOKENIZE_COCO && m->settings->tokenize.coco);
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

/* Text in mixed scripts has no one right tokenizer. */
static void check_script(const InputWarnings *a, const Scorer *s, const char *name)
{
	const double share = script_unspaced_share(a->script);

	for (const Column *c = s->columns.at; c < s->columns.at + s->columns.count; c++) {
		const Meter *m = &c->meter;

		if (share > 0.2 && !script_is_segmented(a->script) && m->pair && !m->metric->needs_alignment &&
		    !m->settings->tokenize.bleu_given && tokenize_needs_spaces(m->pair->tokenizer)) {
			warning("%s: part of the text is in a script without spaces, where %s takes a whole run for "
			        "one "
			        "word; choose with --tokenize zh, char or 13a",
			        name, m->metric->name);
			return;
		}
	}
}

static void check_coco(const InputWarnings *a, const Scorer *s, const char *name)
{
	for (const Column *c = s->columns.at; c < s->columns.at + s->columns.count; c++)
		if (c->meter.metric->tok == TOKENIZE_COCO && !c->meter.settings->tokenize.coco &&
		    outweighs(&a->refs, TRAIT_TIGHT_PUNCTUATION, TRAIT_LOOSE_PUNCTUATION)) {
			warning("%s: %s takes punctuation for part of a word; published figures drop it, as --coco "
			        "does",
			        name, c->meter.metric->name);
			return;
		}
}

static void check_zero(const InputWarnings *a, const Scorer *s, size_t column, const char *name, bool by_line)
{
	const Column *c = &s->columns.at[column];
	const Metric *metric = c->meter.metric;
	const bool ascii = metric->tok == TOKENIZE_ROUGE && c->meter.settings->tokenize.ascii;
	const bool zero =
		by_line ? column < COLUMN_BITS && a->zero_columns >> column & 1 : column_value(c, s->total) == 0;

	if (metric->needs == NEEDS_REFERENCES && !metric->revise && !metric->lower_is_better &&
	    metric->tok != TOKENIZE_LABELS && a->first_perfect && zero)
		warning("%s: %s is 0 although line %zu equals its reference: it finds too few words (%s)", name,
		        metric->name, a->first_perfect,
		        ascii ? "--ascii drops other letters" : "chrf suits short texts");
}

void input_warnings_give(const InputWarnings *a, const Scorer *finished, const char *name, bool by_line)
{
	if (a->lines == 1 && a->hyps.having[TRAIT_CARRIAGE_RETURN] + a->refs.having[TRAIT_CARRIAGE_RETURN] > 0)
		warning("%s: scored as one line, since a CR without an LF does not end one (tr '\\r' '\\n' makes it)",
		        name);
	if (a->blank_ref_lines && !finished->pairs[TOKENIZE_LABELS]) /* where the hypothesis is blank too */
		warning("%s: line %zu has a blank reference (%zu such in all), which counts as one with no words; if "
		        "it "
		        "is only missing, leave out its tab",
		        name, a->first_blank_ref, a->blank_ref_lines);
	for (size_t i = 0; i < COUNT_OF(mismatches); i++)
		compare_sides(a, finished, &mismatches[i], name);
	check_script(a, finished, name);
	check_coco(a, finished, name);
	for (size_t i = 0; i < finished->columns.count; i++)
		check_zero(a, finished, i, name, by_line);
}
