#include "train/lexical_fit.h"

#include <math.h>

/* A link is (its expected count - DISCOUNT) / (the target token's count + PRIOR), so one meeting teaches next to
 * nothing. */
#define DISCOUNT 0.5f
#define PRIOR 3.f
#define FIRST_SHARE 0.3f /* of a pair's excess over chance, which is its link at the start */
#define LEAST_LINK 0.003f
#define MOST_LINK 0.999f

enum { ITERATIONS = 6, MOST_MEETINGS = 1 << 26 /* of a source's token and its target's, in the sample */ };

typedef struct {
	Id source;
	float link;
} Link;

typedef ARRAY(Link) Links;

/* The sample, as sets of tokens. An unknown word is ID_UNK, and in a target only if it is copied. */
typedef struct {
	Id size;
	IdList sources;              /* every record's, end to end */
	ARRAY(uint32_t) ends;        /* of each record's in `sources`, after a first 0 */
	ARRAY(uint32_t) * records;   /* [size] those whose target has the id */
	Links *links;                /* [size] by target id */
	float *leaks, *frequencies;  /* [size] by source id */
	float *silent, *next_silent; /* beside `sources`: the probability that no link put the token there */
	float *sums, *row;           /* [size] working space, which is left at 0 */
	IdList touched;
} Sample;

static size_t stride_of(Entries records)
{
	double meetings = 0;

	for (size_t i = 0; i < records.count; i++)
		meetings += (double)records.at[i].source * records.at[i].target;
	return (size_t)(meetings / MOST_MEETINGS) + 1;
}

static void add_record(Sample *s, Sequence pair, uint32_t *last_seen)
{
	const uint32_t record = (uint32_t)s->ends.count - 1;

	for (int i = 0; i + 1 < pair.source_length; i++) {
		const Id id = pair.source[i] < s->size ? pair.source[i] : ID_UNK;

		if (last_seen[id] != record + 1)
			ARRAY_PUSH(s->sources, id);
		last_seen[id] = record + 1;
	}
	ARRAY_PUSH(s->ends, (uint32_t)s->sources.count);
	for (int i = 1; i < pair.to; i++) {
		const Id id = pair.ids[i] < s->size ? pair.ids[i] : ID_UNK;
		const size_t had = s->records[id].count;

		if (pair.ids[i] != ID_UNK && (!had || s->records[id].at[had - 1] != record))
			ARRAY_PUSH(s->records[id], record);
	}
}

static Sample sample_read(Corpus *c, const Processor *processor)
{
	const Id size = processor->tokenizer->size;
	Sample s = {.size = size,
	            .records = memory_new(size, sizeof *s.records),
	            .links = NEW(Links, size),
	            .leaks = NEW(float, size),
	            .frequencies = NEW(float, size),
	            .sums = NEW(float, size),
	            .row = NEW(float, size)};
	uint32_t *last_seen = NEW(uint32_t, size);
	Example e = {0};

	ARRAY_PUSH(s.ends, 0);
	for (size_t i = 0, stride = stride_of(c->train); i < c->train.count; i += stride)
		add_record(&s, corpus_sequence(c, processor, c->train.at[i], (Stretch){.to = UINT32_MAX}, &e),
		           last_seen);
	for (size_t i = 0; i < s.sources.count; i++)
		s.frequencies[s.sources.at[i]]++;
	for (Id id = 0; id < size; id++) {
		s.frequencies[id] /= (float)(s.ends.count - 1);
		s.leaks[id] = s.frequencies[id] / 2;
	}
	s.silent = NEW(float, s.sources.count);
	s.next_silent = NEW(float, s.sources.count);
	example_free(&e);
	free(last_seen);
	return s;
}

/* The probability of the token at this place in `sources`, given its record's target. */
static float presence(const Sample *s, size_t place)
{
	return 1 - (1 - s->leaks[s->sources.at[place]]) * s->silent[place];
}

/* Adds up, for each source token that meets the target token, its meetings: plain at first, then over their presence.
 */
static void sum_meetings(Sample *s, Id target, bool is_first)
{
	s->touched.count = 0;
	for (size_t i = 0; i < s->records[target].count; i++)
		for (uint32_t record = s->records[target].at[i], at = s->ends.at[record]; at < s->ends.at[record + 1];
		     at++) {
			const Id source = s->sources.at[at];

			if (s->sums[source] == 0)
				ARRAY_PUSH(s->touched, source);
			s->sums[source] += is_first ? 1 : 1 / presence(s, at);
		}
}

/* A token's link to itself has no discount, since one copy does say that it is copied. */
static void update_links(Sample *s, Id target, bool is_first)
{
	const float count = (float)s->records[target].count + PRIOR;
	Links *links = &s->links[target];
	size_t kept = 0;

	sum_meetings(s, target, is_first);
	for (size_t i = 0; is_first && i < s->touched.count; i++)
		ARRAY_PUSH(*links, (Link){.source = s->touched.at[i], .link = 1});
	for (size_t i = 0; i < links->count; i++) {
		Link l = links->at[i];

		l.link = (l.link * s->sums[l.source] - (l.source == target ? 0 : DISCOUNT)) / count;
		l.link = is_first ? FIRST_SHARE * (l.link - s->frequencies[l.source]) : MIN(l.link, MOST_LINK);
		if (l.link >= LEAST_LINK)
			links->at[kept++] = l;
	}
	links->count = kept;
	for (size_t i = 0; i < s->touched.count; i++)
		s->sums[s->touched.at[i]] = 0;
}

static void apply_links(Sample *s, Id target)
{
	const Links links = s->links[target];

	for (size_t i = 0; i < links.count; i++)
		s->row[links.at[i].source] = links.at[i].link;
	for (size_t i = 0; links.count && i < s->records[target].count; i++)
		for (uint32_t record = s->records[target].at[i], at = s->ends.at[record]; at < s->ends.at[record + 1];
		     at++)
			s->next_silent[at] *= 1 - s->row[s->sources.at[at]];
	for (size_t i = 0; i < links.count; i++)
		s->row[links.at[i].source] = 0;
}

static void update_leaks(Sample *s)
{
	const float records = (float)(s->ends.count - 1);

	for (size_t i = 0; i < s->sources.count; i++)
		s->sums[s->sources.at[i]] += 1 / presence(s, i);
	for (Id id = 0; id < s->size; id++) {
		s->leaks[id] = (s->leaks[id] * s->sums[id] + DISCOUNT) / (records + 1);
		s->sums[id] = 0;
	}
}

static void iterate(Sample *s, bool is_first)
{
	float *const silent = s->next_silent;

	for (size_t i = 0; i < s->sources.count; i++)
		silent[i] = 1;
	for (Id target = 0; target < s->size; target++) {
		update_links(s, target, is_first);
		apply_links(s, target);
	}
	if (!is_first)
		update_leaks(s);
	s->next_silent = s->silent;
	s->silent = silent;
}

static int by_source(const void *a, const void *b)
{
	return (int)((const Link *)a)->source - (int)((const Link *)b)->source;
}

/* Frees the sample. */
static LexicalModel *model_of(Sample *s)
{
	LexicalModel *m = NEW(LexicalModel, 1);

	*m = (LexicalModel){.size = s->size, .starts = NEW(uint32_t, s->size + 1), .leaks = s->leaks};
	for (Id id = 0; id < s->size; id++)
		m->starts[id + 1] = m->starts[id] + (uint32_t)s->links[id].count;
	m->sources = NEW(Id, m->starts[s->size]);
	m->links = NEW(float, m->starts[s->size]);
	for (Id id = 0; id < s->size; id++) {
		const Links links = s->links[id];

		if (links.count)
			qsort(links.at, links.count, sizeof *links.at, by_source);
		for (size_t i = 0; i < links.count; i++) {
			m->sources[m->starts[id] + i] = links.at[i].source;
			m->links[m->starts[id] + i] = links.at[i].link;
		}
		free(links.at);
		free(s->records[id].at);
	}
	void *const blocks[] = {s->sources.at, s->ends.at,     s->records, s->links, s->frequencies,
	                        s->silent,     s->next_silent, s->sums,    s->row,   s->touched.at};

	for (size_t i = 0; i < COUNT_OF(blocks); i++)
		free(blocks[i]);
	return m;
}

LexicalModel *lexical_fit(Corpus *c, const Processor *processor)
{
	Sample s = sample_read(c, processor);

	for (int i = 0; i <= ITERATIONS; i++)
		iterate(&s, i == 0);
	return model_of(&s);
}
