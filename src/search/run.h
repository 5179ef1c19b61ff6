/* run.h: one trial's command on one host, from its start to its result. */
#pragma once
#include "search/hosts.h"
#include "search/objective.h"

typedef struct {
	const Problem *problem;
	int threads;    /* shared among a host's jobs; 0 for its cores */
	double timeout; /* seconds; 0 for none */
	bool no_stop;
} RunSettings;

typedef struct {
	const RunSettings *settings;
	Job *job; /* NULL before run_start and after run_end */
	bool remote;
	Objective objectives[MAX_GOALS];
	TrialStatus interruption; /* why we ended it early, if we did */
} TrialRun;

typedef enum {
	RUN_FINISHED,
	RUN_HOPELESS, /* finished, failing in a way that other values are unlikely to mend */
	RUN_LOST,     /* through no fault of the command: the trial is unfinished, and its error says why */
} RunEnd;

TrialRun run_start(const RunSettings *settings, const Host *host, size_t number, const double *values);
/* Reads what has come, and stops the run if it is late, or poor beside these trials. True once it has ended. */
bool run_follow(TrialRun *run, const Trial *finished, size_t count);
double run_time_left(const TrialRun *run); /* until run_follow must be called */
RunEnd run_end(TrialRun *run, Trial *trial);
