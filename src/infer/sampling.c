#include "infer/sampling.h"

#include "kernel/softmax.h"

/* A heap whose root is the worst word kept. */
static bool worse(TokenChoice a, TokenChoice b)
{
	return a.probability < b.probability || (a.probability == b.probability && a.id > b.id);
}

static void replace_worst(TokenChoice *heap, int count, TokenChoice added)
{
	int at = 0;

	for (int child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && worse(heap[child + 1], heap[child]);
		if (!worse(heap[child], added))
			break;
		heap[at] = heap[child];
	}
	heap[at] = added;
}

int top_k(const float *p, int outcomes, int most, TokenChoice *choices)
{
	int found = 0;

	if (most == 1) {
		const int best = row_best(p, outcomes);

		*choices = (TokenChoice){(Id)best, p[best]};
		return p[best] > 0;
	}
	memset(choices, 0, sizeof *choices * (size_t)most);
	for (int i = 0; (i += row_first_above(p + i, outcomes - i, choices[0].probability)) < outcomes; i++, found++)
		replace_worst(choices, most, (TokenChoice){(Id)i, p[i]});
	for (int count = most; count > 1; count--) {
		const TokenChoice worst = choices[0];

		replace_worst(choices, count - 1, choices[count - 1]);
		choices[count - 1] = worst;
	}
	return MIN(found, most);
}

static double total_of(const TokenChoice *choices, int count)
{
	double total = 0;

	for (int i = 0; i < count; i++)
		total += choices[i].probability;
	return total;
}

/* The words that top-k and top-p leave. Without top-k the list grows until it holds enough, which spares a full sort.
 */
static int shortlist(const float *weights, int outcomes, Sampling s, TokenChoice *kept)
{
	enum { FIRST_TRY = 64, GROWTH = 8 };
	int most = MIN(outcomes, s.top_k ? s.top_k : FIRST_TRY), count = top_k(weights, outcomes, most, kept), used = 1;
	const double wanted = s.top_p * (s.top_k ? total_of(kept, count) : row_total(weights, outcomes));

	while (!s.top_k && count == most && most < outcomes && total_of(kept, count) < wanted) {
		most = MIN(outcomes, most * GROWTH);
		count = top_k(weights, outcomes, most, kept);
	}
	for (double held = kept[0].probability; used < count && held < wanted; used++)
		held += kept[used].probability;
	return used;
}

/* An index with a chance in proportion to its weight. Some weight must be above 0. */
static int draw(const float *weights, int count, Random *random)
{
	double left = random_uniform(random) * row_total(weights, count);
	int drawn = 0;

	for (int i = 0; i < count && left >= 0; i++)
		if (weights[i] > 0) {
			left -= weights[i];
			drawn = i;
		}
	return drawn;
}

int sample_token(const float *p, int outcomes, Sampling s, Random *random, TokenChoice *choice)
{
	const int any = top_k(p, outcomes, 1, choice);

	if (!any || s.temperature == 0)
		return any;
	float *weights = memcpy(memory_resize(NULL, (size_t)outcomes, sizeof *p), p, sizeof *p * (size_t)outcomes);

	if (s.temperature != 1)
		row_power(weights, outcomes, (float)MIN(1 / s.temperature, 1e30));
	if (s.top_k || s.top_p < 1) {
		TokenChoice *kept = memory_resize(NULL, (size_t)outcomes, sizeof *kept);
		const int count = shortlist(weights, outcomes, s, kept);

		for (int i = 0; i < count; i++)
			weights[i] = kept[i].probability;
		choice->id = kept[draw(weights, count, random)].id;
		free(kept);
	} else {
		choice->id = (Id)draw(weights, outcomes, random);
	}
	choice->probability = p[choice->id];
	free(weights);
	return 1;
}
