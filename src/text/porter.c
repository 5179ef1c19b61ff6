#include "text/porter.h"

#include "base/unicode.h"

enum { MAX_RULES = 24 /* in a list */ };

typedef struct {
	const char *suffix, *replacement; /* a NULL suffix ends a list */
} Rule;

static bool is_aeiou(char c)
{
	return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u';
}

/* Porter writes a word as [C](VC)^m[V], in runs of consonants and vowels. A y after a consonant is a vowel. */
typedef struct {
	size_t m;
	bool has_vowel;
	unsigned ending; /* bit k: whether the kth character from the end is a consonant */
	size_t length;   /* in characters */
} Shape;

static Shape shape_of(Span word)
{
	Shape s = {0};

	for (size_t at = 0; at < word.size; unicode_next(word, &at), s.length++) {
		const bool after_consonant = s.ending & 1;
		const bool vowel = is_aeiou(word.data[at]) || (word.data[at] == 'y' && after_consonant);

		s.m += !vowel && s.length && !after_consonant;
		s.has_vowel |= vowel;
		s.ending = s.ending << 1 | !vowel;
	}
	return s;
}

/* The shape of the word without its last `bytes` bytes. */
static Shape shape_before(const Buffer *word, size_t bytes)
{
	return shape_of((Span){word->at, word->count - bytes});
}

static inline bool ends(const Buffer *word, const char *suffix)
{
	const size_t size = strlen(suffix);

	return word->count >= size && word->at[word->count - 1] == suffix[size - 1] &&
	       memcmp(word->at + word->count - size, suffix, size) == 0;
}

static void replace(Buffer *word, Rule rule)
{
	word->count -= strlen(rule.suffix);
	buffer_add(word, span_of(rule.replacement));
}

/* Only the first rule whose suffix fits is tried. It applies if what precedes the suffix has m >= least_m. */
__attribute__((always_inline)) static inline bool apply_first(Buffer *word, const Rule *rules, size_t least_m)
{
#pragma GCC unroll 24 /* which makes each test a comparison with constants */
	for (int i = 0; i < MAX_RULES; i++) {
		if (!rules[i].suffix)
			break;
		if (!ends(word, rules[i].suffix))
			continue;
		if (shape_before(word, strlen(rules[i].suffix)).m < least_m)
			break;
		replace(word, rules[i]);
		return true;
	}
	return false;
}

/* Porter's *o: it ends consonant, vowel, consonant other than w, x or y. NLTK adds words such as "us". */
static bool is_short_syllable(Span stem)
{
	const Shape s = shape_of(stem);

	if (s.length == 2)
		return s.ending == 1;
	return (s.ending & 7) == 5 && !strchr("wxy", stem.data[stem.size - 1]);
}

/* "ties" and "died" keep their e; "flies" and "spied" lose it. */
static bool strip_ie(Buffer *word, const char *suffix)
{
	if (!ends(word, suffix))
		return false;
	replace(word, (Rule){suffix, shape_before(word, 0).length == 4 ? "ie" : "i"});
	return true;
}

static void strip_plural(Buffer *word)
{
	static const Rule rules[] = {{"sses", "ss"}, {"ss", "ss"}, {"s", ""}, {0}};

	if (!strip_ie(word, "ies"))
		apply_first(word, rules, 0);
}

/* After -ed or -ing has gone: "conflat" and "fil" get their e back, and "hopp" loses a p. */
static void mend_stem(Buffer *word)
{
	const Span stem = buffer_span(word);
	const Shape s = shape_of(stem);
	size_t last_at = stem.size;
	const CodePoint last = unicode_previous(stem, &last_at);

	if (s.ending & 1 && last == unicode_before(stem, last_at)) {
		if (last != 'l' && last != 's' && last != 'z')
			word->count = last_at;
	} else if (ends(word, "at") || ends(word, "bl") || ends(word, "iz") || (s.m == 1 && is_short_syllable(stem))) {
		buffer_put(word, 'e');
	}
}

static void strip_participle(Buffer *word)
{
	if (strip_ie(word, "ied"))
		return;
	if (ends(word, "eed")) {
		word->count -= shape_before(word, 3).m > 0;
		return;
	}
	const size_t suffix = ends(word, "ed") ? 2 : ends(word, "ing") ? 3 : 0;

	if (suffix && shape_before(word, suffix).has_vowel) {
		word->count -= suffix;
		mend_stem(word);
	}
}

static void turn_y_to_i(Buffer *word)
{
	if (!ends(word, "y"))
		return;
	const Shape s = shape_before(word, 1);

	if (s.length > 1 && s.ending & 1)
		word->at[word->count - 1] = 'i';
}

static void shorten_double_suffix(Buffer *word)
{
	static const Rule first[] = {{"alli", "al"}, {0}};
	static const Rule rules[] = {
		{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"},
		{"anci", "ance"},   {"izer", "ize"},    {"bli", "ble"},
		{"entli", "ent"},   {"eli", "e"},       {"ousli", "ous"},
		{"ization", "ize"}, {"ation", "ate"},   {"ator", "ate"},
		{"alism", "al"},    {"iveness", "ive"}, {"fulness", "ful"},
		{"ousness", "ous"}, {"aliti", "al"},    {"iviti", "ive"},
		{"biliti", "ble"},  {"fulli", "ful"},   {0},
	};

	apply_first(word, first, 1);
	if (ends(word, "logi")) /* the l counts towards m, so that "geologi" is shortened too */
		word->count -= shape_before(word, 3).m > 0;
	else
		apply_first(word, rules, 1);
}

static void strip_derivation(Buffer *word)
{
	static const Rule outer[] = {
		{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"},
		{"ical", "ic"},  {"ful", ""},   {"ness", ""},    {0},
	};
	static const Rule inner[] = {
		{"al", ""},  {"ance", ""},  {"ence", ""}, {"er", ""},  {"ic", ""}, {"able", ""}, {"ible", ""},
		{"ant", ""}, {"ement", ""}, {"ment", ""}, {"ent", ""}, {"ou", ""}, {"ism", ""},  {"ate", ""},
		{"iti", ""}, {"ous", ""},   {"ive", ""},  {"ize", ""}, {0},
	};
	static const Rule after_s_or_t[] = {{"ion", ""}, {0}};

	apply_first(word, outer, 1);
	if (ends(word, "sion") || ends(word, "tion"))
		apply_first(word, after_s_or_t, 2);
	else
		apply_first(word, inner, 2);
}

static void tidy_ending(Buffer *word)
{
	if (ends(word, "e")) {
		const Span stem = {word->at, word->count - 1};
		const size_t m = shape_of(stem).m;

		word->count -= m > 1 || (m == 1 && !is_short_syllable(stem));
	}
	if (ends(word, "ll"))
		word->count -= shape_before(word, 1).m > 1;
}

static bool replace_irregular(Buffer *word)
{
	static const Rule whole_words[] = {
		{"sky", "sky"},       {"skies", "sky"},       {"dying", "die"},       {"lying", "lie"},
		{"tying", "tie"},     {"news", "news"},       {"inning", "inning"},   {"innings", "inning"},
		{"outing", "outing"}, {"outings", "outing"},  {"canning", "canning"}, {"cannings", "canning"},
		{"howe", "howe"},     {"proceed", "proceed"}, {"exceed", "exceed"},   {"succeed", "succeed"},
	};

	for (const Rule *rule = whole_words; rule < whole_words + COUNT_OF(whole_words); rule++)
		if (word->at[0] == rule->suffix[0] && span_is(buffer_span(word), rule->suffix)) {
			replace(word, *rule);
			return true;
		}
	return false;
}

void porter_stem(Buffer *word)
{
	if ((word->count <= 8 && shape_before(word, 0).length <= 2) || replace_irregular(word))
		return;
	strip_plural(word);          /* step 1a */
	strip_participle(word);      /* 1b */
	turn_y_to_i(word);           /* 1c */
	shorten_double_suffix(word); /* 2 */
	strip_derivation(word);      /* 3 and 4 */
	tidy_ending(word);           /* 5 */
}
