#include "layer/sigmoid_head.h"

#include <float.h>

static double sigmoid(double logit)
{
	return 1 / (1 + exp(-logit));
}

static LossStats loss(const Head *h, Tape *t, Features f, Positions asked, const Shortlist *shortlist, double weight)
{
	LossStats stats = {.count = asked.count};

	(void)h, (void)t, (void)shortlist;
	for (const Position *at = asked.at; at < asked.at + asked.count; at++) {
		const bool chosen = position_target(*at) == LABEL_CHOSEN;
		const double logit = *mat_row(f.x->value, at->row);

		stats.loss -= log(sigmoid(chosen ? logit : -logit) + DBL_MIN);
		stats.right += (logit > 0) == chosen;
		*mat_row(f.x->grad, at->row) += (float)(weight * (sigmoid(logit) - chosen));
	}
	return stats;
}

static Mat probabilities(const Head *h, Tape *t, Features f, Positions asked)
{
	const Mat p = tape_zeros(t, asked.count, h->outputs);

	for (int i = 0; i < asked.count; i++) {
		const double logit = *mat_row(f.x->value, asked.at[i].row);

		mat_row(p, i)[LABEL_LEFT] = (float)sigmoid(-logit);
		mat_row(p, i)[LABEL_CHOSEN] = (float)sigmoid(logit);
	}
	return p;
}

Head sigmoid_head(void)
{
	return (Head){.loss = loss, .probabilities = probabilities, .outputs = LABEL_CHOSEN + 1};
}
