#include "train/sampled_softmax.h"

#define FLATTENING 0.75 /* the power of the frequency, as in word2vec */

struct SampledSoftmax {
	int vocab_size;
	float *chance, *log_weight; /* by id */
	int *place;
	Shortlist list;
};

/* Finds by bisection the scale at which the chances, min(1, scale x weight), add up to `size`. */
static void scale_chances(float *chance, int count, int size)
{
	double low = 1e-12, high = 1e12;

	while (high > low * 1.001) {
		const double scale = sqrt(low * high);
		double sum = 0;

		for (int i = 0; i < count; i++)
			sum += MIN(1, scale * chance[i]);
		*(sum < size ? &low : &high) = scale;
	}
	for (int i = 0; i < count; i++)
		chance[i] = (float)MIN(1, high * chance[i]);
}

SampledSoftmax *sampled_softmax_new(const double *frequencies, int vocab_size, int size)
{
	if (!size || size >= vocab_size / 2)
		return NULL;
	SampledSoftmax *s = NEW(SampledSoftmax, 1);

	*s = (SampledSoftmax){vocab_size, NEW(float, vocab_size), NEW(float, vocab_size), NEW(int, vocab_size), {0}};
	s->list = (Shortlist){0, NULL, NEW(float, vocab_size), s->place};
	for (int i = 0; i < vocab_size; i++)
		s->chance[i] = (float)pow(frequencies[i], FLATTENING);
	scale_chances(s->chance, vocab_size, size);
	for (int i = 0; i < vocab_size; i++)
		s->log_weight[i] = -logf(s->chance[i]);
	return s;
}

const Shortlist *sampled_softmax_draw(SampledSoftmax *s, const Sequence *sequences, int count, Tape *t)
{
	if (!s)
		return NULL;
	memset(s->place, 0, sizeof *s->place * (size_t)s->vocab_size);
	for (const Sequence *sequence = sequences; sequence < sequences + count; sequence++)
		for (int i = sequence->asked + 1; i <= sequence->to; i++)
			if (sequence->ids[i] < (Id)s->vocab_size)
				s->place[sequence->ids[i]] = true;
	int *words = TAPE_NEW(t, int, s->vocab_size);

	s->list.words = words;
	s->list.count = 0;
	for (int id = 0; id < s->vocab_size; id++) {
		const bool target = s->place[id];

		if (target || random_uniform(&t->random) < s->chance[id]) {
			s->list.log_weights[s->list.count] = target ? 0 : s->log_weight[id];
			words[s->place[id] = s->list.count++] = id;
		}
	}
	return &s->list;
}

void sampled_softmax_free(SampledSoftmax *s)
{
	if (!s)
		return;
	free(s->chance);
	free(s->log_weight);

	free(s->place);
	free(s->list.log_weights);
	free(s);
}
