/* hosts.h: the machines that run trials. Another machine gets a temporary folder with copies of the input files. */
#pragma once
#include "base/option.h"
#include "search/job.h"

#define MAX_JOBS 256 /* on all hosts together */

typedef struct {
	Login login;
	int jobs;     /* trials at a time */
	bool usable;  /* after hosts_connect */
	Job *keeper;  /* owns the folder on another machine, which so goes when we do */
	char *folder; /* where trials run there */
} Host;

typedef ARRAY(Host) Hosts;

/* Each login is a comma-separated list of [JOBS/][SSH COMMAND ][USER@]HOST[:PORT], or ":" for this machine, which is
 * also the default. Mistakes, in these or in the files to copy, exit.
 */
Hosts hosts_parse(TextList logins, int jobs, TextList files);
void hosts_connect(Hosts hosts, TextList files); /* warns of each host that cannot be used */
void hosts_free(Hosts hosts);

/* Appends the lines that put a trial in the host's folder with its share of `threads`, or of all cores if that is 0. */
void host_setup(const Host *host, int threads, Buffer *script);
