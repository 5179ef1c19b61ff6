/* range_hint.h: recognises a range written as other tools write them, which would otherwise be read as choices. */
#pragma once

/* What was meant by the text after NAME=, in woa's own form, or NULL if it looks right. The caller frees it. */
char *range_hint(const char *text);
