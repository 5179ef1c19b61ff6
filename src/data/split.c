#include "data/split.h"

#include "data/near_copies.h"

enum { MOST_TOKENS = 100000, LONGEST_RUN = 16, FEWEST_RUNS = 16, GATHERING_ROUNDS = 3 };

/* Labels are much alike in any two records, so only the words that they label are compared. */
static RecordIds record_ids(Corpus *c, Task task, Entry e)
{
	const Id *ids = corpus_ids(c, e);

	return task_gives_labels(task) ? (RecordIds){.ids = ids, .target = e.source}
	                               : (RecordIds){.ids = ids, .source = e.source, .target = e.target};
}

/* A record in a union-find forest, whose trees are families of near-copies. A family's first record is its root. */
typedef struct {
	uint32_t parent;
	uint32_t size;  /* at a root */
	bool chosen;    /* to be held out, if its whole family is */
	bool straddles; /* at a root: some of the family are not chosen */
} Member;

static uint32_t root_of(Member *members, uint32_t i)
{
	while (members[i].parent != i)
		i = members[i].parent = members[members[i].parent].parent;
	return i;
}

static void unite(Member *members, uint32_t a, uint32_t b)
{
	const uint32_t first = MIN(root_of(members, a), root_of(members, b));
	const uint32_t second = MAX(root_of(members, a), root_of(members, b));

	if (first == second)
		return;
	members[second].parent = first;
	members[first].size += members[second].size;
}

/* Joins each chosen record to its near-copies, and returns the number of records in families that are wholly chosen. */
static size_t find_families(Corpus *c, Task task, Member *members)
{
	CopyIndex *index = copy_index_new();
	IdList indexed = {0};
	size_t apart = 0;

	for (uint32_t i = 0; i < c->train.count; i++) {
		members[i].straddles = false;
		if (members[i].chosen) {
			copy_index_add(index, record_ids(c, task, c->train.at[i]));
			ARRAY_PUSH(indexed, i);
		}
	}
	for (uint32_t i = 0; indexed.count && i < c->train.count; i++) {
		const IdList copies = copy_index_find(index, record_ids(c, task, c->train.at[i]));

		for (size_t j = 0; j < copies.count; j++)
			unite(members, i, indexed.at[copies.at[j]]);
	}
	for (uint32_t i = 0; i < c->train.count; i++)
		members[root_of(members, i)].straddles |= !members[i].chosen;
	for (size_t j = 0; j < indexed.count; j++)
		apart += !members[root_of(members, indexed.at[j])].straddles;
	copy_index_free(index);
	free(indexed.at);
	return apart;
}

static bool can_move(const Member *root, size_t largest)
{
	return root->straddles && root->size > 1 && root->size <= largest;
}

/* Chooses whole families among those that straddle, evenly, for about `lacking` records. False if none can move. */
static bool gather_families(Member *members, size_t count, size_t lacking, size_t largest)
{
	double movable = 0, credit = 0;

	for (size_t i = 0; i < count; i++)
		if (members[i].parent == i && can_move(&members[i], largest))
			movable += members[i].size;
	if (movable == 0)
		return false;
	for (uint32_t i = 0; i < count; i++) {
		Member *m = &members[i];

		if (m->parent != i) {
			m->chosen = members[root_of(members, i)].chosen;
		} else if (can_move(m, largest)) {
			credit += m->size * (double)lacking / movable;
			m->chosen = credit > 0;
			credit -= m->chosen * m->size;
		} else {
			m->chosen = !m->straddles;
		}
	}
	return true;
}

/* Runs are spread evenly and do not depend on the seed, so that the losses of two runs on one text can be compared. */
static size_t choose_runs(Member *members, size_t count, double share)
{
	const size_t run = MAX(1, MIN(LONGEST_RUN, (size_t)((double)count * share) / FEWEST_RUNS));
	size_t chosen = 0;

	for (uint32_t i = 0; i < count; i++) {
		const size_t number = i / run;

		members[i] = (Member){.parent = i,
		                      .size = 1,
		                      .chosen = floor((double)(number + 1) * share) > floor((double)number * share)};
		chosen += members[i].chosen;
	}
	return chosen;
}

static uint64_t target_tokens(Entries records)
{
	uint64_t tokens = 0;

	for (size_t i = 0; i < records.count; i++)
		tokens += records.at[i].target;
	return tokens;
}

/* A family that straddles the split stays in training. Only if that leaves too little are whole families moved, and
 * never one so large that the model would miss it.
 */
void split_corpus(Corpus *c, Task task, double share)
{
	const size_t count = c->train.count;
	Member *members = NEW(Member, count);
	const size_t wanted = choose_runs(members, count, MIN(share, MOST_TOKENS / (double)target_tokens(c->train)));
	size_t apart = find_families(c, task, members);

	for (int round = 0; round < GATHERING_ROUNDS && 2 * apart < wanted; round++)
		if (gather_families(members, count, wanted - apart, MIN(4 * wanted, count / 4)))
			apart = find_families(c, task, members);
	c->train.count = 0;
	for (uint32_t i = 0; i < count; i++) {
		const Entry e = c->train.at[i];
		Entries *side = members[root_of(members, i)].straddles ? &c->train : &c->held_out;

		ARRAY_PUSH(*side, e);
	}
	c->held_out_of_input = true;
	free(members);
}

double split_overlap(Corpus *c, Task task)
{
	const size_t stride = target_tokens(c->held_out) / MOST_TOKENS + 1;
	CopyIndex *index = copy_index_new();
	bool *is_copy = NEW(bool, c->held_out.count);
	double tokens = 0, copied = 0;

	for (size_t i = 0; i < c->held_out.count; i += stride)
		copy_index_add(index, record_ids(c, task, c->held_out.at[i]));
	for (size_t i = 0; i < c->train.count; i++) {
		const IdList copies = copy_index_find(index, record_ids(c, task, c->train.at[i]));

		for (size_t j = 0; j < copies.count; j++)
			is_copy[copies.at[j] * stride] = true;
	}
	for (size_t i = 0; i < c->held_out.count; i += stride) {
		tokens += c->held_out.at[i].target;
		copied += is_copy[i] * c->held_out.at[i].target;
	}
	copy_index_free(index);
	free(is_copy);
	return copied / tokens;
}
