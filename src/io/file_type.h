/* file_type.h: names for the binary files that get mistaken for text, from their magic numbers. */
#pragma once
#include "base/span.h"

enum { FILE_TYPE_BYTES = 512 }; /* this many first bytes are enough */

/* What a file that starts with these bytes is and what to do with it, as a message. NULL if that is not known. */
const char *file_type_advice(Span start);
