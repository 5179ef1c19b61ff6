#include "layer/masked_lm.h"

enum { SPECIAL_TOKENS = 3 /* around a prefix */ };

static int masked_length(const Network *n, int position)
{
	return MIN(position + SPECIAL_TOKENS, n->processor.positions);
}

void masked_lm_build(Network *n, MaskedLm *m, const char *name, BlockBuilder *declare)
{
	m->transformer.bidirectional = true;
	transformer_build(n, &m->transformer, name, declare);
	n->row_cost = masked_length;
}

static Sequence masked_prefix(Tape *t, const Network *n, const Id *ids, int position)
{
	const Tokenizer *tokenizer = n->processor.tokenizer;
	const int length = masked_length(n, position), pieces = length - SPECIAL_TOKENS;
	Id *masked = TAPE_NEW(t, Id, length);

	masked[0] = tokenizer->bos;
	memcpy(masked + 1, ids + position + 1 - pieces, sizeof *ids * (size_t)pieces);
	masked[length - 2] = tokenizer->mask;
	masked[length - 1] = tokenizer->eos;
	return (Sequence){.ids = masked, .to = length};
}

/* Positions that are not asked get zeros. */
Features masked_lm_forward(const Batch *b, const Network *n)
{
	const MaskedLm *m = n->body;
	const Positions asked = positions_asked(b);
	Tape *t = b->tape;
	Sequence *prefixes = TAPE_NEW(t, Sequence, asked.count);
	Interval *masks = TAPE_NEW(t, Interval, asked.count);
	int *answers = TAPE_NEW(t, int, b->rows);

	for (int row = 0; row < b->rows; row++)
		answers[row] = NO_ROW;
	for (int i = 0; i < asked.count; i++) {
		answers[asked.at[i].row] = i;
		prefixes[i] = masked_prefix(t, n, asked.at[i].sequence->ids, asked.at[i].index);
		masks[i] = (Interval){.from = prefixes[i].to - 2, .to = prefixes[i].to - 1};
	}
	Tensor *x = linear(t, network_read(n, t, prefixes, masks, asked.count, b->dropout), m->transform);

	x = layer_norm(t, transformer_activate(t, x, m->transform_activation), m->transform_norm);
	return (Features){.x = gather(t, x, answers, b->rows, 1)};
}
