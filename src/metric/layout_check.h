/* layout_check.h: finds tables whose columns or rows are not what score takes them for.
 *
 * Ids, a header, quoted fields or CoNLL's columns exit. What may be meant, such as rows that share a hypothesis, gets a
 * warning.
 */
#pragma once
#include "metric/parallel_reader.h"

/* `name` is the hypotheses' file. `ref_paths` is NULL-terminated, and empty if the references are fields. */
void layout_check(InputSample sample, MetricList metrics, const char *name, char *const *ref_paths);
