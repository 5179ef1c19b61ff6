/* calibrate.h: packing a weight at 8 bits with a sample of its inputs, which lowers the error of rounding. */
#pragma once
#include "kernel/packed.h"

/* As mat_pack at PRECISION_8, where that needs storage. `sample` has some typical rows of the left operand. */
Packed mat_pack_calibrated(Mat b, bool transposed, Mat sample, float *storage);
