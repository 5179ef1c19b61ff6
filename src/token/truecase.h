/* truecase.h: capitals for the output of a model that knows its words in lower case alone. */
#pragma once
#include "data/example.h"

/* Appends a whole target, with a space before each word. A word keeps capitals that it has inside a sentence of the
 * source, and otherwise takes its usual spelling.
 */
void truecase_decode(const Example *e, const Model *m, const Id *ids, size_t count, Buffer *text);
