#include "model/target_words.h"

int ids_compare(IdList a, IdList b)
{
	for (size_t i = 0; i < MIN(a.count, b.count); i++)
		if (a.at[i] != b.at[i])
			return a.at[i] < b.at[i] ? -1 : 1;
	return (a.count > b.count) - (a.count < b.count);
}

bool ids_start(IdList ids, IdList prefix)
{
	return ids.count >= prefix.count && memcmp(ids.at, prefix.at, prefix.count * sizeof(Id)) == 0;
}

uint32_t target_words_seek(const TargetWords *w, IdList prefix)
{
	uint32_t low = 0, high = w->count;

	while (low < high) {
		const uint32_t middle = low + (high - low) / 2;

		if (ids_compare(target_word(w, middle), prefix) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void target_words_store(const TargetWords *w, FrameWriter *out)
{
	frame_put(out, "target_words.starts", FRAME_VECTOR(FRAME_U32, w->starts, (size_t)w->count + 1));
	frame_put(out, "target_words.ids", FRAME_VECTOR(FRAME_U32, w->ids, w->starts[w->count]));
	frame_put(out, "target_words.copy_rates", FRAME_VECTOR(FRAME_F32, w->copy_rates, WORD_KINDS));
}

TargetWords *target_words_load(const Frame *f)
{
	if (!frame_has(f, "target_words.starts"))
		return NULL;
	TargetWords *w = NEW(TargetWords, 1);

	w->count = (uint32_t)MAX(frame_get(f, "target_words.starts", FRAME_U32).rows, 1) - 1;
	w->starts = frame_copy(f, "target_words.starts", FRAME_U32, (size_t)w->count + 1);
	w->ids = frame_copy(f, "target_words.ids", FRAME_U32, w->starts[w->count]);
	memcpy(w->copy_rates, frame_get_exactly(f, "target_words.copy_rates", FRAME_F32, WORD_KINDS),
	       sizeof w->copy_rates);
	for (uint32_t i = 0; i < w->count; i++)
		if (w->starts[i] >= w->starts[i + 1])
			frame_fail(f, "damaged: target_words.starts is out of order");
	return w;
}

void target_words_free(TargetWords *w)
{
	if (!w)
		return;
	free(w->starts);
	free(w->ids);
	free(w);
}
