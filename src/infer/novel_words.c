#include "infer/novel_words.h"

#include <math.h>

#include "base/unicode.h"
#include "token/piece_tokenizer.h"

/* A copy loses nothing if the targets copy at least this share of such words, and below that the logarithm of the
 * shortfall. Each of its ids also loses in proportion to the model's doubt: a name is copied with confidence, and a
 * word that should be translated without.
 */
#define USUAL_COPY_RATE 0.2
#define DOUBT_WEIGHT 0.3

enum { MOST_WORD_IDS = 64 /* a longer word is let be */ };

typedef struct {
	Id id;
	float p;
} Exception;

typedef ARRAY(Exception) Exceptions;

static bool continues(const Tokenizer *t, const bool *is_inner, Id id)
{
	return is_inner && id < t->size && is_inner[id];
}

IdList word_at(IdList ids, size_t from, const Tokenizer *t, const bool *is_inner)
{
	IdList word = {.at = ids.at + from, .count = 1};

	while (from + word.count < ids.count && continues(t, is_inner, word.at[word.count]))
		word.count++;
	return word;
}

/* The id if it is a case mark, and otherwise ID_NONE. */
static Id mark_or_none(const Tokenizer *t, Id id)
{
	return t->cuts_words && piece_continues_word(t, id, ID_BARE_START) ? id : ID_NONE;
}

/* The name of a byte has digits, so a rare character counts as a name. */
WordKind word_kind(const Example *e, Id before, IdList word)
{
	for (size_t i = 0; i < word.count; i++) {
		const Span token = example_token(e, word.at[i]);

		for (size_t at = 0; at < token.size;)
			if (unicode_is(unicode_next(token, &at), UNICODE_UPPER | UNICODE_DIGIT))
				return WORD_NAME;
	}
	return mark_or_none(e->processor->tokenizer, before) == ID_NONE ? WORD_PLAIN : WORD_NAME;
}

NovelRule novel_rule(const TargetWords *words, const Tokenizer *t, const bool *is_inner, double penalty)
{
	NovelRule rule = {
		.words = words, .is_inner = is_inner, .penalty = penalty, .first_factors = NEW(float, t->size)};
	IdList firsts = {0};

	for (WordKind kind = WORD_PLAIN; kind < WORD_KINDS; kind++)
		rule.copy_penalties[kind] = fmin(penalty, fmax(0, log(USUAL_COPY_RATE / words->copy_rates[kind])));
	for (Id id = 0; id < t->size; id++)
		rule.first_factors[id] = id < ID_FIRST_WORD ? 1 : (float)exp(-penalty);
	piece_lexicon_successors(&words->lexicon, NULL, 0, &firsts);
	for (size_t i = 0; i < firsts.count; i++)
		rule.first_factors[firsts.at[i]] = 1;
	free(firsts.at);
	return rule;
}

/* The least penalty of a word that comes after `before` and starts with these ids, or is just these. A copy keeps its
 * case mark.
 */
static double least_penalty(const NovelStep *s, Id before, IdList ids, bool whole)
{
	const Tokenizer *t = s->example->processor->tokenizer;
	const TargetWords *words = s->rule->words;
	const IdList source = s->example->source.ids;
	double least = s->rule->penalty;

	if (ids.at[0] < ID_FIRST_WORD || piece_lexicon_has(&words->lexicon, ids.at, ids.count, whole))
		return 0;
	for (size_t at = 0; at < source.count; at++) {
		if (source.at[at] != ids.at[0])
			continue;
		const Id previous = at ? source.at[at - 1] : ID_BOS;
		const IdList word = word_at(source, at, t, s->rule->is_inner);
		if (ids_start(word, ids) && (!whole || word.count == ids.count) &&
		    mark_or_none(t, previous) == mark_or_none(t, before))
			least = MIN(least, s->rule->copy_penalties[word_kind(s->example, previous, word)]);
	}
	return least;
}

/* What an id does to a log-probability: it loses `nats`, and the rest is multiplied by `power`. */
typedef struct {
	double nats, power;
} Cost;

static Cost cost_of(const NovelStep *s, Id id)
{
	const bool is_inner = continues(s->example->processor->tokenizer, s->rule->is_inner, id);
	const size_t begun = is_inner ? s->word.count : 0;
	double least = s->rule->penalty;

	if (!is_inner || (s->taken < s->rule->penalty && s->last != ID_BOS)) {
		Id ids[MOST_WORD_IDS];

		memcpy(ids, s->word.at, begun * sizeof *ids);
		ids[begun] = id;
		least = least_penalty(s, is_inner ? s->before : s->last, (IdList){.at = ids, .count = begun + 1},
		                      false);
	}
	return (Cost){.nats = least + (is_inner ? -s->taken : s->ending),
	              .power = least < s->rule->penalty ? 1 + DOUBT_WEIGHT * least : 1};
}

double novel_penalty_of(const NovelStep *s, Id id, double score)
{
	const Cost cost = s->rule ? cost_of(s, id) : (Cost){.power = 1};

	return cost.nats + score / cost.power - score;
}

static NovelStep step_after(const NovelRule *rule, const Example *e, const Id *ids, int count)
{
	int start = count - 1;

	while (start > 0 && continues(e->processor->tokenizer, rule->is_inner, ids[start]))
		start--;
	NovelStep s = {.rule = rule,
	               .example = e,
	               .word = {.at = (Id *)ids + start, .count = (size_t)(count - start)},
	               .before = ids[MAX(start - 1, 0)],
	               .last = ids[count - 1],
	               .taken = rule->penalty};

	if (rule->is_inner && s.word.count < MOST_WORD_IDS && (start || count == 1)) {
		s.taken = least_penalty(&s, s.before, s.word, false);
		s.ending = least_penalty(&s, s.before, s.word, true) - s.taken;
	}
	return s;
}

static void except(Exceptions *list, const NovelStep *s, Id id, const float *p)
{
	const Cost cost = cost_of(s, id);

	ARRAY_PUSH(*list, (Exception){.id = id, .p = (float)pow(p[id] * exp(-cost.nats), cost.power)});
}

/* The source's ids, and those that go on with a target's word, each with what its probability is to be. */
static Exceptions find_exceptions(const NovelStep *s, const float *p, Id outcomes)
{
	const TargetWords *words = s->rule->words;
	const IdList source = s->example->source.ids;
	Exceptions list = {0};
	IdList successors = {0};

	for (size_t i = 0; i < source.count; i++)
		if (source.at[i] < outcomes)
			except(&list, s, source.at[i], p);
	if (s->rule->is_inner && s->last != ID_BOS)
		piece_lexicon_successors(&words->lexicon, s->word.at, s->word.count, &successors);
	for (size_t i = 0; i < successors.count; i++)
		except(&list, s, successors.at[i], p);
	free(successors.at);
	return list;
}

NovelStep novel_rule_apply(const NovelRule *rule, const Example *e, const Id *ids, int count, float *p, int outcomes)
{
	const NovelStep s = step_after(rule, e, ids, count);
	const int size = (int)e->processor->tokenizer->size;
	const float ending = (float)exp(-s.ending), inner = (float)exp(s.taken - rule->penalty);
	const Exceptions exceptions = find_exceptions(&s, p, (Id)outcomes);

	for (int id = 0; id < size; id++)
		p[id] *= rule->is_inner && rule->is_inner[id] ? inner : ending * rule->first_factors[id];
	for (size_t i = 0; i < exceptions.count; i++)
		p[exceptions.at[i].id] = exceptions.at[i].p;
	free(exceptions.at);
	return s;
}
