#include "infer/draft_predictor.h"

#include "infer/drafter.h"
#include "infer/network_predictor.h"

enum { MOST_GUESSES = 5 /* with the known token, these fill a tile of a product */ };
enum { NETWORK_CACHE, DRAFT_CACHE, CACHES };

/* The guesses that a sequence's network has been fed. It lies in the sequence's second cache, so forks share it. */
typedef struct {
	int first, count; /* their positions */
	Id ids[MOST_GUESSES];
	float p[]; /* [count, outcomes] the distribution after each */
} Draft;

typedef struct {
	Predictor base;
	Predictor *network;
	Drafter *drafter;
	int outcomes;
	float *served; /* [outcomes] */
	/* The state of a step. */
	Receiver receiver;
	ARRAY(Sequence) fed;
	ARRAY(int) indices; /* in the caller's list, of those that are fed and are no guesses */
	IdList ids;
	Draft *draft;
} DraftPredictor;

/* Hands over the next distribution if it is ready. Otherwise the network forgets the guesses that are left. */
static bool serve(DraftPredictor *p, const Sequence *s, int index)
{
	const Draft *draft = (const Draft *)cache_view(s->cache + DRAFT_CACHE, 0, 1, NULL).mat.data;

	if (!draft)
		return false;
	const int next = s->from - draft->first;

	if (next == draft->count || s->to != s->from + 1 || s->asked > s->from || s->ids[s->from] != draft->ids[next]) {
		cache_rewind(s->cache + NETWORK_CACHE, draft->count - next);
		cache_free(s->cache + DRAFT_CACHE);
		return false;
	}
	memcpy(p->served, draft->p + (ptrdiff_t)next * p->outcomes, sizeof(float) * (size_t)p->outcomes);
	p->receiver.receive(p->receiver.context, &(Distribution){.sequence = index,
	                                                         .position = {.sequence = s, .index = s->from},
	                                                         .p = p->served,
	                                                         .outcomes = p->outcomes});
	return true;
}

static void add_guesses(DraftPredictor *p, Sequence s)
{
	p->ids.count = 0;
	ARRAY_RESERVE(p->ids, (size_t)s.to + MOST_GUESSES);
	s.ids = memcpy(p->ids.at, s.ids, sizeof(Id) * (size_t)s.to);
	const int count =
		drafter_guess(p->drafter, &s, p->ids.at, MIN(MOST_GUESSES, p->base.processor->positions - s.to));

	if (!count)
		return;
	p->draft = (Draft *)cache_reserve(s.cache + DRAFT_CACHE, 0,
	                                  sizeof(Draft) / sizeof(float) + (size_t)count * (size_t)p->outcomes);
	*p->draft = (Draft){.first = s.to, .count = count};
	for (int i = 0; i < count; i++) {
		p->draft->ids[i] = s.ids[s.to];
		s.asked = s.from = s.to++;
		ARRAY_PUSH(p->fed, s);
	}
}

static void receive(void *predictor, const Distribution *d)
{
	const DraftPredictor *p = predictor;
	const int guess = d->sequence - (int)p->indices.count;
	Distribution known = *d;

	if (guess >= 0) {
		memcpy(p->draft->p + (ptrdiff_t)guess * p->outcomes, d->p, sizeof(float) * (size_t)p->outcomes);
		return;
	}
	known.sequence = p->indices.at[d->sequence];
	p->receiver.receive(p->receiver.context, &known);
}

/* Several sequences need a pass as soon as one guess is wrong, and gain little. A prompt is read as it always is. */
static void step(Predictor *base, const Sequence *sequences, int count, Receiver r)
{
	DraftPredictor *p = (DraftPredictor *)base;
	const bool drafts = count == 1 && sequences->from > 0 && sequences->to == sequences->from + 1;

	p->receiver = r;
	p->fed.count = p->indices.count = 0;
	for (int i = 0; i < count; i++)
		if (!serve(p, &sequences[i], i)) {
			ARRAY_PUSH(p->fed, sequences[i]);
			ARRAY_PUSH(p->indices, i);
		}
	if (drafts)
		drafter_learn(p->drafter, sequences);
	if (drafts && p->fed.count)
		add_guesses(p, *sequences);
	p->network->step(p->network, p->fed.at, (int)p->fed.count,
	                 (Receiver){.receive = receive, .context = p, .in_order = r.in_order});
}

static void release(Predictor *base)
{
	DraftPredictor *p = (DraftPredictor *)base;

	p->network->free(p->network);
	drafter_free(p->drafter);
	free(p->served);
	free(p->fed.at);
	free(p->indices.at);
	free(p->ids.at);
	free(p);
}

Predictor *draft_predictor_new(Predictor *network, const char *arpa_path)
{
	if (!network_predictor_can_run_ahead(network)) {
		if (arpa_path)
			fail_usage("--draft needs one pretrained model that writes from left to right, and a processor "
			           "with AVX2");
		return network;
	}
	const Tokenizer *t = network->processor->target_tokenizer;
	DraftPredictor *p = NEW(DraftPredictor, 1);

	*p = (DraftPredictor){.base = *network,
	                      .network = network,
	                      .drafter = drafter_new(t, arpa_path),
	                      .outcomes = (int)t->size,
	                      .served = NEW(float, t->size)};
	p->base.step = step;
	p->base.free = release;
	p->base.caches = CACHES;
	return &p->base;
}
