#include "text/punkt.h"

#include "base/table.h"
#include "base/unicode.h"
#include "io/reader.h"

#define NUMBER_TYPE "##number##"

/* How a word was seen in training: its first letter's case, at a sentence's start, inside one, or at a doubtful end. */
enum {
	UPPER_FIRST = 1 << 1,
	UPPER_INSIDE = 1 << 2,
	UPPER_DOUBTFUL = 1 << 3,
	LOWER_FIRST = 1 << 4,
	LOWER_INSIDE = 1 << 5,
	LOWER_DOUBTFUL = 1 << 6,
	SEEN_UPPER = UPPER_FIRST | UPPER_INSIDE | UPPER_DOUBTFUL,
	SEEN_LOWER = LOWER_FIRST | LOWER_INSIDE | LOWER_DOUBTFUL,
};

struct Punkt {
	Table abbreviations, starters;
	Table collocations; /* two types with a tab between them */
	Table words;
	ARRAY(uint8_t) seen; /* for each of `words` */
};

typedef enum { TOKEN_PLAIN, TOKEN_ABBREVIATION, TOKEN_ELLIPSIS, TOKEN_END } TokenKind;
typedef enum { STARTS_NOT, STARTS_PERHAPS, STARTS_SURELY } Evidence;

/* A place where a sentence may end, with the text that decides it. */
typedef struct {
	size_t word;  /* the start of the word before the stop */
	size_t stop;  /* the . ? or ! */
	size_t next;  /* where the next sentence would start */
	size_t after; /* the end of the word or the punctuation there */
} Candidate;

static void read_set(Table *set, const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	Reader *in = reader_open_file(path);

	for (Span line; reader_line(in, &line);)
		table_add(set, line);
	reader_close(in);
	free(path);
}

static void read_words(Punkt *p, const char *folder)
{
	char *path = string_printf("%s/ortho_context.tab", folder);
	Reader *in = reader_open_file(path);

	for (Span line, word; reader_line(in, &line) && span_field(&line, '\t', &word);) {
		const int seen = scan_number(line);

		if (seen < 0)
			reader_fail(in, "expected a word, a tab and a number");
		if (table_add(&p->words, word) == p->seen.count)
			ARRAY_PUSH(p->seen, (uint8_t)seen);
	}
	reader_close(in);
	free(path);
}

Punkt *punkt_load(const char *folder)
{
	if (!folder)
		return NULL;
	Punkt *p = NEW(Punkt, 1);

	read_set(&p->abbreviations, folder, "abbrev_types.txt");
	read_set(&p->starters, folder, "sent_starters.txt");
	read_set(&p->collocations, folder, "collocations.tab");
	read_words(p, folder);
	return p;
}

void punkt_free(Punkt *p)
{
	if (!p)
		return;
	table_free(&p->abbreviations);
	table_free(&p->starters);
	table_free(&p->collocations);
	table_free(&p->words);
	free(p->seen.at);
	free(p);
}

static bool has(const Table *set, Span key)
{
	return table_find(set, key) != TABLE_ABSENT;
}

static bool is_curly_quote(CodePoint c)
{
	return c == U'‘' || c == U'’' || c == U'“' || c == U'”' || c == U'«' || c == U'»';
}

static bool is_never_in_word(CodePoint c)
{
	return scan_among(c, "()[]{}\"';:*@?!") || is_curly_quote(c);
}

/* The end of a dash or an ellipsis ("--", "..", ". . .") that starts at `at`; `at` itself if there is none. */
static size_t past_long_mark(Span text, size_t at)
{
	const unsigned char c = scan_byte(text, at);
	size_t end = at + 1, dots = 1;

	if ((c == '-' || c == '.') && scan_byte(text, end) == c)
		return scan_past(text, at, c == '-' ? "-" : ".");
	for (size_t next = end; c == '.' && next < text.size; dots++, end = ++next) {
		const CodePoint gap = unicode_next(text, &next);

		if (gap == '\n' || !unicode_is_space(gap) || scan_byte(text, next) != '.')
			break;
	}
	return dots >= 3 ? end : at;
}

static bool ends_word(Span text, size_t at)
{
	const CodePoint c = unicode_at(text, at);

	if (c < 0x80 && unicode_is_word(c))
		return false;
	return !c || unicode_is_space(c) || is_never_in_word(c) || past_long_mark(text, at) > at;
}

/* Punkt's own tokens keep their full stops. The token is empty when none is left. */
static Span take_token(Span *rest)
{
	const Span text = span_skip(*rest, unicode_skip_space(*rest, 0));
	size_t end = past_long_mark(text, 0);

	if (text.size && !end && !scan_among(unicode_next(text, &end), "()[]{}\"`:;&#*@-,"))
		while (!ends_word(text, end) && !(text.data[end] == ',' && ends_word(text, end + 1)))
			unicode_next(text, &end);
	*rest = span_skip(text, end);
	return (Span){text.data, end};
}

/* What a token is when its neighbours are not considered. */
static TokenKind token_kind(const Punkt *p, Span token, Buffer *scratch)
{
	if (token.size == 1)
		return scan_among(token.data[0], ".?!") ? TOKEN_END : TOKEN_PLAIN;
	if (!span_ends(token, "."))
		return TOKEN_PLAIN;
	if (span_ends(token, ".."))
		return TOKEN_ELLIPSIS;
	scratch->count = 0;
	unicode_lower(scratch, (Span){token.data, token.size - 1});
	const Span word = buffer_span(scratch);
	const char *hyphen = memrchr(word.data, '-', word.size);

	if (hyphen && has(&p->abbreviations, span_skip(word, (size_t)(hyphen + 1 - word.data))))
		return TOKEN_ABBREVIATION;
	return has(&p->abbreviations, word) ? TOKEN_ABBREVIATION : TOKEN_END;
}

static bool is_number(Span token)
{
	size_t at = scan_byte(token, 0) == '-';

	at += scan_among(scan_byte(token, at), ".,");
	if (!unicode_is_digit(unicode_at(token, at)))
		return false;
	while (at < token.size) {
		const CodePoint c = unicode_next(token, &at);

		if (!unicode_is_digit(c) && !scan_among(c, ",.-"))
			return false;
	}
	return true;
}

/* For a token that ends in a full stop. */
static bool is_initial(Span token)
{
	size_t at = 0;
	const CodePoint c = unicode_next(token, &at);

	return at + 1 == token.size && unicode_is_word(c) && !unicode_is_digit(c);
}

/* Appends the form under which the parameters list a token. */
static void add_type(Buffer *out, Span token, bool drop_stop)
{
	if (is_number(token))
		buffer_add(out, span_of(NUMBER_TYPE));
	else
		unicode_lower(out,
		              (Span){token.data, token.size - (drop_stop && token.size > 1 && span_ends(token, "."))});
}

/* The orthographic heuristic: what a token's case says about its starting a sentence. */
static Evidence evidence(Span token, unsigned seen)
{
	const CodePoint first = unicode_at(token, 0);

	if (token.size == 1 && scan_among(first, ";:,.!?"))
		return STARTS_NOT;
	if (unicode_is(first, UNICODE_UPPER) && seen & SEEN_LOWER && !(seen & UPPER_INSIDE))
		return STARTS_SURELY;
	if (unicode_is(first, UNICODE_LOWER) && (seen & SEEN_UPPER || !(seen & LOWER_FIRST)))
		return STARTS_NOT;
	return STARTS_PERHAPS;
}

static bool ends_sentence(const Punkt *p, Span token, Span next, Buffer *scratch)
{
	const TokenKind kind = token_kind(p, token, scratch);

	if (!span_ends(token, "."))
		return kind == TOKEN_END;
	const bool next_ends = token_kind(p, next, scratch) == TOKEN_END;

	scratch->count = 0;
	add_type(scratch, token, true);
	buffer_put(scratch, '\t');
	const size_t second = scratch->count;

	add_type(scratch, next, next_ends);
	if (has(&p->collocations, buffer_span(scratch)))
		return false;
	const bool initial = is_initial(token);

	if (kind == TOKEN_END && !initial && !is_number(token))
		return true;
	const Span next_type = span_skip(buffer_span(scratch), second);
	const uint32_t known = table_find(&p->words, next_type);
	const unsigned seen = known == TABLE_ABSENT ? 0 : p->seen.at[known];
	const Evidence starts = evidence(next, seen);
	const bool capital = unicode_is(unicode_at(next, 0), UNICODE_UPPER);

	if (kind != TOKEN_END)
		return !initial && (starts == STARTS_SURELY || (capital && has(&p->starters, next_type)));
	/* An initial or an ordinal. After an initial, a word never seen in lower case is taken for a name. */
	return starts != STARTS_NOT && !(initial && capital && !(seen & SEEN_LOWER));
}

/* A candidate is taken if any token around it but the last ends a sentence, even one that is not its own. */
static bool is_taken(const Punkt *p, Span text, Candidate c, Buffer *scratch)
{
	Span rest = span_range(text, c.word, c.after);

	for (Span token = take_token(&rest), next; (next = take_token(&rest)).size; token = next)
		if (ends_sentence(p, token, next, scratch))
			return true;
	return false;
}

/* The first stop from `from` on that has punctuation, or white space and a word, after it. `previous` is the candidate
 * before it. If there is none, `stop` is the text's size.
 */
static Candidate find_candidate(Span text, size_t from, Candidate previous)
{
	Candidate c = {.word = previous.word};

	for (; (c.stop = scan_for(text, from, ".?!")) + 1 < text.size; from = c.stop + 1) {
		c.next = c.after = c.stop + 1;
		const CodePoint following = unicode_next(text, &c.after);
		Span rest = span_skip(text, c.next), word;

		if (unicode_is_space(following) && unicode_split(&rest, &word)) {
			c.next = (size_t)(word.data - text.data);
			c.after = c.next + word.size;
		} else if (!is_never_in_word(following)) {
			continue;
		}
		for (size_t i = c.stop; i > previous.stop && c.word == previous.word; i--)
			if (scan_among(text.data[i - 1], " \t\n\v\f\r"))
				c.word = i;
		return c;
	}
	return (Candidate){.word = text.size, .stop = text.size};
}

/* The size of the closing quotes and brackets at the start of a sentence that belong to the one before. */
static size_t stray_closers(Span sentence)
{
	size_t end = 0;
	CodePoint c;

	while (scan_among(c = unicode_at(sentence, end), "\"')]}") || is_curly_quote(c))
		unicode_next(sentence, &end);
	return !c || unicode_is_space(c) || span_starts(span_skip(sentence, end), "--") ? end : 0;
}

static void add_sentence(SpanList *sentences, Span text, size_t start, size_t end)
{
	Span sentence = span_range(text, start, end);
	const size_t closers = start ? stray_closers(sentence) : 0;

	if (closers) {
		Span *last = &sentences->at[sentences->count - 1];

		last->size = (size_t)(sentence.data + closers - last->data);
		sentence = span_skip(sentence, unicode_skip_space(sentence, closers));
	}
	if (sentence.size)
		ARRAY_PUSH(*sentences, sentence);
}

void punkt_split(const Punkt *p, Span text, SpanList *sentences)
{
	Buffer scratch = {0};
	size_t start = 0;

	for (Candidate c = find_candidate(text, 0, (Candidate){0}), next; c.stop < text.size; c = next) {
		next = find_candidate(text, c.stop + 1, c);
		/* Of the stops in one word, as in "what?!", only the last is tried. */
		if (c.stop <= next.word && is_taken(p, text, c, &scratch)) {
			add_sentence(sentences, text, start, c.stop + 1);
			start = c.next;
		}
	}
	add_sentence(sentences, text, start, text.size);
	free(scratch.at);
}
