/* prepare.h: from the command line and the text to a model that is ready to train. */
#pragma once
#include "data/corpus.h"

typedef struct {
	char *const *inputs;
	const char *valid, *init; /* or NULL */
	int architecture, preset; /* indices, or -1 */
	Settings given;           /* those for which cli_given holds */
} Request;

Settings usual_settings(void); /* for --help */
/* Settings come from the flags, else the model named by --init, else the preset or the architecture's defaults for
 * this much text. It also splits the corpus.
 */
Model *prepare_model(const Request *r, Corpus *c);
