#include "ngram/listing.h"

#include "base/hash.h"
#include "ngram/counts.h"
#include "ngram/escape.h"
#include "ngram/sentence.h"

enum { REMEMBERED = 1 << 12 };

/* The end of a row, as printed. Few pairs of counts make up most rows, and printing a fraction is slow. */
typedef struct {
	uint32_t count, context_count;
	int size;
	char text[28];
} Figures;

typedef struct {
	FILE *out;
	ListingSettings settings;
	Vocab vocab;
	Id *sorted; /* the vocabulary's id for each id of the counts */
	Counts counts;
	uint32_t predicted; /* the number of tokens, which is the count of the empty context */
	Figures *figures;   /* [REMEMBERED], by hash */
	Buffer row;
} Listing;

static int compare_words(const void *a, const void *b, void *vocab)
{
	const Span x = vocab_word(vocab, *(const Id *)a), y = vocab_word(vocab, *(const Id *)b);
	const int sign = memcmp(x.data, y.data, MIN(x.size, y.size));

	return sign ? sign : (x.size > y.size) - (x.size < y.size);
}

/* Renumbers the text's words in the order of their bytes, which sorts its n-grams. Returns the old id of each. */
static Id *renumber(IdList text, Vocab *vocab)
{
	const Id size = vocab_size(vocab);
	Id *sorted = NEW(Id, size), *rank = NEW(Id, size);

	for (Id id = 0; id < size; id++)
		sorted[id] = id;
	qsort_r(sorted + ID_FIRST_WORD, size - ID_FIRST_WORD, sizeof *sorted, compare_words, vocab);
	for (Id id = 0; id < size; id++)
		rank[sorted[id]] = id;
	for (size_t i = 0; i < text.count; i++)
		text.at[i] = rank[text.at[i]];
	free(rank);
	return sorted;
}

static Span figures_of(Listing *l, uint32_t count, uint32_t context_count)
{
	Figures *f = &l->figures[hash_pair(count, context_count) % REMEMBERED];

	if (f->count != count || f->context_count != context_count) {
		f->count = count;
		f->context_count = context_count;
		f->size = snprintf(f->text, sizeof f->text, "\t%u\t%.6g\n", count, (double)count / context_count);
	}
	return (Span){f->text, (size_t)f->size};
}

static void write_row(Listing *l, int n, uint32_t index)
{
	const Gram gram = l->counts.level[n].at[index];
	Id ids[NGRAM_MAX_ORDER] = {0};

	for (int k = n; k > 0; index = l->counts.level[k--].at[index].prefix)
		ids[k - 1] = l->sorted[l->counts.level[k].at[index].word];
	if (gram.word == ID_BOS || (!l->settings.pad && (ids[0] == ID_BOS || gram.word == ID_EOS)))
		return;
	l->row.count = 0;
	for (int k = 0; k < n; k++) {
		if (k)
			buffer_put(&l->row, ' ');
		if (l->settings.pad)
			escape_id(&l->row, &l->vocab, ids[k]);
		else
			buffer_add(&l->row, vocab_word(&l->vocab, ids[k]));
	}
	buffer_add(&l->row,
	           figures_of(l, gram.count, n > 1 ? l->counts.level[n - 1].at[gram.prefix].count : l->predicted));
	output_write(l->out, buffer_span(&l->row));
}

static int compare_keys(const void *a, const void *b)
{
	const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;

	return (x > y) - (x < y);
}

/* Writes the n-grams seen more than `rarest` times, the commonest first. */
static void write_common(Listing *l, int n, uint32_t rarest)
{
	const Grams grams = l->counts.level[n];
	ARRAY(uint64_t) keys = {0};

	for (size_t i = 0; i < grams.count; i++)
		if (grams.at[i].count > rarest)
			ARRAY_PUSH(keys, (uint64_t)(UINT32_MAX - grams.at[i].count) << 32 | i);
	if (keys.count)
		qsort(keys.at, keys.count, sizeof *keys.at, compare_keys);
	for (size_t i = 0; i < keys.count; i++)
		write_row(l, n, (uint32_t)keys.at[i]);
	free(keys.at);
}

/* The rarest n-grams are most of them, and need no sorting. */
static void write_order(Listing *l, int n)
{
	const Grams grams = l->counts.level[n];
	const uint32_t rarest = (uint32_t)l->settings.min_count;

	if (l->settings.by_count)
		write_common(l, n, rarest);
	for (uint32_t i = 0; i < grams.count; i++)
		if (l->settings.by_count ? grams.at[i].count == rarest : grams.at[i].count >= rarest)
			write_row(l, n, i);
}

void listing_write(FILE *out, Reader *in, ListingSettings settings)
{
	Listing l = {.out = out, .settings = settings, .figures = NEW(Figures, REMEMBERED)};
	IdList text = {0};

	for (Span line; sentence_read_line(in, &line);)
		sentence_add_line(&text, line, &l.vocab);
	const size_t tokens = text.count;

	l.sorted = renumber(text, &l.vocab);
	l.counts = counts_take(&text, settings.longest, vocab_size(&l.vocab));
	l.predicted = (uint32_t)tokens - (settings.pad ? 1 : 2) * l.counts.level[1].at[ID_BOS].count;
	output_line(out, span_of("ngram\tcount\tprobability"));
	for (int n = settings.shortest; n <= settings.longest; n++)
		write_order(&l, n);
	counts_free(&l.counts);
	vocab_free(&l.vocab);
	free(l.sorted);
	free(l.figures);
	free(l.row.at);
}
