/* parallel_reader.h: reads systems' hypotheses and their references side by side, a line of each file at a time.
 *
 * Without reference files, the fields after a hypothesis are its references. Files that are empty, differ in length or
 * have the wrong fields exit: no line is ever scored against another's reference.
 */
#pragma once
#include "base/cli.h"
#include "io/reader.h"
#include "metric/metric.h"

typedef struct Lineup Lineup;

/* The paths are borrowed until close; `ref_paths` is NULL-terminated. Without `needs_refs` only field 1 is read. */
Lineup *lineup_open(TextList hyp_paths, char *const *ref_paths, bool needs_refs);
/* A line for each system, valid until the next call, or NULL at the end. */
const Line *lineup_next(Lineup *l);
const Reader *lineup_reader(const Lineup *l, size_t system);
void lineup_close(Lineup *l);
