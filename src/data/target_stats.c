#include "data/target_stats.h"

#include <math.h>

#define USUAL_SHARE 0.95 /* of the targets: the repeats that these have are usual */
#define RARE_SHARE 0.02  /* of the targets: what fewer than these have after a stop is not expected there */

enum {
	SURVEYED_RECORDS = 2000,
	HEADROOM = 2,            /* an output may be this many times as long as the targets are */
	MOST_CONTINUATION = 1000 /* in tokens, since a language model's text may be a whole book */
};

static int ascending(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static int usual(int *values, size_t count)
{
	qsort(values, count, sizeof *values, ascending);
	return values[(size_t)(USUAL_SHARE * (double)count)];
}

static AfterStop after_stops(const Vocab *words, const Id *ids, int count)
{
	AfterStopScan scan = {.kept = AFTER_STOP_END};

	for (int i = 0; i < count; i++)
		after_stop_scan(&scan, vocab_word(words, ids[i]));
	return scan.kept;
}

static GenerationConfig length_limits(const Corpus *c)
{
	uint64_t sources = 0, targets = 0, longest = 0;

	for (const Entry *e = c->train.at; e < c->train.at + c->train.count; e++) {
		sources += e->source;
		targets += e->target;
		longest = MAX(longest, e->target);
	}
	const double ratio = sources ? ceil(10.0 * HEADROOM * (double)targets / (double)sources) / 10 : 0;

	return (GenerationConfig){
		.max_tokens = (int)MIN(HEADROOM * longest, c->fields == 1 ? MOST_CONTINUATION : GENERATION_MAX_TOKENS),
		.max_ratio = MIN(ratio, GENERATION_MAX_TOKENS)};
}

GenerationConfig target_stats(Corpus *c)
{
	GenerationConfig g = length_limits(c);
	int repeats[SURVEYED_RECORDS] = {0}, runs[SURVEYED_RECORDS] = {0};
	size_t count = 0, keeping[AFTER_STOP_END + 1] = {0};

	for (size_t i = 0; i < c->train.count; i += c->train.count / SURVEYED_RECORDS + 1, count++) {
		const Entry e = c->train.at[i];
		const Id *target = corpus_ids(c, e) + e.source;
		const int length = (int)MIN(e.target, REPEAT_WINDOW);
		const Repeats longest = repeats_longest(target, length);

		repeats[count] = longest.repeat;
		runs[count] = longest.run;
		keeping[c->encoded ? AFTER_STOP_ANY : after_stops(&c->words, target, length)]++;
	}
	g.free = (Repeats){.repeat = usual(repeats, count), .run = usual(runs, count)};
	for (size_t looser = keeping[0]; g.after_stop < AFTER_STOP_END && (double)looser < RARE_SHARE * (double)count;)
		looser += keeping[++g.after_stop];
	return g;
}
