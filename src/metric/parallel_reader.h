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

/* The paths are borrowed until close; `ref_paths` is NULL-terminated. Without `needs_refs` only field 1 is read. */
ParallelReader *parallel_reader_open(TextList hyp_paths, char *const *ref_paths, bool needs_refs);
/* A line for each system, valid until the next call, or NULL at the end. */
const MetricInput *parallel_reader_next(ParallelReader *l);
const Reader *parallel_reader_file(const ParallelReader *l, size_t system);
void parallel_reader_close(ParallelReader *l);
