#include "arch/presets.h"

const SizePreset next_word_tiers[] = {
	{0,
         "dropout=0.4 input-dropout=0.65 weight-dropout=0.3 word-dropout=0.05 weight-decay=0.25 lr=0.006 cooldown=0.5 "
         "sample=512 batch=4 epochs=24 patience=6"},
	{15000, "batch=16 epochs=16"},
	{150000, "input-dropout=0.5 dropout=0.3 weight-decay=0.15 lr=0.005 batch=24 epochs=12"},
	{500000, "input-dropout=0.35 dropout=0.2 weight-dropout=0.1 word-dropout=0.02 weight-decay=0.08 lr=0.004 "
                 "batch=32 epochs=8"},
	{3000000,
         "input-dropout=0.1 dropout=0.05 weight-dropout=0 weight-decay=0.03 lr=0.003 batch=64 sample=1024 epochs=4"},
	{30000000, "input-dropout=0 dropout=0 weight-decay=0.01 epochs=1"},
	{0},
};

Settings recipe_default(const Architecture *a, uint64_t tokens)
{
	Settings s = settings_base();

	settings_apply(&s, a->shape);
	for (const SizePreset *tier = a->tiers; tier->settings && tokens >= tier->tokens; tier++)
		settings_apply(&s, tier->settings);
	return s;
}

Settings recipe_paper(const Architecture *a)
{
	Settings s = settings_base();

	settings_apply(&s, a->paper);
	return s;
}
