#include "train/step.h"

#include "data/vocabulary.h"

Stepper stepper_new(Model *m, Corpus *c)
{
	double *frequencies =
		m->training.sample ? vocabulary_frequencies(c, m->network.processor.target_tokenizer->words) : NULL;
	const Stepper s = {
		.model = m,
		.batcher = batcher_new(c, &m->network, m->training.batch, m->training.seed),
		.optimiser = optimiser_new(m),
		.sampler = sampled_softmax_new(frequencies, m->network.head->outputs, m->training.sample),
	};

	free(frequencies);
	return s;
}

/* Adds the gradient of one direction of a batch, whose loss is a mean over its tokens or its records. */
static void learn_from(Stepper *s, int direction, int count, LossStats *stats)
{
	const Model *m = s->model;
	const Head *head = m->network.head;
	const Sequence *sequences = s->batcher.sequences[direction];
	BatchPlace place = {0};
	double tokens = 0;

	for (int i = 0; i < count; i++)
		tokens += sequences[i].to - sequences[i].asked;
	const double weight = 1 / (m->training.loss == LOSS_RECORD ? count : tokens);

	for (int taken; (taken = batcher_micro_batch(&s->batcher, direction, count, &place));) {
		tape_begin(&s->tape, true, s->tape.random, (Precision)m->training.precision);
		Batch *b = batch_new(&s->tape, s->batcher.micro_batch, taken, m->training.dropout);
		const Features features = model_forward(m, b);
		const Shortlist *shortlist = sampled_softmax_draw(s->sampler, b->sequences, taken, &s->tape);

		loss_stats_add(stats, head->loss(head, &s->tape, features, positions_asked(b), shortlist, weight));
		tape_backward(&s->tape);
	}
}

bool stepper_step(Stepper *s, TrainState *run, double done)
{
	Model *m = s->model;
	int count = 0;

	s->tape.random = random_keyed(m->training.seed, ++run->step);
	for (int direction = 0; direction < task_directions(m->network.processor.task); direction++) {
		count = batcher_fill(&s->batcher, run->cursor, direction);
		learn_from(s, direction, count, &run->stats);
	}
	run->cursor += (uint64_t)count;
	return isfinite(run->stats.loss) &&
	       optimiser_step(&s->optimiser, m, run->step, done, count / (double)s->batcher.segments.count);
}

void stepper_release_tape(Stepper *s)
{
	tape_free(&s->tape);
	s->tape = (Tape){0};
}

void stepper_free(Stepper *s)
{
	tape_free(&s->tape);
	optimiser_free(&s->optimiser);
	batcher_free(&s->batcher);
	sampled_softmax_free(s->sampler);
}
