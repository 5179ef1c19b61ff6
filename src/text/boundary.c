#include "text/boundary.h"

#include "base/scan.h"
#include "base/unicode.h"
#include "text/abbreviations.h"

enum {
	LONGEST_WORD = 16,     /* bytes, of those in the lists */
	LONGEST_FOOTNOTE = 24, /* bytes, as in [clarification needed] */
	NEARBY = 80            /* bytes on either side of a stop that tell what kind of text it is in */
};

static bool is_closer(CodePoint c)
{
	return scan_among(c, "\"')]}*_") || c == U'”' || c == U'’' || c == U'»' || c == U'」' || c == U'』' ||
	       c == U'）';
}

static bool is_opener(CodePoint c)
{
	return scan_among(c, "`([") || unicode_is_quote(c) || c == U'¿' || c == U'¡';
}

static bool is_dash(CodePoint c)
{
	return c >= U'–' && c <= U'―';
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

		if (!is_letter(c) && !unicode_is_digit(c) &&
		    !((scan_among(c, ".'&") || c == U'’') && unicode_is_word(before)))
			break;
	}
	return span_range(text, start, end);
}

/* Whether a word that is a sure sign of a new sentence starts at `at`. */
static bool opens_sentence(Span text, size_t at)
{
	const size_t end = skip(text, at, is_letter);

	return unicode_is(unicode_at(text, at), UNICODE_UPPER) && scan_byte(text, end) != '.' &&
	       abbreviation_is_starter(span_range(text, at, end));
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

/* Whether a text's first word has a capital: a writer who gave it one will give the next sentence one too. */
static bool starts_with_capital(Span text)
{
	size_t at = 0;

	while (at < MIN(text.size, (size_t)LONGEST_WORD) && !is_letter(unicode_at(text, at)))
		unicode_next(text, &at);
	return unicode_is(unicode_at(text, at), UNICODE_UPPER);
}

/* Whether there are letters near `at` that English does not have, and so abbreviations that the lists may lack. */
static bool is_foreign(Span text, size_t at)
{
	size_t letters = 0;

	for (size_t i = at > NEARBY ? at - NEARBY : 0; i < MIN(at + NEARBY, text.size); i++)
		letters += (unsigned char)text.data[i] >= 0xc0 && is_letter(unicode_at(text, i));
	return letters > 0;
}

/* Many languages write an ordinal as a number with a full stop: "am 3. Tag", "den 17. mai", "Ludwig XIV. starb". */
static bool is_ordinal(Span text, Span number, size_t next)
{
	const size_t start = (size_t)(number.data - text.data);
	const bool roman = number.size > 1 && scan_past(number, 0, "IVX") == number.size;

	if (!roman && (number.size > 5 || !number.size || scan_past(number, 0, "0123456789.") < number.size))
		return false;
	if (number.size == 4 && scan_number(number) >= 0)
		return false; /* a year */
	if (unicode_is(unicode_at(text, next), UNICODE_LOWER) && starts_with_capital(text))
		return true;
	const Span before = word_before(text, start - (unicode_before(text, start) == ' '));

	if (span_is(before, "am") && span_ends((Span){text.data, start}, "I am "))
		return false;
	return !opens_sentence(text, next) &&
	       abbreviation_is_ordinal(before, span_range(text, next, skip(text, next, is_letter)));
}

/* For a lone full stop, with the next word at `next`. */
static bool full_stop_ends(Span text, size_t stop, size_t next)
{
	const Span word = word_before(text, stop);
	const CodePoint first = unicode_at(text, next);
	const Abbreviation kind = abbreviation_kind(word);

	if (word.size == stop && stop <= 2 && scan_number(word) >= 0)
		return false; /* the number of an item in a list */
	if (kind == ABBREVIATION_LEADING || is_ordinal(text, word, next))
		return false;
	if (kind == ABBREVIATION_TRAILING || (word.size <= 7 && is_initials(word)))
		return opens_sentence(text, next);
	if (unicode_is_digit(first))
		return kind != ABBREVIATION_NUMBERED;
	return !(word.size && unicode_is(first, UNICODE_LOWER) && starts_with_capital(text) && is_foreign(text, stop));
}

/* Past the quotes and brackets that close at `at`. A quote that opens in English closes in German, as in „Ja.“ and
 * »Ja.«, and French puts a space before its own, as in « Oui. »; no word starts right after either.
 */
static size_t past_closers(Span text, size_t at)
{
	for (;;) {
		at = skip(text, at, is_closer);
		const size_t start = unicode_skip_space(text, at);
		const CodePoint c = unicode_at(text, start);
		size_t end = start;

		if (start > at ? c != U'»' && c != U'›' : c != U'“' && c != U'‘' && c != U'«' && c != U'‹')
			return at;
		unicode_next(text, &end);
		const CodePoint after = unicode_at(text, end);

		if (after && !unicode_is_space(after) && !scan_among(after, ",;.)[") && after != U'“' && after != U'«')
			return at;
		at = end;
	}
}

/* Past the footnote marks at `start`, such as [4][5], [citation needed] and ², unless they run into a word. */
static size_t past_footnotes(Span text, size_t start)
{
	size_t at = skip(text, start, unicode_is_superscript);

	while (scan_byte(text, at) == '[') {
		const Span note = span_prefix(span_skip(text, at), LONGEST_FOOTNOTE);
		const size_t end = scan_for(note, 1, "[].?!");

		if (scan_byte(note, end) != ']')
			break;
		at += end + 1;
	}
	const CodePoint after = unicode_at(text, at);

	return !after || unicode_is_space(after) || unicode_is_unspaced(after) ? at : start;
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

/* Whether what follows a quotation or an exclamation carries its sentence on: « Oui ! » dit-il, or — Да! — сказал он.
 */
static bool carries_on(Span text, size_t next, bool closed)
{
	if (is_dash(unicode_at(text, next))) {
		next = unicode_skip_space(text, skip(text, next, is_dash));
		return unicode_is(unicode_at(text, next), UNICODE_LOWER);
	}
	return closed && unicode_is(unicode_at(text, next), UNICODE_LOWER);
}

/* Whether the stops from `stop` to `closers`, with closing quotes and footnote marks up to `end`, end a sentence. */
static bool ends_sentence(Span text, size_t stop, size_t closers, size_t end)
{
	const Span stops = span_range(text, stop, closers);
	const size_t gap_end = unicode_skip_space(text, end);
	size_t next = skip(text, gap_end, is_opener);

	if (unicode_before(text, next) == U'«')
		next = unicode_skip_space(text, next);
	const CodePoint first = unicode_at(text, next);

	if (unicode_is_sure_stop(unicode_at(text, stop))) /* Japanese goes on from a quotation with a particle */
		return !(end > closers && (first == U'と' || first == U'っ' || first == U'，' || first == U'、'));
	if (gap_end == end) /* a space left out, as in "It rained.We left." */
		return stops.size == 1 && unicode_is(unicode_before(text, stop), UNICODE_LOWER) &&
		       opens_sentence(text, next) && !is_initials(word_before(text, stop)) &&
		       (stops.data[0] != '.' || full_stop_ends(text, stop, next)) &&
		       scan_among(scan_byte(text, skip(text, next, is_letter)), " ,'");
	if (scan_among(first, ",;.?!") || carries_on(text, next, end > closers))
		return false;
	if (span_is(stops, "."))
		return full_stop_ends(text, stop, next);
	if (scan_past(stops, 0, ". ") == stops.size || span_starts(stops, "…"))
		return unicode_is(first, UNICODE_UPPER);
	/* Edited dialogue goes on in lower case after an exclamation: "Oh dear! that is bad." */
	return !(unicode_is(first, UNICODE_LOWER) && unicode_is_quote(unicode_at(text, 0)) &&
	         starts_with_capital(text));
}

size_t boundary_find(Span text)
{
	for (size_t stop = 0; (stop = scan_for(text, stop, UNICODE_STOP_BYTES)) < text.size;) {
		size_t closers = stop;

		if (!unicode_is_stop(unicode_next(text, &closers))) {
			/* In these scripts nearly every character starts with such a byte. */
			for (stop = closers;
			     scan_byte(text, stop) >= 0x80 && !unicode_is_stop(unicode_next(text, &closers));)
				stop = closers;
			continue;
		}
		closers = skip(text, closers, unicode_is_stop);
		while (span_starts(span_skip(text, closers), " .") && !is_letter(unicode_at(text, closers + 2)))
			closers = skip(text, closers + 1, unicode_is_stop);
		const size_t end = past_footnotes(text, past_closers(text, closers));

		if (end < text.size && stop > 0 && ends_sentence(text, stop, closers, end))
			return past_trailer(text, end);
		stop = end;
	}
	return text.size;
}

size_t boundary_before_footnotes(Span sentence)
{
	const CodePoint last = unicode_before(sentence, sentence.size);

	if (last != ']' && !unicode_is_superscript(last))
		return sentence.size;
	const char *stop = memrchr(sentence.data, '.', sentence.size);
	const size_t end = stop ? past_closers(sentence, (size_t)(stop + 1 - sentence.data)) : sentence.size;

	return past_footnotes(sentence, end) == sentence.size ? end : sentence.size;
}
