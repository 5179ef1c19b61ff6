#include "text/dates.h"

#include "base/scan.h"

#define DAY "(?<day>[0-9]{1,2})(?:st|nd|rd|th)?"
#define MONTH                                                                                                          \
	"(?<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"       \
	"oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?"
#define YEAR "(?<year>[12][0-9]{3})"
#define COMMA "(?:\\s?,\\s?|\\s)"

typedef struct {
	int year, month, day;
} Date;

Pattern *dates_pattern(void)
{
	// clang-format off
	static const char expression[] =
		"(?<!\\w|[0-9][-./:])(?:"
		MONTH "\\s" DAY COMMA YEAR "|"
		DAY "(?:\\s(?:of\\s)?|[-/])" MONTH "(?:" COMMA "|[-/])" YEAR "|"
		YEAR "(?<gap>[-./])(?<month>[0-9]{1,2})\\k<gap>(?<day>[0-9]{1,2})|"
		"(?<first>[0-9]{1,2})(?<gap>[-./])(?<second>[0-9]{1,2})\\k<gap>" YEAR
		")(?!\\w|[-./][0-9])";
	// clang-format on

	return pattern_new(span_of(expression), true);
}

/* -1 if the group took no part. */
static int number(const Pattern *dates, Span text, const char *group)
{
	return scan_number(pattern_group(dates, text, group));
}

static int month_named(Span name)
{
	static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun",
	                                     "jul", "aug", "sep", "oct", "nov", "dec"};

	for (size_t i = 0; i < COUNT_OF(months); i++)
		if (scan_starts(name, months[i]))
			return (int)i + 1;
	return 0;
}

static bool is_valid(Date d)
{
	static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
	const bool leap = d.year % 4 == 0 && (d.year % 100 != 0 || d.year % 400 == 0);

	return d.month >= 1 && d.month <= 12 && d.day >= 1 && d.day <= days[d.month - 1] + (d.month == 2 && leap);
}

/* The date that the latest match spells; an invalid one if that is not certain. */
static Date read_date(const Pattern *dates, Span text, DateOrder order)
{
	const int year = number(dates, text, "year"), first = number(dates, text, "first");
	const int second = number(dates, text, "second"), named = month_named(pattern_group(dates, text, "name"));
	const Date day_first = {year, second, first}, month_first = {year, first, second};

	if (first < 0)
		return (Date){year, named ? named : number(dates, text, "month"), number(dates, text, "day")};
	if (first == second || !is_valid(month_first))
		return day_first;
	if (!is_valid(day_first) || order == DATES_MONTH_FIRST)
		return month_first;
	return order == DATES_DAY_FIRST ? day_first : (Date){0};
}

void dates_respell(Buffer *out, Span text, Pattern *dates, DateOrder order)
{
	size_t done = 0;

	for (Span match; pattern_find(dates, text, done, &match);) {
		const size_t start = (size_t)(match.data - text.data);
		const Date d = read_date(dates, text, order);

		buffer_add(out, span_range(text, done, start));
		if (is_valid(d))
			buffer_printf(out, "%04d-%02d-%02d", d.year, d.month, d.day);
		else
			buffer_add(out, match);
		done = start + match.size;
	}
	buffer_add(out, span_skip(text, done));
}
