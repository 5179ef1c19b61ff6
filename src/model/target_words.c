#include "model/target_words.h"

void target_words_store(const TargetWords *w, FrameWriter *out)
{
	piece_lexicon_store(&w->lexicon, out, "target_words");
	frame_put(out, "copy_rates", FRAME_VECTOR(FRAME_F32, w->copy_rates, WORD_KINDS));
}

TargetWords *target_words_load(const Frame *f, Id vocab_size)
{
	if (!frame_has(f, "copy_rates"))
		return NULL;
	TargetWords *w = NEW(TargetWords, 1);

	w->lexicon = piece_lexicon_load(f, "target_words", vocab_size);
	memcpy(w->copy_rates, frame_get_exactly(f, "copy_rates", FRAME_F32, WORD_KINDS), sizeof w->copy_rates);
	return w;
}

void target_words_free(TargetWords *w)
{
	if (w)
		piece_lexicon_free(&w->lexicon);
	free(w);
}
