/* copy_alignment.h: how a target moves through its source, as far as their words alone tell.
 *
 * A word's place is its first occurrence in the source after the latest place, going round to the start if need be.
 * This needs no earlier attention weights, so training still feeds a whole target at once.
 */
#pragma once
#include "layer/batch.h"

enum { COVERAGE_FEATURES = 16 };

typedef struct {
	const int *places; /* [rows] of the word that is fed, or the source's end if it has none */
	/* [rows, widest] for each word of the source, row x COVERAGE_FEATURES plus its feature; NO_ROW past the
	 * source's end. A feature says whether the word has been written, and whether it follows the word fed or else
	 * how far it lies from the latest place.
	 */
	const int *coverage_features;
	int widest;
} CopyAlignment;

CopyAlignment copy_align(const Batch *b, CacheSlot slot);
