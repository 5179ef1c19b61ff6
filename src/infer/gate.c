#include "infer/gate.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

#define RATE 0.15f        /* of AdaGrad */
#define FIRST_SQUARES 1.f /* which keeps its first steps short */
#define MOST_LOGIT 20.f   /* in size, so that the shares are finite and above 0 */

static const float memories[GATE_MEMORIES] = {0.7f, 0.97f}; /* the share of its success that is left after a token */

static void fill_inputs(const Expert *e, float *inputs)
{
	inputs[0] = 1;
	memcpy(inputs + 1, e->signals, sizeof e->signals);
	for (int i = 0; i < GATE_MEMORIES; i++)
		inputs[1 + GATE_SIGNALS + i] = asinhf(e->success[i]);
}

void gate_share(Expert *experts, int count)
{
	float total = 0, inputs[GATE_INPUTS];

	for (Expert *e = experts; e < experts + count; e++) {
		float logit = 0;

		fill_inputs(e, inputs);
		for (int i = 0; i < GATE_INPUTS; i++)
			logit += e->weights[i] * inputs[i];
		e->share = e->speaks ? expf(MIN(MOST_LOGIT, MAX(-MOST_LOGIT, logit))) : 0;
		total += e->share;
	}
	for (Expert *e = experts; e < experts + count; e++)
		e->share /= total;
}

/* The gradient of the log-probability by an expert's logit is its part in that probability, less its share. */
void gate_learn(Expert *experts, int count)
{
	float mixed = FLT_MIN, inputs[GATE_INPUTS];

	for (const Expert *e = experts; e < experts + count; e++)
		mixed += e->share * e->probability;
	for (Expert *e = experts; e < experts + count; e++) {
		const float surplus = e->share * e->probability / mixed - e->share;

		fill_inputs(e, inputs);
		for (int i = 0; i < GATE_INPUTS; i++) {
			const float gradient = surplus * inputs[i];

			e->squares[i] += gradient * gradient;
			e->weights[i] += RATE * gradient / sqrtf(FIRST_SQUARES + e->squares[i]);
		}
		for (int i = 0; i < GATE_MEMORIES; i++)
			e->success[i] = memories[i] * e->success[i] + surplus;
	}
}
