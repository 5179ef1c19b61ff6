/* inputs.h: the files that a command reads, so that a log's results are not reused after one of them has changed.
 *
 * A file counts if the command, a choice or --transfer names it, and it stays as it is while trials run. One that
 * changes then is taken for an output.
 */
#pragma once
#include <jansson.h>
#include <time.h>

#include "base/option.h"
#include "search/trial.h"

typedef struct InputFiles InputFiles;

/* Notes the named files as they are before any trial runs. `log` is left out. */
InputFiles *inputs_find(const Problem *p, TextList transferred, const char *log);
/* The path of a file whose contents differ from its entry in `record`, or NULL. */
const char *inputs_changed(const InputFiles *f, const json_t *record);
/* The path of a file that was written after `time`, or NULL. */
const char *inputs_newer(const InputFiles *f, struct timespec time);
/* Forgets the files that have been written since they were found, and returns a new record of the rest: an object with
 * `size`, `modified` and `crc32` for each path. Files in `previous`, which may be NULL, get a warning if they changed.
 */
json_t *inputs_record(InputFiles *f, const json_t *previous);
void inputs_free(InputFiles *f);
