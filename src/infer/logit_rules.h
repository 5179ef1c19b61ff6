/* logit_rules.h: the rules that change the next token's probabilities before one is picked, like transformers' logits
 * processors. A hard rule forbids a token, and applies only if the user asks for it. A soft rule takes a penalty from
 * a token's log-probability.
 */
#pragma once
#include "infer/novel_words.h"
#include "ngram/repeats.h"
#include "text/after_stop.h"
#include "token/brackets.h"

typedef struct {
	int no_repeat; /* no n-gram of this length may occur twice; 0 for no such rule */
	bool allow_unknown;
	bool is_unrestricted;      /* no token is banned or merged into eos, */
	Id spelled;                /* but for those from this one on, which have no spelling */
	double repetition_penalty; /* if above 1, it multiplies the log-probability of each token that has occurred */
	double loop_penalty; /* in nats, for each word by which a repeat is too long; 0 turns the soft rules off */
	Repeats free;        /* the longest repeats that are no loops, whatever the source is */
	AfterStop after_stop;
	bool has_capitals;    /* the vocabulary does, without which AFTER_STOP_CAPITAL says nothing */
	const bool *is_inner; /* from find_inner_pieces, and borrowed */
	NovelRule novel;
	bool pairs_brackets; /* a token that breaks their pairs loses the loop penalty */
	Brackets brackets;
} LogitRules;

/* The rules as they stand for one prompt. */
typedef struct {
	LogitRules rules; /* loosened by what the source has */
	const Example *example;
	int min_tokens;
} PromptRules;

typedef struct {
	Id id;
	int repeat, run; /* the words by which it would make repeats of each kind too long */
} LoopToken;

/* What the soft rules took from one distribution. */
typedef struct {
	Id eos;
	double repetition_penalty;
	const Id *repeated; /* [repeated_count] the tokens that it applied to */
	int repeated_count;
	double loop_penalty;
	double going_on; /* from every token but the end */
	NovelStep novel;
	Id unpaired[BRACKET_KINDS + 1]; /* the closing brackets, and eos, that would break the pairs */
	int unpaired_count;
	int loop_count;
	LoopToken loops[REPEAT_WINDOW];
} Penalties;

/* For each id, whether it goes on with a word. NULL for a tokenizer of whole words; otherwise the caller frees it. */
bool *find_inner_pieces(const Tokenizer *t);
/* `e` is borrowed, and must have been through example_sequence. */
PromptRules prompt_rules(LogitRules rules, const Example *e, int min_tokens);
/* Applies the rules to p [outcomes], the distribution after ids [count], which start with the example's target. The
 * tokens that end a line are merged into eos, which gets the highest of their probabilities.
 */
void logit_rules_apply(const PromptRules *r, const Id *ids, int count, float *p, int outcomes, Penalties *taken);
double penalty_of(const Penalties *taken, Id id, double score); /* in nats, from the log-probability that was left */
