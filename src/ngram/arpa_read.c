#include <math.h>

#include "base/hash.h"
#include "base/number.h"
#include "ngram/arpa.h"
#include "ngram/assembly.h"
#include "ngram/counts.h"
#include "ngram/escape.h"

#define LOWEST_LOG (-30) /* log10 values are raised to this, which stands for 0, so that they fit a float */
#define HIGHEST_LOG 30

enum { RECENT_BITS = 15 };

/* A written word of up to 8 bytes, as most are. Finding it here takes one read where a Table takes four. */
typedef struct {
	uint64_t bytes;
	Id id;
} Recent;

typedef struct {
	Reader *in;
	Span rest; /* of the current line */
	Vocab *vocab;
	int order;
	size_t promised[NGRAM_MAX_ORDER + 1];
	Table written_words;             /* of the 1-grams */
	IdList ids;                      /* by number in `written_words` */
	bool has_special[ID_FIRST_WORD]; /* whether each special token is among the 1-grams */
	Recent *recent;                  /* [1 << RECENT_BITS], by hash */
	/* The latest n-gram: its text, its words, and where in the text each ends. */
	Buffer text;
	Id words[NGRAM_MAX_ORDER];
	size_t ends[NGRAM_MAX_ORDER];
} Parser;

static bool is_gap(char c)
{
	return c == ' ' || c == '\t';
}

static bool at_line_end(Parser *p)
{
	while (p->rest.size && is_gap(p->rest.data[0]))
		p->rest = span_skip(p->rest, 1);
	return !p->rest.size;
}

/* Moves to the next line that is not blank. */
static void next_line(Parser *p)
{
	do {
		if (!reader_line(p->in, &p->rest))
			reader_fail(p->in, "the ARPA file is cut off: it has no \\end\\");
	} while (at_line_end(p));
}

/* As a little-endian number. */
static uint64_t eight_bytes(const char *text)
{
	uint64_t bytes;

	memcpy(&bytes, text, sizeof bytes);
	return bytes;
}

static inline Span next_item(Parser *p)
{
	size_t size = 0;

	if (at_line_end(p))
		reader_fail(p->in, "the line is too short: the ARPA file is damaged or cut off");
	for (; size + sizeof(uint64_t) <= p->rest.size; size += sizeof(uint64_t)) {
		const uint64_t ones = UINT64_MAX / 255, bytes = eight_bytes(p->rest.data + size);
		const uint64_t low = (bytes - ones * (' ' + 1)) & ~bytes & ones << 7; /* bytes up to a space */

		if (low) {
			size += (size_t)__builtin_ctzll(low) / 8;
			break;
		}
	}
	while (size < p->rest.size && !is_gap(p->rest.data[size]))
		size++;
	p->rest = span_skip(p->rest, size);
	return (Span){p->rest.data - size, size};
}

static void expect_heading(Parser *p, const char *heading)
{
	const Span line = p->rest;

	if (!span_is(next_item(p), heading) || !at_line_end(p))
		reader_fail(p->in, "expected %s of an ARPA file, found '%.*s'", heading, SPAN_SHOWN(line));
}

/* NaN if the text is no number. */
static double parse_any_number(Span text)
{
	double value;

	return number_read(text, &value) ? value : NAN;
}

/* The same, but quick for the form that nearly every logarithm has, such as -1.2345. */
static double parse_number(Span text)
{
	static const double unit[] = {1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10};
	const size_t point = strlen("-1");

	if (span_is(text, "0"))
		return 0;
	if (text.size <= point || text.size - point > COUNT_OF(unit) || text.data[0] != '-' || text.data[point] != '.')
		return parse_any_number(text);
	int64_t digits = text.data[1] - '0';
	bool plain = (uint64_t)digits < 10;

	for (size_t i = point + 1; i < text.size; i++) {
		digits = digits * 10 + (text.data[i] - '0');
		plain &= (unsigned)(text.data[i] - '0') < 10;
	}
	return plain ? (double)-digits * unit[text.size - point - 1] : parse_any_number(text);
}

static float read_logarithm(Parser *p, double highest, const char *what)
{
	const Span text = next_item(p);
	const double value = parse_number(text);

	if (!(value <= highest))
		reader_fail(p->in, "'%.*s' is not the log10 of a %s", SPAN_SHOWN(text), what);
	return exp2f((float)(MAX(value, LOWEST_LOG) * (M_LN10 / M_LN2)));
}

/* A line such as "ngram 2=1234", in which spaces are free. */
static void read_promise(Parser *p)
{
	Span rest = span_skip(p->rest, strlen("ngram")), sides[2] = {{"", 0}, {"", 0}};
	double value[2];

	for (int i = 0; i < 2; i++) {
		span_field(&rest, '=', &sides[i]);
		p->rest = sides[i];
		value[i] = parse_number(next_item(p));
	}
	if (value[0] != p->order + 1 || !(value[1] >= 0 && value[1] < UINT32_MAX) || !at_line_end(p))
		reader_fail(p->in, "expected ngram %d=COUNT", p->order + 1);
	if (p->order == NGRAM_MAX_ORDER)
		reader_fail(p->in, "the order is above the limit of %d", NGRAM_MAX_ORDER);
	p->promised[++p->order] = (size_t)value[1];
}

static void read_header(Parser *p)
{
	for (bool found = false; !found;) { /* the format allows any text first */
		if (!reader_line(p->in, &p->rest))
			fail("%s: not an ARPA file: it has no \\data\\ line", reader_name(p->in));
		const Span item = at_line_end(p) ? span_of("") : next_item(p);

		if (span_is(item, "iARPA") || span_is(item, "qARPA"))
			reader_fail(p->in, "this is IRSTLM's %.*s, whose numbers are not ARPA's (%s)", SPAN_SHOWN(item),
			            item.data[0] == 'i' ? "convert it with compile-lm --text=yes"
			                                : "use the model from before quantize-lm");
		found = span_is(item, "\\data\\") && at_line_end(p);
	}
	for (next_line(p); span_starts(p->rest, "ngram"); next_line(p))
		read_promise(p);
	if (!p->order)
		reader_fail(p->in, "expected ngram 1=COUNT");
}

/* <UNK> is an ordinary word in a model that has already listed <unk>. */
static Id identify(Parser *p, Span written)
{
	if (!escape_is_needed(written))
		return vocab_add(p->vocab, written);
	if (written.data[0] == '\\')
		return vocab_add(p->vocab, span_skip(written, 1));
	for (Id id = 0; id < ID_FIRST_WORD; id++)
		if (span_equal(written, vocab_word(p->vocab, id)))
			return id;
	return p->has_special[ID_UNK] ? vocab_add(p->vocab, written) : ID_UNK;
}

static Id read_new_word(Parser *p)
{
	const Span written = next_item(p);
	const Id id = identify(p, written);

	if (table_add(&p->written_words, written) < p->ids.count)
		reader_fail(p->in, "the 1-gram '%.*s' is listed twice", SPAN_SHOWN(written));
	if (id < ID_FIRST_WORD)
		p->has_special[id] = true;
	ARRAY_PUSH(p->ids, id);
	return id;
}

/* A word's bytes as a little-endian number, or 0 if they do not fit. Loads that overlap spare a loop. */
static uint64_t packed(Span word)
{
	const unsigned char *byte = (const unsigned char *)word.data;
	const size_t last = word.size - 1;
	uint32_t low, high;

	if (word.size > sizeof(uint64_t))
		return 0;
	if (word.size < sizeof low)
		return byte[0] | byte[word.size / 2] << 8 * (word.size / 2) | byte[last] << 8 * last;
	memcpy(&low, byte, sizeof low);
	memcpy(&high, byte + word.size - sizeof high, sizeof high);
	return low | (uint64_t)high << 8 * (word.size - sizeof high);
}

static Id read_known_word(Parser *p)
{
	const Span written = next_item(p);
	const uint64_t bytes = packed(written);
	Recent *recent = &p->recent[bytes * HASH_GOLDEN >> (64 - RECENT_BITS)];

	if (bytes && recent->bytes == bytes)
		return recent->id;
	const uint32_t number = table_find(&p->written_words, written);

	if (number == TABLE_ABSENT)
		reader_fail(p->in, "the word '%.*s' is not among the 1-grams", SPAN_SHOWN(written));
	*recent = (Recent){.bytes = bytes, .id = p->ids.at[number]};
	return recent->id;
}

static size_t shared_bytes(Span a, Span b)
{
	const size_t size = MIN(a.size, b.size);
	size_t i = 0;

	for (; i + sizeof(uint64_t) <= size; i += sizeof(uint64_t)) {
		const uint64_t difference = eight_bytes(a.data + i) ^ eight_bytes(b.data + i);

		if (difference)
			return i + (size_t)__builtin_ctzll(difference) / 8;
	}
	return i;
}

/* Words that the n-gram before also began with, as most do in a sorted file, are not read again. */
static void read_known_words(Parser *p, int n)
{
	const Span text = p->rest;
	const size_t shared = shared_bytes(text, buffer_span(&p->text));
	int i = 0;

	while (i < n && p->ends[i] < shared)
		i++;
	p->rest = span_skip(text, i ? p->ends[i - 1] : 0);
	for (; i < n; i++) {
		p->words[i] = read_known_word(p);
		p->ends[i] = text.size - p->rest.size;
	}
	p->text.count = 0;
	buffer_add(&p->text, (Span){text.data, p->ends[n - 1]});
}

static void read_entry(Parser *p, int n, Assembly *model)
{
	const float probability = read_logarithm(p, 0, "probability");

	if (n == 1)
		p->words[0] = read_new_word(p);
	else
		read_known_words(p, n);
	const float weight = at_line_end(p) ? 1 : read_logarithm(p, HIGHEST_LOG, "back-off weight");

	if (!at_line_end(p))
		reader_fail(p->in, "the line is too long for a %d-gram", n);
	assembly_add(model, p->words, probability, weight);
}

/* Gives the ids that the file left out, such as <unk> in a closed vocabulary, next to no probability. */
static void add_missing_words(const Parser *p, Assembly *model)
{
	const Id size = vocab_size(p->vocab);

	for (Id id = ID_BOS; id <= ID_EOS; id++)
		if (!p->has_special[id])
			reader_fail(p->in, "the 1-grams lack %s", vocab_word(p->vocab, id).data);
	bool *listed = NEW(bool, size);

	for (size_t i = 0; i < p->ids.count; i++)
		listed[p->ids.at[i]] = true;
	for (Id id = 0; id < size; id++)
		if (!listed[id])
			assembly_add(model, &id, exp10f(LOWEST_LOG), 1);
	free(listed);
}

static void read_section(Parser *p, int n, Assembly *model)
{
	char *heading = string_printf("\\%d-grams:", n);
	size_t count = 0;

	expect_heading(p, heading);
	free(heading);
	p->text.count = 0;
	for (next_line(p); p->rest.data[0] != '\\'; next_line(p), count++)
		read_entry(p, n, model);
	if (count != p->promised[n])
		reader_fail(p->in, "the header gives %zu %d-grams, but there are %zu", p->promised[n], n, count);
	if (n == 1)
		add_missing_words(p, model);
	assembly_end_order(model);
}

Backoff *arpa_read(Reader *in, Vocab *vocab)
{
	Parser p = {.in = in, .vocab = vocab, .recent = NEW(Recent, 1 << RECENT_BITS)};

	read_header(&p);
	Assembly *model = assembly_new(p.order, vocab, reader_name(in));

	for (int n = 1; n <= p.order; n++)
		read_section(&p, n, model);
	expect_heading(&p, "\\end\\");
	table_free(&p.written_words);
	free(p.ids.at);
	free(p.recent);
	free(p.text.at);
	return assembly_finish(model);
}
