#include "io/conll_detect.h"

#include "base/scan.h"

enum { SAMPLE_BYTES = 1 << 15, CONLLU_WIDTH = 10, MAX_WIDTH = 24, MAX_MISFITS = 3 };

/* Counts of a sample's lines. Those from `conllu` to `commas` count rows. */
typedef struct {
	size_t lines;
	size_t markers;   /* -DOCSTART-, and the comments of CoNLL-U */
	size_t sentences; /* runs of rows */
	size_t rows;
	size_t conllu;   /* with a number and nine more columns */
	size_t outside;  /* labelled O */
	size_t chunked;  /* labelled B-PER, I-NP and so on */
	size_t tagged;   /* whose label has no lower-case letter, as NN has none */
	size_t lettered; /* whose label is that, and has a capital, after a word that is not all capitals */
	size_t tabbed;   /* with tabs, and no spaces */
	size_t commas;   /* whose columns are parted by commas or semicolons */
	size_t misfits;  /* lines that cannot be rows */
} Evidence;

static bool has_byte(Span text, unsigned char low, unsigned char high)
{
	for (size_t i = 0; i < text.size; i++)
		if (scan_byte(text, i) >= low && scan_byte(text, i) <= high)
			return true;
	return false;
}

static void weigh_row(Evidence *e, Span line)
{
	const bool tabs = scan_for(line, 0, "\t") < line.size;
	const bool commas = !tabs && scan_for(line, 0, " ") == line.size;
	const char *separators = tabs ? "\t" : commas ? ",;" : " ";
	size_t width = 1, start = 0;

	for (size_t at; width <= MAX_WIDTH && (at = scan_for(line, start, separators)) < line.size; width++)
		start = scan_past(line, at, separators);
	const Span label = span_skip(line, start), before = span_range(line, 0, start);
	const bool conllu =
		tabs && width == CONLLU_WIDTH && scan_past(line, 0, "0123456789-.") == scan_for(line, 0, "\t");
	const bool chunked = scan_among(scan_byte(label, 0), "BIESLU") && scan_byte(label, 1) == '-' && label.size > 2;
	const bool tagged = !has_byte(label, 'a', 0xff);

	if (width < 2 || width > MAX_WIDTH || (!conllu && scan_for(label, 0, " ") < label.size)) {
		e->misfits++;
		return;
	}
	e->commas += commas;
	e->rows++;
	e->conllu += conllu;
	e->outside += span_is(label, "O");
	e->chunked += chunked;
	e->tagged += tagged || chunked;
	e->lettered += tagged && has_byte(label, 'A', 'Z') && has_byte(before, 'a', 0xff);
	e->tabbed += tabs && scan_for(line, 0, " ") == line.size;
}

/* Only whole lines count, unless the file ends with the sample. */
static Evidence weigh(Span sample, bool ended, bool header)
{
	Evidence e = {0};
	bool in_sentence = false;

	for (Span rest = span_without_bom(sample), line;
	     e.misfits <= MAX_MISFITS && span_field(&rest, '\n', &line) && (rest.data || ended);) {
		while (line.size && scan_among(scan_byte(line, line.size - 1), " \t\r"))
			line.size--;
		line = span_skip(line, scan_past(line, 0, " "));
		e.lines++;
		if (scan_past(line, 0, ",;") == line.size) {
			in_sentence = false;
		} else if (span_starts(line, "-DOCSTART-") || span_starts(line, "# sent_id") ||
		           span_starts(line, "# newdoc") || span_starts(line, "# text = ")) {
			e.markers++;
		} else if (span_starts(line, "#") && !in_sentence) {
			continue; /* a comment, or a word that says nothing either way */
		} else if (header) {
			header = false;
		} else {
			e.sentences += !in_sentence;
			in_sentence = true;
			weigh_row(&e, line);
		}
	}
	return e;
}

/* Whether every row has a form that other files hardly have. */
static bool is_distinctive(const Evidence *e)
{
	return !e->misfits && (e->rows || e->markers) && (e->conllu == e->rows || e->outside + e->chunked == e->rows);
}

static bool has_sentences(const Evidence *e)
{
	return e->sentences > 1 && 2 * e->rows >= 3 * e->sentences;
}

/* Whether more lines are worth waiting for. Nobody expects an answer to a part of a line, or to a header. */
static bool is_pending(const Evidence *e, bool header)
{
	return !e->lines || (header && !e->rows && !e->misfits) || (is_distinctive(e) && !has_sentences(e));
}

static ConllLikeness judge(const Evidence *e)
{
	const size_t distinctive = e->conllu ? e->conllu : e->outside + e->chunked;
	const bool labelled = e->conllu || (e->chunked && (e->outside || e->tabbed));
	const bool mostly =
		labelled && 3 * distinctive >= 2 * (e->rows + e->misfits); /* a title or a header may be there */
	const bool words_and_labels = e->tabbed == e->rows || (e->tagged == e->rows && 2 * e->lettered > e->rows);

	if (!e->rows || e->misfits > MAX_MISFITS)
		return CONLL_UNLIKE;
	if (2 * e->commas > e->rows)
		return mostly && has_sentences(e) ? CONLL_WITH_COMMAS : CONLL_UNLIKE;
	if (is_distinctive(e) && (e->markers || (labelled && has_sentences(e))))
		return CONLL_CERTAIN;
	if ((mostly && e->rows > 1) || (words_and_labels && !e->misfits && (has_sentences(e) || e->markers)))
		return CONLL_POSSIBLE;
	return CONLL_UNLIKE;
}

ConllLikeness conll_detect(Reader *in, bool header)
{
	for (size_t size = 0;;) {
		const Span sample = reader_peek(in, size + 1);
		const bool ended = sample.size == size;
		const Evidence e = weigh(span_range(sample, 0, MIN(sample.size, (size_t)SAMPLE_BYTES)), ended, header);

		size = sample.size;
		if (ended || e.misfits > MAX_MISFITS || size >= SAMPLE_BYTES ||
		    !(is_pending(&e, header) || reader_more_ready(in)))
			return judge(&e);
	}
}
