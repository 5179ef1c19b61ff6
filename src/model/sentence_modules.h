/* sentence_modules.h: the modules of a sentence-transformers folder, as its modules.json lists them.
 *
 * The first is a Transformer and the second a Pooling; any number of Dense and Normalize may follow. A module or a
 * setting that is not supported exits, by name.
 */
#pragma once
#include "layer/network.h"

typedef enum { MODE_CLS, MODE_MAX, MODE_MEAN, MODE_SQRT_LENGTH, MODE_WEIGHTED_MEAN, MODE_LAST, MODE_COUNT } PoolingMode;

typedef struct {
	Mat weight, bias; /* of a Dense, [out, in] and [1, out]; a Normalize has neither */
	bool tanh;
} SentenceLayer;

typedef struct {
	char *prompt;                  /* that comes before every text; may be empty */
	bool lower_case;               /* before the tokenizer */
	int max_length;                /* in pieces, with the two special ones */
	PoolingMode modes[MODE_COUNT]; /* whose results lie side by side */
	int mode_count;
	ARRAY(SentenceLayer) layers;
	int width; /* of the vector, which may be only the first numbers of the last layer's result */
} SentenceModules;

bool sentence_modules_are_at(const char *path);
char *sentence_modules_transformer(const char *folder); /* the folder of the first module; the caller frees it */
SentenceModules *sentence_modules_open(const char *folder, const Network *transformer);
uint64_t sentence_modules_hash(const SentenceModules *m);
void sentence_modules_free(SentenceModules *m); /* NULL is allowed */
