/* stopped_run.h: the settings of the run that --resume carries on, which outlast a change of the defaults. */
#pragma once
#include "arch/architecture.h"

/* Plain data, which one rank can send to the others. {0} is no run. */
typedef struct {
	char architecture[32];
	Recipe recipe;
} StoppedRun;

StoppedRun stopped_run_of(const char *output); /* from the checkpoint beside it, or {0}; a damaged one exits */
/* If the run was of this architecture, its settings replace those that are not given. */
void stopped_run_apply(const StoppedRun *run, const Architecture *a, const bool *is_given, Recipe *recipe);
