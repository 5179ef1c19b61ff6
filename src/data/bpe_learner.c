/* Each distinct word is a linked list of symbols, and each pair of symbols has a list of its places. So a merge takes
 * time in proportion to the places that it changes, however long the words are.
 */
#include "data/bpe_learner.h"

#include "base/hash.h"
#include "base/unicode.h"
#include "token/piece_tokenizer.h"

#define NONE UINT32_MAX

enum {
	MOST_BYTES = 1 << 23 /* of distinct words, beyond which the rare ones are sampled */,
	LEAST_CHARACTER_COUNT = 2
};

typedef struct {
	uint32_t symbol;
	uint32_t previous, next;
	uint32_t pair;   /* that starts here, or NONE */
	uint32_t weight; /* its word's count */
} Node;

typedef struct {
	uint32_t node, next;
} Place;

typedef struct {
	uint64_t count;
	uint32_t places; /* the head of a list, in which some may be out of date */
} Pair;

typedef struct {
	uint64_t count;
	uint32_t number;
} Ranked;

typedef struct {
	Table symbols; /* by their spelling */
	ARRAY(uint64_t) uses;
	ARRAY(Node) nodes;
	Table pair_numbers; /* by their two symbols */
	ARRAY(Pair) pairs;
	ARRAY(Place) places;
	ARRAY(Ranked) heap; /* of pairs, with counts that may since have fallen */
	uint32_t queued;    /* the pairs that have been offered to the heap */
	Buffer spelling;
} Learner;

static bool outranks(Ranked a, Ranked b)
{
	return a.count != b.count ? a.count > b.count : a.number < b.number;
}

static void heap_push(Learner *l, Ranked item)
{
	size_t at = l->heap.count;

	ARRAY_PUSH(l->heap, item);
	for (; at && outranks(item, l->heap.at[(at - 1) / 2]); at = (at - 1) / 2)
		l->heap.at[at] = l->heap.at[(at - 1) / 2];
	l->heap.at[at] = item;
}

static Ranked heap_pop(Learner *l)
{
	Ranked *heap = l->heap.at;
	const Ranked top = heap[0], last = heap[--l->heap.count];
	size_t at = 0;

	for (size_t child = 1; child < l->heap.count; at = child, child = 2 * at + 1) {
		child += child + 1 < l->heap.count && outranks(heap[child + 1], heap[child]);
		if (!outranks(heap[child], last))
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;
	return top;
}

static uint32_t symbol_of(Learner *l, Span spelling)
{
	const uint32_t symbol = table_add(&l->symbols, spelling);

	if (symbol == l->uses.count)
		ARRAY_PUSH(l->uses, 0);
	return symbol;
}

static void add_node(Learner *l, uint32_t symbol, bool is_first, uint32_t weight)
{
	const uint32_t at = (uint32_t)l->nodes.count;

	ARRAY_PUSH(l->nodes, (Node){.symbol = symbol,
	                            .previous = is_first ? NONE : at - 1,
	                            .next = NONE,
	                            .pair = NONE,
	                            .weight = weight});
	if (!is_first)
		l->nodes.at[at - 1].next = at;
	l->uses.at[symbol] += weight;
}

/* A word that is rarer than the stride is taken with a chance in proportion to its count, and stands for the rest. */
static void add_words(Learner *l, const Table *words, const uint64_t *counts, bool merges_unspaced)
{
	const uint64_t stride = words->keys.count / MOST_BYTES + 1;
	const uint32_t start = symbol_of(l, span_of(WORD_START));

	for (uint32_t i = 0; i < table_size(words); i++) {
		const Span word = table_key(words, i);
		const uint32_t weight = (uint32_t)MIN(MAX(counts[i], stride), UINT32_MAX);
		bool after_gap = false;

		if (hash_mix(i) % stride >= counts[i])
			continue;
		add_node(l, start, true, weight);
		for (size_t at = 0, end = 0; at < word.size; at = end) {
			const bool is_apart = unicode_is_unspaced(unicode_next(word, &end)) && !merges_unspaced;
			const uint32_t symbol = symbol_of(l, span_range(word, at, end));

			if (symbol != start)
				add_node(l, symbol, after_gap || is_apart, weight);
			after_gap = symbol == start || is_apart;
		}
	}
}

/* Adds the commonest characters. The others lose their counts, and so join no pair. */
static void add_characters(Learner *l, BpeLimits limits, Vocab *pieces)
{
	for (uint32_t symbol = 0; symbol < l->uses.count; symbol++)
		heap_push(l, (Ranked){.count = l->uses.at[symbol], .number = symbol});
	while (l->heap.count) {
		const Ranked top = heap_pop(l);

		if (top.count >= LEAST_CHARACTER_COUNT && vocab_size(pieces) < limits.most_ids)
			vocab_add(pieces, table_key(&l->symbols, top.number));
		else
			l->uses.at[top.number] = 0;
	}
}

static void forget_pair(Learner *l, Node *node)
{
	if (node->pair != NONE)
		l->pairs.at[node->pair].count -= node->weight;
	node->pair = NONE;
}

/* Notes the pair that now starts at a node, in place of the one that did. */
static void note_pair(Learner *l, uint32_t at)
{
	Node *node = &l->nodes.at[at];

	forget_pair(l, node);
	if (node->next == NONE)
		return;
	const uint32_t key[] = {node->symbol, l->nodes.at[node->next].symbol};

	if (!l->uses.at[key[0]] || !l->uses.at[key[1]])
		return;
	node->pair = table_add(&l->pair_numbers, (Span){(const char *)key, sizeof key});
	if (node->pair == l->pairs.count)
		ARRAY_PUSH(l->pairs, (Pair){.places = NONE});
	Pair *pair = &l->pairs.at[node->pair];

	ARRAY_PUSH(l->places, (Place){.node = at, .next = pair->places});
	pair->places = (uint32_t)l->places.count - 1;
	pair->count += node->weight;
}

/* The commonest pair, or NONE. A pair's count rises only in the merge that makes one of its symbols. */
static uint32_t next_pair(Learner *l, uint64_t min_count)
{
	for (; l->queued < l->pairs.count; l->queued++)
		if (l->pairs.at[l->queued].count >= min_count)
			heap_push(l, (Ranked){.count = l->pairs.at[l->queued].count, .number = l->queued});
	while (l->heap.count) {
		const Ranked top = heap_pop(l);
		const uint64_t count = l->pairs.at[top.number].count;

		if (count == top.count)
			return top.number;
		if (count >= min_count)
			heap_push(l, (Ranked){.count = count, .number = top.number});
	}
	return NONE;
}

/* Returns the change in the number of symbols in use, not counting those below `first_merged`. */
static int merge(Learner *l, uint32_t pair, uint32_t first_merged)
{
	uint32_t parts[2];

	memcpy(parts, table_key(&l->pair_numbers, pair).data, sizeof parts);
	l->spelling.count = 0;
	buffer_add(&l->spelling, table_key(&l->symbols, parts[0]));
	buffer_add(&l->spelling, table_key(&l->symbols, parts[1]));
	if (l->spelling.count > MAX_PIECE_BYTES)
		return 0;
	const uint32_t symbol = symbol_of(l, buffer_span(&l->spelling));
	int change = !l->uses.at[symbol];

	for (uint32_t place = l->pairs.at[pair].places; place != NONE; place = l->places.at[place].next) {
		const uint32_t at = l->places.at[place].node;
		Node *node = &l->nodes.at[at];

		if (node->pair != pair)
			continue;
		Node *second = &l->nodes.at[node->next];

		forget_pair(l, second);
		node->symbol = symbol;
		node->next = second->next;
		if (node->next != NONE)
			l->nodes.at[node->next].previous = at;
		l->uses.at[symbol] += node->weight;
		for (int i = 0; i < 2; i++)
			change -= (l->uses.at[parts[i]] -= node->weight) == 0 && parts[i] >= first_merged;
		note_pair(l, at);
		if (node->previous != NONE)
			note_pair(l, node->previous);
	}
	return change;
}

static void add_merges(Learner *l, BpeLimits limits, Vocab *pieces)
{
	const uint32_t first_merged = table_size(&l->symbols);
	int64_t ids = vocab_size(pieces);

	for (uint32_t at = 0; at < l->nodes.count; at++)
		note_pair(l, at);
	for (uint32_t pair; ids < limits.most_ids && (pair = next_pair(l, (uint64_t)limits.min_count)) != NONE;)
		ids += merge(l, pair, first_merged);
	for (uint32_t symbol = first_merged; symbol < l->uses.count; symbol++)
		if (l->uses.at[symbol])
			vocab_add(pieces, table_key(&l->symbols, symbol));
}

void bpe_learn(const Table *words, const uint64_t *counts, BpeLimits limits, Vocab *pieces)
{
	Learner l = {0};

	add_words(&l, words, counts, limits.merges_unspaced);
	add_characters(&l, limits, pieces);
	if (limits.merges)
		add_merges(&l, limits, pieces);
	table_free(&l.symbols);
	table_free(&l.pair_numbers);
	free(l.uses.at);
	free(l.nodes.at);
	free(l.pairs.at);
	free(l.places.at);
	free(l.heap.at);
	free(l.spelling.at);
}
