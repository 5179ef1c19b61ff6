#include "ngram/assembly.h"

#include "ngram/trie.h"

enum { BATCH = 256 };

typedef struct {
	uint32_t context; /* an index into the level below */
	Id word;
	float probability, weight;
} PendingGram;

typedef ARRAY(PendingGram) Entries;

struct Assembly {
	Backoff *model;
	const Vocab *vocab;
	const char *file;
	int n; /* the order that is coming */
	Entries entries;
	size_t waiting;                   /* the last entries, whose contexts are not yet found */
	Id words[NGRAM_MAX_ORDER][BATCH]; /* of those, by position */
};

/* One binary search among the successors of a context. */
typedef struct {
	uint32_t lane, at, count;
} ContextSearch;

static _Noreturn void refuse_context(const Assembly *a, size_t lane, int length)
{
	Buffer text = {0};

	for (int i = 0; i < length; i++)
		buffer_printf(&text, "%s%.*s", i ? " " : "", SPAN_SHOWN(vocab_word(a->vocab, a->words[i][lane])));
	fail("%s: a %d-gram begins with '%s', which is not among the %d-grams", a->file, a->n, text.at, length);
}

/* Moves each waiting entry's context from level[n] to its successor. The searches take their steps in turn, so that
 * they wait for memory together: on a file that is not sorted by context, as KenLM's are not, this is several times
 * faster.
 */
static void descend(const Assembly *a, int n, PendingGram *entries)
{
	const uint32_t *first = a->model->level[n].first;
	const Id *successors = a->model->level[n + 1].word, *wanted = a->words[n];
	ContextSearch searches[BATCH];

	for (uint32_t i = 0; i < a->waiting; i++) {
		const uint32_t *range = first + entries[i].context;

		searches[i] = (ContextSearch){.lane = i, .at = range[0], .count = range[1] - range[0]};
		if (!searches[i].count)
			refuse_context(a, i, n + 1);
	}
	for (size_t open = a->waiting, left = 0; open; open = left, left = 0) {
		for (size_t i = 0; i < open; i++) {
			ContextSearch s = searches[i];

			s.at += s.count / 2 * (successors[s.at + s.count / 2] <= wanted[s.lane]); /* no branch */
			s.count -= s.count / 2;
			__builtin_prefetch(successors + s.at + s.count / 2);
			entries[s.lane].context = s.at;
			searches[left] = s;
			left += s.count > 1;
		}
	}
	for (size_t i = 0; i < a->waiting; i++)
		if (successors[entries[i].context] != wanted[i])
			refuse_context(a, i, n + 1);
}

static void find_contexts(Assembly *a)
{
	for (int n = 1; n < a->n - 1 && a->waiting; n++)
		descend(a, n, a->entries.at + a->entries.count - a->waiting);
	a->waiting = 0;
}

static bool in_order(Entries entries)
{
	for (size_t i = 1; i < entries.count; i++) {
		const PendingGram a = entries.at[i - 1], b = entries.at[i];

		if (a.context > b.context || (a.context == b.context && a.word >= b.word))
			return false;
	}
	return true;
}

static uint32_t key_of(PendingGram e, bool by_context)
{
	return by_context ? e.context : e.word;
}

/* A stable counting sort, by context or else by word. Returns where each key starts, and the last ends. */
static uint32_t *sort_entries(Entries *entries, bool by_context, size_t keys)
{
	uint32_t *first = memory_aligned(keys + 1, sizeof *first);
	bool sorted = true;

	for (size_t i = 0; i < entries->count; i++) {
		first[key_of(entries->at[i], by_context) + 1]++;
		sorted &= !i || key_of(entries->at[i - 1], by_context) <= key_of(entries->at[i], by_context);
	}
	for (size_t key = 0; key < keys; key++)
		first[key + 1] += first[key];
	if (sorted)
		return first;
	PendingGram *moved = memory_aligned(entries->count, sizeof *moved);

	for (size_t i = 0; i < entries->count; i++)
		moved[first[key_of(entries->at[i], by_context)]++] = entries->at[i];
	memmove(first + 1, first, keys * sizeof *first);
	first[0] = 0;
	free(entries->at);
	*entries = (Entries){.at = moved, .count = entries->count, .capacity = entries->count};
	return first;
}

static Level level_of(Entries entries, bool weighted)
{
	const Level level = {.count = entries.count,
	                     .word = memory_aligned(entries.count, sizeof *level.word),
	                     .probability = memory_aligned(entries.count, sizeof *level.probability),
	                     .weight = weighted ? memory_aligned(entries.count, sizeof *level.weight) : NULL};

	for (size_t i = 0; i < entries.count; i++) {
		level.word[i] = entries.at[i].word;
		level.probability[i] = entries.at[i].probability;
		if (weighted)
			level.weight[i] = entries.at[i].weight;
	}
	return level;
}

Assembly *assembly_new(int order, const Vocab *vocab, const char *file)
{
	Assembly *a = NEW(Assembly, 1);

	*a = (Assembly){.model = NEW(Backoff, 1), .vocab = vocab, .file = file, .n = 1};
	a->model->order = order;
	return a;
}

void assembly_add(Assembly *a, const Id *words, float probability, float weight)
{
	ARRAY_PUSH(a->entries, (PendingGram){a->n > 1 ? words[0] : 0, words[a->n - 1], probability, weight});
	for (int i = 0; i < a->n - 1; i++)
		a->words[i][a->waiting] = words[i];
	if (++a->waiting == BATCH)
		find_contexts(a);
}

void assembly_end_order(Assembly *a)
{
	Level *level = &a->model->level[a->n], *below = level - 1;

	find_contexts(a);
	if (!in_order(a->entries))
		free(sort_entries(&a->entries, false, vocab_size(a->vocab)));
	if (a->n > 1)
		below->first = sort_entries(&a->entries, true, below->count);
	if (!in_order(a->entries))
		fail("%s: a %d-gram is listed twice", a->file, a->n);
	*level = level_of(a->entries, a->n < a->model->order);
	a->entries.count = 0;
	a->n++;
}

Backoff *assembly_finish(Assembly *a)
{
	Backoff *model = a->model;

	free(a->entries.at);
	free(a);
	return model;
}
