/* presets.h: default settings for training. The LSTM baselines share theirs with CANBLWO.
 */
#pragma once
#include "model/model.h"

#define NEXT_WORD_SHAPE " embedding=256 hidden=256 layers=1 growth=1 tie=on span=64"

/* The paper names no optimiser: Adam on about 200 prefixes a step, for a fixed number of epochs, with nothing held out.
 */
#define NEXT_WORD_PAPER                                                                                                \
	" vocab-size=10622 min-count=1 batch=8 lr=0.001 clip=0 epochs=50 patience=0 keep=last hold-out=0"

/* The summariser's plain SGD, a record at a time, on the loss summed over the summary (its Eq. 5). */
#define SUMMARISER_PAPER                                                                                               \
	"min-count=1 optimiser=sgd batch=1 lr=0.05 loss=record clip=5 epochs=30 patience=0 keep=last hold-out=0"

extern const SizePreset next_word_tiers[];

Settings recipe_default(const Architecture *a, uint64_t tokens); /* for a text of this size */
Settings recipe_paper(const Architecture *a);
