#include "metric/parallel_reader.h"

#include "base/arena.h"

enum { SAMPLE_LINES = 1000, SAMPLE_BYTES = 1 << 17 };

typedef struct {
	Reader *reader;
	Span text;
	bool ended;
} LineFile;

struct ParallelReader {
	ARRAY(LineFile) inputs; /* the systems, then the reference files */
	size_t system_count;
	bool needs_refs;
	SpanList refs;
	MetricInput *lines;
	ARRAY(MetricInput) sample; /* [lines, systems] */
	size_t replayed;           /* entries of the sample */
	Arena sampled_text;
};

static void add_input(ParallelReader *l, const char *path, bool *stdin_taken)
{
	if (strcmp(path, "-") == 0) {
		if (*stdin_taken)
			fail_usage("stdin can be only one of the inputs (--hyp names a file of hypotheses)");
		*stdin_taken = true;
	}
	ARRAY_PUSH(l->inputs, (LineFile){.reader = reader_open_file(path)});
}

ParallelReader *parallel_reader_open(TextList hyp_paths, char *const *ref_paths, bool needs_refs)
{
	ParallelReader *l = NEW(ParallelReader, 1);
	bool stdin_taken = false;

	l->system_count = hyp_paths.count;
	l->needs_refs = needs_refs;
	l->lines = NEW(MetricInput, l->system_count);
	for (size_t i = 0; i < hyp_paths.count; i++)
		add_input(l, hyp_paths.at[i], &stdin_taken);
	for (; *ref_paths; ref_paths++)
		add_input(l, *ref_paths, &stdin_taken);
	return l;
}

static size_t count_to_end(LineFile *in)
{
	while (!in->ended)
		in->ended = !reader_line(in->reader, &in->text);
	return reader_line_number(in->reader);
}

static _Noreturn void refuse_lengths(LineFile *a, LineFile *b)
{
	const size_t in_a = count_to_end(a), in_b = count_to_end(b);

	fail("%s has %zu line%s, but %s has %zu", reader_name(a->reader), in_a, in_a == 1 ? "" : "s",
	     reader_name(b->reader), in_b);
}

static bool read_all(ParallelReader *l)
{
	LineFile *first = l->inputs.at;

	for (LineFile *in = first; in < first + l->inputs.count; in++) {
		in->ended = !reader_line(in->reader, &in->text);
		if (in->ended != first->ended)
			refuse_lengths(first, in);
	}
	if (first->ended && !reader_line_number(first->reader))
		fail("%s is empty: there is nothing to score", reader_name(first->reader));
	return !first->ended;
}

/* A tab here may be in the text, or set off a source, an id or another reference. No guess is safe. */
static Span only_field(const LineFile *in)
{
	if (memchr(in->text.data, '\t', in->text.size))
		reader_fail(in->reader, "found a tab, but with reference files a line is one text (choose a field with "
		                        "cut, or make tabs spaces with tr)");
	return in->text;
}

static void take_files(ParallelReader *l)
{
	for (size_t i = 0; i < l->system_count; i++)
		l->lines[i].hyp = only_field(&l->inputs.at[i]);
	for (size_t i = l->system_count; i < l->inputs.count; i++)
		ARRAY_PUSH(l->refs, only_field(&l->inputs.at[i]));
}

/* Returns the fields after the system's hypothesis. Those of a blank line are one blank reference. */
static Span take_hypothesis(ParallelReader *l, size_t system)
{
	const LineFile *in = &l->inputs.at[system];
	Span rest = in->text;

	span_field(&rest, '\t', &l->lines[system].hyp);
	if (!rest.data && in->text.size && l->needs_refs)
		reader_fail(in->reader, "expected a hypothesis, a tab and a reference (or name a file of references)");
	return rest.data ? rest : span_of("");
}

static void take_fields(ParallelReader *l)
{
	Span rest = take_hypothesis(l, 0);

	for (size_t i = 1; i < l->system_count; i++)
		if (!span_equal(take_hypothesis(l, i), rest) && l->needs_refs)
			reader_fail(l->inputs.at[i].reader, "the references differ from those in %s",
			            reader_name(l->inputs.at[0].reader));
	for (Span ref; l->needs_refs && span_field(&rest, '\t', &ref);)
		ARRAY_PUSH(l->refs, ref);
}

static const MetricInput *read_lines(ParallelReader *l)
{
	if (l->inputs.at[0].ended || !read_all(l))
		return NULL;
	l->refs.count = 0;
	if (l->inputs.count > l->system_count)
		take_files(l);
	else
		take_fields(l);
	for (size_t i = 0; i < l->system_count; i++) {
		l->lines[i].refs = l->refs.at;
		l->lines[i].ref_count = l->refs.count;
	}
	return l->lines;
}

static Span keep(ParallelReader *l, Span text, size_t *bytes)
{
	*bytes += text.size + sizeof text;
	return (Span){memcpy(ARENA_NEW(&l->sampled_text, char, text.size + 1), text.data, text.size), text.size};
}

static bool inputs_ready(const ParallelReader *l)
{
	for (size_t i = 0; i < l->inputs.count; i++)
		if (!reader_ready(l->inputs.at[i].reader))
			return false;
	return true;
}

InputSample parallel_reader_sample(ParallelReader *l, bool wait)
{
	size_t count = 0, bytes = 0;

	for (; count < SAMPLE_LINES && bytes < SAMPLE_BYTES && (wait || !count || inputs_ready(l)) && read_lines(l);
	     count++) {
		Span *refs = ARENA_NEW(&l->sampled_text, Span, l->refs.count);

		for (size_t r = 0; r < l->refs.count; r++)
			refs[r] = keep(l, l->refs.at[r], &bytes);
		/* The hypotheses add no bytes, so that every system is judged with the same references in view. */
		for (size_t i = 0; i < l->system_count; i++) {
			const Span hyp = keep(l, l->lines[i].hyp, l->needs_refs ? &(size_t){0} : &bytes);

			ARRAY_PUSH(l->sample, (MetricInput){.hyp = hyp, .refs = refs, .ref_count = l->refs.count});
		}
	}
	return (InputSample){.lines = l->sample.at, .count = count, .systems = l->system_count};
}

bool parallel_reader_ready(const ParallelReader *l)
{
	return l->replayed < l->sample.count || inputs_ready(l);
}

const MetricInput *parallel_reader_next(ParallelReader *l)
{
	if (l->replayed == l->sample.count)
		return read_lines(l);
	l->replayed += l->system_count;
	return l->sample.at + l->replayed - l->system_count;
}

void parallel_reader_close(ParallelReader *l)
{
	for (size_t i = 0; i < l->inputs.count; i++)
		reader_close(l->inputs.at[i].reader);
	free(l->inputs.at);
	free(l->refs.at);
	free(l->lines);
	free(l->sample.at);
	arena_free(&l->sampled_text);
	free(l);
}
