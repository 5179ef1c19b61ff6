/* panels.h: how an operand of 32 or 16 bits lies in memory, which panels.c writes and matmul.c reads.
 *
 * It is cut into blocks of BLOCK_DEPTH rows, and each block into strips of a panel's columns, with zeros past the right
 * edge. A strip of floats holds its rows in turn. A strip of integers holds a row of steps and then rows of pairs, as
 * quantise.h describes them.
 */
#pragma once
#include "kernel/cpu.h"
#include "kernel/packed.h"

enum { BLOCK_DEPTH = 256, MIN_PANEL = 16, MAX_PANEL = 64 };

static inline int panel_cols(void)
{
	return product_path == PATH_AVX512 ? MAX_PANEL : MIN_PANEL;
}

ptrdiff_t strip_floats(Precision precision, int depth);
float *strip_at(Packed b, int row, int col); /* the one that starts there */
