#include "infer/ensemble_predictor.h"

#include "kernel/softmax.h"

typedef struct {
	Predictor base;
	Processor processor;
	Predictor *first, *added;
	int models; /* all of them, so `first` stands for one fewer */
	/* The state of a step, in which `added` goes first and its distributions wait for those of `first`. */
	const Sequence *sequences;
	ARRAY(int) first_rows; /* of each sequence in `waiting` */
	Mat waiting;
	Receiver receiver;
} Ensemble;

static int first_asked(const Sequence *s)
{
	return MAX(s->from, s->asked);
}

static float *waiting_row(const Ensemble *e, const Distribution *d)
{
	return mat_row(e->waiting,
	               e->first_rows.at[d->sequence] + d->position.index - first_asked(&e->sequences[d->sequence]));
}

static void keep(void *ensemble, const Distribution *d)
{
	memcpy(waiting_row(ensemble, d), d->p, sizeof *d->p * (size_t)d->outcomes);
}

static void average(void *ensemble, const Distribution *d)
{
	const Ensemble *e = ensemble;
	const float share = 1 / (float)e->models;

	row_mix(d->p, 1 - share, waiting_row(e, d), share, d->outcomes);
	e->receiver.receive(e->receiver.context, d);
}

static void step(Predictor *base, const Sequence *sequences, int count, Receiver r)
{
	Ensemble *e = (Ensemble *)base;
	Sequence *with_later_caches = NEW(Sequence, count);
	int rows = 0, longest_source = 0;

	e->first_rows.count = 0;
	for (int i = 0; i < count; i++) {
		with_later_caches[i] = sequences[i];
		with_later_caches[i].cache += e->first->caches;
		ARRAY_PUSH(e->first_rows, rows);
		rows += MAX(0, sequences[i].to - first_asked(&sequences[i]));
		longest_source = MAX(longest_source, sequences[i].source_length);
	}
	const int outcomes = (int)e->processor.target_tokenizer->size + (e->processor.copies ? longest_source : 0);

	e->sequences = sequences;
	e->waiting = mat_of(NEW(float, (size_t)rows *(size_t)outcomes), rows, outcomes);
	e->receiver = r;
	e->added->step(e->added, with_later_caches, count, (Receiver){.receive = keep, .context = e});
	e->first->step(e->first, sequences, count,
	               (Receiver){.receive = average, .context = e, .in_order = r.in_order});
	free(e->waiting.data);
	free(with_later_caches);
}

static void release(Predictor *base)
{
	Ensemble *e = (Ensemble *)base;

	e->first->free(e->first);
	e->added->free(e->added);
	free(e->first_rows.at);
	free(e);
}

static bool same_ids(const Tokenizer *a, const Tokenizer *b)
{
	if (a->encode != b->encode || a->size != b->size || a->bos != b->bos || a->eos != b->eos ||
	    !a->truecaser != !b->truecaser)
		return false;
	bool *banned = NEW(bool, a->size), same = true; /* a banned id may have no spelling */

	for (size_t i = 0; i < a->banned_ids.count; i++)
		banned[a->banned_ids.at[i]] = true;
	for (size_t i = 0; i < b->banned_ids.count; i++)
		banned[b->banned_ids.at[i]] = true;
	for (Id id = 0; same && id < a->size; id++)
		same = banned[id] || span_equal(a->token(a, id), b->token(b, id));
	free(banned);
	return same;
}

/* Every member reads the ids that the first one's processor makes. */
static bool same_prompts(const Processor *a, const Processor *b)
{
	return strcmp(a->source_template ? a->source_template : "{}", b->source_template ? b->source_template : "{}") ==
	               0 &&
	       a->decoder_prompt.count == b->decoder_prompt.count &&
	       memcmp(a->decoder_prompt.ids, b->decoder_prompt.ids, (size_t)a->decoder_prompt.count * sizeof(Id)) == 0;
}

Predictor *ensemble_add(Predictor *first, const char *path, LoadOptions options)
{
	Predictor *added = predictor_open(path, options);
	const Processor *a = first->processor, *b = added->processor;

	if (a->task != b->task || a->copies != b->copies)
		fail("%s: the models of an ensemble must do the same task, and all copy or none", path);
	if (!same_ids(a->tokenizer, b->tokenizer) || !same_ids(a->target_tokenizer, b->target_tokenizer))
		fail("%s: the models of an ensemble need the same vocabulary: train them on one text, with other seeds",
		     path);
	if (!same_prompts(a, b))
		fail("%s: the models of an ensemble need the same template, and the same tokens before a target", path);
	Ensemble *e = NEW(Ensemble, 1);

	*e = (Ensemble){.base = *first, .processor = *a, .first = first, .added = added};
	e->models = 1 + (first->step == step ? ((const Ensemble *)first)->models : 1);
	e->processor.reads_words |= b->reads_words;
	e->processor.max_words = MIN(a->max_words, b->max_words);
	e->base.step = step;
	e->base.probability = NULL;
	e->base.free = release;
	e->base.processor = &e->processor;
	e->base.caches += added->caches;
	e->base.batch_size = MIN(first->batch_size, added->batch_size);
	return &e->base;
}
