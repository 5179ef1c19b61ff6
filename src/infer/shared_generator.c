#include "infer/shared_generator.h"

#include "infer/job_pool.h"
#include "io/output.h"

enum { JOB_BYTES = 28 << 10 /* of text, which is seldom more than one of the generator's batches */ };

/* A job is the number of lines before it, and then for each line its place in the input, a NUL, the line and a NUL.
 * A result is this, and then the output or what is wrong.
 */
typedef struct {
	GenerateCounts counts;
	bool failed;
} Outcome;

struct SharedGenerator {
	JobPool *pool;
	FILE *out;
	Buffer job;
	int job_lines, most_lines;
	size_t job_bytes;
	uint64_t lines;
	GenerateCounts counts;
	/* Whoever runs a job uses its own copy of these. */
	Generator *generator;
	FILE *answers;
	char *text; /* of `answers` */
	size_t size;
};

static void answer_job(void *context, Span job, Buffer *result)
{
	SharedGenerator *g = context;
	char *fault = NULL;

	generator_seek(g->generator, *(const uint64_t *)job.data);
	rewind(g->answers);
	for (Span rest = span_skip(job, sizeof(uint64_t)), place, line;
	     !fault && span_field(&rest, 0, &place) && span_field(&rest, 0, &line);) {
		const char *problem = generator_add(g->generator, line);

		fault = problem ? string_printf("%s: %s", place.data, problem) : NULL;
	}
	if (!fault)
		generator_flush(g->generator);
	const Outcome outcome = {.counts = generator_take_counts(g->generator), .failed = fault};

	buffer_add(result, (Span){.data = (const char *)&outcome, .size = sizeof outcome});
	buffer_add(result, fault ? span_of(fault) : (Span){.data = g->text, .size = g->size});
	free(fault);
}

SharedGenerator *shared_generator_new(Predictor *p, const GenerateOptions *options, FILE *out)
{
	SharedGenerator *g = NEW(SharedGenerator, 1);

	if (!p || options->attention_path || !(g->pool = job_pool_new(answer_job, g))) {
		free(g);
		return NULL;
	}
	g->out = out;
	g->most_lines = p->batch_size / MAX(options->decoding.beam, options->decoding.outputs);
	if (!(g->answers = open_memstream(&g->text, &g->size)))
		fail("out of memory");
	g->generator = generator_new(p, options, g->answers);
	return g;
}

static bool write_oldest(SharedGenerator *g)
{
	Span job, result;

	if (!job_pool_take(g->pool, &job, &result))
		return false;
	const Outcome *outcome = (const Outcome *)result.data;
	const Span text = span_skip(result, sizeof *outcome);

	if (outcome->failed)
		fail("%.*s", (int)text.size, text.data);
	generate_counts_add(&g->counts, outcome->counts);
	output_write(g->out, text);
	output_flush(g->out);
	return true;
}

static void queue_job(SharedGenerator *g)
{
	if (g->job_lines && !job_pool_add(g->pool, buffer_span(&g->job)))
		write_oldest(g);
	g->job.count = g->job_bytes = 0;
	g->job_lines = 0;
}

void shared_generator_add(SharedGenerator *g, const Reader *in, Span line)
{
	if (!g->job_lines)
		buffer_add(&g->job, (Span){.data = (const char *)&g->lines, .size = sizeof g->lines});
	buffer_printf(&g->job, "%s:%zu", reader_name(in), reader_line_number(in));
	buffer_put(&g->job, 0);
	buffer_add(&g->job, line);
	buffer_put(&g->job, 0);
	g->lines++;
	g->job_bytes += line.size;
	if (++g->job_lines >= g->most_lines || g->job_bytes >= JOB_BYTES)
		queue_job(g);
}

void shared_generator_flush(SharedGenerator *g)
{
	queue_job(g);
	while (write_oldest(g))
		continue;
}

GenerateCounts shared_generator_close(SharedGenerator *g)
{
	shared_generator_flush(g);
	const GenerateCounts counts = g->counts;

	job_pool_free(g->pool);
	generator_close(g->generator);
	fclose(g->answers);
	free(g->text);
	free(g->job.at);
	free(g);
	return counts;
}
