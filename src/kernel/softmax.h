/* softmax.h: from scores to probabilities, and the loss that follows. */
#pragma once
#include "kernel/mat.h"

/* A softmax over each of `parts` equal parts of every row. y may be x. */
void mat_softmax(Mat y, Mat x, int parts);
void mat_softmax_backward(Mat dx, Mat dy, Mat y, int parts); /* dx += y (dy - y . dy) */

/* One row of a loss, -log(share softmax(z)[target] + rest). A plain softmax has share 1 and rest 0. */
typedef struct {
	int target; /* a column, or -1 if the softmax cannot give it */
	float share, rest;
	float smoothing;   /* the gradient aims at this much less for the target, spread over all columns; no result
	                      changes */
	double own, total; /* results: softmax(z)[target], and the whole probability */
	int best;          /* results: the column of the largest z, */
	float best_own;    /* and its softmax */
} LossRow;

/* Fills in the results, and replaces z by the gradient of the losses' sum times `weight`. */
void mat_softmax_loss(Mat z, LossRow *rows, float weight);

int row_best(const float *x, int n);                     /* the first of the largest */
int row_first_above(const float *x, int n, float bound); /* or n; for bound >= 0 */
double row_total(const float *x, int n);
void row_power(float *p, int n, float exponent);                 /* p = (p / max p)^exponent, for p >= 0 */
void row_mix(float *p, float a, const float *q, float b, int n); /* p = a p + b q */
