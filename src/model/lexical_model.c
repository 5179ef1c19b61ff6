#include "model/lexical_model.h"

void lexical_model_store(const LexicalModel *m, FrameWriter *w)
{
	frame_put(w, "lexical_model.starts", FRAME_VECTOR(FRAME_U32, m->starts, (size_t)m->size + 1));
	frame_put(w, "lexical_model.sources", FRAME_VECTOR(FRAME_U32, m->sources, m->starts[m->size]));
	frame_put(w, "lexical_model.links", FRAME_VECTOR(FRAME_F32, m->links, m->starts[m->size]));
	frame_put(w, "lexical_model.leaks", FRAME_VECTOR(FRAME_F32, m->leaks, m->size));
}

static bool are_probabilities(const float *p, size_t count)
{
	bool valid = true;

	for (size_t i = 0; i < count; i++)
		valid &= p[i] > 0 && p[i] < 1;
	return valid;
}

LexicalModel *lexical_model_load(const Frame *f)
{
	if (!frame_has(f, "lexical_model.leaks"))
		return NULL;
	LexicalModel *m = NEW(LexicalModel, 1);
	const size_t size = frame_get(f, "lexical_model.leaks", FRAME_F32).rows;

	m->size = (Id)size;
	m->leaks = frame_copy(f, "lexical_model.leaks", FRAME_F32, size);
	m->starts = frame_copy(f, "lexical_model.starts", FRAME_U32, size + 1);
	m->sources = frame_copy(f, "lexical_model.sources", FRAME_U32, m->starts[size]);
	m->links = frame_copy(f, "lexical_model.links", FRAME_F32, m->starts[size]);
	bool valid = size >= ID_FIRST_WORD && are_probabilities(m->leaks, size) &&
	             are_probabilities(m->links, m->starts[size]);

	for (size_t i = 0; i < size; i++)
		valid &= m->starts[i] <= m->starts[i + 1];
	if (!valid)
		frame_fail(f, "damaged: the lexical model is out of range");
	return m;
}

void lexical_model_free(LexicalModel *m)
{
	if (!m)
		return;
	free(m->starts);
	free(m->sources);
	free(m->links);
	free(m->leaks);
	free(m);
}
