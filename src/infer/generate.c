#include "infer/generate.h"

#include <strings.h>

#include "infer/attention_report.h"
#include "infer/document.h"
#include "infer/prompt.h"
#include "io/atomic_file.h"
#include "io/output.h"
#include "token/subword_tokenizer.h"
#include "token/template.h"

enum { BATCH_TOKENS = 8192, FEWEST_PART_TOKENS = 4 };

typedef struct {
	Example example;
	Buffer echo;
	Buffer later_fields; /* with the tab before them */
} QueuedLine;

/* The outputs for the parts of one text, end to end. */
typedef struct {
	Buffer text;
	double log_probability;
	bool cut;
} Joined;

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
	Buffer text, stopped, filled;
	const char *pattern; /* the template for the text in hand, or NULL */
	Joined *joined;      /* [outputs] while the queue holds parts, or else NULL */
	uint64_t parts;      /* of this text, so far */
};

static LogitRules rules_of(const Tokenizer *t, const GenerateOptions *o)
{
	return (LogitRules){.no_repeat = o->config.no_repeat,
	                    .is_unrestricted = o->config.folder.is_unrestricted,
	                    .spelled = t->words ? t->size : MIN(t->size, (Id)subword_count(subword_tokenizer_vocab(t))),
	                    .repetition_penalty = o->config.folder.repetition_penalty,
	                    .allow_unknown = o->allow_unknown,
	                    .loop_penalty = o->loop_penalty,
	                    .free = o->config.free,
	                    .after_stop = (AfterStop)o->config.after_stop,
	                    .pairs_brackets = o->config.paired_brackets && t->words,
	                    .brackets = t->words ? brackets_of(t->words) : (Brackets){.open = {0}},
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
	if (options->loop_penalty > 0 || options->novel_penalty > 0)
		g->rules.is_inner = g->is_inner = find_inner_pieces(p->processor->target_tokenizer);
	if (options->novel_penalty > 0)
		g->rules.novel = novel_rule(options->config.target_words, p->processor->target_tokenizer, g->is_inner,
		                            options->novel_penalty);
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

	g->counts.outputs += text.size > 0;
	g->counts.unshortened +=
		text.size && !later_fields.size && !document_is_marked(text) && g->text.count >= text.size;
	buffer_add(&g->text, later_fields);
	if (!fault)
		output_line(g->out, buffer_span(&g->text));
	return fault;
}

/* A tagger writes a label for each word, and an empty source gets an empty target. */
static Prompt prompt_of(const Generator *g, const Example *e, Sequence s)
{
	const GenerateOptions *o = g->options;
	const Processor *p = e->processor;
	const int source = MAX(0, (s.source ? s.source_length - p->tokenizer->adds_bos : e->prompt) - 1); /* no eos */
	const int scaled = (int)MIN(o->config.max_ratio * source, GENERATION_MAX_TOKENS);
	const int fewest = o->min_tokens - (o->config.folder.min_counts_prompt ? s.to - 1 : 0),
		  most = MAX(1,
	                     MAX(o->config.max_tokens, scaled) - (o->config.folder.max_counts_prompt ? s.to - 1 : 0));
	const bool is_fixed = task_gives_labels(p->task) || (task_takes_pairs(p->task) && !source);
	const int room = s.source && p->positions ? p->max_words + 1 - s.to : most; /* a decoder's positions may end */

	return (Prompt){.sequence = s,
	                .rules = prompt_rules(g->rules, e, is_fixed ? source : fewest),
	                .max_tokens = is_fixed ? source : MIN(most, room),
	                .forced = s.source ? e->prompt : 0};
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

/* Makes the queue's next example. A model of pairs gets no template around an empty source, which has no answer. */
static Example *read_text(Generator *g, Span text)
{
	Example *e = generator_example(g);

	if (text.size || !task_takes_pairs(e->processor->task))
		text = template_fill(&g->filled, g->pattern, text);
	prompt_read(&g->reader, text, e, g->pattern ? NULL : &g->lines[g->count].echo);
	return e;
}

static size_t ids_to_read(const Example *e)
{
	return e->processor->task == TASK_SEQ2SEQ ? e->source.ids.count + 1 : e->target.ids.count;
}

static size_t size_of_text(void *context, Span text)
{
	Generator *g = context;
	Example *e = generator_example(g);

	prompt_read(&g->reader, template_fill(&g->filled, g->pattern, text), e, NULL);
	return ids_to_read(e);
}

static void write_line(Generator *g, Span text, double log_probability, Span later_fields)
{
	output_write(g->out, text);
	if (g->options->log_probabilities)
		fprintf(g->out, "\t%.6f", log_probability);
	output_line(g->out, later_fields);
}

/* Leaves in `joined` [outputs] what the model writes for the parts of the text. The queue must be empty. */
static void answer_parts(Generator *g, Span text, size_t limit, Joined *joined)
{
	SpanList parts = {0};

	document_parts(&parts, text, (TextSize){.of = size_of_text, .context = g}, limit);
	for (int i = 0; i < g->options->decoding.outputs; i++) {
		free(joined[i].text.at);
		joined[i] = (Joined){0};
	}
	g->joined = joined;
	for (size_t i = 0; i < parts.count; i++)
		generator_queue(g, example_sequence(read_text(g, parts.at[i]), 0));
	generator_flush(g);
	g->joined = NULL;
	free(parts.at);
}

/* Without a template, a task's prefix that the text starts with serves as one. The caller frees that. */
static char *take_prefix(const Generator *g, Span *text)
{
	const TaskPrefixes prefixes = g->options->prefixes;

	for (size_t i = 0; !g->pattern && i < prefixes.count; i++)
		if (span_starts(*text, prefixes.at[i])) {
			*text = span_skip(*text, strlen(prefixes.at[i]));
			return string_printf("%s{}", prefixes.at[i]);
		}
	return NULL;
}

/* The parts' outputs are joined. If they are summaries, which is to say half as long at most, they are the next text.
 */
static const char *answer_long_text(Generator *g, Span text, size_t limit, Span later_fields)
{
	const int outputs = g->options->decoding.outputs;
	char *prefixed = take_prefix(g, &text);

	g->pattern = prefixed ? prefixed : g->pattern;
	if (size_of_text(g, span_of("")) + FEWEST_PART_TOKENS > limit) {
		free(prefixed);
		return "the model's context leaves no room for a text beside the template";
	}
	const bool translates = g->pattern && strncasecmp(g->pattern, "translate", strlen("translate")) == 0;
	Joined *joined = NEW(Joined, outputs);
	Buffer summaries = {0};
	bool merges;

	generator_flush(g);
	g->counts.parted++;
	g->parts = 0;
	do {
		answer_parts(g, text, limit, joined);
		merges = !translates && joined->text.count && 2 * joined->text.count <= text.size;
		summaries.count = 0;
		buffer_add(&summaries, buffer_span(&joined->text));
		text = buffer_span(&summaries);
	} while (merges && size_of_text(g, text) > limit);
	for (int i = 0; i < outputs; i++) {
		if (!merges)
			write_line(g, buffer_span(&joined[i].text), joined[i].log_probability, later_fields);
		g->counts.outputs += !merges;
		g->counts.cut += !merges && joined[i].cut;
		free(joined[i].text.at);
	}
	g->answered += !merges;
	if (merges) {
		Example *e = read_text(g, text);

		buffer_add(&g->lines[g->count].later_fields, later_fields);
		generator_queue(g, example_sequence(e, 0));
	}
	free(joined);
	free(summaries.at);
	free(prefixed);
	return NULL;
}

const char *generator_add(Generator *g, Span line)
{
	Span rest = line, text = line;

	span_field(&rest, '\t', &text);
	const Span later_fields = span_skip(line, text.size);

	if (g->summariser)
		return write_summary(g, text, later_fields);
	const Processor *p = g->predictor->processor;
	const size_t limit = (size_t)g->options->context;

	g->pattern = g->options->source_template;
	if (limit)
		text = document_with_stops(&g->stopped, text);
	Example *e = read_text(g, text);

	if (limit && ids_to_read(e) > limit)
		return answer_long_text(g, text, limit, later_fields);
	if (example_is_too_long(e))
		return PROMPT_TOO_LONG;
	g->counts.windowed += p->positions && ids_to_read(e) > (size_t)p->positions && !limit;
	buffer_add(&g->lines[g->count].later_fields, later_fields);
	generator_queue(g, example_sequence(e, 0));
	return NULL;
}

/* An unrestricted search may have chosen the unknown token, and characters that a field cannot hold. */
static void decode_unrestricted(const Generator *g, const Example *e, const Id *ids, size_t count, Buffer *text)
{
	const Tokenizer *t = e->processor->target_tokenizer;
	IdList known = {0};

	for (size_t i = 0; i < count; i++)
		if (ids[i] != t->unk || g->options->allow_unknown)
			ARRAY_PUSH(known, ids[i]);
	t->decode(t, known.at, known.count, &e->source, text);
	for (size_t i = 0; i < text->count; i++)
		if (strchr("\t\n\r", text->at[i]))
			text->at[i] = ' ';
	free(known.at);
}

/* Valid until the next call. */
static Span text_of(Generator *g, const QueuedLine *l, size_t prompt_length, const Output *output)
{
	const Processor *p = g->predictor->processor;
	const Id *ids = output->ids.at + prompt_length;
	const size_t count = output->ids.count - prompt_length;
	Buffer *text = &g->text;

	text->count = 0;
	if (!task_takes_pairs(p->task) && !g->options->no_prompt)
		buffer_add(text, buffer_span(&l->echo));
	const bool echoed = text->count;

	if (g->rules.is_unrestricted)
		decode_unrestricted(g, &l->example, ids, count, text);
	else
		p->target_tokenizer->decode(p->target_tokenizer, ids, count, &l->example.source, text);
	return span_skip(buffer_span(text), !echoed && text->count && text->at[0] == ' ');
}

/* Takes output i of the queue's. */
static void take_output(Generator *g, int i, const Output *output)
{
	const int outputs = g->options->decoding.outputs;
	const QueuedLine *l = &g->lines[i / outputs];
	const Prompt *prompt = &g->prompts[i / outputs];
	const Span text = text_of(g, l, (size_t)prompt->sequence.to, output);
	const bool cut = output->cut && prompt->rules.min_tokens != prompt->max_tokens; /* else it is as asked */
	Joined *joined = g->joined ? &g->joined[i % outputs] : NULL;

	if (joined) {
		if (text.size)
			buffer_add_word(&joined->text, text);
		joined->log_probability += output->log_probability;
		joined->cut |= cut;
	} else {
		write_line(g, text, output->log_probability, buffer_span(&l->later_fields));
		g->counts.outputs++;
		g->counts.cut += cut;
	}
	if (g->attention)
		attention_report(g->attention, g->predictor, &l->example, prompt->sequence, output,
		                 g->answered * (uint64_t)outputs + (uint64_t)(joined ? i % outputs : i) + 1);
}

/* Parts take no line's number, so that the samples of later lines do not depend on how many there were. */
void generator_flush(Generator *g)
{
	const Decoding *d = &g->options->decoding;
	const uint64_t first = g->joined ? hash_pair(g->answered, 1) + g->parts : g->answered;
	Output *outputs = NEW(Output, g->count * d->outputs);

	beam_search(g->predictor, d, g->prompts, g->count, first, outputs);
	for (int i = 0; i < g->count * d->outputs; i++) {
		take_output(g, i, &outputs[i]);
		free(outputs[i].ids.at);
	}
	free(outputs);
	*(g->joined ? &g->parts : &g->answered) += (uint64_t)g->count;
	g->count = g->tokens = 0;
	output_flush(g->out);
}

void generator_seek(Generator *g, uint64_t lines_before)
{
	g->answered = lines_before;
}

GenerateCounts generator_take_counts(Generator *g)
{
	const GenerateCounts counts = g->counts;

	g->counts = (GenerateCounts){0};
	return counts;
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
	free(g->stopped.at);
	free(g->filled.at);
	free(g->is_inner);
	free(g->rules.novel.first_factors);
	free(g);
	return counts;
}
