#include "train/held_out_outputs.h"

#include "infer/generate.h"
#include "infer/network_predictor.h"
#include "metric/scorer.h"
#include "metric/tokenize_choice.h"
#include "text/wordnet.h"
#include "token/features.h"

enum { MOST_SOURCES = 1000 /* so that an epoch's decoding stays cheap */ };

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

HeldOutPairs held_out_pairs(Corpus *c, const Model *m, size_t most)
{
	HeldOutPairs pairs = {.corpus = c, .references = NEW(Buffer, most)};
	uint32_t *numbers = NEW(uint32_t, c->held_out.count);
	Table sources = {0};

	for (size_t i = 0; i < c->held_out.count; i++) {
		const Entry e = c->held_out.at[i];

		numbers[i] = table_add(&sources, (Span){(const char *)corpus_ids(c, e), e.source * sizeof(Id)});
	}
	const size_t all = table_size(&sources), wanted = MIN(all, most);

	for (size_t i = 0; i < c->held_out.count; i++) {
		const Entry e = c->held_out.at[i];
		const size_t place = numbers[i] * wanted / all;

		if (place == (numbers[i] + 1) * wanted / all)
			continue;
		if (place == pairs.sources.count)
			ARRAY_PUSH(pairs.sources, e);
		add_reference(&pairs.references[place], c, m->network.processor.target_tokenizer,
		              corpus_ids(c, e) + e.source, e.target);
	}
	table_free(&sources);
	free(numbers);
	return pairs;
}

void held_out_pairs_free(HeldOutPairs *pairs)
{
	for (size_t i = 0; i < pairs->sources.count; i++)
		free(pairs->references[i].at);
	free(pairs->references);
	free(pairs->sources.at);
}

/* Gives a line for each source. The caller frees it. */
static char *write_outputs(const HeldOutPairs *pairs, const Model *m, GenerationConfig config)
{
	Predictor *p = network_predictor_new(m);
	GenerateOptions options = generate_options_start();
	char *text = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		fail("out of memory");
	p->generation = config;
	generate_options_complete(&options, (GivenOptions){0}, p);
	Generator *g = generator_new(p, &options, out);

	for (size_t i = 0; i < pairs->sources.count; i++) {
		Sequence s = corpus_sequence(pairs->corpus, p->processor, pairs->sources.at[i], (Stretch){0},
		                             generator_example(g));

		s.to++; /* a prompt is fed whole */
		generator_queue(g, s);
	}
	generator_close(g);
	fclose(out);
	p->free(p);
	return text;
}

static double score_lines(MetricList metrics, const MetricInput *lines, size_t count)
{
	MetricSettings settings = {.wordnet = WORDNET_FOLDER};

	tokenize_choose(&settings.tokenize, (InputSample){.lines = lines, .count = count, .systems = 1});
	Scorer *scorer = scorer_new(metrics, &settings, false);

	for (size_t i = 0; i < count; i++) {
		const Metric *refuser = scorer_add(scorer, &lines[i]);

		if (refuser)
			fail("a held-out text is too long for %s", refuser->name);
	}
	scorer_finish(scorer);
	double value = 0;

	for (size_t i = 0; i < metrics.count; i++)
		value += column_value(&scorer->columns.at[i], scorer->total) / (double)metrics.count;

	scorer_free(scorer);
	return value;
}

static HeldOutScore shape_of(const MetricInput *lines, size_t count)
{
	Table outputs = {0}, references = {0};
	double written = 0, wanted = 0;

	for (size_t i = 0; i < count; i++) {
		table_add(&outputs, lines[i].hyp);
		table_add(&references, lines[i].refs[0]);
		written += (double)lines[i].hyp.size + 1;
		wanted += (double)lines[i].refs[0].size;
	}
	const HeldOutScore score = {.length_ratio = written / MAX(wanted, 1),
	                            .sameness =
	                                    ((double)table_size(&references) - table_size(&outputs)) / (double)count};

	table_free(&outputs);
	table_free(&references);
	return score;
}

HeldOutScore held_out_score(const HeldOutPairs *pairs, MetricList metrics, const Model *m, GenerationConfig config)
{
	const size_t count = pairs->sources.count;
	char *outputs = write_outputs(pairs, m, config);
	MetricInput *lines = NEW(MetricInput, count);
	Span *references = NEW(Span, pairs->corpus->held_out.count), *next = references, rest = span_of(outputs);

	for (size_t i = 0; i < count; i++) {
		span_field(&rest, '\n', &lines[i].hyp);
		lines[i].refs = next;
		for (Span all = buffer_span(&pairs->references[i]); all.size; lines[i].ref_count++)
			span_field(&all, '\n', next++);
	}
	HeldOutScore score = shape_of(lines, count);

	score.value = score_lines(metrics, lines, count);
	free(outputs);
	free(lines);
	free(references);
	return score;
}

double valid_metric_value(const Metric *metric, const Model *m, Corpus *c)
{
	HeldOutPairs pairs = held_out_pairs(c, m, MOST_SOURCES);
	const double value = held_out_score(&pairs, (MetricList){.at = &metric, .count = 1}, m, m->generation).value;

	held_out_pairs_free(&pairs);
	return value;
}
