/* At each place the rule with the longest match makes the token, and the earliest of those that tie. A rule may look at
 * what follows its token, in a group named `after`, which counts towards its length but is read again.
 */
#include "metric/coco_tokens.h"

#include "base/scan.h"
#include "base/unicode.h"
#include "text/pattern.h"

enum { LONGEST_MATCH = 500 /* bytes, so that a line takes time in step with its length */ };

#define LETTER                                                                                                         \
	"(?:[\\p{L}\\p{Mn}\\p{Mc}\\xad](?<![\\x{fe00}-\\x{fe0f}\\x{10000}-\\x{10ffff}])|&[aeiouAEIOU](?:acute|grave|"  \
	"uml);)"
#define WORD LETTER "(?:" LETTER "|\\d)*+"
#define DOTTED_WORD WORD "(?:[.!?]" WORD ")*"
#define APOSTROPHE "(?:['’\\x92]|&apos;)"
#define ANY_APOSTROPHE "(?:['’\\x92`‘‛\\x91]|&apos;)"
#define CLITIC APOSTROPHE "(?i:[msd]|re|ve|ll)"
#define NEGATION "[nN]" ANY_APOSTROPHE "[tT]"
#define INITIALS "[A-Za-z](?:\\.[A-Za-z])"
#define COMPOUND_PART "(?:[dDoOlL]" ANY_APOSTROPHE "[\\p{L}\\d])?[\\p{L}\\d]++"
#define COMPOUND COMPOUND_PART "(?:[-_‐‑֊]" COMPOUND_PART ")*"
#define HYPHENATED "[A-Za-z0-9][A-Za-z0-9.,\\xad]*+(?:-(?:" INITIALS "+\\.|[A-Za-z0-9\\xad]+))+"
#define SLASHED_PART "[A-Za-z0-9]+(?:-[A-Za-z]+){0,2}"
#define URL_PATH "[^\\s\"<>|()]+[^\\s\"<>|.!?(){},-]"
#define TAG_NAME "[A-Za-z][A-Za-z0-9_:.-]*+"
#define TAG                                                                                                            \
	"<(?:[!?][A-Za-z-][^>]*|" TAG_NAME "(?: +" TAG_NAME "(?: *= *(?:'[^']*'|\"[^\"]*\"))?)* */?|/" TAG_NAME ") *>"
#define EYE "[-^x=~<>']"
#define STOP_BEFORE_COMMA "\\.(?<after>[,;:、])"
#define APOSTROPHES "'`&"
#define DIGITS "0123456789"

typedef struct {
	const char *needs; /* in ASCII text it matches only if one of these comes before the next space; or NULL */
	const char *expression;
	const char *token; /* in place of what matched; "" drops it */
	bool is_abbreviation;
} Rule;

static const Rule rules[] = {
	{.expression = "(?i:can(?<after>not)|(?:gon|wan)(?<after>na)|got(?<after>ta)|(?:lem|gim)(?<after>me))"},
	{.needs = "'", .expression = "(?i:'t(?<after>is|was))"},
	{.needs = "<", .expression = TAG},
	{.needs = "&", .expression = "(?i:&amp;)", .token = "&"},
	{.needs = "&", .expression = "(?i:&lt;)", .token = "<"},
	{.needs = "&", .expression = "(?i:&gt;)", .token = ">"},
	{.needs = "&", .expression = "(?i:&(?:quot|apos|nbsp|md|mdash|ndash);)", .token = ""},
	{.needs = "[", .expression = "\\[", .token = "-lsb-"},
	{.needs = "]", .expression = "\\]", .token = "-rsb-"},
	{.needs = "{", .expression = "\\{", .token = "-lcb-"},
	{.needs = "}", .expression = "\\}", .token = "-rcb-"},
	{.needs = "&", .expression = "&#[0-9]+;"},
	{.needs = APOSTROPHES, .expression = DOTTED_WORD "(?<after>" CLITIC ")"},
	{.needs = APOSTROPHES, .expression = "[A-Za-z]*[A-MO-Za-mo-z](?<after>" NEGATION ")"},
	{.expression = DOTTED_WORD},
	{.needs = APOSTROPHES, .expression = "[A-HJ-XZn]" ANY_APOSTROPHE "\\p{L}{2,}"},
	{.needs = APOSTROPHES, .expression = "\\p{L}+[aeiouyAEIOUY]" ANY_APOSTROPHE "[aeiouA-Z]\\p{L}*"},
	{.needs = APOSTROPHES,
         .expression =
                 "(?i:" APOSTROPHE "(?:n" APOSTROPHE "|em|till?|cause|[2-9]0s)|(?:dunkin|somethin|ol|[ldj])" APOSTROPHE
                 "|cont'd\\.|nor'easter|c'mon|e'er|s'mores|ev'ry|li'l|nat'l|cap'n|c'est|o" ANY_APOSTROPHE "o)"},
	{.needs = APOSTROPHES,
         .expression = "[yY]" APOSTROPHE "(?<after>\\p{L})|" APOSTROPHE "[0-9]{2}(?<after>\\s|$)|'[nN](?=\\s|$)|’[nN]"},
	{.needs = ":", .expression = "(?i:https?://[^\\s\"<>|(){}]+[^\\s\"<>|.!?(){},-])"},
	{.needs = ".",
         .expression = "(?:(?i:www)\\.(?:[^\\s\"<>|.!?(){},]++\\.)+[A-Za-z]{2,4}|(?:[^\\s\"`'<>|.!?(){}$,-_]++\\.)+"
                       "(?i:com|net|org|edu))(?:/" URL_PATH ")?"},
	{.needs = "@", .expression = "<?[A-Za-z0-9][^\\s\"<>|(){}]*@(?:[^\\s\"<>|(){}.]++\\.)*[^\\s\"<>|(){}.]+>?"},
	{.needs = "@#", .expression = "@[A-Za-z_][A-Za-z0-9_]*|#" LETTER "+"},
	{.needs = APOSTROPHES, .expression = CLITIC "(?<after>[^A-Za-z]|$)|’(?i:[msd]|re|ve|ll)|" NEGATION},
	{.needs = "-/", .expression = "\\d{1,2}[-/]\\d{1,2}[-/]\\d{2,4}"},
	{.needs = DIGITS, .expression = "[-+]?(?:\\d*(?:[.:,]\\d+)+|\\d+)|[⁺⁻₊₋]?(?:[⁰¹²³⁴-⁹]+|[₀-₉]+)"},
	{.needs = DIGITS, .expression = "(?:\\d{1,4}[- ])?\\d{1,4}(?:\\\\?/|⁄)\\d{1,4}"},
	{.needs = "-&+#$", .expression = "(?i:-[lr][rcs]b-|pro-|anti-|s&p-500|s&ls|c\\+\\+|[cf]#)|[A-Z]*\\$"},
	{.needs = "/", .expression = SLASHED_PART "(?:\\\\?/" SLASHED_PART "){1,2}"},
	/* Abbreviations that may end a sentence; a letter that does; those that lead to a name, and to a number. */
	{.needs = ".",
         .is_abbreviation = true,
         .expression =
                 "(?:(?i:al|ala|apr|ariz|assn|aug|bancorp|bhd|bldg|blvd|bros|calif|co|colo|conn|corp|cos|ct|dak|dec|"
                 "esq|est|etc|ext|feb|fla|fri|ga|inc|ind|intl|jan|jr|jul|jun|kans?|ky|ltd|mar|md|mich|minn|mo|mon|"
                 "mont|neb|nev|nov|oct|okla|penn|plc|rd|rt|sept?|seq|sq|sr|sys|tel|tenn|thu|thurs|tues?|univ|va|vt|"
                 "wed|wisc?|wyo|(?:ed|ph)\\.d)|(?=[A-Z])(?i:ark|az|del|ill|la|mass|miss|ore|pa|tex|wash)|"
                 "[Pp]?[Pp]t[ey]s?)\\.(?<after>.{0,2})"},
	{.needs = ".",
         .is_abbreviation = true,
         .expression = "[A-Za-z](?<after>\\.\\s+(?=[A-Z<])(?:(?i:a|about|according|additionally|after|an|as|at|but|"
                       "earlier|he|her|"
                       "here|however|if|in|it|last|many|more|mr\\.|ms\\.|now|once|one|other|our|she|since|so|some|such|"
                       "that|the|"
                       "their|then|there|these|they|this|we|what|when|while|yet|you)|" TAG ")(?:\\s|$))"},
	{.needs = ".",
         .is_abbreviation = true,
         .expression = "(?:" INITIALS
                       "*|[Mm][ft]g|(?i:adj|adm|adv|alex|assoc|asst|attys?|ave|brig|capt|cf|cie|cmdr|col|comdr|"
                       "cpl|dept|det|drs?|elec|ens|ft|gen|govs?|hon|insp|invt|jos|lieut|lt|maj|messrs|mlle|mme|mrs?|ms|"
                       "msgr|mt|natl|pfc|ph|pres|profs?|pvt|reps?|rev|sens?|sfc|sgt|spc|ste?|supts?|treas|vs|wm))\\."},
	{.needs = ".", .is_abbreviation = true, .expression = "(?i:art|ca|figs?|nos?|op|pp|prop)\\.(?<after>\\s?\\d)"},
	{.needs = ".", .expression = DOTTED_WORD STOP_BEFORE_COMMA},
	{.needs = ".", .expression = "(?:" HYPHENATED "|" COMPOUND ")" STOP_BEFORE_COMMA},
	{.needs = DIGITS,
         .expression = "(?:\\([0-9]{2,3}\\) ?|\\+{0,2}(?:[0-9]{2,4}[- ])?[0-9]{2,4}[- ])[0-9]{3,4}[- ]?[0-9]{3,5}"},
	{.needs = ":;=(_",
         .expression = "[<>]?[:;=][-o*']?[()DPdpO\\\\{@|\\[\\]](?<after>[^A-Za-z0-9]|$)|\\(" EYE "[_.]?" EYE "\\)|" EYE
                       "_" EYE},
	{.needs = "-", .expression = HYPHENATED},
	{.expression = COMPOUND},
	{.needs = "&+", .expression = "[A-Z]+(?:(?:&amp;|[+&])[A-Z]+)+"},
	{.needs = "-?!*@#_<>", .expression = "-{5,}|[?!]{2,}|\\*+|(?:\\\\\\*){1,3}|@+|#+|_+|<<|>>"},
	{.expression = "-{1,4}|\\.{3,5}|''|[.?!,:;\"'`‘’‛“”«»‹›–—―…\\x91-\\x94\\x96\\x97]", .token = ""},
	/* Other symbols stand alone. What no rule takes, such as an emoji, is dropped. */
	{.expression = "[!-~¡-¬®-¿×÷\\x80;·։־׀׃׆׳״،؛؟٪۔।॥฿‖‗‚„-‣‰-‸※‾-⁂⁄₠₤€℀-⅏⅓-⅞←-"
                       "⯿、。〒・！-"
                       "／：-"
                       "＠［-"
                       "｀｛-"
                       "･￠￡￥￦]"},
};

/* How characters are spelt inside a token. COCO means to drop brackets, but lists them in capitals, so they stay. */
static const struct {
	const char *text, *spelling;
} spellings[] = {
	{"(", "-lrb-"},  {")", "-rrb-"}, {"’", "'"},        {"‘", "`"},     {"\xc2\x92", "'"},
	{"&apos;", "'"}, {"&amp;", "&"}, {"\xc2\xad", ""},  {"£", "#"},     {"€", "$"},
	{"¤", "$"},      {"₠", "$"},     {"\xc2\x80", "$"}, {"¢", "cents"}, {"¼", "1/4"},
	{"½", "1/2"},    {"¾", "3/4"},   {"⅓", "1/3"},      {"⅔", "2/3"},
};

_Static_assert(COUNT_OF(rules) <= 64, "a set of rules must fit in a word");

struct CocoTokenizer {
	char *expressions[COUNT_OF(rules)];
	Pattern *patterns[COUNT_OF(rules)];
	uint64_t rules_for[256], rules_for_any; /* bit i is set if the byte lets rule i match */
	Buffer spelt;
};

CocoTokenizer *coco_tokenizer_new(void)
{
	CocoTokenizer *c = NEW(CocoTokenizer, 1);

	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		c->expressions[i] = string_printf("^(?:%s)", rules[i].expression);
		c->patterns[i] = pattern_new(span_of(c->expressions[i]), false);
		c->rules_for_any |= (uint64_t)!rules[i].needs << i;
		for (const char *needed = rules[i].needs; needed && *needed; needed++)
			c->rules_for[(uint8_t)*needed] |= UINT64_C(1) << i;
	}
	for (size_t byte = 0x80; byte < COUNT_OF(c->rules_for); byte++)
		c->rules_for[byte] = UINT64_MAX;
	return c;
}

static void put_token(CocoTokenizer *c, Span token, Buffer *out)
{
	c->spelt.count = 0;
	while (token.size) {
		size_t i = scan_past_letters(span_range(token, 0, 1), 0) ? COUNT_OF(spellings) : 0;

		while (i < COUNT_OF(spellings) && !span_starts(token, spellings[i].text))
			i++;
		const bool respelt = i < COUNT_OF(spellings);

		buffer_add(&c->spelt, respelt ? span_of(spellings[i].spelling) : span_range(token, 0, 1));
		token = span_skip(token, respelt ? strlen(spellings[i].text) : 1);
	}
	unicode_lower(out, buffer_span(&c->spelt));
	buffer_put(out, ' ');
}

/* Sets bit i unless rule i cannot match at the start of the text. */
static uint64_t possible_rules(const CocoTokenizer *c, Span text)
{
	uint64_t possible = c->rules_for_any;

	for (size_t i = 0; i < text.size && text.data[i] != ' '; i++)
		possible |= c->rules_for[(uint8_t)text.data[i]];
	return possible;
}

/* Writes the token that starts `text`, and returns how many bytes it took. */
static size_t take_by_rules(CocoTokenizer *c, Span text, Buffer *out)
{
	const uint64_t possible = possible_rules(c, text);
	size_t longest = 0, best = 0;
	Span match;

	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if ((possible >> i & 1) && pattern_find(c->patterns[i], text, 0, &match) && match.size > longest) {
			longest = match.size;
			best = i;
		}
	if (!longest) {
		unicode_next(text, &longest);
		return longest;
	}
	const size_t size = longest - pattern_group(c->patterns[best], text, "after").size;

	put_token(c, rules[best].token ? span_of(rules[best].token) : span_range(text, 0, size), out);
	return size;
}

static bool starts_with_abbreviation(CocoTokenizer *c, Span text)
{
	for (size_t i = 0; i < COUNT_OF(rules); i++)
		if (rules[i].is_abbreviation && pattern_find(c->patterns[i], text, 0, &(Span){0}))
			return true;
	return false;
}

/* Most of a text is plain words and marks to drop, each before a space, and needs few rules. Returns 0 for the rest. */
static size_t take_plain_word(CocoTokenizer *c, Span text, Buffer *out)
{
	const size_t size = scan_past_letters(text, 0), end = size + scan_among(scan_byte(text, size), ",.;:!?\"");
	const Span word = span_range(text, 0, size);
	const bool may_split = (size == 5 || size == 6) && scan_among(text.data[0] | 0x20U, "cgwl") &&
	                       scan_listed(word, "cannot gonna wanna gotta lemme gimme ");

	if (may_split || (end < text.size && text.data[end] != ' ') ||
	    (scan_byte(text, size) == '.' && starts_with_abbreviation(c, text)))
		return 0;
	unicode_lower(out, word);
	buffer_put(out, ' ');
	return MIN(end + 1, text.size);
}

void coco_tokenize(CocoTokenizer *c, Span text, Buffer *out)
{
	while (text.size) {
		const Span ahead = span_prefix(text, LONGEST_MATCH);
		const size_t plain = take_plain_word(c, ahead, out);

		text = span_skip(text, plain ? plain : take_by_rules(c, ahead, out));
	}
}

void coco_tokenizer_free(CocoTokenizer *c)
{
	if (!c)
		return;
	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		pattern_free(c->patterns[i]);
		free(c->expressions[i]);
	}
	free(c->spelt.at);
	free(c);
}
