/* novel_words.h: the soft rule against a word that no training target has, unless it is a likely copy.
 *
 * A small model of pieces invents words when it is unsure ("a beginy glatze"), and any model may then copy a word that
 * it should translate. The word loses the penalty once, at the id where it parts from every target's word. A copy loses
 * less, or nothing if the targets often copy such words.
 */
#pragma once
#include "data/example.h"
#include "model/target_words.h"

typedef struct {
	const TargetWords *words;                   /* NULL for no rule */
	const bool *is_inner;                       /* from find_inner_pieces */
	double penalty, copy_penalties[WORD_KINDS]; /* in nats */
	float *first_factors; /* by id: what it is multiplied by as a word's first, unless it is a copy */
} NovelRule;

/* The rule at one step of one output. */
typedef struct {
	const NovelRule *rule;
	const Example *example;
	IdList word;          /* the output's last, which may be unfinished */
	Id before, last;      /* the id before that word, and the output's last id */
	double taken, ending; /* the penalty that the word has had, and what it would add by ending here */
} NovelStep;

/* The rule borrows both lists; the caller frees `first_factors`. */
NovelRule novel_rule(const TargetWords *words, const Tokenizer *t, const bool *is_inner, double penalty);
/* Applies it to p [outcomes], the distribution after ids [count], which start with bos. */
NovelStep novel_rule_apply(const NovelRule *rule, const Example *e, const Id *ids, int count, float *p, int outcomes);
/* What that took from an id, which was left with this log-probability; 0 for the step {0}. */
double novel_penalty_of(const NovelStep *step, Id id, double score);

/* The word of a field that starts at ids.at[from]. A case mark is a word of its own. */
IdList word_at(IdList ids, size_t from, const Tokenizer *t, const bool *is_inner);
WordKind word_kind(const Example *e, Id before, IdList word);
