#include "layer/head.h"

#include "nn/ops.h"

Positions positions_asked(const Batch *b)
{
	Position *list = TAPE_NEW(b->tape, Position, b->rows);
	int count = 0;

	for (int row = 0; row < b->rows; row++) {
		const Sequence *s = &b->sequences[b->sequence[row]];

		if (b->positions[row] >= s->asked)
			list[count++] = (Position){.sequence = s, .index = b->positions[row], .row = row};
	}
	return (Positions){.at = list, .count = count};
}

Tensor *positions_rows(Tape *t, Positions asked, Tensor *x)
{
	if (asked.count == x->value.rows)
		return x;
	int *index = TAPE_NEW(t, int, asked.count);

	for (int i = 0; i < asked.count; i++)
		index[i] = asked.at[i].row;
	return gather(t, x, index, asked.count, 1);
}
