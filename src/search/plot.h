/* plot.h: each parameter against the objective, drawn as SVG by gnuplot. Two objectives also get their front. */
#pragma once
#include "io/output.h"
#include "search/trial.h"

void plot_trials(FILE *out, const Problem *p, const Trials *trials); /* at least one trial must have a loss */
