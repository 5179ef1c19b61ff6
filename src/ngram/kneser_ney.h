/* kneser_ney.h: estimates an interpolated modified Kneser-Ney model (Chen and Goodman, 1998). */
#pragma once
#include "ngram/backoff.h"
#include "ngram/counts.h"

typedef struct KneserNey KneserNey;

/* `order` is from 1 to NGRAM_MAX_ORDER. With a `budget` of 0 the model is exact. Otherwise it has at most that many
 * n-grams (but every single word), the commonest, and working memory stays under about 150 bytes for each.
 */
KneserNey *kneser_ney_new(int order, size_t budget);
/* One sentence, without ID_BOS and ID_EOS. ID_UNK counts as any other word. */
void kneser_ney_add(KneserNey *k, const Id *words, size_t count);
/* Frees the estimator. Every id below `vocab_size` but ID_BOS gets a probability, whether it occurred or not. An
 * order whose discounts cannot be estimated takes 0.5, 1 and 1.5, with a warning unless `quiet`.
 */
Backoff *kneser_ney_finish(KneserNey *k, Id vocab_size, bool quiet);
