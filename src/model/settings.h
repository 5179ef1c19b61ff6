/* settings.h: every hyper-parameter. One table makes each a flag of `train` and an entry in a model's metadata. */
#pragma once
#include "base/option.h"
#include "io/frame.h"

enum { OFF, ON };
enum { OPTIMISER_ADAM, OPTIMISER_SGD };
enum { LOSS_TOKEN, LOSS_RECORD };
enum { CASE_EXACT, CASE_USUAL, CASE_SENTENCE, CASE_TITLE }; /* all but the first read words in lower case */
enum { KEEP_BEST, KEEP_LAST };

typedef struct {
	/* The shape of the network. An architecture uses only some. */
	int embedding, hidden, layers, growth, backward, window;
	int kernel, filters, pool, activation;
	int heads, span, pointer, tie, residual;
	int spelling, features, letter_case;

	int vocab_size, min_count, mix, mix_budget;
	double dropout, input_dropout, weight_dropout, word_dropout, weight_decay;
	int optimiser, loss, batch, sample, precision, freeze;
	double lr, cooldown, clip, average;
	int epochs, patience, keep;
	double hold_out;
	uint64_t seed;
} Settings;

enum { SETTING_COUNT = 42 };

/* Fills options[0 .. SETTING_COUNT) with a table that points into `s`. */
void settings_options(Settings *s, Option *options);
bool settings_is_shape(int index);
/* Applies a list such as "hidden=256 tie=on". */
void settings_apply(Settings *s, const char *list);
bool settings_listed(const char *list, const char *name);
void settings_copy(Settings *to, const Settings *from, int index);
/* The name of a setting in which they differ, or NULL. */
const char *settings_differ(const Settings *a, const Settings *b);

void settings_store(const Settings *s, FrameWriter *w);
Settings settings_load(const Frame *f); /* exits if one is missing or out of range */
/* The values that hold unless an architecture says otherwise; each part of a network that can be off is off. */
Settings settings_base(void);
