#include "data/near_copies.h"

#include "metric/numbering.h"

#define MOST_SHARED 0.8

enum { SHINGLE_WORDS = 3, QUOTED_SHINGLES = 16, EDITED_SHINGLES = 50, LISTED_RECORDS = 12 };

typedef struct {
	Id records[LISTED_RECORDS]; /* the first that have it */
	uint32_t count;             /* of all that do: more than are listed make it a stock phrase */
	bool in_target;
	uint64_t visit; /* the latest in which it occurred */
} Shingle;

typedef struct {
	size_t first;                 /* in `contents` */
	uint32_t shingles, in_target; /* distinct ones */
	uint32_t unlisted;            /* those that do not list this record */
	uint32_t hits;                /* those that do, and that the query has */
} IndexedRecord;

struct CopyIndex {
	Numbering numbers;
	ARRAY(Shingle) shingles;
	ARRAY(IndexedRecord) records;
	IdList contents; /* each record's shingles */
	uint64_t visit;  /* counts the records added or looked up */
	ARRAY(uint64_t) keys;
	size_t source_keys; /* of `keys`; the rest are the target's */
	IdList found;
};

CopyIndex *copy_index_new(void)
{
	CopyIndex *index = NEW(CopyIndex, 1);

	numbering_reserve(&index->numbers, 1);
	return index;
}

/* A field that is shorter than a shingle is one. */
static void add_keys(CopyIndex *index, const Id *ids, uint32_t count, uint64_t field)
{
	const uint32_t width = MIN(count, (uint32_t)SHINGLE_WORDS);

	for (uint32_t i = 0; width && i + width <= count; i++)
		ARRAY_PUSH(index->keys,
		           hash_pair(field, hash_span((Span){(const char *)(ids + i), width * sizeof *ids})) | 1);
}

static void visit(CopyIndex *index, RecordIds record)
{
	index->visit++;
	index->keys.count = 0;
	add_keys(index, record.ids, record.source, 0);
	index->source_keys = index->keys.count;
	add_keys(index, record.ids + record.source, record.target, 1);
}

void copy_index_add(CopyIndex *index, RecordIds record)
{
	IndexedRecord added = {.first = index->contents.count};

	visit(index, record);
	numbering_reserve(&index->numbers, index->keys.count);
	for (size_t i = 0; i < index->keys.count; i++) {
		const Id number = numbering_add(&index->numbers, index->keys.at[i]);

		if (number == index->shingles.count)
			ARRAY_PUSH(index->shingles, (Shingle){.in_target = i >= index->source_keys});
		Shingle *s = &index->shingles.at[number];

		if (s->visit == index->visit)
			continue;
		s->visit = index->visit;
		if (s->count < LISTED_RECORDS)
			s->records[s->count] = (Id)index->records.count;
		added.unlisted += ++s->count > LISTED_RECORDS;
		added.shingles++;
		added.in_target += s->in_target;
		ARRAY_PUSH(index->contents, number);
	}
	ARRAY_PUSH(index->records, added);
}

/* Counts of a record's shingles, or of those that two records share. */
typedef struct {
	uint32_t all, stock, in_target;
} Counts;

static bool are_near(Counts query, const IndexedRecord *r, Counts shared)
{
	const uint32_t shorter = MIN(query.all, r->shingles), longer = MAX(query.all, r->shingles);
	const uint32_t rare = shared.all - shared.stock;
	const bool contained =
		shared.all >= MOST_SHARED * shorter && (2 * shared.all >= longer || shared.all >= QUOTED_SHINGLES);
	const bool edited = rare >= EDITED_SHINGLES && 2 * rare >= shorter;

	return (contained || edited) && 2 * shared.in_target >= MIN(query.in_target, r->in_target);
}

static bool is_near_query(const CopyIndex *index, Counts query, const IndexedRecord *r)
{
	const uint32_t at_most = r->hits + MIN(query.stock, r->unlisted);
	Counts shared = {0};

	if (!are_near(query, r, (Counts){.all = at_most, .in_target = at_most}))
		return false;
	for (uint32_t i = 0; i < r->shingles; i++) {
		const Shingle *s = &index->shingles.at[index->contents.at[r->first + i]];

		if (s->visit == index->visit) {
			shared.all++;
			shared.stock += s->count > LISTED_RECORDS;
			shared.in_target += s->in_target;
		}
	}
	return are_near(query, r, shared);
}

/* Counts the query's shingles, and notes in `found` the records that they list. A shingle that the index lacks is
 * counted each time that it occurs.
 */
static Counts gather_hits(CopyIndex *index)
{
	Counts query = {0};

	for (size_t i = 0; i < index->keys.count; i++) {
		const NumberingSlot *slot = numbering_probe(&index->numbers, index->keys.at[i]);
		Shingle *s = slot->key ? &index->shingles.at[slot->number] : NULL;

		if (s && s->visit == index->visit)
			continue;
		query.all++;
		query.in_target += i >= index->source_keys;
		if (!s)
			continue;
		s->visit = index->visit;
		query.stock += s->count > LISTED_RECORDS;
		for (uint32_t j = 0; j < MIN(s->count, (uint32_t)LISTED_RECORDS); j++)
			if (!index->records.at[s->records[j]].hits++)
				ARRAY_PUSH(index->found, s->records[j]);
	}
	return query;
}

IdList copy_index_find(CopyIndex *index, RecordIds record)
{
	visit(index, record);
	index->found.count = 0;
	const Counts query = gather_hits(index);
	size_t near = 0;

	for (size_t i = 0; i < index->found.count; i++) {
		IndexedRecord *r = &index->records.at[index->found.at[i]];

		if (is_near_query(index, query, r))
			index->found.at[near++] = index->found.at[i];
		r->hits = 0;
	}
	index->found.count = near;
	return index->found;
}

void copy_index_free(CopyIndex *index)
{
	numbering_free(&index->numbers);
	free(index->shingles.at);
	free(index->records.at);
	free(index->contents.at);
	free(index->keys.at);
	free(index->found.at);
	free(index);
}
