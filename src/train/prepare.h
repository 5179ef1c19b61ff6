/* prepare.h: from the user's choices and the text to a model that is ready to train. */
#pragma once
#include "data/corpus.h"
#include "model/model.h"

typedef struct {
	const char *init;                 /* or NULL */
	const Architecture *architecture; /* or NULL */
	const char *source_template;      /* or NULL for that of `init` */
	bool paper;
	Recipe given;
	bool is_given[RECIPE_OPTIONS]; /* by option: whether `given` holds the user's value */
} ModelRequest;

bool request_gives_rate(const ModelRequest *r);

/* Settings come from the user, else the model named by --init, else the paper or the architecture's defaults for this
 * much text. It also splits the corpus, unless that has held-out records already.
 */
Model *prepare_model(const ModelRequest *r, Corpus *c);
