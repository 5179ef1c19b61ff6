/* template.h: the text around a source, such as "summarize: {}", in which {} stands for the source. */
#pragma once
#include "base/buffer.h"

#define TEMPLATE_KEY "baleen_template" /* in config.json: the one that the model was fine-tuned with */

void template_check(const char *pattern); /* exits with bad usage unless it is NULL, or UTF-8 with one {} */
/* The text within the pattern, made in `scratch`; or, if the pattern is NULL, the text itself. */
Span template_fill(Buffer *scratch, const char *pattern, Span text);
