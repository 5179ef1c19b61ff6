#include "infer/document.h"

#include "base/unicode.h"
#include "io/reader.h"

static const char *find_mark(Span text)
{
	return memmem(text.data, text.size, SENTENCE_MARK, strlen(SENTENCE_MARK));
}

bool document_is_marked(Span text)
{
	return find_mark(text) != NULL;
}

void document_sentences(SpanList *sentences, Span text)
{
	if (!find_mark(text)) {
		sentences_split(sentences, text, NULL);
		return;
	}
	sentences->count = 0;
	for (const char *mark = text.data; mark;) {
		mark = find_mark(text);
		const Span sentence = unicode_strip((Span){text.data, mark ? (size_t)(mark - text.data) : text.size});

		if (sentence.size)
			ARRAY_PUSH(*sentences, sentence);
		if (mark)
			text = span_skip(text, (size_t)(mark - text.data) + strlen(SENTENCE_MARK));
	}
}

static bool closes(CodePoint c)
{
	return c == '"' || c == '\'' || c == ')' || c == ']' || c == U'”' || c == U'’' || c == U'»' || c == U'“' ||
	       c == U'」' || unicode_is_space(c);
}

/* Where the last character starts that is no closing quote or bracket; or 0. */
static size_t final_place(Span sentence)
{
	size_t at = sentence.size;

	while (at && closes(unicode_previous(sentence, &at)))
		continue;
	return at;
}

static CodePoint final_character(Span sentence)
{
	return unicode_at(sentence, final_place(sentence));
}

bool has_loose_stop(Span sentence)
{
	size_t at = final_place(sentence);

	while (at && sentence.data[at - 1] == '.')
		at--;
	return ends_with_stop(sentence) && (!at || sentence.data[at - 1] == ' ');
}

bool ends_with_stop(Span sentence)
{
	return unicode_is_stop(final_character(sentence));
}

Span document_with_stops(Buffer *scratch, Span text)
{
	if (!find_mark(text))
		return text;
	SpanList sentences = {0};

	document_sentences(&sentences, text);
	scratch->count = 0;
	for (size_t i = 0; i < sentences.count; i++) {
		const CodePoint last = final_character(sentences.at[i]);
		const bool is_open = !unicode_is_stop(last) && last != ':' && last != ';' && last != ',';

		buffer_add(scratch, sentences.at[i]);
		if (i + 1 < sentences.count)
			buffer_add(scratch, span_of(is_open ? ". " SENTENCE_MARK " " : " " SENTENCE_MARK " "));
	}
	free(sentences.at);
	return buffer_span(scratch);
}

/* A sentence, or a piece of a long one, which no part divides. */
typedef struct {
	Span text;
	size_t cost; /* the ids that it adds */
} Unit;

typedef ARRAY(Unit) Units;

/* Where to halve a text: at a space near its middle, or else between two characters. 0 for a single character. */
static size_t middle_of(Span text)
{
	const size_t half = span_prefix(text, text.size / 2).size;
	const char *space = memrchr(text.data + half / 2, ' ', half - half / 2);

	return space ? (size_t)(space - text.data) : half;
}

enum { MOST_BYTES_PER_ID = 32 /* a sentence is measured only so far, since it may be the whole of a huge text */ };

static void add_units(Units *units, Span sentence, TextSize size, size_t empty, size_t limit)
{
	for (Span rest = sentence; rest.size;) {
		Span piece = span_prefix(rest, limit * MOST_BYTES_PER_ID);
		size_t ids = size.of(size.context, piece);

		while (ids > limit && middle_of(piece)) {
			piece.size = middle_of(piece);
			ids = size.of(size.context, piece);
		}
		ARRAY_PUSH(*units, (Unit){.text = piece, .cost = MAX(ids, empty + 1) - empty});
		rest = unicode_strip(span_skip(rest, piece.size));
	}
}

static Span text_of(const Unit *first, const Unit *end)
{
	return (Span){first->text.data, (size_t)(end[-1].text.data - first->text.data) + end[-1].text.size};
}

/* A unit's ids depend a little on what comes before it, so a part that should fit is measured again. */
void document_parts(SpanList *parts, Span text, TextSize size, size_t limit)
{
	const size_t empty = size.of(size.context, span_of("")), room = limit - empty;
	Units units = {0};
	size_t left = 0;

	document_sentences(parts, text);
	for (size_t i = 0; i < parts->count; i++)
		add_units(&units, parts->at[i], size, empty, limit);
	for (size_t i = 0; i < units.count; i++)
		left += units.at[i].cost;
	parts->count = 0;
	for (size_t from = 0, to = 0; from < units.count; from = to) {
		const size_t share = left / ((left + room - 1) / room);
		size_t taken = units.at[to++].cost;

		while (to < units.count && taken < share && taken + units.at[to].cost <= room)
			taken += units.at[to++].cost;
		while (to > from + 1 && size.of(size.context, text_of(units.at + from, units.at + to)) > limit)
			taken -= units.at[--to].cost;
		ARRAY_PUSH(*parts, text_of(units.at + from, units.at + to));
		left -= taken;
	}
	free(units.at);
}

/* What tok wrote has tabs, marks, or stops that stand alone. */
bool starts_as_prose(Span start)
{
	enum { WIDEST_WRAP = 130, SHORTEST_WRAP = 40, LINES_PER_BREAK = 12, FEWEST_BREAKS = 2 };
	size_t lines = 0, breaks = 0, stops = 0, loose_stops = 0, wraps = 0;
	Span before = span_of("");

	if (!start.size || find_mark(start) || memchr(start.data, '\t', start.size))
		return false;
	start.size = utf8_valid_prefix(start);
	for (Span line; span_field(&start, '\n', &line); before = line) {
		line = unicode_strip(line);
		if (!line.size)
			continue;
		breaks += lines++ && !before.size;
		stops += ends_with_stop(line);
		loose_stops += has_loose_stop(line);
		wraps += before.size >= SHORTEST_WRAP && before.size <= WIDEST_WRAP && !ends_with_stop(before) &&
		         unicode_is(unicode_at(line, 0), UNICODE_LOWER);
	}
	return stops > 2 * loose_stops &&
	       ((breaks >= FEWEST_BREAKS && breaks * LINES_PER_BREAK >= lines) || (wraps > 1 && 2 * wraps >= lines));
}
