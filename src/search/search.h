/* search.h: minimising a loss over the unit cube, by asking for points and telling their losses.
 *
 *	for (size_t i = 0; i < settings.budget && search_ask(s, point); i++)
 *		search_tell(s, loss_at(point));
 *
 * Several points may be asked for before the first is told; losses are told in the order of asking. The settings and
 * the sequence of calls fix the search. Only asking is costly, so a search is rebuilt cheaply by adopting its points
 * and telling their losses again. Without ranges, memory does not grow with the number of trials.
 */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "search/range.h"

/* The last two are the halves of the first: its whale moves, and its Gaussian process. */
typedef enum { SEARCH_WHALE, SEARCH_PAPER, SEARCH_RANDOM, SEARCH_MOVES, SEARCH_GP } SearchMethod;

extern const char *const search_methods[]; /* their names, NULL-terminated */

#define SEARCH_WHALES 5 /* a good pod for budgets of tens or hundreds */

typedef struct {
	int method; /* a SearchMethod */
	size_t dimensions;
	int whales;
	size_t budget; /* steps shrink over this many trials, and start again if more are asked for */
	uint64_t seed;
	const double *start; /* the first point, or NULL */
	const Range *ranges; /* NULL, or one a dimension: points then lie on their values, and none comes twice */
	bool bold;           /* range widely, and trust the order of the losses more than their sizes */
} SearchSettings;

typedef struct Search Search;

Search *search_new(SearchSettings settings);         /* `start` and `ranges` are borrowed until search_free */
bool search_ask(Search *s, double *point);           /* false if the ranges have no untried point left */
void search_adopt(Search *s, const double *point);   /* takes the place of an ask: this is the next point */
void search_exclude(Search *s, const double *point); /* has asks avoid it, if there are ranges */
void search_tell(Search *s, double loss);            /* for the oldest point not yet told; NaN ranks last */
/* A loss from a cheaper likeness of the function, `level` steps removed from it, which only helps to choose moves. */
void search_hint(Search *s, const double *point, double loss, int level);
/* The earliest point with the lowest loss, valid until the next tell; NULL if no loss was finite. */
const double *search_best(const Search *s, double *loss);
void search_free(Search *s);
