/* html.h: text that has some HTML in it, without the HTML. A parser would take more of such text for tags. */
#pragma once
#include "text/entities.h"

/* Appends it without tags, comments, scripts and styles, and with entities decoded. A tag that breaks the line, such as
 * <br> or <p>, becomes a sentence mark. What only looks like markup ("a <b and c> d", "<3") stays.
 */
void html_strip(Buffer *out, Span html, Entities *entities);
