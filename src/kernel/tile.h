/* tile.h: the innermost loop of a product, which holds a tile of C in registers.
 *
 * A template: matmul.c includes it once for each vector width, defining TILE(name) (which makes a name its own),
 * TILE_TARGET, LANES (floats in a vector), VECTORS (vectors across a tile) and ADD_PAIRS(sum, a, b) (a statement that
 * adds the dot products of pairs of 16-bit integers). ADD_INTO serves every width.
 */

typedef float TILE(Floats) __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int32_t TILE(Pairs) __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));

/* `sums` holds floats or integers, as the precision says. */
__attribute__((target(TILE_TARGET))) INLINED void
TILE(accumulate)(TILE(Pairs) sums[][VECTORS], const Tile *t, const int rows, const bool wide, const Precision precision)
{
	typedef TILE(Pairs) Pairs;
	const ptrdiff_t across = wide ? 0 : t->a_row_stride, strip = t->strip, along = t->a_depth_stride;
	const float *a = t->a, *b = t->b + (precision == PRECISION_32 ? 0 : LANES * VECTORS);
	const uintptr_t ahead_step = t->ahead_step;
	uintptr_t ahead = t->ahead;

	PRAGMA(GCC unroll 4)
	for (int k = t->depth; k > 0; k--, ahead += ahead_step, a += along, b += LANES * VECTORS) {
		Pairs row[VECTORS];

		if (!wide)
			__builtin_prefetch((const void *)ahead, 0, 2); // NOLINT(performance-no-int-to-ptr)
		UNROLLED
		for (int i = 0; i < rows; i++) {
			UNROLLED
			for (int v = 0; v < VECTORS; v++)
				if (wide || i == 0)
					row[v] = ((const Pairs *)(b + i * strip))[v];
			const Pairs x = (Pairs){0} + *(const Item *)(a + i * across);

			UNROLLED
			for (int v = 0; v < VECTORS; v++) {
				Pairs sum = sums[i][v];

				if (precision == PRECISION_32)
					ADD_INTO(sum, vfmadd231ps, x, row[v]);
				else
					ADD_PAIRS(sum, x, row[v]);
				sums[i][v] = sum;
			}
		}
	}
}

__attribute__((target(TILE_TARGET))) INLINED void TILE(compute)(const Tile *t, const int rows, const bool wide,
                                                                const Precision precision)
{
	typedef TILE(Floats) Floats;
	TILE(Pairs) sums[TILE_ROWS][VECTORS];

	UNROLLED
	for (int i = 0; i < rows; i++) {
		__builtin_prefetch(t->c + i * t->c_stride);
		__builtin_prefetch(t->c + i * t->c_stride + LANES * VECTORS - 1);
		UNROLLED
		for (int v = 0; v < VECTORS; v++)
			sums[i][v] = (TILE(Pairs)){0};
	}
	TILE(accumulate)(sums, t, rows, wide, precision);
	UNROLLED
	for (int i = 0; i < rows; i++) {
		const Floats *start = (const Floats *)(t->start + i * t->start_stride);
		const Floats *steps = (const Floats *)(t->b + (wide ? i * t->strip : 0));

		UNROLLED
		for (int v = 0; v < VECTORS; v++) {
			Floats sum = (Floats)sums[i][v];

			if (precision != PRECISION_32)
				sum = __builtin_convertvector(sums[i][v], Floats) * t->a_steps[wide ? 0 : i] * steps[v];
			((Floats *)(t->c + i * t->c_stride))[v] = start[v] + sum;
		}
	}
}

/* A copy of the loop for each number of rows keeps the sums in registers. */
__attribute__((target(TILE_TARGET))) INLINED void TILE(by_rows)(const Tile *t, const Precision precision)
{
	switch (t->rows) {
	case WIDE_TILE:
		TILE(compute)(t, WIDE_STRIPS, true, precision);
		break;
	case 1:
		TILE(compute)(t, 1, false, precision);
		break;
	case 2:
		TILE(compute)(t, 2, false, precision);
		break;
	case 3:
		TILE(compute)(t, 3, false, precision);
		break;
	case 4:
		TILE(compute)(t, 4, false, precision);
		break;
	case 5:
		TILE(compute)(t, 5, false, precision);
		break;
	default:
		TILE(compute)(t, TILE_ROWS, false, precision);
	}
}

__attribute__((target(TILE_TARGET))) static void TILE(tile)(const Tile *t)
{
	if (t->precision == PRECISION_32)
		TILE(by_rows)(t, PRECISION_32);
	else
		TILE(by_rows)(t, PRECISION_16);
}

#undef TILE
#undef TILE_TARGET
#undef LANES
#undef VECTORS
#undef ADD_PAIRS
