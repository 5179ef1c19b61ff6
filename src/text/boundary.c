#include "text/boundary.h"

#include "base/scan.h"
#include "base/unicode.h"

enum { LONGEST_WORD = 16 /* of those in the lists, with room to spare */ };

/* Abbreviations that lead on to another word. */
static const char leading[] =
	"mr mrs ms messrs mme mlle dr drs prof rev hon pres gov sen sens rep reps gen col lt "
	"maj capt cmdr adm sgt cpl pvt brig supt fr mt vs v cf viz e.g eg i.e ie approx esp incl attn p.s ";
/* Abbreviations that may also be the last word of a sentence. */
static const char trailing[] =
	"etc ect inc corp co ltd llc plc bros jr sr esq phd st ave blvd rd ste apt ft dept univ "
	"assn govt al jan feb apr aug sep sept oct nov dec jun jul tue tues thu thur thurs fri calif "
	"fla conn mich minn tenn ariz colo okla lb lbs oz tsp tbsp sq hr hrs yr yrs misc ps ";
/* Words that are abbreviations when a number follows. */
static const char numbered[] = "no nos vol vols fig figs p pp ch chap sec art eq ext tel ph fax ca est min max op ref "
			       "mar mon wed sat sun rs ep pt ";
/* Words whose capital shows that a sentence starts, since they are seldom part of a name. */
static const char openers[] =
	"a after all also although an and any anyone as at because before both but by can could "
	"did do does each even for from had has have he her here his how however i if in is it its "
	"just let many maybe meanwhile most my no not now of on once one or other our overall "
	"please she since so some still such thank thanks that the their then there these they "
	"this those though thus to we well what when where which while who why with would yes "
	"yet you your ";

/* The stops of Devanagari and its kin, Arabic, Urdu, Ethiopic, Chinese and Japanese, which have no other use. */
static bool is_sure_stop(CodePoint c)
{
	return c == U'।' || c == U'॥' || c == U'؟' || c == U'۔' || c == U'።' || c == U'。' || c == U'！' || c == U'？';
}

static bool is_stop(CodePoint c)
{
	return scan_among(c, ".?!") || c == U'…' || is_sure_stop(c);
}

static bool is_closer(CodePoint c)
{
	return scan_among(c, "\"')]}*") || c == U'”' || c == U'’' || c == U'»' || c == U'」' || c == U'』' ||
	       c == U'）';
}

static bool is_opener(CodePoint c)
{
	return scan_among(c, "\"'`([") || c == U'“' || c == U'‘' || c == U'«';
}

static size_t skip(Span text, size_t at, bool (*is_skipped)(CodePoint))
{
	while (is_skipped(unicode_at(text, at)))
		unicode_next(text, &at);
	return at;
}

static bool is_letter(CodePoint c)
{
	return unicode_is(c, UNICODE_LETTER | UNICODE_MARK);
}

/* The letters, digits and inner full stops that end at `end`. */
static Span word_before(Span text, size_t end)
{
	size_t start = end;

	for (size_t at = end; at > 0 && end - at < LONGEST_WORD; start = at) {
		const CodePoint c = unicode_previous(text, &at), before = unicode_before(text, at);

		if (!is_letter(c) && !unicode_is_digit(c) && !(scan_among(c, ".'&") && unicode_is_word(before)))
			break;
	}
	return span_range(text, start, end);
}

/* Whether a word that is a sure sign of a new sentence starts at `at`. */
static bool opens_sentence(Span text, size_t at)
{
	const size_t end = skip(text, at, is_letter);

	return unicode_is(unicode_at(text, at), UNICODE_UPPER) && scan_byte(text, end) != '.' &&
	       scan_listed(span_range(text, at, end), openers);
}

/* An initial, or letters in ones and twos with full stops between them: J, U.S, a.m, Ph.D. */
static bool is_initials(Span word)
{
	const bool dotted = memchr(word.data, '.', word.size);
	size_t letters = 0;

	for (size_t at = 0; at < word.size;) {
		const CodePoint c = unicode_next(word, &at);

		letters = c == '.' ? 0 : letters + 1;
		if (letters > 1U + dotted || (c != '.' && !unicode_is(c, UNICODE_UPPER | UNICODE_LOWER)))
			return false;
	}
	return letters == 1;
}

/* For a lone full stop, with the next word at `next`. */
static bool full_stop_ends(Span text, size_t stop, size_t next)
{
	const Span word = word_before(text, stop);

	if (word.size == stop && stop <= 2 && scan_number(word) >= 0)
		return false; /* the number of an item in a list */
	if (word.size > 7)
		return true;
	if (scan_listed(word, leading))
		return false;
	if (is_initials(word) || scan_listed(word, trailing))
		return opens_sentence(text, next);
	return !(unicode_is_digit(unicode_at(text, next)) && scan_listed(word, numbered));
}

/* Where a sentence ends once it has taken in a smiley, or a closing mark that stands alone, as in tokenised text. */
static size_t past_trailer(Span text, size_t end)
{
	Span rest = span_skip(text, end), word;

	if (unicode_is_space(unicode_at(text, end)) && unicode_split(&rest, &word) &&
	    scan_listed(word, "'' ) ” -rrb- :) :-) ;) ;-) :( :-( :d :p =) :/ ^_^ "))
		return (size_t)(rest.data - text.data);
	return end;
}

/* Whether the stops from `stop` to `closers`, with closing marks up to `end`, end a sentence. */
static bool ends_sentence(Span text, size_t stop, size_t closers, size_t end)
{
	const Span stops = span_range(text, stop, closers);
	const size_t gap_end = unicode_skip_space(text, end), next = skip(text, gap_end, is_opener);
	const CodePoint first = unicode_at(text, next);

	if (is_sure_stop(unicode_at(text, stop)))
		return true;
	if (gap_end == end) /* a space left out, as in "It rained.We left." */
		return stops.size == 1 && unicode_is(unicode_before(text, stop), UNICODE_LOWER) &&
		       opens_sentence(text, next) && !is_initials(word_before(text, stop)) &&
		       (stops.data[0] != '.' || full_stop_ends(text, stop, next)) &&
		       scan_among(scan_byte(text, skip(text, next, is_letter)), " ,'");
	if (scan_among(first, ",;.?!") || (end > closers && unicode_is(first, UNICODE_LOWER)))
		return false;
	if (span_is(stops, "."))
		return full_stop_ends(text, stop, next);
	if (scan_past(stops, 0, ". ") == stops.size || span_starts(stops, "…"))
		return unicode_is(first, UNICODE_UPPER);
	return true;
}

size_t boundary_find(Span text)
{
	/* The bytes past ASCII are those that the other scripts' stops start with. */
	for (size_t stop = 0; (stop = scan_for(text, stop, ".?!\xd8\xdb\xe0\xe1\xe2\xe3\xef")) < text.size;) {
		size_t closers = skip(text, stop, is_stop);

		if (closers == stop) {
			unicode_next(text, &stop);
			continue;
		}
		while (span_starts(span_skip(text, closers), " .") && !is_letter(unicode_at(text, closers + 2)))
			closers = skip(text, closers + 1, is_stop);
		const size_t end = skip(text, closers, is_closer);

		if (end < text.size && stop > 0 && ends_sentence(text, stop, closers, end))
			return past_trailer(text, end);
		stop = end;
	}
	return text.size;
}
