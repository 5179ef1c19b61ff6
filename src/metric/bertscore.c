/* BERTScore (Zhang et al., 2020) as the bert-score package computes it.
 *
 * Precision is the mean, over the hypothesis's pieces, of each one's best cosine with a piece of the reference; recall
 * is the same the other way. With several references each of precision, recall and F takes its own best.
 */
#include <math.h>

#include "metric/rouge.h"

/* For weights by idf, which need every reference first. */
typedef struct {
	ARRAY(PieceMatch) matches; /* of every line, end to end */
	ARRAY(size_t) lengths;     /* of each reference's two lists */
	ARRAY(size_t) ref_counts;  /* of each line */
	ARRAY(size_t) documents;   /* by piece: the references that hold it */
	ARRAY(size_t) last_holder; /* by piece */
	size_t references;
} Memory;

/* `memory` is NULL for equal weights. */
static double weighted_mean(PieceMatches list, const Memory *memory)
{
	double sum = 0, total = 0;

	for (const PieceMatch *m = list.at; m != list.at + list.count; m++) {
		const size_t documents =
			memory && m->piece < memory->documents.count ? memory->documents.at[m->piece] : 0;
		const double weight = memory ? log((double)(memory->references + 1) / (double)(documents + 1)) : 1;

		sum += weight * m->cosine;
		total += weight;
	}
	return ratio(sum, total);
}

static void keep_best(Rouge *best, BertAlignment l, const Memory *memory)
{
	if (!l.hyp.count || !l.ref.count)
		return;
	const Rouge found = rouge_of(weighted_mean(l.hyp, memory), weighted_mean(l.ref, memory));

	*best = (Rouge){MAX(best->precision, found.precision), MAX(best->recall, found.recall), MAX(best->f, found.f)};
}

static void store(Memory *memory, PieceMatches list)
{
	for (size_t i = 0; i < list.count; i++)
		ARRAY_PUSH(memory->matches, list.at[i]);
	ARRAY_PUSH(memory->lengths, list.count);
}

static void count_reference(Memory *memory, PieceMatches ref)
{
	memory->references++;
	for (const PieceMatch *m = ref.at; m != ref.at + ref.count; m++) {
		while (memory->documents.count <= m->piece) {
			ARRAY_PUSH(memory->documents, 0);
			ARRAY_PUSH(memory->last_holder, 0);
		}
		memory->documents.at[m->piece] += memory->last_holder.at[m->piece] != memory->references;
		memory->last_holder.at[m->piece] = memory->references;
	}
}

static void put_rescaled(const Meter *m, Rouge best, double *sums)
{
	rouge_put(m, best, sums);
	sums[0] = (sums[0] - m->settings->baseline) / (1 - m->settings->baseline);
}

static void measure(Meter *m, double *sums)
{
	Rouge best = {0};

	for (size_t i = 0; i < m->line->ref_count; i++)
		keep_best(&best, m->line->alignments[i], NULL);
	put_rescaled(m, best, sums);
}

static void remember(Meter *m, double *sums) // NOLINT(readability-non-const-parameter)
{
	Memory *memory = m->state = m->state ? m->state : NEW(Memory, 1);

	(void)sums;
	ARRAY_RESERVE(memory->matches, 1);
	for (const BertAlignment *l = m->line->alignments; l < m->line->alignments + m->line->ref_count; l++) {
		store(memory, l->hyp);
		store(memory, l->ref);
		count_reference(memory, l->ref);
	}
	ARRAY_PUSH(memory->ref_counts, m->line->ref_count);
}

static void revise(Meter *m, double *sums, size_t stride)
{
	const Memory *memory = m->state;
	const PieceMatch *next = memory->matches.at;
	const size_t *lengths = memory->lengths.at;

	for (size_t line = 0; line < memory->ref_counts.count; line++) {
		Rouge best = {0};

		for (size_t i = 0; i < memory->ref_counts.at[line]; i++, lengths += 2) {
			keep_best(&best, (BertAlignment){{next, lengths[0]}, {next + lengths[0], lengths[1]}}, memory);
			next += lengths[0] + lengths[1];
		}
		put_rescaled(m, best, sums + line * stride);
	}
}

static void release(void *state)
{
	Memory *memory = state;

	free(memory->matches.at);
	free(memory->lengths.at);
	free(memory->ref_counts.at);
	free(memory->documents.at);
	free(memory->last_holder.at);
	free(memory);
}

static void describe(Meter *m, Buffer *signature)
{
	rouge_describe(m, signature);
	buffer_printf(signature, "|model:%s|layer:%d", m->settings->model, m->settings->layer);
	if (m->settings->baseline != 0)
		buffer_printf(signature, "|baseline:%.8g", m->settings->baseline);
}

#define BERTSCORE METRIC_MEAN, .tok = TOKENIZE_SPACES, .needs_alignment = true, .describe = describe

const Metric bertscore_metrics[] = {
	{.name = "bertscore", .variant = "bert-score|idf:no", BERTSCORE, .measure = measure},
	{.name = "bertscore-idf",
         .variant = "bert-score|idf:yes",
         BERTSCORE,
         .measure = remember,
         .revise = revise,
         .release = release,
         .remembers = true},
	{0},
};
