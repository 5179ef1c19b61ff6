/* refine.h: whale search over chosen weights after gradient training (the CANBLWO paper's Eqs. 65-66). */
#pragma once
#include "data/corpus.h"
#include "model/model.h"

void refine_check(const Model *m, const Corpus *c, TextList names); /* exits unless refine could run */
/* Searches near the named weights for a lower loss on training text, and keeps the best point only if it lowers the
 * held-out loss too. Says on stderr which it did.
 */
void refine(Model *m, Corpus *c, TextList names, int trials);
