/* input_warnings.h: warnings about input that gives a true but misleading score. {0} has seen nothing. */
#pragma once
#include "metric/scorer.h"
#include "metric/script.h"

typedef enum {
	TRAIT_SMALL_LETTERS,
	TRAIT_CAPITALS,
	TRAIT_LOOSE_PUNCTUATION, /* "dawn ." */
	TRAIT_TIGHT_PUNCTUATION, /* "dawn." */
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
	ScriptCounts script; /* of the references, or else the hypotheses, throughout the file */
	size_t lines;
	size_t blank_ref_lines, first_blank_ref; /* lines count from 1 */
	size_t first_perfect;                    /* the first line that equals a reference, or 0 */
	uint64_t zero_columns;                   /* a bit for each of the first 64 columns that scored that line 0 */
} InputWarnings;

/* Takes the line that the scorer has just been given. */
void input_warnings_add(InputWarnings *a, const MetricInput *line, const Scorer *s);
/* `name` is the hypotheses' file. With `by_line` the user sees each line's value, and not the whole file's. */
void input_warnings_give(const InputWarnings *a, const Scorer *finished, const char *name, bool by_line);
