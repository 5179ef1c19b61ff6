/* listing.h: the report `ngram count probability`, where P(w | h) = count(hw) / count(h). */
#pragma once
#include "io/output.h"
#include "io/reader.h"

typedef struct {
	int shortest, longest; /* the orders to list */
	int min_count;
	bool pad;      /* list the n-grams that hold a special token too */
	bool by_count; /* within an order, the commonest first; otherwise, and among equals, by their words */
} ListingSettings;

void listing_write(FILE *out, Reader *in, ListingSettings settings);
