/* METEOR (Banerjee and Lavie, 2005) as NLTK computes it, which is not Meteor 1.5.
 *
 * Words are matched as they are, then by stem, then by the synonyms of the hypothesis's stem. In each stage the last
 * free word of the hypothesis takes the last free word of the reference that fits.
 */
#include "metric/metric.h"
#include "text/wordnet.h"

static const double recall_weight = 0.9, max_penalty = 0.5; /* the paper's alpha and gamma */

enum { FREE = 0 }; /* places in a text count from 1 */
typedef enum { EXACT, STEM, SYNONYM, STAGE_COUNT } Stage;

typedef struct {
	size_t start, end; /* in `synonyms`; `end` is 0 until the word has been looked up */
} IdRange;

typedef struct {
	Wordnet *wordnet;
	ARRAY(IdRange) ranges; /* by word */
	IdList synonyms;
	SpanList names;

	IdList hyp, ref;          /* the words, and from the second stage on their stems */
	ARRAY(uint32_t) partners; /* for each word of the hypothesis, a place in the reference */
	ARRAY(uint32_t) earlier;  /* for each word of the reference, the last free place before it of the same word */
} Aligner;

static Aligner *aligner_of(Meter *m)
{
	if (!m->state) {
		Aligner *a = m->state = NEW(Aligner, 1);

		a->wordnet = wordnet_open(m->settings->wordnet);
	}
	return m->state;
}

/* The word itself, and those of its synonyms that are one word. Valid until the next call. */
static WordIds synonyms_of(Aligner *a, Pair *p, Id word)
{
	while (a->ranges.count <= word)
		ARRAY_PUSH(a->ranges, (IdRange){0});
	IdRange *range = &a->ranges.at[word];

	if (!range->end) {
		range->start = a->synonyms.count;
		a->names.count = 0;
		wordnet_synonyms(a->wordnet, lexicon_word(&p->lexicon, word), &a->names);
		ARRAY_PUSH(a->synonyms, word);
		for (const Span *name = a->names.at; name < a->names.at + a->names.count; name++) {
			if (!name->size || memchr(name->data, '_', name->size))
				continue;
			const Id synonym = lexicon_add(&p->lexicon, *name);

			if (synonym != word)
				ARRAY_PUSH(a->synonyms, synonym);
		}
		range->end = a->synonyms.count;
		pair_cover_lexicon(p);
	}
	return (WordIds){a->synonyms.at + range->start, range->end - range->start};
}

/* Chains the reference's words: by_word gives the last place of each, and `earlier` the one before. */
static void chain_reference(Aligner *a, Pair *p, const uint8_t *taken)
{
	for (uint32_t j = 0; j < a->ref.count; j++)
		if (!taken[j]) {
			a->earlier.at[j] = (uint32_t)p->by_word.at[a->ref.at[j]];
			p->by_word.at[a->ref.at[j]] = j + 1;
		}
}

/* Takes the last free place of any of these words, if there is one. */
static uint32_t take_place(Aligner *a, Pair *p, WordIds fitting, uint8_t *taken)
{
	uint64_t place = FREE;

	for (size_t i = 0; i < fitting.count; i++)
		place = MAX(place, p->by_word.at[fitting.at[i]]);
	if (place != FREE) {
		p->by_word.at[a->ref.at[place - 1]] = a->earlier.at[place - 1];
		taken[place - 1] = true;
	}
	return (uint32_t)place;
}

static void copy_words(IdList *to, WordIds words)
{
	ARRAY_RESERVE(*to, words.count);
	memcpy(to->at, words.at, words.count * sizeof *words.at);
	to->count = words.count;
}

static void stem_words(Pair *p, IdList *words)
{
	for (size_t i = 0; i < words->count; i++)
		words->at[i] = lexicon_stem(&p->lexicon, words->at[i]);
	pair_cover_lexicon(p);
}

/* Fills `partners` and returns the number of matches. */
static size_t align(Aligner *a, Pair *p, WordIds ref)
{
	uint8_t *taken = pair_flags(p, ref.count);
	size_t matches = 0;

	copy_words(&a->hyp, text_words(&p->hyp));
	copy_words(&a->ref, ref);
	ARRAY_RESERVE(a->earlier, ref.count);
	ARRAY_RESERVE(a->partners, a->hyp.count);
	uint32_t *partners = memset(a->partners.at, FREE, a->hyp.count * sizeof *partners);

	for (Stage stage = EXACT; stage < STAGE_COUNT && matches < MIN(a->hyp.count, ref.count); stage++) {
		if (stage == STEM) {
			stem_words(p, &a->hyp);
			stem_words(p, &a->ref);
		}
		chain_reference(a, p, taken);
		for (size_t i = a->hyp.count; i-- > 0;) {
			if (partners[i] != FREE)
				continue;
			const WordIds fitting =
				stage == SYNONYM ? synonyms_of(a, p, a->hyp.at[i]) : (WordIds){a->hyp.at + i, 1};

			partners[i] = take_place(a, p, fitting, taken);
			matches += partners[i] != FREE;
		}
		pair_clear_places(p, (WordIds){a->ref.at, ref.count});
	}
	return matches;
}

/* Runs of matches that are neighbours on both sides. */
static size_t count_chunks(const uint32_t *partners, size_t count)
{
	size_t chunks = 0;

	for (size_t i = 0; i < count; i++)
		chunks += partners[i] != FREE &&
		          (i == 0 || partners[i - 1] == FREE || partners[i] != partners[i - 1] + 1);
	return chunks;
}

static double meteor(Aligner *a, Pair *p, WordIds ref)
{
	const double matches = (double)align(a, p, ref), length = (double)p->hyp.ids.count;
	const double disorder = ratio((double)count_chunks(a->partners.at, p->hyp.ids.count), matches);
	const double f_mean = ratio(matches, recall_weight * (double)ref.count + (1 - recall_weight) * length);

	return f_mean * (1 - max_penalty * disorder * disorder * disorder);
}

static void measure(Meter *m, double *sums)
{
	double best = 0;

	for (size_t r = 0; r < m->pair->ref_count; r++) {
		const double score = meteor(aligner_of(m), m->pair, text_words(&m->pair->refs.at[r]));

		best = MAX(best, score);
	}
	metric_put_score(sums, best);
}

static void describe(Meter *m, Buffer *signature)
{
	const Span version = wordnet_version(aligner_of(m)->wordnet);

	buffer_printf(signature, "|wordnet:%.*s", SPAN_SHOWN(version));
}

static void release(void *state)
{
	Aligner *a = state;

	wordnet_close(a->wordnet);
	free(a->ranges.at);
	free(a->synonyms.at);
	free(a->names.at);
	free(a->hyp.at);
	free(a->ref.at);
	free(a->partners.at);
	free(a->earlier.at);
	free(a);
}

const Metric meteor_metrics[] = {
	{.name = "meteor",
         .variant = "nltk|alpha:0.9|beta:3|gamma:0.5",
         METRIC_MEAN,
         .tok = TOKENIZE_NLTK,
         .measure = measure,
         .describe = describe,
         .release = release},
	{0},
};
