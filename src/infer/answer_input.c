#include "infer/answer_input.h"

#include <inttypes.h>

#include "infer/document.h"
#include "infer/model_detect.h"
#include "infer/shared_generator.h"
#include "io/format.h"
#include "io/reader.h"

typedef struct {
	SharedGenerator *shared; /* or NULL, and then there is a generator */
	Generator *generator;
	const Predictor *predictor;
	const GenerateOptions *options;
	bool has_advised; /* on the input, which is done once */
} Session;

static void offer_tasks(Session *s, Span line)
{
	const TaskPrefixes prefixes = s->options->prefixes;
	Buffer list = {0};

	if (s->has_advised || s->options->source_template || !prefixes.count || !line.size)
		return;
	for (size_t i = 0; i < prefixes.count; i++)
		if (span_starts(line, prefixes.at[i]))
			return;
	for (size_t i = 0; i < prefixes.count; i++)
		buffer_printf(&list, "%s'%s{}'", !i ? "" : i + 1 < prefixes.count ? ", " : " or ", prefixes.at[i]);
	warning("the model expects its task before the text: give --template %s", buffer_string(&list));
	s->has_advised = true;
	free(list.at);
}

static void answer_arguments(Session *s, TextList prompts)
{
	for (size_t i = 0; i < prompts.count; i++) {
		const Span prompt = span_of(prompts.at[i]);

		if (utf8_valid_prefix(prompt) < prompt.size || strchr(prompts.at[i], '\n'))
			fail_usage("a --prompt must be one line of UTF-8");
		offer_tasks(s, prompt);
		const char *fault = generator_add(s->generator, prompt);

		if (fault)
			fail("%s", fault);
	}
}

#define ONE_TEXT "to answer it as one text, use: tok --whole FILE | gen ..."

/* Choosing from each line of a document is of no use, but translating each may be, and so may whatever a pipe brings.
 */
static void check_for_document(Session *s, Reader *in, const char *path)
{
	const bool chooses = summarises(s->predictor);

	if (!chooses && !s->options->context)
		return;
	if (format_has_markup(format_by_name(path)))
		fail_usage("%s has markup, and gen answers each line by itself: " ONE_TEXT, path);
	if (s->has_advised || !starts_as_prose(reader_peek(in, 1)))
		return;
	if (chooses && strcmp(path, "-") != 0)
		fail_usage("%s looks like a document, and gen answers each line by itself: " ONE_TEXT
		           " (for its lines, give it on stdin)",
		           path);
	warning("%s looks like a document, and gen answers each line by itself: " ONE_TEXT, reader_name(in));
	s->has_advised = true;
}

static void answer_line(Session *s, const Reader *in, Span line)
{
	if (s->shared) {
		shared_generator_add(s->shared, in, line);
		if (!reader_ready(in))
			shared_generator_flush(s->shared);
		return;
	}
	const char *fault = generator_add(s->generator, line);

	if (fault)
		reader_fail(in, "%s", fault);
	if (!reader_ready(in))
		generator_flush(s->generator);
}

static void answer_file(Session *s, const char *path)
{
	Reader *in = is_model_folder(path) ? NULL : reader_open_file(path);

	if (!in || starts_as_model(reader_peek(in, 1)))
		fail("%s is a model, not text: gen takes one model, and then files of prompts",
		     in ? reader_name(in) : path);
	check_for_document(s, in, path);
	for (Span line; reader_line(in, &line);) {
		offer_tasks(s, line);
		answer_line(s, in, line);
	}
	reader_close(in);
}

static void report(const Session *s, GenerateCounts counts)
{
	enum { TELLING_LINES = 5 };

	if (counts.parted)
		warning("%" PRIu64
		        " text%s longer than the %d tokens that the model reads at once, and answered in parts",
		        counts.parted, counts.parted == 1 ? " was" : "s were", s->options->context);
	if (counts.windowed)
		warning("the model read only the end of %" PRIu64 " prompt%s, since its context is %d tokens",
		        counts.windowed, counts.windowed == 1 ? "" : "s", s->predictor->processor->positions);
	if (counts.cut)
		warning("%" PRIu64 " of %" PRIu64
		        " outputs reached the limit on tokens and were cut there (see --max-tokens)",
		        counts.cut, counts.outputs);
	if (!s->has_advised && counts.unshortened == counts.outputs && counts.outputs >= TELLING_LINES)
		warning("no line had a sentence to leave out; if the input is a document, " ONE_TEXT);
}

void answer_input(Predictor *p, const GenerateOptions *o, TextList prompts, char *const *paths, FILE *out)
{
	Session s = {.shared = prompts.count ? NULL : shared_generator_new(p, o, out), .predictor = p, .options = o};

	if (!s.shared)
		s.generator = generator_new(p, o, out);
	if (prompts.count)
		answer_arguments(&s, prompts);
	else
		for (char *const *path = source_paths(paths); *path; path++)
			answer_file(&s, *path);
	report(&s, s.shared ? shared_generator_close(s.shared) : generator_close(s.generator));
}
