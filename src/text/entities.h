/* entities.h: HTML's character references, such as &eacute; and &#233;. */
#pragma once
#include "base/unicode.h"

/* For a text that starts with '&': the character referred to and the reference's size, or 0 if it is no reference. */
CodePoint entity_read(Span text, size_t *size);
