#include "io/paragraphs.h"

#include "base/unicode.h"
#include "io/wrapping.h"

enum {
	SAMPLE_LINES = 100, /* wrapping is judged from this many lines at a time */
	VERDICT_LINES = 20, /* a sample that is not wrapped settles only its first lines, since prose may follow */
	FRONT_MATTER_LINES = 2000, /* a file that shows no wrapping for this long has a text a line */
	LONG_PARAGRAPH = 1 << 20   /* bytes after which the end of a sentence ends the paragraph, to bound memory */
};

struct Paragraphs {
	Reader *in;
	ParagraphMode mode;
	Wrapping wrapping;
	bool ended;              /* the reader has no more lines */
	ARRAY(LineShape) shapes; /* of the lines read so far, until the file is known to be wrapped */
	size_t given, settled;   /* how many lines were taken, and how many are known to be texts of their own */
	Buffer ahead;            /* the lines read but not yet taken, each with its LF, from `ahead_start` on */
	size_t ahead_start;
	Buffer paragraph;
};

Paragraphs *paragraphs_open(Reader *in, ParagraphMode mode)
{
	Paragraphs *p = NEW(Paragraphs, 1);

	p->in = in;
	p->mode = mode;
	return p;
}

/* Reads until `count` lines are waiting, and returns whether any is. */
static bool read_ahead(Paragraphs *p, size_t count)
{
	if (p->ahead_start == p->ahead.count)
		p->ahead.count = p->ahead_start = 0;
	for (Span line; p->shapes.count < p->given + count && !p->ended && !(p->ended = !reader_line(p->in, &line));) {
		LineShape shape = wrapping_measure(line);

		if (!p->wrapping.wrapped && !shape.unwrappable)
			shape.inner_stops = wrapping_count_stops(line);
		ARRAY_PUSH(p->shapes, shape);
		buffer_add(&p->ahead, line);
		buffer_put(&p->ahead, '\n');
		if (p->ahead.count - p->ahead_start > LONG_PARAGRAPH)
			break;
	}
	return p->given < p->shapes.count;
}

/* Valid until read_ahead is next called. */
static Span take_line(Paragraphs *p)
{
	Span rest = span_skip(buffer_span(&p->ahead), p->ahead_start), line = {0};

	span_field(&rest, '\n', &line);
	p->ahead_start += line.size + 1;
	p->given++;
	return line;
}

static void judge_sample(Paragraphs *p)
{
	read_ahead(p, SAMPLE_LINES);
	/* Near the file's end, earlier lines fill the sample up, unless they are as short as a table of contents. */
	size_t start = p->shapes.count - MIN(p->shapes.count, (size_t)SAMPLE_LINES);

	while (start < p->given && p->shapes.at[start].width < WRAP_MIN_WIDTH)
		start++;
	p->wrapping = wrapping_detect(p->shapes.at + start, p->shapes.count - start);
	p->settled = p->given + VERDICT_LINES;
}

/* Only such a line is held back, so whole sentences that come down a pipe one by one are answered one by one. */
static bool may_run_on(const LineShape *line)
{
	return line->width >= WRAP_MIN_WIDTH && !line->unwrappable && (!line->closed || line->short_stop);
}

/* Whether a line is a heading, an entry or an item, whose end is a sentence's end though it has no stop. */
static bool stands_alone(const Wrapping *w, const LineShape *line, const LineShape *next)
{
	const LineShape unindented = {.width = line->width - line->indent};

	if (!w->wrapped || line->hyphenated)
		return false;
	if (next->item && (line->item || line->indent > next->indent || wrapping_fits(line, next, w->width, 88)))
		return true;
	if (line->closed || line->leads_on || next->start == LINE_LOWER)
		return false;
	return line->unwrappable ||
	       wrapping_fits(line->indent > next->indent + 8 ? &unindented : line, next, w->width, 66);
}

/* Some books have no blank lines, and indent each paragraph's first line instead. */
static bool starts_paragraph(const Paragraphs *p, const LineShape *line, const LineShape *next)
{
	return line->closed && !line->short_stop && next->start != LINE_LOWER &&
	       (p->paragraph.count > LONG_PARAGRAPH || (next->indent > line->indent && !line->item));
}

/* Appends what takes the place of the line break before `text`, and drops a hyphen that only the break called for. */
static void mend_break(Paragraphs *p, const LineShape *line, const LineShape *next, Span text)
{
	size_t end = p->paragraph.count;
	const CodePoint last = unicode_previous(buffer_span(&p->paragraph), &end), first = unicode_at(text, 0);

	if (stands_alone(&p->wrapping, line, next)) {
		buffer_add(&p->paragraph, span_of("\n\n"));
	} else if (line->hyphenated && unicode_is_word(first)) {
		if (last == UNICODE_SOFT_HYPHEN || (p->wrapping.hyphenates && next->start == LINE_LOWER))
			p->paragraph.count = end;
	} else if (!unicode_is_unspaced(last) && !unicode_is_unspaced(first)) {
		buffer_put(&p->paragraph, ' ');
	}
}

/* Two lines in a row that are far too wide show that a text of another kind follows, as when files are concatenated. */
static bool leaves_wrapping(const Paragraphs *p, const LineShape *line, const LineShape *next)
{
	return p->mode == PARAGRAPHS_IF_WRAPPED && 3 * MIN(line->width, next->width) > 4 * p->wrapping.width;
}

static bool next_paragraph(Paragraphs *p, Span *text)
{
	LineShape line = {.start = LINE_BLANK};

	p->paragraph.count = 0;
	while (read_ahead(p, 1)) {
		const LineShape next = p->shapes.at[p->given];

		if (p->paragraph.count && starts_paragraph(p, &line, &next) && next.start != LINE_BLANK)
			break;
		if (leaves_wrapping(p, &line, &next)) {
			p->wrapping.wrapped = false;
			p->settled = 0;
			break;
		}
		const Span words = unicode_strip(take_line(p));

		if (p->given == p->shapes.count)
			p->given = p->shapes.count = 0;
		if (p->paragraph.count && !words.size)
			break;
		if (p->paragraph.count)
			mend_break(p, &line, &next, words);
		buffer_add(&p->paragraph, words);
		if (p->paragraph.count > READER_MAX_LINE)
			reader_fail(p->in, "the paragraph is longer than %zu bytes", READER_MAX_LINE);
		line = next;
	}
	*text = buffer_span(&p->paragraph);
	return text->size > 0;
}

bool paragraphs_next(Paragraphs *p, Span *text)
{
	if (p->mode == PARAGRAPHS_ALWAYS && !p->settled)
		judge_sample(p);
	if (p->mode == PARAGRAPHS_ALWAYS || p->wrapping.wrapped)
		return next_paragraph(p, text);
	if (p->given >= FRONT_MATTER_LINES && p->given == p->shapes.count)
		return !p->ended && reader_line(p->in, text);
	if (!read_ahead(p, 1))
		return false;
	if (p->given >= p->settled && p->given < FRONT_MATTER_LINES && may_run_on(&p->shapes.at[p->given]))
		judge_sample(p);
	if (p->wrapping.wrapped)
		return next_paragraph(p, text);
	*text = take_line(p);
	return true;
}

bool paragraphs_ready(const Paragraphs *p)
{
	const bool may_sample = p->mode == PARAGRAPHS_IF_WRAPPED && !p->wrapping.wrapped && p->given >= p->settled &&
	                        p->given < FRONT_MATTER_LINES;

	return p->ended || (!may_sample && p->given < p->shapes.count) || reader_ready(p->in);
}

void paragraphs_close(Paragraphs *p)
{
	free(p->shapes.at);
	free(p->ahead.at);
	free(p->paragraph.at);
	free(p);
}
