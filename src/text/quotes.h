/* quotes.h: which quotation marks open, which close, and which are apostrophes.
 *
 * A field may start or end inside a quotation, as a sentence of a dialogue does, so a quote need not have a partner.
 */
#pragma once
#include "text/prose_token.h"

/* Settles each quote in a padded list, and respells the Treebank's as ". `french` keeps the spaces inside « ». */
void quotes_attach(ProseToken *tokens, size_t count, bool french);
