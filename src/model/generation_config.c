#include "model/generation_config.h"

void generation_config_store(const GenerationConfig *g, FrameWriter *w)
{
	frame_put_text(w, "gen.min-tokens", "%d", g->min_tokens);
	frame_put_text(w, "gen.no-repeat", "%d", g->no_repeat);
	frame_put_text(w, "gen.sentences", "%d", g->sentences);
}

static int count_at(const Frame *f, const char *key)
{
	return frame_text(f, key) ? frame_int(f, key, 0, 1000000) : 0;
}

GenerationConfig generation_config_load(const Frame *f)
{
	return (GenerationConfig){.min_tokens = count_at(f, "gen.min-tokens"),
	                          .no_repeat = count_at(f, "gen.no-repeat"),
	                          .sentences = count_at(f, "gen.sentences")};
}
