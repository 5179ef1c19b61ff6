/* gradient.h: checks a backward pass against central differences, and its 16-bit form against that. */
#pragma once
#include "unit.h"

#include "kernel/rows.h"
#include "nn/weights.h"

/* Runs the forward pass on a recording tape, starts the gradient, and returns the loss. */
typedef double Loss(Tape *t, const void *context);

static inline double loss_at(Precision precision, Weights *w, Tape *t, Loss *loss, const void *context)
{
	weights_changed(w);
	tape_begin(t, true, random_keyed(7, 7), precision); /* the same dropout each time */
	return loss(t, context);
}

static inline double loss_with(Weights *w, Tape *t, Loss *loss, const void *context)
{
	return loss_at(PRECISION_32, w, t, loss, context);
}

/* Training multiplies 16-bit integers by default, whose rounding would swamp a difference of losses. So those
 * gradients are held to `exact`, each weight's within a share of its own norm.
 */
static inline void check_at_16_bits(Weights *w, Tape *t, Loss *loss, const void *context, Mat exact)
{
	const double whole = sqrt(mat_sum_squares(exact));

	mat_fill(w->gradients, 0);
	loss_at(PRECISION_16, w, t, loss, context);
	tape_backward(t);
	mat_add(w->gradients, -1, exact);
	for (size_t i = 0; i < w->list.count; i++) {
		const Weight *weight = w->list.at[i];
		const double error = sqrt(mat_sum_squares(weights_part(w, weight, w->gradients)));
		const double norm = sqrt(mat_sum_squares(weights_part(w, weight, exact)));
		const bool close = error <= 2e-3 * norm + 1e-6 * whole;

		if (!close)
			print_error("%s: at 16 bits a gradient of norm %g is off by %g\n", weight->name, norm, error);
		assert_true(close);
	}
	mat_copy(w->gradients, exact);
}

static inline void scramble(Weights *w, float deviation)
{
	for (size_t i = 0; i < w->list.count; i++)
		w->list.at[i]->deviation = deviation;
	weights_randomise(w, 3);
}

/* Tries up to `most` values of each weight. A kink within the step spoils a difference, so a smaller step gets a say.
 */
static inline void check_gradients(Weights *w, Loss *loss, const void *context, size_t most)
{
	const Mat found = weights_new_block(w->values);
	Tape t = {0};

	weights_want_gradients(w);
	loss_with(w, &t, loss, context);
	tape_backward(&t);
	mat_copy(found, w->gradients);
	assert_true(mat_sum_squares(found) > 1e-3);
	check_at_16_bits(w, &t, loss, context, found);
	for (size_t i = 0; i < w->list.count; i++) {
		const Weight *weight = w->list.at[i];
		const size_t size = mat_size(weight->tensor.value);

		for (size_t j = 0; j < size; j += size / most + 1) {
			float *const x = &weight->tensor.value.data[j], kept = *x;
			const double gradient = weights_part(w, weight, found).data[j];
			double error = INFINITY;

			for (int halvings = 7; halvings <= 10 && !(error < 1); halvings += 3) {
				const float step = ldexpf(1, -halvings);

				*x = kept + step;
				const double above = loss_with(w, &t, loss, context);

				*x = kept - step;
				error = fabs((above - loss_with(w, &t, loss, context)) / (2 * step) - gradient) /
				        (1e-3 + 5e-3 * fabs(gradient));
			}
			*x = kept;
			if (!(error < 1))
				print_error("%s[%zu]: the gradient %g is off by %g times the tolerance\n", weight->name,
				            j, gradient, error);
			assert_true(error < 1);
		}
	}
	weights_changed(w);
	free(found.data);
	tape_free(&t);
}
