/* document.h: a line that holds a whole text: its sentences, and the parts in which a model can read it. */
#pragma once
#include "base/buffer.h"
#include "text/sentences.h"

bool document_is_marked(Span text);
/* Replaces the list. A text with sentence marks is cut at them and nowhere else, any other as tok would. */
void document_sentences(SpanList *sentences, Span text);
bool ends_with_stop(Span sentence); /* which closing quotes and brackets may follow */
bool has_loose_stop(Span sentence); /* it ends with one that is a token by itself, as tok leaves it */
/* The text, in `scratch` if need be, with a full stop before each mark that has no punctuation, as after a heading. */
Span document_with_stops(Buffer *scratch, Span text);

/* How many ids a model needs for a text, with all that goes around it. */
typedef struct {
	size_t (*of)(void *context, Span text);
	void *context;
} TextSize;

/* Replaces the list with few parts of about equal size, each of at most `limit` ids, which must be above the size of
 * the empty text. Parts end where sentences do, but for a sentence that is too long by itself.
 */
void document_parts(SpanList *parts, Span text, TextSize size, size_t limit);

/* Whether a file that starts so is one text in paragraphs or in wrapped lines, and not a record on each line. */
bool starts_as_prose(Span start);
