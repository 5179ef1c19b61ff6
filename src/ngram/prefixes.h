/* prefixes.h: a row `context<TAB>next` for each word that follows another, written as the text comes. */
#pragma once
#include "io/output.h"
#include "io/reader.h"

/* Whole prefixes make the output grow as the square of a sentence's length, so a longer one exits. */
enum { PREFIXES_MAX_WORDS = 10000 };

/* A context is the last `order` - 1 words, or all of them if `order` is 0. With `pad` <s> and </s> count as words. */
void prefixes_write(FILE *out, Reader *in, int order, bool pad);
