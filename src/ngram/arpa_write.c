#include <math.h>

#include "ngram/arpa.h"
#include "ngram/escape.h"
#include "ngram/trie.h"

enum { BLOCK = 32 /* text is copied this many bytes at a time */, NUMBER_BYTES = 16, FLUSH_AT = 1 << 16 };

typedef struct {
	FILE *file;
	const Backoff *model;
	Buffer written_words; /* end to end, each followed by a space; with a BLOCK to spare */
	size_t *start;        /* [vocabulary size + 1], in `written_words` */
	char *context;        /* the words before the last, of the n-gram being written */
	Buffer out;           /* with capacity for any one line after FLUSH_AT bytes */
} Writer;

/* May read and write up to a BLOCK past the end, which is far faster than an exact copy of a few bytes. */
static char *put_text(char *out, const char *text, size_t size)
{
	size_t i = 0;

	do
		memcpy(out + i, text + i, BLOCK);
	while ((i += BLOCK) < size);
	return out + size;
}

static char *put_word(char *out, const Writer *w, Id id)
{
	return put_text(out, w->written_words.at + w->start[id], w->start[id + 1] - w->start[id]);
}

/* The eight decimal digits of a number, as the bytes of a little-endian word: halved three times, in parallel lanes. */
static uint64_t eight_digits(uint32_t number)
{
	const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
	const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x7f0000007f);
	const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
	const uint64_t tens = twos * 103 >> 10 & UINT64_C(0xf000f000f000f);

	return (tens | (twos - tens * 10) << 8) + UINT64_C(0x3030303030303030);
}

/* log10 to seven decimals, as many as a float holds. Like KenLM, it writes 0 for ID_BOS's probability. */
static char *put_logarithm(char *out, float value)
{
	if (value == 0 || value == 1) {
		*out = '0';
		return out + 1;
	}
	const uint32_t fixed = (uint32_t)(fabsf(log2f(value)) * (M_LN2 / M_LN10 * 1e7) + 0.5);
	const uint64_t digits = eight_digits(fixed % 100000000);

	if (value < 1)
		*out++ = '-';
	if (fixed >= 100000000)
		*out++ = (char)('0' + fixed / 100000000);
	memcpy(out + 1, &digits, sizeof digits);
	out[0] = (char)digits;
	out[1] = '.';
	return out + 1 + sizeof digits;
}

static void flush(Writer *w)
{
	output_write(w->file, buffer_span(&w->out));
	w->out.count = 0;
}

static void write_line(Writer *w, const Level *level, size_t i, size_t context_size)
{
	char *out = put_logarithm(w->out.at + w->out.count, level->probability[i]);

	*out++ = '\t';
	out = put_word(put_text(out, w->context, context_size), w, level->word[i]);
	if (level->weight) {
		out[-1] = '\t';
		out = put_logarithm(out, level->weight[i]) + 1;
	}
	out[-1] = '\n';
	w->out.count = (size_t)(out - w->out.at);
	if (w->out.count >= FLUSH_AT)
		flush(w);
}

/* Writes the n-grams that begin with the items `start` up to `end` of level[depth]. */
static void write_range(Writer *w, int n, int depth, size_t start, size_t end, size_t context_size)
{
	const Level *level = &w->model->level[depth];

	for (size_t i = start; i < end; i++) {
		if (depth == n) {
			write_line(w, level, i, context_size);
		} else if (level->first[i] < level->first[i + 1]) {
			const char *context_end = put_word(w->context + context_size, w, level->word[i]);

			write_range(w, n, depth + 1, level->first[i], level->first[i + 1],
			            (size_t)(context_end - w->context));
		}
	}
}

void arpa_write(FILE *out, const Backoff *b, const Vocab *vocab)
{
	const size_t words = b->level[1].count;
	Writer w = {.file = out, .model = b, .start = NEW(size_t, words + 1)};
	size_t longest = 0;

	for (Id id = 0; id < words; id++) {
		escape_id(&w.written_words, vocab, id);
		buffer_put(&w.written_words, ' ');
		w.start[id + 1] = w.written_words.count;
		longest = MAX(longest, w.start[id + 1] - w.start[id]);
	}
	ARRAY_RESERVE(w.written_words, w.written_words.count + BLOCK);
	ARRAY_RESERVE(w.out, FLUSH_AT + b->order * longest + 2 * NUMBER_BYTES + BLOCK);
	w.context = NEW(char, b->order *longest + BLOCK);
	fprintf(out, "\\data\\\n");
	for (int n = 1; n <= b->order; n++)
		fprintf(out, "ngram %d=%zu\n", n, b->level[n].count);
	for (int n = 1; n <= b->order; n++) {
		fprintf(out, "\n\\%d-grams:\n", n);
		write_range(&w, n, 1, 0, words, 0);
		flush(&w);
	}
	fprintf(out, "\n\\end\\\n");
	free(w.written_words.at);
	free(w.start);
	free(w.context);
	free(w.out.at);
}
