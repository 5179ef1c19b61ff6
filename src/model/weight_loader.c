#include "model/weight_loader.h"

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
		const FrameTensor t =
			frame_get_floats(f, name, (size_t)weight->tensor.value.rows, (size_t)weight->tensor.value.cols);

		stored[i] = (Stored){t.data, t.type == FRAME_F32   ? STORED_F32
		                             : t.type == FRAME_F16 ? STORED_F16
		                                                   : STORED_BF16};
		free(name);
	}
	weights_allocate(&n->weights);
	float *scratch = weights_scratch(&n->weights);

	for (size_t i = 0; i < count; i++) {
		weight_load(n->weights.list.at[i], stored[i], offsets[i], n->options.precision, scratch);
		frame_release(f);
	}
	free(scratch);
	if (n->head && n->head->pack)
		n->head->pack(n->head, &n->arena, n->options.precision);
	free(stored);
	free(offsets);
}
