/* problem.h: a Problem from the words of a command line. Mistakes exit as bad usage. */
#pragma once
#include "base/option.h"
#include "search/trial.h"

#define MAX_PARAMETERS 64 /* with the budget */

/* `ranges` are NAME=RANGE, as is `budget` unless it is NULL, and `starts` NAME=VALUE. One word of `command` is a
 * script; several are a program's. The goals must be set already.
 */
void problem_parse(Problem *p, TextList ranges, const char *budget, TextList starts, char *const *command);
void problem_free(Problem *p);
