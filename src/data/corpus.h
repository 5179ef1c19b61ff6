/* corpus.h: the training and held-out records, spooled to unlinked files so that only their index is in memory. */
#pragma once
#include <stdio.h>

#include "data/example.h"
#include "model/embedder_name.h"

typedef struct {
	uint64_t offset; /* in the spool, in ids */
	uint32_t source,
		target; /* their lengths; a one-field text is a target, and a source keeps its sentence marks */
	uint64_t first_vector;
} Entry;

typedef ARRAY(Entry) Entries;

typedef struct {
	uint64_t seen; /* times in a one-field text; records in pairs, where a name on both sides is still seen once */
	uint64_t written; /* times in a target */
	size_t last_record;
	Id bare; /* the word without its features, which holds the counts */
} WordCount;

typedef struct {
	int fields;
	Entries train, held_out;
	bool held_out_of_input; /* as opposed to a file of its own */
	bool encoded;           /* the records hold a model's ids, which are those of `words` only after subwords_cut */
	double pieces_per_word; /* in the training targets, once subwords_cut has cut them; else 1 */
	uint64_t tokens;        /* in the input */
	uint32_t longest;       /* field */
	bool has_sentences, has_features; /* somewhere in a source */
	uint64_t fingerprint;             /* of all the words and records */
	Vocab words;                      /* as the streams spell them */
	ARRAY(WordCount) counts;          /* of each of `words` in the input */
	bool *unlearnt;                   /* by a model's id, or NULL: see spelling.h */
	double spelling_nats;             /* what the held-out targets cost beyond a model's own loss: see spelling.h */
	size_t skipped;                   /* empty records of the input */
	size_t inner_gaps;                /* blank lines of the input that have a record after them */
	EmbedderName embedder;
	size_t streams;
	FILE *spool, *vector_spool;
	uint64_t spooled, vectors_spooled;
	IdList scratch;
} Corpus;

/* Reads the input, and the held-out file if it is not NULL. Empty records are skipped; no input exits. */
Corpus *corpus_read(char *const *paths, const char *valid_path);
void corpus_free(Corpus *c);

/* A record's source, then its target, in the ids of c->words. Valid until the corpus is next used. */
const Id *corpus_ids(Corpus *c, Entry entry);
void corpus_set_record(Corpus *c, Entry *entry, const Id *ids, uint32_t source, uint32_t target);
void corpus_set_target(Corpus *c, Entry *entry, IdList target);

/* Turns every record into the ids of a tokenizer that takes raw text, once and for all. A pair must fit the context. */
void corpus_encode(Corpus *c, const Network *n);

/* The part from <= i < to of a target, where the place after the last word is its end. */
typedef struct {
	uint32_t from, to;
	bool reversed; /* counted, and read, from the last word */
} Stretch;

/* The record's source and that part of its target. The sequence feeds all of that but its last id. */
Sequence corpus_sequence(Corpus *c, const Processor *processor, Entry entry, Stretch part, Example *e);
