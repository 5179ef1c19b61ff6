#include "kernel/calibrate.h"

#include "kernel/int8.h"

// NOLINTNEXTLINE(readability-non-const-parameter)
Packed mat_pack_calibrated(Mat b, bool transposed, Mat sample, float *storage)
{
	const Packed packed = {.source = b, .transposed = transposed, .precision = PRECISION_8, .panels = storage};

	int8_pack_for(packed, sample);
	return packed;
}
