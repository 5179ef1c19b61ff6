#include "infer/generate.h"

#include "infer/attention_report.h"
#include "infer/prompt.h"
#include "io/atomic_file.h"
#include "io/output.h"

enum { BATCH_TOKENS = 8192, LEAST_MAX_TOKENS = 100, USUAL_SENTENCES = 3 };

typedef struct {
	Example example;
	Buffer echo;
	Buffer later_fields; /* with the tab before them */
} QueuedLine;

struct Generator {
	Predictor *predictor;
	const GenerateOptions *options;
	FILE *out, *attention;
	Summariser *summariser; /* if it chooses sentences, which needs none of the rest */
	PromptReader reader;
	LogitRules rules;
	bool *is_inner; /* for the rules */
	QueuedLine lines[MAX_BATCH_SEQUENCES];
	Prompt prompts[MAX_BATCH_SEQUENCES];
	int count, tokens;
	uint64_t answered;
	GenerateCounts counts;
	Buffer text;
};

/* A pretrained model has reason to use a long name twice, which a small model of words seldom has. */
GenerationConfig generation_defaults(const Predictor *p)
{
	static const Repeats words = {.repeat = 3, .run = 0}, pieces = {.repeat = 5, .run = 1};

	if (!p)
		return (GenerationConfig){.sentences = USUAL_SENTENCES};
	GenerationConfig config = p->generation;

	config.max_tokens = MAX(config.max_tokens, LEAST_MAX_TOKENS);
	config.free =
		repeats_max(config.free, tokenizer_has_whole_words(p->processor->target_tokenizer) ? words : pieces);
	return config;
}

static LogitRules rules_of(const Tokenizer *t, const GenerateOptions *o)
{
	return (LogitRules){.no_repeat = o->config.no_repeat,
	                    .allow_unknown = o->allow_unknown,
	                    .loop_penalty = o->loop_penalty,
	                    .free = o->config.free,
	                    .after_stop = (AfterStop)o->config.after_stop,
	                    .has_capitals = t->words && vocab_has_capitals(t->words)};
}

Generator *generator_new(Predictor *p, const GenerateOptions *options, FILE *out)
{
	Generator *g = NEW(Generator, 1);

	g->predictor = p;
	g->options = options;
	g->out = out;
	if (summarises(p)) {
		g->summariser = summariser_new(p, options->summary, options->verbatim);
		return g;
	}
	g->reader = prompt_reader(p->processor, options->verbatim);
	g->rules = rules_of(p->processor->target_tokenizer, options);
	if (options->loop_penalty > 0)
		g->rules.is_inner = g->is_inner = find_inner_pieces(p->processor->target_tokenizer);
	if (options->attention_path) {
		if (!p->attends)
			fail_usage("--attention: this model has no attention weights to show");
		g->attention = atomic_file_begin(options->attention_path);
		attention_report_header(g->attention);
	}
	return g;
}

static const char *write_summary(Generator *g, Span text, Span later_fields)
{
	g->text.count = 0;
	const char *fault = summarise(g->summariser, text, &g->text);

	buffer_add(&g->text, later_fields);
	if (!fault)
		output_line(g->out, buffer_span(&g->text));
	return fault;
}

/* A tagger writes a label for each word, and an empty source gets an empty target. */
static Prompt prompt_of(const Generator *g, const Example *e, Sequence s)
{
	const GenerateOptions *o = g->options;
	const Task task = e->processor->task;
	const int source = MAX(0, MAX(s.source_length, e->prompt) - 1); /* without the token that ends it */
	const int scaled = (int)MIN(o->config.max_ratio * source, GENERATION_MAX_TOKENS);
	const bool is_fixed = task_gives_labels(task) || (task_takes_pairs(task) && !source);

	return (Prompt){.sequence = s,
	                .rules = prompt_rules(g->rules, e, is_fixed ? source : o->min_tokens),
	                .max_tokens = is_fixed ? source : MAX(o->config.max_tokens, scaled)};
}

Example *generator_example(Generator *g)
{
	QueuedLine *l = &g->lines[g->count];

	l->echo.count = l->later_fields.count = 0;
	example_begin(&l->example, g->predictor->processor);
	return &l->example;
}

void generator_queue(Generator *g, Sequence s)
{
	const Decoding *d = &g->options->decoding;

	g->tokens += MIN(MAX(s.source_length - 1, 0) + s.to - 1, BATCH_TOKENS);
	g->prompts[g->count] = prompt_of(g, &g->lines[g->count].example, s);
	g->count++;
	if ((g->count + 1) * MAX(d->beam, d->outputs) > g->predictor->batch_size || g->tokens >= BATCH_TOKENS)
		generator_flush(g);
}

const char *generator_add(Generator *g, Span line)
{
	QueuedLine *l = &g->lines[g->count];
	Span rest = line, prompt = line;

	span_field(&rest, '\t', &prompt);
	if (g->summariser)
		return write_summary(g, prompt, span_skip(line, prompt.size));
	Example *e = generator_example(g);

	buffer_add(&l->later_fields, span_skip(line, prompt.size));
	prompt_read(&g->reader, prompt, e, &l->echo);
	if (example_is_too_long(e))
		return PROMPT_TOO_LONG;
	generator_queue(g, example_sequence(e, 0));
	return NULL;
}

static void write_output(Generator *g, const QueuedLine *l, size_t prompt_length, const Output *output)
{
	const Processor *p = g->predictor->processor;
	Buffer *text = &g->text;

	text->count = 0;
	if (!task_takes_pairs(p->task) && !g->options->no_prompt)
		buffer_add(text, buffer_span(&l->echo));
	const bool echoed = text->count;

	p->target_tokenizer->decode(p->target_tokenizer, output->ids.at + prompt_length,
	                            output->ids.count - prompt_length, &l->example.source, text);
	const bool gap = !echoed && text->count && text->at[0] == ' ';

	if (g->options->log_probabilities)
		buffer_printf(text, "\t%.6f", output->log_probability);
	buffer_add(text, buffer_span(&l->later_fields));
	output_line(g->out, span_skip(buffer_span(text), gap));
}

void generator_flush(Generator *g)
{
	const Decoding *d = &g->options->decoding;
	Output *outputs = NEW(Output, g->count * d->outputs);

	beam_search(g->predictor, d, g->prompts, g->count, g->answered, outputs);
	for (int i = 0; i < g->count * d->outputs; i++) {
		const QueuedLine *l = &g->lines[i / d->outputs];
		const Prompt *prompt = &g->prompts[i / d->outputs];

		write_output(g, l, (size_t)prompt->sequence.to, &outputs[i]);
		g->counts.outputs++;
		g->counts.cut += outputs[i].cut && prompt->rules.min_tokens < prompt->max_tokens; /* else as asked */
		if (g->attention)
			attention_report(g->attention, g->predictor, &l->example, prompt->sequence, &outputs[i],
			                 g->answered * (uint64_t)d->outputs + (uint64_t)i + 1);
		free(outputs[i].ids.at);
	}
	free(outputs);
	g->answered += (uint64_t)g->count;
	g->count = g->tokens = 0;
	output_flush(g->out);
}

GenerateCounts generator_close(Generator *g)
{
	generator_flush(g);
	const GenerateCounts counts = g->counts;

	if (g->attention)
		atomic_file_commit(g->attention, g->options->attention_path);
	for (QueuedLine *l = g->lines; l < g->lines + MAX_BATCH_SEQUENCES; l++) {
		example_free(&l->example);
		free(l->echo.at);
		free(l->later_fields.at);
	}
	if (g->summariser)
		summariser_free(g->summariser);
	prompt_reader_free(&g->reader);
	free(g->text.at);
	free(g->is_inner);
	free(g);
	return counts;
}
