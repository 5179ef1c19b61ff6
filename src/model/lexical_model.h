/* lexical_model.h: which words of a source the words of a target stand for, as learnt from the training pairs.
 *
 * It runs backwards, from a target to the set of tokens in its source, as a noisy OR (Pearl, 1988). Each distinct token
 * e of the target puts f in the source with probability link(e, f), and f is there for no reason with probability
 * leak(f). So "children" links to "familyFriendly", "dog" to "Hund", and a name to itself.
 */
#pragma once
#include "io/frame.h"
#include "token/vocab.h"

typedef struct {
	Id size;          /* of the vocabulary */
	uint32_t *starts; /* [size + 1] of each target id's links */
	Id *sources;      /* [starts[size]] rising within one target id's */
	float *links;     /* [starts[size]] below 1 */
	float *leaks;     /* [size] above 0 and below 1 */
} LexicalModel;

void lexical_model_store(const LexicalModel *m, FrameWriter *w); /* borrows the arrays */
LexicalModel *lexical_model_load(const Frame *f);                /* NULL if there is none; a damaged one exits */
void lexical_model_free(LexicalModel *m);                        /* NULL is allowed */
