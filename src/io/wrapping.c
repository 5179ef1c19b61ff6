#include "io/wrapping.h"

#include "base/scan.h"
#include "base/unicode.h"

enum { TAB_WIDTH = 8, LONGEST_ABBREVIATION = 4 };

/* What a sample of lines shows. A break lies between two lines that are not blank. It is open if the first has no stop
 * at its end, and full if the second's first word would hardly have fitted on the first.
 */
typedef struct {
	size_t lines, unwrappable, closed, inner_stops;
	size_t breaks, open, full, open_and_full, hyphenated;
	size_t open_to_lower, open_to_capital;    /* how the line after an open break starts */
	size_t fresh, fresh_lower, fresh_capital; /* lines that come first, after a blank line or after a stop */
	size_t paragraphs, closed_paragraphs;     /* of more than one line */
} Evidence;

static bool is_list_item(Span text)
{
	Span word;
	size_t end = 0;

	if (unicode_is(unicode_at(text, 0), UNICODE_LETTER) || !unicode_split(&text, &word) || !text.size)
		return false;
	const CodePoint first = unicode_next(word, &end);

	if (end == word.size)
		return scan_among(first, "*+-") || first == U'•';
	end = scan_past(word, 0, "0123456789");
	return end && end <= 2 && end + 1 == word.size && scan_among(scan_byte(word, end), ".)");
}

/* How many letters end at `end`, counting no further than an abbreviation goes. */
static unsigned letters_before(Span text, size_t end)
{
	unsigned letters = 0;

	while (end && letters <= LONGEST_ABBREVIATION &&
	       unicode_is(unicode_previous(text, &end), UNICODE_LETTER | UNICODE_MARK))
		letters++;
	return letters;
}

static void measure_end(LineShape *shape, Span text)
{
	size_t at = text.size;
	CodePoint last = unicode_previous(text, &at);

	shape->hyphenated = (last == '-' || last == U'‐' || last == UNICODE_SOFT_HYPHEN) && letters_before(text, at);
	shape->leads_on = scan_among(last, ",;(") || last == U'，' || last == U'、' || last == U'،';
	while (at && (unicode_is_quote(last) || scan_among(last, ")]*_ ") || last == U'）'))
		last = unicode_previous(text, &at);
	shape->closed = unicode_is_stop(last);
	const unsigned letters = last == '.' && at + 1 == text.size ? letters_before(text, at) : 0;

	shape->short_stop = letters && letters <= LONGEST_ABBREVIATION;
}

/* Whether the stop from `at` to `next` ends a sentence, as far as can be told without knowing the language. */
static bool is_inner_stop(Span text, size_t at, size_t next)
{
	const CodePoint after = unicode_at(text, next);
	const unsigned letters = letters_before(text, at);

	if (text.data[at] != '.')
		return after && !unicode_is_stop(after);
	return (after == ' ' || unicode_is_quote(after)) && (letters > 2 || unicode_before(text, at) == ' ');
}

/* The columns that a text takes, or some number past WRAP_MAX_WIDTH. */
static unsigned width_of(Span text)
{
	unsigned width = 0;

	text = span_prefix(text, 4 * (size_t)(WRAP_MAX_WIDTH + 2));
	if (scan_ascii(text))
		return (unsigned)text.size;
	for (size_t at = 0; at < text.size;)
		width += unicode_width(unicode_next(text, &at));
	return width;
}

/* In a script with no spaces a line may break after any character. */
static Span first_word(Span text)
{
	size_t end = 0;

	unicode_next(text, &end);
	while (end < text.size && text.data[end] != ' ' && !unicode_is_unspaced(unicode_at(text, end)))
		unicode_next(text, &end);
	return (Span){text.data, end};
}

static LineStart start_of(Span text)
{
	CodePoint first = 0;
	size_t at = 0;

	while (at < text.size && !unicode_is(first, UNICODE_LETTER | UNICODE_DIGIT))
		first = unicode_next(text, &at);
	if (unicode_is(first, UNICODE_LOWER))
		return LINE_LOWER;
	while (at < text.size && unicode_is(first, UNICODE_UPPER))
		if (unicode_is(unicode_next(text, &at), UNICODE_LOWER))
			return LINE_CAPITAL;
	return LINE_CASELESS;
}

unsigned wrapping_count_stops(Span line)
{
	unsigned stops = 0;

	line = unicode_strip(line);
	for (size_t at = 0, next = 0; (at = next = scan_for(line, next, UNICODE_STOP_BYTES)) < line.size;)
		stops += unicode_is_stop(unicode_next(line, &next)) && is_inner_stop(line, at, next);
	return stops;
}

LineShape wrapping_measure(Span line)
{
	const Span text = unicode_strip(line), margin = {line.data, (size_t)(text.data - line.data)};

	if (!text.size)
		return (LineShape){.start = LINE_BLANK};
	LineShape shape = {.start = start_of(text),
	                   .indent = margin.size ? width_of(margin) : 0,
	                   .first_word = width_of(first_word(text)),
	                   .item = is_list_item(text)};

	for (size_t i = 0; i < margin.size; i++)
		shape.indent += margin.data[i] == '\t' ? TAB_WIDTH - 1 : 0;
	shape.width = shape.indent + width_of(text);
	shape.unwrappable = shape.width > WRAP_MAX_WIDTH || memchr(text.data, '\t', text.size);
	measure_end(&shape, text);
	return shape;
}

bool wrapping_fits(const LineShape *line, const LineShape *next, unsigned width, unsigned percent)
{
	return 100 * (line->width + 1 + next->first_word) <= percent * width;
}

/* The width that all but a tenth of the lines keep within, so that a long address or a table does not set it. */
static unsigned usual_width(const LineShape *lines, size_t count)
{
	size_t with_width[WRAP_MAX_WIDTH + 1] = {0}, total = 0;
	unsigned width = WRAP_MAX_WIDTH;

	for (size_t i = 0; i < count; i++) {
		with_width[MIN(lines[i].width, (unsigned)WRAP_MAX_WIDTH)]++;
		total += lines[i].start != LINE_BLANK;
	}
	for (size_t wider = 0; width && (wider += with_width[width]) <= total / 10;)
		width--;
	return width;
}

static void add_break(Evidence *e, const LineShape *line, const LineShape *next, unsigned width)
{
	const bool full = !wrapping_fits(line, next, width, 88);

	e->breaks++;
	e->full += full;
	if (line->closed || next->item)
		return;
	e->open++;
	e->open_and_full += full;
	e->hyphenated += line->hyphenated;
	e->open_to_lower += next->start == LINE_LOWER && line->width >= WRAP_MIN_WIDTH;
	e->open_to_capital += next->start == LINE_CAPITAL;
}

static Evidence gather_evidence(const LineShape *lines, size_t count, unsigned width)
{
	Evidence e = {0};

	for (size_t i = 0; i < count; i++) {
		const LineShape *line = &lines[i];
		const bool first = !i || line[-1].start == LINE_BLANK;

		if (line->start == LINE_BLANK)
			continue;
		e.lines++;
		e.unwrappable += line->unwrappable;
		e.closed += line->closed;
		e.inner_stops += line->inner_stops;
		if (first || (line[-1].closed && !line[-1].short_stop)) {
			e.fresh++;
			e.fresh_lower += line->start == LINE_LOWER;
			e.fresh_capital += line->start == LINE_CAPITAL;
		}
		if (i + 1 < count && line[1].start != LINE_BLANK) {
			add_break(&e, line, line + 1, width);
		} else if (!first) {
			e.paragraphs++;
			e.closed_paragraphs += line->closed;
		}
	}
	return e;
}

static bool paragraphs_are_closed(const Evidence *e)
{
	return e->paragraphs && 4 * e->closed_paragraphs >= 3 * e->paragraphs;
}

/* Where each line is a text, how it starts has nothing to do with how the line above ends. In wrapped prose a line
 * starts in lower case when, and only when, the line above left its sentence open. A few lines may do so by chance, so
 * they count only if they are also laid out as prose is.
 */
static bool case_shows_wrapping(const Evidence *e)
{
	const bool laid_out = !e->fresh_lower && 2 * e->open >= e->breaks && 2 * e->open_and_full >= e->open &&
	                      (paragraphs_are_closed(e) || (e->inner_stops && e->open_to_lower >= 3));
	const bool many = e->open_to_lower >= 8 && 3 * e->open >= e->breaks && 5 * e->fresh_lower <= e->fresh;

	return (many || laid_out) && 2 * e->open_to_lower >= e->open && 12 * e->fresh_capital >= e->open;
}

/* German gives its nouns capitals, so every line of a short text may start with one. */
static bool is_short_prose(const Evidence *e)
{
	return e->open >= 2 && e->open < 12 && e->open == e->breaks && e->inner_stops >= e->open / 2 + 1 &&
	       !e->fresh_lower && 3 * e->open_and_full >= 2 * e->open && e->paragraphs >= 2 && paragraphs_are_closed(e);
}

/* For ragged lines with no case to go by: sentences end inside lines and with paragraphs, but seldom at a break. */
static bool stops_show_wrapping(const Evidence *e)
{
	return e->open >= 6 && 3 * e->open >= 2 * e->breaks && e->paragraphs >= 2 && paragraphs_are_closed(e) &&
	       e->inner_stops > e->breaks - e->open && 2 * e->open_and_full >= e->open &&
	       2 * e->open_to_capital <= e->open;
}

/* Texts have lengths of their own, whereas wrapped lines are full whether or not a sentence ends with them. A few lines
 * may be alike by chance, so they count only if their paragraphs end as prose does.
 */
static bool widths_show_wrapping(const Evidence *e)
{
	const bool enough = e->open >= 12 || (e->open >= 2 && paragraphs_are_closed(e) && 2 * e->open >= e->breaks);

	return enough && 100 * e->open_and_full >= 85 * e->open && 2 * e->open_and_full >= e->full &&
	       4 * e->open_to_capital <= 3 * e->open;
}

Wrapping wrapping_detect(const LineShape *lines, size_t count)
{
	const unsigned width = usual_width(lines, count);
	const Evidence e = gather_evidence(lines, count, width);
	const bool possible = e.open && width >= WRAP_MIN_WIDTH && 10 * e.unwrappable <= e.lines &&
	                      12 * (e.closed + e.inner_stops) >= e.open;

	return (Wrapping){.wrapped = possible && (case_shows_wrapping(&e) || widths_show_wrapping(&e) ||
	                                          stops_show_wrapping(&e) || is_short_prose(&e)),
	                  .hyphenates = e.hyphenated >= 2 && 12 * e.hyphenated >= e.open,
	                  .width = width};
}
