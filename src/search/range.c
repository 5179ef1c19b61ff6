#include "search/range.h"

#include <math.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define LARGEST_WHOLE 1e14 /* exact in 15 digits, as are the halves that surround it */
#define LARGEST_REAL 1e100
#define RESOLUTION 1e-4
#define FINEST_STEP 1e-8    /* as a share of the values */
#define STEP_TOLERANCE 1e-4 /* as a share of the step */

static bool is_monotonic(const Table *choices)
{
	bool rising = true, falling = true;
	double previous = 0, x;

	for (uint32_t i = 0; i < table_size(choices); i++) {
		if (!number_read(table_key(choices, i), &x))
			return false;
		rising &= i == 0 || x > previous;
		falling &= i == 0 || x < previous;
		previous = x;
	}
	return rising || falling;
}

static const char *parse_choices(Range *r, const char *text)
{
	Buffer choice = {0};
	uint32_t count = 0;

	do {
		for (choice.count = 0; *text && *text != ','; text++) {
			if (text[0] == '\\' && text[1] && strchr(",:\\", text[1]))
				text++;
			buffer_put(&choice, *text);
		}
		table_add(&r->choices, buffer_span(&choice));
		count++;
	} while (*text++);
	free(choice.at);
	r->high = count - 1;
	r->whole = true;
	r->unordered = !is_monotonic(&r->choices);
	return table_size(&r->choices) == count ? NULL : "a choice is listed twice";
}

static double scaled(const Range *r, double value)
{
	return r->logarithmic ? log(value) : value;
}

/* How many steps lead from LOW to the value. */
static double steps_to(const Range *r, double value)
{
	return (scaled(r, value) - scaled(r, r->low)) / scaled(r, r->step);
}

static bool is_on_step(const Range *r, double value)
{
	const double steps = steps_to(r, value);

	return fabs(steps - round(steps)) < STEP_TOLERANCE;
}

static const char *check_step(const Range *r, double size)
{
	if (!(scaled(r, r->step) > 0))
		return r->logarithmic ? "with :log, STEP is a factor above 1" : "STEP must be above 0";
	if (r->whole && r->step != floor(r->step))
		return ":int needs a whole STEP";
	if (scaled(r, r->step) < FINEST_STEP * (r->logarithmic ? 1 : size))
		return "STEP is too fine: leave it out";
	if (!is_on_step(r, r->high) || range_count(r) < 2)
		return "in LOW:HIGH:STEP, a whole number of steps must lead from LOW to HIGH";
	return NULL;
}

static const char *check_numbers(const Range *r)
{
	const double size = fmax(fabs(r->low), fabs(r->high));

	if (!(r->low < r->high))
		return "LOW must be less than HIGH";
	if (r->whole && (r->low != floor(r->low) || r->high != floor(r->high) || size > LARGEST_WHOLE))
		return ":int needs whole numbers of at most 1e14";
	if (size > LARGEST_REAL || r->high - r->low < 1 / LARGEST_REAL)
		return "the range must be at least 1e-100 wide and within 1e100 of 0";
	if (r->logarithmic && r->low < 1 / LARGEST_REAL)
		return ":log needs LOW above 0 (at least 1e-100)";
	return r->step != 0 ? check_step(r, size) : NULL;
}

static const char *parse_numbers(Range *r, Span rest)
{
	Span field;

	if (!span_field(&rest, ':', &field) || !number_read(field, &r->low) || !span_field(&rest, ':', &field) ||
	    !number_read(field, &r->high))
		return "expected LOW:HIGH, two numbers";
	while (span_field(&rest, ':', &field)) {
		if (span_is(field, "int"))
			r->whole = true;
		else if (span_is(field, "log"))
			r->logarithmic = true;
		else if (r->step != 0 || !number_read(field, &r->step) || r->step == 0)
			return "only a :STEP above 0, :int and :log may follow LOW:HIGH";
	}
	return check_numbers(r);
}

/* Whether the text holds this character with no backslash before it. */
static bool has_bare(const char *text, char wanted)
{
	for (; *text && *text != wanted; text++)
		if (text[0] == '\\' && text[1])
			text++;
	return *text;
}

const char *range_parse(Range *r, const char *text)
{
	const size_t length = strspn(text, LETTERS "0123456789-");

	*r = (Range){.name = string_printf("%.*s", (int)length, text)};
	if (!strspn(text, LETTERS) || text[length] != '=')
		return "expected NAME=RANGE, with a name of letters, digits, - and _";
	text += length + 1;
	if (!*text)
		return "the range is empty";
	return has_bare(text, ',') || !has_bare(text, ':') ? parse_choices(r, text) : parse_numbers(r, span_of(text));
}

void range_free(Range *r)
{
	free(r->name);
	table_free(&r->choices);
}

double range_count(const Range *r)
{
	return r->step ? round(steps_to(r, r->high)) + 1 : r->whole ? r->high - r->low + 1 : INFINITY;
}

/* The value after this many steps, rounded so that -0.3 + 3 * 0.1 is 0. */
static double stepped_value(const Range *r, double steps)
{
	const double x = r->logarithmic ? r->low * pow(r->step, steps) : r->low + steps * r->step;
	const double size = r->logarithmic ? x : fmax(fabs(r->low), fabs(r->high));
	const double unit = r->whole ? 1 : pow(10, floor(log10(size)) - 13);

	return fmin(fmax(round(x / unit) * unit, r->low), r->high) + 0.0;
}

/* Whole numbers own the half unit on either side, so that the ends are drawn as often as their neighbours. */
static double bottom(const Range *r)
{
	return scaled(r, r->low - (r->whole ? 0.5 : 0));
}

static double width(const Range *r)
{
	return scaled(r, r->high + (r->whole ? 0.5 : 0)) - bottom(r);
}

double range_value(const Range *r, double position)
{
	if (r->step)
		return stepped_value(r, fmin(floor(position * range_count(r)), range_count(r) - 1));
	const double along = bottom(r) + position * width(r), x = r->logarithmic ? exp(along) : along;
	const double extent = r->logarithmic ? x * fmin(width(r), 1) : width(r);
	const double step = r->whole ? 1 : RESOLUTION * pow(10, floor(log10(extent)));
	const double rounded = step > 0 ? round(x / step) * step : x;

	return fmin(fmax(rounded, r->low), r->high) + 0.0; /* adding 0 turns -0 into 0 */
}

double range_position(const Range *r, double value)
{
	if (r->step)
		return (round(steps_to(r, value)) + 0.5) / range_count(r);
	return fmin(fmax((scaled(r, value) - bottom(r)) / width(r), 0), 1);
}

bool range_holds(const Range *r, double value)
{
	return value >= r->low && value <= r->high && (!r->whole || value == floor(value)) &&
	       (!r->step || is_on_step(r, value));
}

char *range_format(const Range *r, double value)
{
	if (table_size(&r->choices)) {
		const Span choice = table_key(&r->choices, (uint32_t)value);

		return string_printf("%.*s", (int)choice.size, choice.data);
	}
	/* 15 digits hide the noise of rounding, unless the bounds themselves need more. */
	char *text = string_printf("%.15g", value);
	double read;

	if (range_read(r, text, &read))
		return text;
	free(text);
	return string_printf("%.17g", value);
}

bool range_read(const Range *r, const char *text, double *value)
{
	if (table_size(&r->choices))
		*value = table_find(&r->choices, span_of(text));
	else if (!number_read(span_of(text), value))
		return false;
	return range_holds(r, *value);
}
