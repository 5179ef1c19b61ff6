#include "train/valid_metric.h"

#include "infer/generate.h"
#include "infer/network_predictor.h"
#include "metric/scorer.h"
#include "metric/tokenize_choice.h"
#include "text/wordnet.h"
#include "token/features.h"

enum { MOST_SOURCES = 1000 /* spread evenly, so that an epoch's decoding stays cheap */ };

/* A distinct source. */
typedef struct {
	Entry entry;       /* the first record that has it */
	Buffer references; /* each ended by an LF */
} Group;

typedef struct {
	Group *at;
	size_t count;
} Groups;

const Metric *valid_metric_named(const char *name, const Model *m, const Corpus *c)
{
	const MetricList list = metric_list(name);
	const Metric *metric = list.at[0];
	const Task task = m->network.processor.task;

	if (list.count > 1 || metric->needs != NEEDS_REFERENCES || metric->needs_alignment)
		fail_usage(
			"--valid-metric takes one metric that compares texts without a model, such as bleu or rouge1");
	if (!task_takes_pairs(task) || task == TASK_EXTRACT)
		fail_usage("--valid-metric needs a model that writes a target for a source, which %s here does not",
		           m->architecture->name);
	if (!c->held_out.count)
		fail_usage("--valid-metric needs held-out text");
	free(list.at);
	return metric;
}

static void add_reference(Buffer *text, const Corpus *c, const Tokenizer *t, const Id *ids, uint32_t count)
{
	if (c->encoded)
		t->decode(t, ids, count, &(Encoding){0}, text);
	for (uint32_t i = 0; !c->encoded && i < count; i++) {
		buffer_put(text, ' ');
		buffer_add(text, bare_word(vocab_word(&c->words, ids[i])));
	}
	buffer_put(text, '\n');
}

static Groups group_by_source(Corpus *c, const Tokenizer *t)
{
	Groups groups = {.at = NEW(Group, c->held_out.count)};
	Table sources = {0};

	for (const Entry *e = c->held_out.at; e < c->held_out.at + c->held_out.count; e++) {
		const Id *ids = corpus_ids(c, *e);
		const uint32_t number = table_add(&sources, (Span){(const char *)ids, e->source * sizeof *ids});

		if (number == groups.count)
			groups.at[groups.count++].entry = *e;
		add_reference(&groups.at[number].references, c, t, ids + e->source, e->target);
	}
	table_free(&sources);
	return groups;
}

/* Gives a line for every `stride`th group. The caller frees it. */
static char *write_outputs(const Model *m, Corpus *c, Groups groups, size_t stride)
{
	Predictor *p = network_predictor_new(m);
	GenerateOptions options = generate_options_start();
	char *text = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		fail("out of memory");
	generate_options_complete(&options, (GivenOptions){0}, p);
	Generator *g = generator_new(p, &options, out);

	for (size_t i = 0; i < groups.count; i += stride) {
		Sequence s = corpus_sequence(c, p->processor, groups.at[i].entry, (Stretch){0}, generator_example(g));

		s.to++; /* a prompt is fed whole */
		generator_queue(g, s);
	}
	generator_close(g);
	fclose(out);
	p->free(p);
	return text;
}

static double score_lines(const Metric *metric, const MetricInput *lines, size_t count)
{
	MetricSettings settings = {.wordnet = WORDNET_FOLDER};

	tokenize_choose(&settings.tokenize, (InputSample){.lines = lines, .count = count, .systems = 1});
	Scorer *scorer = scorer_new((MetricList){.at = &metric, .count = 1}, &settings, false);

	for (size_t i = 0; i < count; i++)
		if (scorer_add(scorer, &lines[i]))
			fail("a held-out text is too long for %s", metric->name);
	scorer_finish(scorer);
	const double value = column_value(scorer->columns.at, scorer->total);

	scorer_free(scorer);
	return value;
}

double valid_metric_value(const Metric *metric, const Model *m, Corpus *c)
{
	const Groups groups = group_by_source(c, m->network.processor.target_tokenizer);
	const size_t stride = (groups.count + MOST_SOURCES - 1) / MOST_SOURCES;
	char *outputs = write_outputs(m, c, groups, stride);
	MetricInput *lines = NEW(MetricInput, groups.count);
	Span *references = NEW(Span, c->held_out.count), *next = references, rest = span_of(outputs);
	size_t count = 0;

	for (size_t i = 0; i < groups.count; i += stride, count++) {
		span_field(&rest, '\n', &lines[count].hyp);
		lines[count].refs = next;
		for (Span all = buffer_span(&groups.at[i].references); all.size; lines[count].ref_count++)
			span_field(&all, '\n', next++);
	}
	const double value = score_lines(metric, lines, count);

	for (size_t i = 0; i < groups.count; i++)
		free(groups.at[i].references.at);
	free(groups.at);
	free(outputs);
	free(lines);
	free(references);
	return value;
}
