/* source_attention.h: cross-attention in decoding, where every step and every hypothesis looks at the same source.
 *
 * A source's keys and values are far larger than the CPU's cache, so the time goes in fetching them. They are packed
 * once, as the right operands of products, and fetched once for all the neighbouring queries that share them.
 */
#pragma once
#include "kernel/packed.h"

typedef struct {
	int heads, head_width;
	Precision precision; /* PRECISION_8 means 16 bits here, since a softmax magnifies the error of a score */
} SourceFormat;

typedef struct {
	float *data; /* [source_floats] */
	int length;
} PackedSource;

size_t source_floats(SourceFormat f, int length);
void source_pack(SourceFormat f, PackedSource to, Mat keys, Mat values);
/* result[i] = softmax(queries[i] keys') values for each head, with sources[i]. It does not depend on other queries. */
void source_attention(SourceFormat f, Mat result, Mat queries, const PackedSource *sources);
