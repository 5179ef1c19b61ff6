/* prepare.h: from the user's choices and the text to a model that is ready to train. */
#pragma once
#include "data/corpus.h"
#include "model/model.h"
#include "train/stopped_run.h"

typedef struct {
	const char *init;                 /* or NULL */
	const Architecture *architecture; /* or NULL */
	const char *source_template;      /* or NULL for that of `init` */
	bool paper;
	Recipe given;
	bool is_given[RECIPE_OPTIONS]; /* by option: whether `given` holds the user's value */
	StoppedRun stopped;            /* that it resumes */
} ModelRequest;

bool request_gives_rate(const ModelRequest *r);

/* Settings come from the user, else the paper, the stopped run, the model named by --init or the architecture's
 * defaults for this much text, in that order. It also splits the corpus, unless that has held-out records already.
 */
Model *prepare_model(const ModelRequest *r, Corpus *c);
