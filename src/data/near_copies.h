/* near_copies.h: near-duplicate detection, by the word trigrams (shingles) that two records share.
 *
 * Two records are near-copies if any of these holds:
 *   - 80% of the shorter one's shingles are shared, and they are half of the longer one's, or 16 or more;
 *   - half of the shorter one's are shared, 50 or more, not counting the stock phrases that many records have.
 * Pairs must also share half the shingles of the shorter target, so that a long common prompt makes no copy.
 *
 * An index holds some records, and any number are looked up in it, each in time proportional to its length.
 */
#pragma once
#include "token/vocab.h"

typedef struct {
	const Id *ids;
	uint32_t source, target; /* their lengths; a single text is a target */
} RecordIds;

typedef struct CopyIndex CopyIndex;

CopyIndex *copy_index_new(void);
void copy_index_add(CopyIndex *index, RecordIds record); /* records are numbered from 0 */
/* The numbers of the record's near-copies, valid until the next call. Of a large family it finds only some members,
 * enough to connect them all.
 */
IdList copy_index_find(CopyIndex *index, RecordIds record);
void copy_index_free(CopyIndex *index);
