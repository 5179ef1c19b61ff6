/* stopping.h: judging a trial from the start of its learning curve, beside `count` finished trials. */
#pragma once
#include "search/trial.h"

/* Whether to give up on a curve at its latest row. Never true of the best trial so far. */
bool stopping_is_due(const Curve *curve, const Trial *finished, size_t count);
/* The loss that each trial had or, if it was stopped, would likely have reached; NaN for none. The caller frees it. */
double *stopping_final_losses(const Trial *finished, size_t count);
