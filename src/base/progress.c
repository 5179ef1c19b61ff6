#include "base/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.25

double clock_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

Progress progress_start(const char *unit, double total)
{
	const double now = clock_seconds();

	return (Progress){.unit = unit, .total = total, .started = now, .shown = now};
}

void progress_show(Progress *p, const char *label, double done)
{
	const double now = clock_seconds(), rate = done / (now - p->started);

	if (now - p->shown < REDRAW_SECONDS || done <= 0)
		return;
	p->shown = now;
	if (!isatty(STDERR_FILENO))
		return;
	fprintf(stderr, "\r\033[K%s: %.0f %s, %.*f a second", label, done, p->unit, rate < 10 ? 2 : 0, rate);
	if (p->total >= done) {
		const long left = (long)((p->total - done) / rate);

		fprintf(stderr, ", %ld:%02ld left", left / 60, left % 60);
	}
}

void progress_clear(Progress *p)
{
	if (p->shown > p->started && isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
}
