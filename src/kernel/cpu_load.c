#include "kernel/cpu_load.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The file starts with a line of totals, "cpu  user nice system ...", and then has one for each core, "cpu0 ...". */
double cpu_busy_seconds(const char *path, const cpu_set_t *cores, bool with_niced)
{
	FILE *in = fopen(path, "re");
	double ticks = 0;

	if (!in)
		return 0;
	for (char line[512], *rest; fgets(line, sizeof line, in) && strncmp(line, "cpu", 3) == 0;) {
		if (!isdigit((unsigned char)line[3]))
			continue;
		const unsigned long core = strtoul(line + 3, &rest, 10);
		const double user = strtod(rest, &rest), niced = strtod(rest, &rest), system = strtod(rest, &rest);

		if (CPU_ISSET(core, cores))
			ticks += user + system + (with_niced ? niced : 0);
	}
	fclose(in);
	return ticks / (double)sysconf(_SC_CLK_TCK);
}
