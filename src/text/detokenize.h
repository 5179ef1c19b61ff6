/* detokenize.h: word tokens back to running text. */
#pragma once
#include "base/buffer.h"

/* Appends one field's tokens, spaced as English is written. Case is left as it is. */
void detokenize(Buffer *out, Span tokens);
