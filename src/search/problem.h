/* problem.h: a Problem from the words of a command line. Mistakes exit as bad usage. */
#pragma once
#include "base/option.h"
#include "search/trial.h"

#define MAX_PARAMETERS 64

/* `ranges` are NAME=RANGE and `starts` NAME=VALUE. One word of `command` is a script; several are a program's. */
void problem_parse(Problem *p, TextList ranges, TextList starts, char *const *command);
void problem_free(Problem *p);
