#include "metric/layout_check.h"

#include <stdio.h>

#include "metric/labels.h"
#include "metric/script.h"

enum {
	CHECKED_LINES = 100,
	CHECKED_BYTES = 400, /* of each text */
	CHECKED_FIELDS = 16, /* from the start of a line; the last is checked too */
	LAST_FIELD = CHECKED_FIELDS,
	SENTENCE_WORDS = 3,
	MANY_LINES = 3, /* enough to tell a column's habit from chance */
};

/* Of one field, over the lines in which it is not blank. Field 0 is the hypothesis. */
typedef struct {
	size_t lines;
	size_t words, shared;  /* and how many of them another field of their line has */
	size_t lone, numbered; /* lines with one word, which no other field has; and those in which it has a digit */
	size_t beside_text;    /* lines in which another reference is a sentence */
	Span example;
} FieldCounts;

static Span field_of(const MetricInput *line, size_t field)
{
	return span_prefix(field ? line->refs[field - 1] : line->hyp, CHECKED_BYTES);
}

/* Takes the next word from `rest`. Each character of an unspaced script is one. */
static bool next_word(Span *rest, Span *word)
{
	Span after = *rest;

	if (!unicode_split(&after, word))
		return false;
	for (size_t at = 0; at < word->size;) {
		const size_t start = at;

		if (script_is_unspaced(unicode_next(*word, &at)))
			word->size = start ? start : at;
	}
	*rest = span_skip(*rest, (size_t)(word->data - rest->data) + word->size);
	return true;
}

static bool is_sentence(Span text)
{
	int words = 0;

	for (Span word; words < SENTENCE_WORDS && next_word(&text, &word);)
		words++;
	return words == SENTENCE_WORDS;
}

static bool has_digit(Span word)
{
	for (size_t i = 0; i < word.size; i++)
		if (word.data[i] >= '0' && word.data[i] <= '9')
			return true;
	return false;
}

static bool joins_word(CodePoint c)
{
	return unicode_is_word(c) && !script_is_unspaced(c);
}

static bool has_word(Span text, Span word)
{
	const char *end = text.data + text.size;

	for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), word.data, word.size)); at++) {
		const size_t start = (size_t)(at - text.data);

		if (!joins_word(unicode_at(word, 0)) ||
		    (!joins_word(unicode_before(text, start)) && !joins_word(unicode_at(text, start + word.size))))
			return true;
	}
	return false;
}

static void count_field(FieldCounts *c, const MetricInput *line, size_t field)
{
	const size_t fields = MIN(line->ref_count + 1, CHECKED_FIELDS);
	size_t words = 0, shared = 0;
	bool beside_text = false;
	Span rest = field_of(line, field);

	for (Span word; next_word(&rest, &word); words++) {
		bool found = false;

		for (size_t other = 0; other < fields && !found; other++)
			found = other != field && has_word(field_of(line, other), word);
		shared += found;
	}
	if (!words)
		return;
	for (size_t other = 1; other < fields && !beside_text; other++)
		beside_text = other != field && is_sentence(field_of(line, other));
	c->lines++;
	c->words += words;
	c->shared += shared;
	c->beside_text += beside_text;
	if (words == 1 && !shared) {
		c->lone++;
		c->numbered += has_digit(field_of(line, field));
		c->example = field_of(line, field);
	}
}

static bool mostly(size_t part, size_t whole)
{
	return 4 * part > 3 * whole;
}

/* A poor system may write one wrong word on every line, so only digits count against a hypothesis. */
static bool holds_ids(const FieldCounts *c, size_t field)
{
	return 2 * c->beside_text > c->lines &&
	       (mostly(c->numbered, c->lines) || (field > 0 && c->lines >= MANY_LINES && mostly(c->lone, c->lines)));
}

/* Whether the field shares far fewer words with the rest of its line than the hypothesis does, as a source would. */
static bool is_unrelated(const FieldCounts *c, const FieldCounts *hyp)
{
	const double of_hyp = ratio((double)hyp->shared, (double)hyp->words);

	return c->lines >= MANY_LINES && c->words >= SENTENCE_WORDS * c->lines && of_hyp > 0.25 &&
	       ratio((double)c->shared, (double)c->words) < of_hyp / 4;
}

static void check_fields(InputSample sample, const char *name, char *const *ref_paths)
{
	FieldCounts counts[LAST_FIELD + 1] = {0};

	for (size_t i = 0; i < MIN(sample.count, CHECKED_LINES); i++) {
		const MetricInput *line = sample_line(sample, i);

		if (line->ref_count < 2)
			continue;
		for (size_t field = 0; field < MIN(line->ref_count + 1, CHECKED_FIELDS); field++)
			count_field(&counts[field], line, field);
		if (!*ref_paths)
			count_field(&counts[LAST_FIELD], line, line->ref_count);
	}
	for (size_t field = 0; !*ref_paths && field <= LAST_FIELD; field++) {
		char column[32] = "the last column";

		if (field < LAST_FIELD)
			snprintf(column, sizeof column, "column %zu", field + 1);
		if (holds_ids(&counts[field], field))
			fail("%s: %s holds ids or labels such as '%.*s', not %s (remove it with cut; to score it all "
			     "the "
			     "same, give the references as files)",
			     name, column, SPAN_SHOWN(counts[field].example), field ? "references" : "hypotheses");
	}
	for (size_t field = 1; field < CHECKED_FIELDS; field++) {
		if (!holds_ids(&counts[field], field) && !is_unrelated(&counts[field], &counts[0]))
			continue;
		if (*ref_paths)
			warning("%s has little in common with the other references; if it holds ids or sources, leave "
			        "it "
			        "out",
			        ref_paths[field - 1]);
		else
			warning("%s: column %zu has little in common with the others, but counts as a reference; if it "
			        "holds sources, remove it with cut",
			        name, field + 1);
	}
}

/* Whether the field is one of these words, in any case, with any plural or number after it. */
static bool is_heading(Span field, const char *names)
{
	while (field.size && strchr("0123456789_ sS", field.data[field.size - 1]))
		field.size--;
	for (Span rest = span_of(names), name; span_token(&rest, &name);)
		if (name.size == field.size && strncasecmp(name.data, field.data, name.size) == 0)
			return true;
	return false;
}

static void check_header(const MetricInput *line, const char *name)
{
	if (line->ref_count && is_heading(line->hyp, "hyp hypothesi hypothese candidate prediction pred output mt") &&
	    is_heading(line->refs[0], "ref reference target gold"))
		fail("%s:1: this is a header, not text to score (remove it with tail -n +2)", name);
}

static bool is_quoted(Span field)
{
	return field.size > 1 && field.data[0] == '"' && field.data[field.size - 1] == '"';
}

/* The quote marks that R and some spreadsheets put around every field would count as words that match. */
static void check_quoting(InputSample sample, const char *name)
{
	bool quoted = sample.count >= MANY_LINES;

	for (size_t i = 0; quoted && i < sample.count; i++) {
		const MetricInput *line = sample_line(sample, i);

		quoted = line->ref_count && is_quoted(line->hyp) && is_quoted(line->refs[line->ref_count - 1]);
	}
	if (quoted)
		fail("%s: the fields are all in quote marks, which would be scored as text (write the table without "
		     "quoting; if they are text, give the references as files)",
		     name);
}

/* A data set that gives each of a source's references a row of its own has the same hypothesis on all those rows. */
static void check_grouping(InputSample sample, const char *name)
{
	enum { MOST_REFERENCES = 50 /* a text that is on more rows than this is a system's stock answer */ };
	const size_t count = MIN(sample.count, 10 * CHECKED_LINES);
	Table hyps = {0};
	SpanList first_refs = {0};
	size_t repeats = 0;

	for (size_t i = 0; i < count; i++) {
		const MetricInput *line = sample_line(sample, i);

		if (line->ref_count != 1 || !is_sentence(line->hyp))
			continue;
		const uint32_t number = table_add(&hyps, line->hyp);

		if (number >= first_refs.count)
			ARRAY_PUSH(first_refs, line->refs[0]);
		else
			repeats += !span_equal(first_refs.at[number], line->refs[0]);
	}
	if (repeats > 1 && 3 * repeats >= count && repeats <= MOST_REFERENCES * first_refs.count)
		warning("%s: %zu of the first %zu lines repeat a hypothesis with another reference; if such rows share "
		        "a "
		        "source, the score is too low until they are one line with all its references (tok --group)",
		        name, repeats, count);
	table_free(&hyps);
	free(first_refs.at);
}

/* Of the labels in one field. */
typedef struct {
	size_t outside, prefixed, inner; /* an inner label may go on with an entity */
	size_t all, longest_line;
	Span bare; /* the first that is neither outside nor prefixed */
} LabelCounts;

static LabelCounts count_labels(InputSample sample, size_t field)
{
	LabelCounts c = {0};

	for (size_t i = 0; i < MIN(sample.count, CHECKED_LINES); i++) {
		const MetricInput *line = sample_line(sample, i);
		size_t labels = 0;

		for (Span rest = field ? line->refs[field - 1] : line->hyp, word; unicode_split(&rest, &word);
		     labels++) {
			const EntityLabel label = entity_label(word);

			c.outside += label.outside;
			c.prefixed += label.prefixed;
			c.inner += !label.outside && !label.begins;
			if (!label.outside && !label.prefixed && !c.bare.size)
				c.bare = word;
		}
		c.all += labels;
		c.longest_line = MAX(c.longest_line, labels);
	}
	return c;
}

/* CoNLL's files have a word on each line. Read as sentences, they would give each word an entity of its own. */
static void check_entities(InputSample sample, const char *hyp_name, const char *name)
{
	const LabelCounts hyp = count_labels(sample, 0), c = count_labels(sample, 1);
	const bool in_hyp = mostly(hyp.all - hyp.outside - hyp.prefixed, hyp.all);
	const Span stray = in_hyp ? hyp.bare : c.bare;

	if (c.prefixed && stray.size)
		fail("%s: '%.*s' is not a label like B-PER or O; a field must be one sentence's labels and nothing "
		     "else "
		     "(tok --from conll reads columns)",
		     in_hyp ? hyp_name : name, SPAN_SHOWN(stray));
	if (c.longest_line == 1 && c.inner && sample.count > MANY_LINES)
		fail("%s has a label on each line, so no entity could span two; put a sentence's labels on one line",
		     name);
	if (c.bare.size && !c.outside)
		warning("%s: no label is O or starts with B- or I-, so each run of one label counts as an entity "
		        "(label-accuracy scores word by word)",
		        name);
}

void layout_check(InputSample sample, MetricList metrics, const char *name, char *const *ref_paths)
{
	bool labels = false, entities = false;

	for (size_t i = 0; i < metrics.count; i++) {
		labels |= metrics.at[i]->tok == TOKENIZE_LABELS;
		entities |= metrics.at[i]->reads_entities;
	}
	check_header(sample_line(sample, 0), name);
	if (!*ref_paths)
		check_quoting(sample, name);
	if (entities && sample_line(sample, 0)->ref_count == 1)
		check_entities(sample, name, *ref_paths ? *ref_paths : name);
	if (labels) /* which repeat from line to line, and may well be numbers */
		return;
	check_fields(sample, name, ref_paths);
	check_grouping(sample, name);
}
