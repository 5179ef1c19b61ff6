/* precision.h: the option that the programs which run a model share. */
#pragma once
#include "cmd/cli.h"
#include "kernel/matmul.h"

static inline Option precision_option(int *precision) /* a Precision */
{
	static const char *const names[] = {"32", "16", "8", NULL};

	return (Option){0, "precision", "bits of a model's products", OPT_CHOICE(precision, names)};
}
