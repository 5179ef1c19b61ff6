/* detokenize.h: word tokens back to running text.
 *
 * The tokens are the Treebank's, as we or other tools spell them (-LRB-, Moses's &quot; and @-@). They do not record
 * where the spaces were, so each symbol gets the spacing that is usual beside its neighbours, in their language.
 */
#pragma once
#include "base/buffer.h"

void detokenize(Buffer *out, Span tokens); /* appends one field's text; case is left as it is */
