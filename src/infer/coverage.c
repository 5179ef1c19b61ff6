#include "infer/coverage.h"

#include <math.h>

static int ascending(const void *a, const void *b)
{
	return (int)*(const Id *)a - (int)*(const Id *)b;
}

Coverage coverage_new(const LexicalModel *m, const Id *source, int length)
{
	Coverage c = {.model = m, .ids = NEW(Id, length)};

	for (int i = 0; i < length; i++)
		c.ids[i] = source[i] < m->size ? source[i] : ID_UNK;
	qsort(c.ids, (size_t)length, sizeof *c.ids, ascending);
	for (int i = 0; i < length; i++)
		if (!i || c.ids[i] != c.ids[c.count - 1])
			c.ids[c.count++] = c.ids[i];
	return c;
}

void coverage_start(const Coverage *c, float *state)
{
	for (int i = 0; i < c->count; i++)
		state[i] = 1 - c->model->leaks[c->ids[i]];
}

double coverage_add(const Coverage *c, const float *state, IdList output, Id next, float *after)
{
	const LexicalModel *m = c->model;
	double ratio = 1;

	if (after)
		memcpy(after, state, (size_t)c->count * sizeof *state);
	for (size_t i = 0; i < output.count; i++)
		if (output.at[i] == next)
			return 0;
	if (next >= m->size) /* any unknown word is a copy, and stands for itself alone */
		return -log((double)m->leaks[ID_UNK]);
	int at = 0;

	for (uint32_t i = m->starts[next]; i < m->starts[next + 1]; i++) {
		const float silent = 1 - m->links[i];

		while (at < c->count && c->ids[at] < m->sources[i])
			at++;
		if (at == c->count || c->ids[at] != m->sources[i]) {
			ratio *= silent;
			continue;
		}
		ratio *= (1 - (double)state[at] * silent) / (1 - (double)state[at]);
		if (after)
			after[at] *= silent;
	}
	return log(ratio);
}
