/* pointwise.h: activations, dropout and layer normalisation. Each backward adds into dx. */
#pragma once
#include <stdint.h>

#include "kernel/mat.h"

typedef enum { RELU, TANH, GELU /* the tanh form */, SIGMOID, EXACT_GELU } Activation;

void mat_activate(Mat y, Mat x, Activation f);
void mat_activate_backward(Mat dx, Mat dy, Mat x, Activation f);

typedef struct {
	float rate; /* of dropping, below 1 */
	uint64_t seed;
	const int *groups; /* rows of one group share a mask; NULL gives each row its own */
} Mask;

/* y = base + x where the mask keeps it, divided by 1 - rate. `base` may be absent, or y itself. */
void mat_drop(Mat y, Mat base, Mat x, Mask mask);

void mat_column_moments(float *means, float *deviations, Mat x); /* a column that does not vary gets a tiny deviation */
void mat_standardise(Mat y, Mat x, const float *means, const float *deviations); /* y = (x - mean) / deviation */
void mat_scale_columns(Mat y, Mat x, const float *scales);

/* y = (x - mean) / sqrt(variance + epsilon) (1 + gain) + bias, row by row. `moments` [rows, 2] is kept for backward. */
void mat_layer_norm(Mat y, Mat moments, Mat x, const float *gain, const float *bias, float epsilon);
void mat_layer_norm_backward(Mat dx, float *d_gain, Mat dy, Mat moments, Mat x, const float *gain);
