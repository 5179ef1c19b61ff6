#include "search/range_hint.h"

#include <ctype.h>

#include "search/range.h"

/* A range's numbers, and the rest of its text with N for each number and without spaces: "1 to 10" has "NtoN". */
typedef struct {
	ARRAY(Span) numbers;
	Buffer shape;
} RangeShape;

static size_t digits_at(const char *text)
{
	return strspn(text, "0123456789");
}

/* Unlike strtod, it leaves the dots of "1..10" alone. */
static size_t number_length(const char *text, bool may_have_sign)
{
	const size_t sign = may_have_sign && *text == '-';
	size_t end = sign + digits_at(text + sign);

	if (text[end] == '.' && digits_at(text + end + 1))
		end += 1 + digits_at(text + end + 1);
	if (end == sign)
		return 0;
	if (tolower((unsigned char)text[end]) == 'e') {
		const size_t exponent = end + 1 + (text[end + 1] == '-' || text[end + 1] == '+');

		if (digits_at(text + exponent))
			end = exponent + digits_at(text + exponent);
	}
	return end;
}

static RangeShape shape_of(const char *text)
{
	RangeShape s = {0};

	for (const char *at = text; *at;) {
		const bool after_number = s.shape.count && s.shape.at[s.shape.count - 1] == 'N';
		const size_t length =
			*at == '.' && at > text && strchr(".0123456789", at[-1]) ? 0 : number_length(at, !after_number);

		if (length)
			ARRAY_PUSH(s.numbers, (Span){at, length});
		if (*at != ' ')
			buffer_put(&s.shape, length ? 'N' : (char)tolower((unsigned char)*at));
		at += length ? length : 1;
	}
	return s;
}

static bool is_one_of(Span shape, const char *shapes)
{
	for (Span rest = span_of(shapes), one; span_token(&rest, &one);)
		if (span_equal(shape, one))
			return true;
	return false;
}

/* Takes off brackets, with any name before them, as in "uniform(N,N)". */
static bool strip_brackets(Span *shape)
{
	const size_t name = strspn(shape->data, "abcdefghijklmnopqrstuvwxyz_.");

	if (name + 2 > shape->size || !strchr("([{", shape->data[name]) || !strchr(")]}", shape->data[shape->size - 1]))
		return false;
	*shape = span_range(*shape, name + 1, shape->size - 1);
	return !memchr(shape->data, shape->data[-1], shape->size); /* "(1,2),(3,4)" is not one group */
}

static bool only_has(Span shape, const char *characters)
{
	return strspn(shape.data, characters) >= shape.size;
}

static bool is_integer(Span number)
{
	return only_has(number, "-0123456789");
}

static char *as_interval(Span low, Span high, const char *text)
{
	double a = 0, b = 0;

	number_read(low, &a);
	number_read(high, &b);
	const bool whole = is_integer(low) && is_integer(high) && (b - a > 1 || strstr(text, "int"));
	const bool logarithmic = a > 0 && (strstr(text, "log") || b >= 99 * a);

	return a < b ? string_printf("%.*s:%.*s%s%s", (int)low.size, low.data, (int)high.size, high.data,
	                             whole ? ":int" : "", logarithmic ? ":log" : "")
	             : NULL;
}

/* With a step, unless that would not lead from `low` to `high`. */
static char *as_steps(Span low, Span high, double step, const char *text)
{
	char *stepped = string_printf("x=%.*s:%.*s:%.12g", (int)low.size, low.data, (int)high.size, high.data, step);
	Range r;
	char *hint = range_parse(&r, stepped) ? as_interval(low, high, text) : string_printf("%s", stepped + 2);

	range_free(&r);
	free(stepped);
	return hint;
}

static double number_at(const RangeShape *s, size_t index)
{
	double x = 0;

	number_read(s->numbers.at[index], &x);
	return x;
}

static char *as_choices(const RangeShape *s)
{
	Buffer list = {0};

	for (size_t i = 0; i < s->numbers.count; i++)
		buffer_printf(&list, "%s%.*s", i ? "," : "", (int)s->numbers.at[i].size, s->numbers.at[i].data);
	return buffer_string(&list);
}

static char *hint_for(RangeShape *s, const char *text)
{
	const Span whole = span_of(buffer_string(&s->shape)), *numbers = s->numbers.at;
	Span shape = whole;
	const bool bracketed = strip_brackets(&shape);

	if (bracketed && shape.data == whole.data + 1 && !only_has(shape, "N,.:-") && strchr(text, ',') &&
	    !strchr(text, '\\'))
		return string_printf("%.*s", (int)strlen(text) - 2, text + 1);
	if (s->numbers.count < 2)
		return NULL;
	if (!bracketed)
		shape = whole;
	const bool typed = span_ends(shape, "log") || span_ends(shape, "int");

	while (shape.size > 4 && (span_ends(shape, "log") || span_ends(shape, "int")) &&
	       strchr(":,", shape.data[shape.size - 4]))
		shape.size -= 4;
	if (is_one_of(shape, "N-N N..N N...N N..=N N~N N–N N—N N…N NtoN N->N") ||
	    ((bracketed || typed) && span_is(shape, "N,N")) || (bracketed && span_is(shape, "N:N")))
		return as_interval(numbers[0], numbers[1], text);
	if (span_is(shape, "N..N..N") || span_is(whole, "range(N,N,N)"))
		return as_steps(numbers[0], numbers[1], number_at(s, 2), text);
	if (is_one_of(shape, "N,N,...,N N,N,..,N N,N...N N,N..N"))
		return as_steps(numbers[0], numbers[2], number_at(s, 1) - number_at(s, 0), text);
	if (only_has(shape, "N,.") && strstr(shape.data, ".."))
		return as_interval(numbers[0], numbers[s->numbers.count - 1], text);
	if (is_one_of(shape, "N,N:N,N N:N,N N,N:N") && !strchr(text, '.') && strstr(text, "0,")) {
		char *pointed = string_printf("%s", text); /* the commas are decimal ones */

		for (char *comma; (comma = strchr(pointed, ','));)
			*comma = '.';
		return pointed;
	}
	return only_has(shape, bracketed ? "N," : "N;|") ? as_choices(s) : NULL;
}

char *range_hint(const char *text)
{
	RangeShape s = shape_of(text);
	char *hint = hint_for(&s, text);

	free(s.numbers.at);
	free(s.shape.at);
	return hint;
}
