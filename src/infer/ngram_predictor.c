#include "infer/ngram_predictor.h"

#include <omp.h>

#include "kernel/softmax.h"
#include "ngram/arpa.h"

typedef struct {
	Predictor base;
	NgramMix mix;
	Mat scratch;        /* a distribution for each thread */
	Predictor *network; /* NULL for an ARPA file, whose n-grams and processor it owns instead */
	Processor processor;
	Receiver receiver; /* of the current step */
} NgramPredictor;

static float *distribution_at(const NgramPredictor *p, Position at)
{
	float *row = mat_row(p->scratch, omp_get_thread_num());

	backoff_distribution(p->mix.ngrams, at.sequence->ids, (size_t)at.index + 1, row);
	return row;
}

/* Every thread walks all the positions, and they take turns to answer. */
static void arpa_step(Predictor *base, const Sequence *sequences, int count, Receiver r)
{
	const NgramPredictor *p = (const NgramPredictor *)base;

#pragma omp parallel if (!r.in_order)
	for (int i = 0, turn = 0; i < count; i++)
		for (int index = MAX(sequences[i].from, sequences[i].asked); index < sequences[i].to; index++, turn++) {
			if (turn % omp_get_num_threads() != omp_get_thread_num())
				continue;
			Distribution d = {.sequence = i, .position = {.sequence = &sequences[i], .index = index}};

			d.p = distribution_at(p, d.position);
			d.outcomes = p->scratch.cols;
			r.receive(r.context, &d);
		}
}

static float arpa_probability(const Predictor *p, Position at)
{
	return backoff_probability(((const NgramPredictor *)p)->mix.ngrams, at.sequence->ids, (size_t)at.index + 1,
	                           position_target(at));
}

static void mix_in(void *context, const Distribution *d)
{
	const NgramPredictor *p = context;
	const float share =
		p->mix.shares[backoff_matched(p->mix.ngrams, d->position.sequence->ids, (size_t)d->position.index + 1)];

	row_mix(d->p, 1 - share, distribution_at(p, d->position), share, p->scratch.cols);
	p->receiver.receive(p->receiver.context, d);
}

static void mix_step(Predictor *base, const Sequence *sequences, int count, Receiver r)
{
	NgramPredictor *p = (NgramPredictor *)base;

	p->receiver = r;
	p->network->step(p->network, sequences, count,
	                 (Receiver){.receive = mix_in, .context = p, .in_order = r.in_order});
}

static void release(Predictor *base)
{
	NgramPredictor *p = (NgramPredictor *)base;

	if (p->network) {
		p->network->free(p->network);
	} else {
		backoff_free(p->mix.ngrams);
		p->processor.tokenizer->free(p->processor.tokenizer);
	}
	free(p->scratch.data);
	free(p);
}

static Predictor *with_scratch(NgramPredictor *p)
{
	const Id size = p->base.processor->tokenizer->size;

	p->scratch = mat_of(memory_unset((size_t)kernel_threads() * size, sizeof(float)), kernel_threads(), (int)size);
	p->base.free = release;
	return &p->base;
}

Predictor *arpa_predictor_new(Reader *in)
{
	NgramPredictor *p = NEW(NgramPredictor, 1);
	Vocab words = {0};

	p->mix.ngrams = arpa_read(in, &words);
	p->processor = (Processor){.task = TASK_LM, .max_words = MAX_TEXT_WORDS};
	p->processor.tokenizer = p->processor.target_tokenizer = word_tokenizer_new(words, (Truecaser){0});
	p->base = (Predictor){.step = arpa_step,
	                      .probability = arpa_probability,
	                      .closed_vocabulary = backoff_is_closed(p->mix.ngrams),
	                      .processor = &p->processor,
	                      .batch_size = MAX_BATCH_SEQUENCES};
	return with_scratch(p);
}

Predictor *mix_predictor_new(Predictor *network, const NgramMix *mix)
{
	if (!mix->ngrams)
		return network;
	NgramPredictor *p = NEW(NgramPredictor, 1);

	*p = (NgramPredictor){.base = *network, .mix = *mix, .network = network};
	p->base.step = mix_step;
	return with_scratch(p);
}
