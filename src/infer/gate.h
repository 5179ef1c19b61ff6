/* gate.h: the gate of a mixture of experts (Jacobs and others, 1991), which learns from each token as it goes.
 *
 * The shares are a softmax of a linear function of each expert's own signals and of its recent success.
 */
#pragma once
#include <stdbool.h>

enum { GATE_SIGNALS = 4, GATE_MEMORIES = 2, GATE_INPUTS = 1 + GATE_SIGNALS + GATE_MEMORIES };

/* It starts as {0}, or with weights that are a first guess. */
typedef struct {
	/* The caller sets these for each token. At least one expert speaks. */
	bool speaks;
	float signals[GATE_SIGNALS]; /* each within a few units of 0 */
	float probability;           /* that it gave the token, for gate_learn */

	float share; /* from gate_share; 0 if it does not speak */
	float success[GATE_MEMORIES];
	float weights[GATE_INPUTS]; /* of 1, of the signals, and of its success over a short and a long time */
	float squares[GATE_INPUTS]; /* the sums of their squared gradients */
} Expert;

void gate_share(Expert *experts, int count);
void gate_learn(Expert *experts, int count);
