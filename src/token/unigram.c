/* The unigram language model (Kudo, 2018). Text is normalised and split at white space, and the Viterbi algorithm cuts
 * each word into the pieces whose log-probabilities have the greatest sum.
 */
#include "token/unigram.h"

#include <math.h>

#include "base/hash.h"

enum { SPACE_SIZE = sizeof UNIGRAM_SPACE - 1, UNK_PENALTY = 10 /* below the least likely piece */ };

#define ROOT UINT32_MAX

/* The trie is a hash table of its nodes, by parent and byte. This is the child's slot, or the free one for it. */
static inline uint32_t find_child(const SubwordVocab *p, uint32_t parent, char byte)
{
	for (size_t i = ((uint64_t)parent << 8 | (unsigned char)byte) * HASH_GOLDEN >> 32;; i++) {
		const TrieNode *node = &p->trie[i & p->trie_mask];

		if (!node->byte || (node->parent == parent && node->byte == byte))
			return (uint32_t)(i & p->trie_mask);
	}
}

static void add_to_trie(SubwordVocab *p, int id)
{
	const Span spelling = subword_spelling(p, id);
	uint32_t node = ROOT;

	for (size_t i = 0; i < spelling.size; i++) {
		const uint32_t child = find_child(p, node, spelling.data[i]);

		if (!p->trie[child].byte)
			p->trie[child] = (TrieNode){.parent = node, .id = -1, .byte = spelling.data[i]};
		node = child;
	}
	p->trie[node].id = id;
}

void unigram_index(SubwordVocab *p, const char *source)
{
	const size_t most_nodes = p->spellings.keys.count;
	size_t slots = 1;
	double lowest = INFINITY;

	if (p->encoded_charsmap.count && !charsmap_read(&p->charsmap, buffer_span(&p->encoded_charsmap)))
		fail("%s: the normalizer's precompiled_charsmap is damaged", source);
	if (most_nodes > ROOT / 4)
		fail("%s: the pieces are too long", source);
	while (slots <= most_nodes + most_nodes / 8)
		slots *= 2;
	p->trie = memory_aligned(slots, sizeof *p->trie);
	p->trie_mask = slots - 1;
	for (int id = 0; id < subword_count(p); id++) {
		lowest = MIN(lowest, p->scores.at[id]);
		p->special[id] |= !subword_spelling(p, id).size;
		if (!p->special[id])
			add_to_trie(p, id);
	}
	p->unk_score = lowest - UNK_PENALTY;
}

void unigram_bytes(const SubwordVocab *p, int id, Buffer *bytes)
{
	for (Span rest = subword_spelling(p, id); rest.size;) {
		const bool is_space = span_starts(rest, UNIGRAM_SPACE);

		buffer_put(bytes, (char)(is_space ? ' ' : rest.data[0]));
		rest = span_skip(rest, is_space ? SPACE_SIZE : 1);
	}
}

/* The best cut of a word up to some byte: its score, and its last piece, whose size is 0 until there is a cut. */
typedef struct {
	double score;
	uint32_t size;
	int id;
} Path;

typedef struct {
	const SubwordVocab *pieces;
	PieceList *ids, *offsets;
	Buffer word;
	size_t start;      /* of the word, in the text */
	ARRAY(Path) paths; /* by the byte of the word at which each ends */
} Lattice;

/* Of equal paths the first stays, which has the longest last piece. */
static inline void extend_path(Path *from, size_t size, int id, double score)
{
	score += from->score;
	if (!from[size].size || score > from[size].score)
		from[size] = (Path){.score = score, .size = (uint32_t)size, .id = id};
}

static void find_paths(const SubwordVocab *p, Span word, Path *paths)
{
	memset(paths, 0, (word.size + 1) * sizeof *paths);
	for (size_t at = 0, next = 0; at < word.size; at = next) {
		bool is_known = false; /* the character is a piece */
		uint32_t node = ROOT;

		unicode_next(word, &next);
		for (size_t end = at; end < word.size;) {
			node = find_child(p, node, word.data[end++]);
			if (!p->trie[node].byte)
				break;
			const int id = p->trie[node].id;

			if (id >= 0) {
				extend_path(&paths[at], end - at, id, p->scores.at[id]);
				is_known |= end == next;
			}
		}
		if (!is_known)
			extend_path(&paths[at], next - at, p->special_ids.unk, p->unk_score);
	}
}

/* Appends the word's pieces, with one unk for a run of unknown characters. */
static void end_word(Lattice *l)
{
	const int unk = l->pieces->special_ids.unk;
	PieceList *ids = l->ids;
	const size_t first = ids->count;

	if (!l->word.count)
		return;
	ARRAY_RESERVE(l->paths, l->word.count + 1);
	find_paths(l->pieces, buffer_span(&l->word), l->paths.at);
	for (const Path *path = &l->paths.at[l->word.count]; path->size; path -= path->size)
		if (path->id != unk || ids->count == first || ids->at[ids->count - 1] != unk)
			ARRAY_PUSH(*ids, path->id);
	for (size_t left = first, right = ids->count - 1; left < right; left++, right--) {
		const int id = ids->at[left];

		ids->at[left] = ids->at[right];
		ids->at[right] = id;
	}
	for (size_t i = first; l->offsets && i < ids->count; i++)
		ARRAY_PUSH(*l->offsets, (int)l->start);
	l->word.count = 0;
}

/* Adds normalised text that came from byte `offset`. A Metaspace in it starts a word, even one with nothing else. */
static inline void add_text(Lattice *l, Span text, size_t offset)
{
	for (size_t at = 0, next = 0; at < text.size; at = next) {
		const CodePoint c = unicode_next(text, &next);

		if (subword_is_space(c) || c == U'▁')
			end_word(l);
		if (subword_is_space(c))
			continue;
		if (!l->word.count) {
			l->start = offset;
			buffer_add(&l->word, span_of(UNIGRAM_SPACE));
		}
		for (size_t i = at; c != U'▁' && i < next; i++)
			buffer_put(&l->word, text.data[i]);
	}
}

void unigram_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets)
{
	Lattice l = {.pieces = p, .ids = ids, .offsets = offsets};
	Buffer scratch = {0};

	for (Span rest = text; rest.size;) {
		const size_t offset = text.size - rest.size;

		add_text(&l, charsmap_next(&p->charsmap, &rest, &scratch), offset);
	}
	end_word(&l);
	free(l.word.at);
	free(l.paths.at);
	free(scratch.at);
}
