#include "infer/generate.h"

#include "infer/attention_report.h"
#include "infer/predictor.h"
#include "infer/prompt.h"
#include "io/atomic_file.h"
#include "io/output.h"
#include "token/truecase.h"

enum { BATCH_TOKENS = 8192 };

typedef struct {
	Example example;
	Buffer echo;
	Buffer later_fields; /* with the tab before them */
} Line;

struct Generator {
	const Model *model;
	const GenerateOptions *options;
	Tape tape;
	Summariser *summariser; /* if it chooses sentences, which needs none of the rest */
	PromptReader prompts;
	FILE *attention;
	Line lines[PREDICT_ITEMS];
	Sequence items[PREDICT_ITEMS];
	int count, tokens;
	uint64_t answered;
	Buffer text;
};

Generator *generator_new(const Model *m, const GenerateOptions *options)
{
	Generator *g = NEW(Generator, 1);

	g->model = m;
	g->options = options;
	if (!m || model_task(m) == TASK_SENTENCES) {
		g->summariser = summariser_new(m, options->summary, options->verbatim);
		return g;
	}
	g->prompts = prompt_reader(m, options->verbatim);
	if (options->attention_path) {
		if (!m->attends)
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
		output_line(stdout, buffer_span(&g->text));
	return fault;
}

const char *generator_add(Generator *g, Span line)
{
	const Decoding *d = &g->options->decoding;
	const int rows_each = MAX(d->beam, d->outputs);
	Line *l = &g->lines[g->count];
	Span rest = line, prompt = line;

	span_field(&rest, '\t', &prompt);
	if (g->summariser)
		return write_summary(g, prompt, span_skip(line, prompt.size));
	l->echo.count = l->later_fields.count = 0;
	buffer_add(&l->later_fields, span_skip(line, prompt.size));
	example_begin(&l->example, g->model);
	if (!g->model->pretrained) {
		prompt_read(&g->prompts, prompt, &l->example, &l->echo);
		l->echo.count -= l->echo.count > 0;
	} else {
		(model_takes_pairs(g->model) ? example_read_source : example_read_target)(&l->example, g->model,
		                                                                          prompt);
		buffer_add(&l->echo, prompt);
	}
	const size_t words = l->example.source.count + l->example.target.count - 1;

	if (words > (size_t)model_longest_text(g->model))
		return PROMPT_TOO_LONG;
	g->items[g->count++] = example_item(&l->example, g->model, 0);
	g->tokens += (int)MIN(words, BATCH_TOKENS);
	if ((g->count + 1) * rows_each > predict_items(g->model) || g->tokens >= BATCH_TOKENS)
		generator_flush(g);
	return NULL;
}

static void write_output(Generator *g, const Line *l, Sequence prompt, const Output *output)
{
	Buffer *text = &g->text;

	text->count = 0;
	if (!model_takes_pairs(g->model) && !g->options->no_prompt)
		buffer_add(text, buffer_span(&l->echo));
	const bool echoed = text->count;

	(model_folds_case(g->model) ? truecase_decode : example_write)(
		&l->example, g->model, output->ids.at + prompt.to, output->ids.count - (size_t)prompt.to, text);
	const bool gap = !echoed && text->count && text->at[0] == ' ';

	if (g->options->log_probabilities)
		buffer_printf(text, "\t%.6f", output->log_probability);
	buffer_add(text, buffer_span(&l->later_fields));
	output_line(stdout, span_skip(buffer_span(text), gap));
}

void generator_flush(Generator *g)
{
	const Decoding *d = &g->options->decoding;
	Output *outputs = NEW(Output, g->count * d->outputs);

	decode(g->model, &g->tape, d, g->items, g->count, g->answered, outputs);
	for (int i = 0; i < g->count * d->outputs; i++) {
		const int at = i / d->outputs;

		write_output(g, &g->lines[at], g->items[at], &outputs[i]);
		if (g->attention)
			attention_report(g->attention, g->model, &g->tape, &g->lines[at].example, g->items[at],
			                 &outputs[i], g->answered * (uint64_t)d->outputs + (uint64_t)i + 1);
		free(outputs[i].ids.at);
	}
	free(outputs);
	g->answered += (uint64_t)g->count;
	g->count = g->tokens = 0;
	output_flush(stdout);
}

void generator_close(Generator *g)
{
	generator_flush(g);
	if (g->attention)
		atomic_file_commit(g->attention, g->options->attention_path);
	for (Line *l = g->lines; l < g->lines + PREDICT_ITEMS; l++) {
		example_free(&l->example);
		free(l->echo.at);
		free(l->later_fields.at);
	}
	if (g->summariser)
		summariser_free(g->summariser);
	prompt_reader_free(&g->prompts);
	tape_free(&g->tape);
	free(g->text.at);
	free(g);
}
