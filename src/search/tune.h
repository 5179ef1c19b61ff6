/* tune.h: a search whose trials are runs of a command, several at a time.
 *
 * A trial is chosen, and judged for stopping, from the trials up to a fixed distance before it and from no others,
 * whatever else has finished. So timing changes nothing, and a resumed search is the search that was interrupted.
 */
#pragma once
#include "io/output.h"
#include "search/run.h"
#include "search/search.h"

#define TUNE_TRIALS 60

typedef struct {
	RunSettings run;
	int method, whales;
	uint64_t seed;
	int trials;     /* in all, with those in the log; 0 for as many as there is time for */
	double seconds; /* after which no trial starts; 0 for no limit */
	Hosts hosts;
	const char *log;    /* or NULL */
	bool allow_changed; /* use the log although the command's input files have changed */
	TextList files;     /* to copy to other hosts */
	bool best_only;     /* print the best settings in place of the report */
} Tuning;

void tune(FILE *out, const Tuning *tuning); /* exits if no trial succeeds */
