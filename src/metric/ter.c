/* Translation edit rate (Snover et al., 2006) as sacreBLEU computes it: word edits, where moving a phrase is one edit.
 *
 * The least number of edits is NP-hard to find, so the figure is defined by tercom's greedy search, with its limits and
 * its order among ties: make the shift that most lowers the edit distance, until none does.
 */
#include <math.h>

#include "metric/metric.h"

enum { MAX_PHRASE = 10, MAX_DISTANCE = 50, BEAM = 25, MAX_TRIES = 1000, UNREACHED = 1 << 30 };
enum { EDITS, REF_LENGTH };

/* Row i of the table holds the distances from i words of the hypothesis to j of the reference, for first <= j < end. */
typedef struct {
	int first, end;
	size_t start; /* among the cells */
} Band;

/* The phrase of `length` words at `from` moves to before the word at `to`. */
typedef struct {
	int gain, length, from, to;
} Shift;

/* The metric's state: working space that lasts from line to line. */
typedef struct {
	const Id *ref;
	int hyp_count, ref_count;
	IdList hyp, shifted;
	ARRAY(Band) bands;
	ARRAY(int) cells, trial; /* the tables of `hyp` and of `shifted` */
	ARRAY(int) after; /* at j + 1: how many words of the hypothesis the alignment has used by reference word j */
	ARRAY(bool) hyp_wrong, ref_wrong;
	int tries;
} Search;

/* The bands follow the diagonal, and are widened where they would not otherwise meet. */
static void lay_out_bands(Search *s)
{
	const double slope = s->hyp_count ? (double)s->ref_count / s->hyp_count : 1;
	const int beam = slope / 2 > BEAM ? (int)ceil(slope / 2 + BEAM) : BEAM;
	size_t size = 0;

	s->bands.count = 0;
	for (int i = 0; i <= s->hyp_count; i++) {
		const int middle = (int)(i * slope), first = MAX(middle - beam, 0);
		const int end = i == 0 || i == s->hyp_count ? s->ref_count + 1 : MIN(middle + beam, s->ref_count + 1);

		ARRAY_PUSH(s->bands, (Band){.first = first, .end = end, .start = size});
		size += (size_t)(end - first);
	}
	ARRAY_RESERVE(s->cells, size);
	ARRAY_RESERVE(s->trial, size);
	for (int j = 0; j <= s->ref_count; j++)
		s->cells.at[j] = j;
}

static inline int cell(const int *cells, Band band, int j)
{
	return j >= band.first && j < band.end ? cells[band.start + (size_t)(j - band.first)] : UNREACHED;
}

/* Returns the distance of `words` from the reference. Their first `known` are those of s->hyp, whose rows serve. */
static int fill_table(const Search *s, const Id *words, int known, int *cells)
{
	const int *earlier = s->cells.at;

	for (int i = known; i < s->hyp_count; i++, earlier = cells) {
		const Band above = s->bands.at[i], band = s->bands.at[i + 1];
		int *to = cells + band.start, diagonal = cell(earlier, above, band.first - 1), left = UNREACHED;

		for (int j = band.first; j < band.end; j++) {
			const int up = cell(earlier, above, j);

			*to++ = left = MIN(MIN(diagonal + (j == 0 || words[i] != s->ref[j - 1]), up + 1), left + 1);
			diagonal = up;
		}
	}
	return cell(earlier, s->bands.at[s->hyp_count], s->ref_count);
}

/* Traces the table back. Among equal paths it takes a match or a substitution, then a spare word of the hypothesis. */
static void align(Search *s)
{
	s->after.at[0] = 0;
	for (int i = s->hyp_count, j = s->ref_count; i > 0 || j > 0;) {
		const int here = cell(s->cells.at, s->bands.at[i], j);
		const bool differ = !i || !j || s->hyp.at[i - 1] != s->ref[j - 1];
		const bool paired = i > 0 && cell(s->cells.at, s->bands.at[i - 1], j - 1) + differ == here;
		const bool spare = !paired && i > 0 && cell(s->cells.at, s->bands.at[i - 1], j) + 1 == here;

		if (!spare) {
			s->after.at[j] = i;
			s->ref_wrong.at[--j] = differ || !paired;
		}
		if (paired || spare)
			s->hyp_wrong.at[--i] = differ || !paired;
	}
}

/* Writes the shifted hypothesis to s->shifted, and returns how many of its first words have stayed. */
static int apply_shift(Search *s, Shift shift)
{
	const int past = shift.from + shift.length;
	const int place = shift.to > past ? shift.to - shift.length : MIN(shift.to, s->hyp_count - shift.length);
	const Id *hyp = s->hyp.at;
	Id *shifted = memcpy(s->shifted.at, hyp, (size_t)s->hyp_count * sizeof *hyp);

	if (place < shift.from)
		memcpy(shifted + place + shift.length, hyp + place, (size_t)(shift.from - place) * sizeof *hyp);
	else
		memcpy(shifted + shift.from, hyp + past, (size_t)(place - shift.from) * sizeof *hyp);
	memcpy(shifted + place, hyp + shift.from, (size_t)shift.length * sizeof *hyp);
	return MIN(place, shift.from);
}

static bool is_better(Shift a, Shift b)
{
	if (a.gain != b.gain)
		return a.gain > b.gain;
	if (a.length != b.length)
		return a.length > b.length;
	return a.from != b.from ? a.from < b.from : a.to < b.to;
}

/* Tries the phrase after the partner of each of its words in the reference, and of the word before them. */
static void try_places(Search *s, Shift shift, int in_ref, int distance, Shift *best)
{
	for (int j = in_ref; j <= in_ref + shift.length; j++) {
		if (j > in_ref && s->after.at[j] == shift.to)
			continue;
		shift.to = s->after.at[j];
		const int stayed = apply_shift(s, shift);

		shift.gain = distance - fill_table(s, s->shifted.at, stayed, s->trial.at);
		s->tries++;
		if (is_better(shift, *best))
			*best = shift;
	}
}

/* A phrase may move if the reference has it nearby, both have an error in it, and they are not aligned already. */
static void try_phrases(Search *s, int from, int in_ref, int distance, Shift *best)
{
	const int longest = MIN(MIN(s->hyp_count - from, s->ref_count - in_ref), (int)MAX_PHRASE);
	const int partner = s->after.at[in_ref + 1] - 1;
	bool hyp_wrong = false, ref_wrong = false;

	for (int last = 0; last < longest && s->hyp.at[from + last] == s->ref[in_ref + last]; last++) {
		hyp_wrong |= s->hyp_wrong.at[from + last];
		ref_wrong |= s->ref_wrong.at[in_ref + last];
		if (hyp_wrong && ref_wrong && (partner < from || partner > from + last))
			try_places(s, (Shift){.length = last + 1, .from = from}, in_ref, distance, best);
	}
}

/* Its gain is 0 if none helps, or if the line's tries run out during the search. */
static Shift best_shift(Search *s, int distance)
{
	Shift best = {0};

	align(s);
	for (int from = 0; from < s->hyp_count; from++)
		for (int j = MAX(from - MAX_DISTANCE, 0); j < MIN(from + MAX_DISTANCE + 1, s->ref_count); j++) {
			if (s->hyp.at[from] == s->ref[j])
				try_phrases(s, from, j, distance, &best);
			if (s->tries >= MAX_TRIES)
				return (Shift){0};
		}
	return best;
}

static size_t count_edits(Search *s, WordIds hyp, WordIds ref)
{
	if (!hyp.count || !ref.count)
		return hyp.count + ref.count;
	s->ref = ref.at;
	s->hyp_count = (int)hyp.count;
	s->ref_count = (int)ref.count;
	s->tries = 0;
	ARRAY_RESERVE(s->hyp, hyp.count);
	ARRAY_RESERVE(s->shifted, hyp.count);
	ARRAY_RESERVE(s->hyp_wrong, hyp.count);
	ARRAY_RESERVE(s->ref_wrong, ref.count);
	ARRAY_RESERVE(s->after, ref.count + 1);
	memcpy(s->hyp.at, hyp.at, hyp.count * sizeof *hyp.at);
	lay_out_bands(s);
	for (int shifts = 0, stayed = 0;; shifts++) {
		const int distance = fill_table(s, s->hyp.at, stayed, s->cells.at);
		const Shift shift = best_shift(s, distance);

		if (shift.gain <= 0)
			return (size_t)shifts + (size_t)distance;
		stayed = apply_shift(s, shift);
		memcpy(s->hyp.at, s->shifted.at, hyp.count * sizeof *hyp.at);
	}
}

/* The edits are those to the nearest reference, and the length is the references' mean. */
static void measure(Meter *m, double *sums)
{
	Search *s = m->state = m->state ? m->state : NEW(Search, 1);
	const Pair *p = m->pair;
	size_t fewest = SIZE_MAX, words = 0;

	for (const WordText *ref = p->refs.at; ref < p->refs.at + p->ref_count; ref++) {
		fewest = MIN(fewest, count_edits(s, text_words(&p->hyp), text_words(ref)));
		words += ref->ids.count;
	}
	sums[EDITS] = (double)fewest;
	sums[REF_LENGTH] = (double)words / (double)p->ref_count;
}

static double ter(const Metric *metric, const double *sums)
{
	return sums[REF_LENGTH] > 0 ? metric_ratio(metric, sums) : sums[EDITS] > 0;
}

static void release(void *state)
{
	Search *s = state;

	free(s->hyp.at);
	free(s->shifted.at);
	free(s->bands.at);
	free(s->cells.at);
	free(s->trial.at);
	free(s->after.at);
	free(s->hyp_wrong.at);
	free(s->ref_wrong.at);
	free(s);
}

const Metric ter_metrics[] = {
	{.name = "ter",
         .variant = "sacrebleu|norm:no|punct:yes",
         .tok = TOKENIZE_LOWER_SPACES,
         .sum_count = 2,
         .measure = measure,
         .value = ter,
         .release = release,
         .lower_is_better = true,
         .max_cells = 1e9},
	{0},
};
