#include "train/scaling.h"

#include "data/batcher.h"

enum {
	WORKER_RECORDS = 8,      /* with fewer, a worker's products are thin and the shares uneven */
	WORKER_LONG_RECORDS = 3, /* for even shares, where a batch is closed early */
	FEWEST_STEPS = 500,      /* to which workers that were asked for may shorten a run */
	HARMLESS_STEPS = 10000,  /* the same for the default */
	FEWEST_TOKENS = 100000,  /* a shorter text is learnt in a minute or two */
};

#define USUAL_GRADIENT_BYTES 0x1p30 /* of all the default workers together */

static double largest_batch(const Model *m, const Corpus *c, int steps)
{
	return MAX(m->training.batch, (double)batcher_segments(c, &m->network) * m->training.epochs / steps);
}

int scaling_batch(const Model *m, const Corpus *c, int workers)
{
	const int batch = m->training.batch, wanted = workers * MIN(WORKER_RECORDS, (batch + 1) / 2);

	return wanted <= batch ? batch : (int)MIN(wanted, largest_batch(m, c, FEWEST_STEPS));
}

/* Threads share the large products of a pretrained model well, and need no gradients of their own. */
int scaling_usual_workers(const Model *m, const Corpus *c, int cores)
{
	if (m->architecture->huggingface || c->tokens < FEWEST_TOKENS || !m->training.epochs)
		return 1;
	const double gradient_bytes = (double)(mat_size(m->network.weights.learning) * sizeof(float));
	const double by_batch = largest_batch(m, c, HARMLESS_STEPS) *
	                        MIN(1.0 / WORKER_RECORDS, batcher_fullness(c, &m->network) / WORKER_LONG_RECORDS);
	const int most = (int)MAX(1, MIN(cores, MIN(by_batch, USUAL_GRADIENT_BYTES / gradient_bytes)));
	const int threads = (cores + most - 1) / most;

	return m->training.batch < 2 * WORKER_RECORDS ? 1 : cores / threads;
}
