/* parallel_reader.h: reads systems' hypotheses and their references side by side, a line of each file at a time.
 *
 * Without reference files, the fields after a hypothesis are its references. Files that are empty, differ in length or
 * have the wrong fields exit: no line is ever scored against another's reference.
 */
#pragma once
#include "base/option.h"
#include "io/reader.h"
#include "metric/metric.h"

typedef struct ParallelReader ParallelReader;

/* The first lines of the input. */
typedef struct {
	const MetricInput *lines; /* [count, systems] */
	size_t count, systems;
} InputSample;

static inline const MetricInput *sample_line(InputSample sample, size_t i)
{
	return sample.lines + i * sample.systems;
}

/* The paths are borrowed until close; `ref_paths` is NULL-terminated. Without `needs_refs` only field 1 is read. */
ParallelReader *parallel_reader_open(TextList hyp_paths, char *const *ref_paths, bool needs_refs);
/* Reads ahead, before the first parallel_reader_next, which gives these lines too. There is at least one, and they
 * last until close. Without `wait` the sample ends where more input would have to be waited for.
 */
InputSample parallel_reader_sample(ParallelReader *l, bool wait);
/* Whether the next line can be had without waiting. */
bool parallel_reader_ready(const ParallelReader *l);
/* A line for each system, valid until the next call, or NULL at the end. */
const MetricInput *parallel_reader_next(ParallelReader *l);
void parallel_reader_close(ParallelReader *l);
