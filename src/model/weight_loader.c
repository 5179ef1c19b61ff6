#include "model/weight_loader.h"

Stored stored_floats(const Frame *f, const char *name, int rows, int cols)
{
	const FrameTensor t = frame_get_floats(f, name, (size_t)rows, (size_t)cols);

	return (Stored){.data = t.data,
	                .type = t.type == FRAME_F32   ? STORED_F32
	                        : t.type == FRAME_F16 ? STORED_F16
	                                              : STORED_BF16};
}

void model_read_weights(Model *m, const Frame *f, WeightNamer *name_of)
{
	Network *n = &m->network;
	const size_t count = n->weights.list.count;
	Stored *stored = NEW(Stored, count);
	float *offsets = NEW(float, count);

	for (size_t i = 0; i < count; i++) {
		const Weight *weight = n->weights.list.at[i];

		offsets[i] = -0.f; /* adding this changes no value, not even the sign of a zero */
		char *name = name_of ? name_of(m, weight, f, &offsets[i]) : string_printf("%s", weight->name);

		if (name)
			stored[i] = stored_floats(f, name, weight->tensor.value.rows, weight->tensor.value.cols);
		free(name);
	}
	weights_allocate(&n->weights);
	float *scratch = weights_scratch(&n->weights);

	for (size_t i = 0; i < count; i++) {
		if (stored[i].data)
			weight_load(n->weights.list.at[i], stored[i], offsets[i], n->options.precision, scratch);
		frame_release(f);
	}
	free(scratch);
	if (n->head && n->head->pack)
		n->head->pack(n->head, &n->arena, n->options.precision);
	free(stored);
	free(offsets);
}
