/* input_warnings.h: warnings about input that gives a true but misleading score. {0} has seen nothing. */
#pragma once
#include "metric/scorer.h"

typedef enum {
	TRAIT_SMALL_LETTERS,
	TRAIT_CAPITALS,
	TRAIT_LOOSE_PUNCTUATION, /* "dawn ." */
	TRAIT_TIGHT_PUNCTUATION, /* "dawn." */
	TRAIT_COMBINING_ACCENTS,
	TRAIT_COMPOSED_ACCENTS,
	TRAIT_UNSPACED_SCRIPT,
	TRAIT_CARRIAGE_RETURN,
	TRAIT_COUNT
} Trait;

/* How one side looks, judged from its first lines. */
typedef struct {
	size_t texts;
	size_t having[TRAIT_COUNT];
} TraitCounts;

typedef struct {
	TraitCounts hyps, refs;
	size_t lines;
	size_t blank_ref_lines, first_blank_ref; /* lines count from 1 */
	size_t first_perfect;                    /* the first line that equals a reference, or 0 */
} InputWarnings;

void input_warnings_add(InputWarnings *a, const MetricInput *line);
void input_warnings_give(const InputWarnings *a, const Scorer *finished,
                         const char *name); /* of the hypotheses' file */
