/* code.h: tokens for program text, from which it can be restored exactly.
 *
 * A run of letters, digits and underscores is a token, and so is each other character. One space between two such runs
 * is implied. All other white space is spelt out: \s for a space (a run of them is one token), \n, \t, and \uXXXX for
 * the rest and for control characters. A backslash in the text is a token by itself, so it cannot be taken for these.
 */
#pragma once
#include "base/buffer.h"

void code_tokenize(Buffer *out, Span code, size_t max_tokens); /* appends; 0 sets no limit */
void code_detokenize(Buffer *out, Span tokens);                /* appends */
