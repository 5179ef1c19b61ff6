/* coverage.h: how well an output accounts for its source, by a LexicalModel.
 *
 * An output's coverage is log p(the source's set of tokens | the output), less that for an empty output. A token gains
 * for each of the source's that it is the first to stand for, and loses for each that it stands for and the source
 * lacks. An output that would fit any source has about 0.
 */
#pragma once
#include "model/lexical_model.h"

typedef struct {
	const LexicalModel *model;
	int count;
	Id *ids; /* [count] the source's distinct ones, rising, with ID_UNK for any unknown word */
} Coverage;

Coverage coverage_new(const LexicalModel *m, const Id *source, int length); /* borrows m; the caller frees `ids` */

/* An output's state is `count` floats: for each id of the source, the probability that it would be absent. */
void coverage_start(const Coverage *c, float *state);
/* What `next` adds to the coverage of an output with this state and these ids. `after` is NULL, or gets the new state.
 */
double coverage_add(const Coverage *c, const float *state, IdList output, Id next, float *after);
