/* log.h: the file of finished trials, from which a search resumes. man/woa.1 defines its format.
 *
 * A line is on disk before log_add returns. One truncated by a kill or a full disk is dropped when the log next opens.
 */
#pragma once
#include "base/option.h"
#include "search/trial.h"

typedef struct Log Log;

/* Creates or locks the file and reads its trials. It exits, changing nothing, unless this is a log of this problem.
 * The ranges may differ from the log's, if they hold all its trials.
 */
Log *log_open(const char *path, const Problem *problem, Trials *trials);
/* Reads the problem too, and neither locks nor changes the file. The problem's goals last until log_close. */
Log *log_read(const char *path, Problem *problem, Trials *trials);
bool log_has_other_ranges(const Log *log); /* than those of its latest trial */
/* Exits if a file that the command reads has changed since the logged trials, unless `allow_changed`. Call it once,
 * before any trial runs.
 */
void log_check_inputs(Log *log, TextList transferred, bool allow_changed);
void log_add(Log *log, size_t number, const Trial *trial, const char *host); /* `host` is NULL for this machine */
void log_undo(Log *log); /* removes what was added since it opened */
void log_close(Log *log);
