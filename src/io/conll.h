/* conll.h: records from files with a word a line, its labels in further columns, and a blank line after a sentence.
 *
 * A record is a sentence, and a field is a column's cells with spaces between them. A cell is always one token: white
 * space inside it becomes '_', as an empty cell does. Comments, -DOCSTART- lines, and CoNLL-U's ranges and empty nodes
 * are dropped. With no choice of columns, the fields are the words and their labels.
 */
#pragma once
#include "io/reader.h"
#include "io/selection.h"

typedef struct Conll Conll;

Conll *conll_open(Reader *in, const Selection *selection); /* both are borrowed */
bool conll_next(Conll *c, SpanList *fields);               /* valid until the next call */
void conll_close(Conll *c);
