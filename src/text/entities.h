/* entities.h: HTML's character references, such as &eacute; and &#233;, as the HTML parser reads them. */
#pragma once
#include "base/table.h"

/* The references met so far, since asking the parser is slow. {0} is empty. */
typedef struct {
	Table references;
	Table texts;
	ARRAY(uint32_t) meanings; /* for each reference: its number among `texts` */
} Entities;

/* For a text that starts with '&': appends what the reference stands for and returns its size, or 0 if it is none. */
size_t entities_decode(Entities *e, Span text, Buffer *out);
void entities_free(Entities *e);
