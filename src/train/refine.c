#include "train/refine.h"

#include "search/search.h"
#include "train/evaluate.h"

#define REACH 0.1 /* how far a weight may move, over its tensor's root mean square */

enum { SEARCH_TOKENS = 4000 };

void refine_check(const Model *m, const Corpus *c, TextList names)
{
	if (names.count && !c->held_out.count)
		fail_usage("--refine needs held-out text");
	for (size_t i = 0; i < names.count; i++) {
		Buffer known = {0};

		if (weights_find(&m->network.weights, names.at[i]))
			continue;
		for (size_t j = m->network.weights.frozen; j < m->network.weights.list.count; j++)
			buffer_printf(&known, " %s", m->network.weights.list.at[j]->name);
		fail_usage("--refine: no weight is named '%s'; there are%s", names.at[i], known.at);
	}
}

/* A point of the unit cube has a coordinate for each value of the named weights; its centre is `trained`. */
static void move_to(Model *m, TextList names, Mat trained, const double *point)
{
	for (size_t i = 0; i < names.count; i++) {
		const Weight *weight = weights_find(&m->network.weights, names.at[i]);
		const Mat start = weights_part(&m->network.weights, weight, trained);
		const double width = 2 * REACH * sqrt(mat_sum_squares(start) / (double)mat_size(start));

		for (size_t j = 0; j < mat_size(start); j++)
			weight->tensor.value.data[j] = (float)(start.data[j] + (*point++ - 0.5) * width);
	}
	weights_changed(&m->network.weights);
}

void refine(Model *m, Corpus *c, TextList names, int trials)
{
	const Mat trained = weights_new_block(m->network.weights.values);
	const double before = loss_stats_mean(evaluate_held_out(m, c));
	/* The n-grams know the training text by heart, and would hide the network. */
	const Evaluation sample = {.records = c->train, .most_tokens = SEARCH_TOKENS, .without_mix = true};
	size_t dimensions = 0;

	mat_copy(trained, m->network.weights.values);
	for (size_t i = 0; i < names.count; i++)
		dimensions += mat_size(weights_find(&m->network.weights, names.at[i])->tensor.value);
	double *centre = NEW(double, dimensions), *point = NEW(double, dimensions), loss;

	for (size_t i = 0; i < dimensions; i++)
		centre[i] = 0.5;
	Search *search = search_new((SearchSettings){.method = SEARCH_WHALE,
	                                             .dimensions = dimensions,
	                                             .whales = SEARCH_WHALES,
	                                             .budget = (size_t)trials,
	                                             .seed = m->training.seed,
	                                             .start = centre});

	for (int i = 0; i < trials && search_ask(search, point); i++) {
		move_to(m, names, trained, point);
		search_tell(search, loss_stats_mean(evaluate(m, c, sample)));
	}
	const double *best = search_best(search, &loss);

	move_to(m, names, trained, best ? best : centre);
	const double after = loss_stats_mean(evaluate_held_out(m, c));

	if (!(after < before))
		move_to(m, names, trained, centre);
	warning("whale search took the held-out loss from %.6f to %.6f: %s", before, after,
	        after < before ? "kept" : "not kept");
	search_free(search);
	free(centre);
	free(point);
	free(trained.data);
}
