/* bertscore_baseline.h: the bert-score package's baseline files, which give what unrelated texts score at each layer.
 */
#pragma once
#include "metric/rouge.h"

/* Reads CSV with the header LAYER,P,R,F. Any other file, or one without the layer, exits. */
double bertscore_baseline_read(const char *path, int layer, RougeMeasure measure);
