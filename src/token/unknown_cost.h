/* unknown_cost.h: the code length of a word that a vocabulary lacks.
 *
 * A model that predicts the unknown word has not yet said which word it is. With this cost added, its loss is the
 * length of a code from which the text can be recovered, so models with different vocabularies can be compared.
 */
#pragma once
#include "base/span.h"

/* -ln P(word), for valid UTF-8, under one fixed distribution that sums to 1 over all strings. */
double unknown_word_nats(Span word);
