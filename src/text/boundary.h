/* boundary.h: the built-in rules for the end of a sentence. */
#pragma once
#include "base/span.h"

/* The size of the first sentence of a paragraph that has no white space at its ends. */
size_t boundary_find(Span text);
/* The size of a sentence without the footnote marks, such as [4], that follow its last stop. */
size_t boundary_before_footnotes(Span sentence);
