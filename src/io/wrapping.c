#include "io/wrapping.h"

#include "base/scan.h"
#include "base/unicode.h"

enum { TAB_WIDTH = 8, LONGEST_ABBREVIATION = 4 };

/* What a sample of lines shows. A break lies between two lines that are not blank. It is open if the first has no stop
 * at its end, and full if the second's first word would hardly have fitted on the first.
 */
typedef struct {
	size_t lines, unwrappable, stops;
	size_t open, full, open_and_full, hyphenated;
	size_t open_to_lower, open_to_capital;    /* how the line after an open break starts */
	size_t fresh, fresh_lower, fresh_capital; /* lines that come first, after a blank line or after a stop */
	size_t paragraphs, closed_paragraphs;     /* of more than one line */
} Evidence;

static bool is_list_item(Span text)
{
	Span word;
	size_t end = 0;

	if (!unicode_split(&text, &word) || !text.size)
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
	shape->short_stop = last == '.' && at + 1 == text.size && letters_before(text, at) &&
	                    letters_before(text, at) <= LONGEST_ABBREVIATION;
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

LineShape wrapping_measure(Span line)
{
	const Span text = unicode_strip(line);
	LineShape shape = {.start = LINE_BLANK};
	CodePoint first = 0;
	bool has_lower = false, in_first_word = true;

	if (!text.size)
		return shape;
	for (size_t at = 0; line.data + at < text.data;) {
		const CodePoint c = unicode_next(line, &at);

		shape.indent += c == '\t' ? TAB_WIDTH : unicode_width(c);
	}
	shape.width = shape.indent;
	for (size_t at = 0, next = 0; at < text.size && shape.width <= WRAP_MAX_WIDTH; at = next) {
		const CodePoint c = unicode_next(text, &next);

		shape.width += unicode_width(c);
		in_first_word &= c != ' ' && !(at && unicode_is_unspaced(c));
		shape.first_word += in_first_word ? unicode_width(c) : 0;
		shape.inner_stops += unicode_is_stop(c) && is_inner_stop(text, at, next);
		shape.unwrappable |= c == '\t';
		has_lower = has_lower || unicode_is(c, UNICODE_LOWER);
		first = first || !unicode_is(c, UNICODE_LETTER | UNICODE_DIGIT) ? first : c;
	}
	shape.unwrappable |= shape.width > WRAP_MAX_WIDTH;
	shape.item = is_list_item(text);
	shape.start = unicode_is(first, UNICODE_LOWER)                ? LINE_LOWER
	              : unicode_is(first, UNICODE_UPPER) && has_lower ? LINE_CAPITAL
	                                                              : LINE_CASELESS;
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
		e.stops += line->inner_stops + line->closed;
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

/* Where each line is a text, how it starts has nothing to do with how the line above ends. In wrapped prose a line
 * starts in lower case when, and only when, the line above left its sentence open.
 */
static bool case_shows_wrapping(const Evidence *e)
{
	return 2 * e->open_to_lower >= e->open && 5 * e->fresh_lower <= e->fresh && 12 * e->fresh_capital >= e->open;
}

/* Texts have lengths of their own, whereas wrapped lines are full whether or not a sentence ends with them. A few lines
 * may be alike by chance, so they count only if their paragraphs end as prose does.
 */
static bool widths_show_wrapping(const Evidence *e)
{
	const bool enough = e->open >= 12 || (e->open >= 2 && e->paragraphs && e->closed_paragraphs == e->paragraphs);

	return enough && 100 * e->open_and_full >= 85 * e->open && 2 * e->open_and_full >= e->full &&
	       4 * e->open_to_capital <= 3 * e->open;
}

Wrapping wrapping_detect(const LineShape *lines, size_t count)
{
	const unsigned width = usual_width(lines, count);
	const Evidence e = gather_evidence(lines, count, width);
	const bool possible =
		e.open && width >= WRAP_MIN_WIDTH && 10 * e.unwrappable <= e.lines && 12 * e.stops >= e.open;

	return (Wrapping){.wrapped = possible && (case_shows_wrapping(&e) || widths_show_wrapping(&e)),
	                  .hyphenates = e.hyphenated >= 2 && 12 * e.hyphenated >= e.open,
	                  .width = width};
}
