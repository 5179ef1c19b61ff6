/* hadamard.h: the product of two matrices, entry by entry. */
#pragma once
#include "kernel/mat.h"

void mat_hadamard(Mat y, Mat base, Mat x, Mat z); /* y = base + x z; `base` may be absent, or y itself */
