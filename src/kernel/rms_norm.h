/* rms_norm.h: root mean square normalisation (Zhang and Sennrich, 2019). */
#pragma once
#include "kernel/mat.h"

/* y = x / sqrt(mean(x^2) + epsilon) (1 + gain), row by row. `scales` [rows] is kept for backward. */
void mat_rms_norm(Mat y, float *scales, Mat x, const float *gain, float epsilon);
/* Adds into dx, and into d_gain unless that is NULL. */
void mat_rms_norm_backward(Mat dx, float *d_gain, Mat dy, const float *scales, Mat x, const float *gain);
