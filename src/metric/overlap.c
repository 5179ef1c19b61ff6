#include "metric/overlap.h"

/* Bit masks take time in proportion to the product of the lengths, numbering to their sum. */
enum { LONGEST_BY_MASKS = 300 };

static size_t total_words(const WordText *texts, size_t count)
{
	size_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += texts[i].ids.count;
	return total;
}

/* Each n-gram of the reference that has no partner yet takes the first free one like it among those that end in a block
 * of the hypothesis. `places` has the block's words as masks; bit n of partnered[j] is for the (n+1)-gram ending at j.
 * Adds the places taken to `taken`. As constants, `is_first` and `is_last` spare those blocks the reading and the
 * writing of `partnered`.
 */
__attribute__((always_inline)) static inline void take_partners(const uint64_t *places, uint64_t own, WordIds ref,
                                                                uint8_t *partnered, uint64_t *taken, int orders,
                                                                bool is_first, bool is_last)
{
	uint64_t alike[OVERLAP_MAX_ORDER] = {0}, available[OVERLAP_MAX_ORDER];

	for (int n = 0; n < orders; n++)
		available[n] = own;
	for (size_t j = 0; j < ref.count; j++) {
		const uint64_t same_word = places[ref.at[j]];
		unsigned done = is_first ? 0 : partnered[j];

#pragma GCC unroll 6
		for (int n = orders - 1; n >= 0; n--) {
			alike[n] = n ? alike[n - 1] << 1 & same_word : same_word;
			const uint64_t choice =
				alike[n] & available[n] & (is_first ? UINT64_MAX : (uint64_t)(done >> n & 1) - 1);

			available[n] ^= choice & -choice;
			done |= (unsigned)(choice != 0) << n;
		}
		if (!is_last)
			partnered[j] = (uint8_t)done;
	}
	for (int n = 0; n < orders; n++)
		taken[n] |= own & ~available[n];
}

/* Blocks overlap, so that each n-gram lies whole in the block that owns its last word. Every reference takes the
 * earliest places, so their union is the count of the one that takes most.
 */
__attribute__((always_inline)) static inline Overlap count_by_masks(Pair *p, const WordText *refs, size_t count,
                                                                    int orders)
{
	const WordIds hyp = text_words(&p->hyp);
	const uint64_t *places = p->by_word.at;
	const size_t repeated = (size_t)orders - 1;
	Overlap result = {.orders = orders};

	pair_flags(p, total_words(refs, count));
	for (size_t start = 0; start + (start ? repeated : 0) < hyp.count; start += 64 - repeated) {
		const WordIds block = words_block(hyp, start);
		const bool is_last = start + block.count == hyp.count;
		const uint64_t own = UINT64_MAX << (start ? repeated : 0);
		uint64_t taken[OVERLAP_MAX_ORDER] = {0};
		uint8_t *partnered = p->flags.at;

		pair_set_places(p, block);
		for (const WordText *ref = refs; ref < refs + count; partnered += ref++->ids.count)
			if (!start && is_last)
				take_partners(places, own, text_words(ref), partnered, taken, orders, true, true);
			else if (!start)
				take_partners(places, own, text_words(ref), partnered, taken, orders, true, false);
			else if (is_last)
				take_partners(places, own, text_words(ref), partnered, taken, orders, false, true);
			else
				take_partners(places, own, text_words(ref), partnered, taken, orders, false, false);
		pair_clear_places(p, block);
		for (int n = 0; n < orders; n++)
			result.shared[n] += (size_t)__builtin_popcountll(taken[n]);
	}
	return result;
}

/* The hypothesis and the references end to end. Places count from 1. */
typedef struct {
	uint32_t size;
	uint32_t *places;           /* all of them, those of one word together */
	ARRAY(uint32_t) group_ends; /* in `places` */
	Id *grams, *shorter;        /* numbers of the n-grams that end at each place, for this order and the last */
	Id kinds;                   /* the numbers lie below it */
} Joined;

/* Links each place to the one before it that has the same word. by_word is left with each word's last. */
static void link_places(Pair *p, WordIds text, uint32_t *place, uint32_t *earlier)
{
	for (size_t i = 0; i < text.count; i++) {
		earlier[++*place] = (uint32_t)p->by_word.at[text.at[i]];
		p->by_word.at[text.at[i]] = *place;
	}
}

/* Only words of the hypothesis get a group. An n-gram that ends in another keeps the number 0, which matches none. */
static Joined join(Pair *p, const WordText *refs, size_t count)
{
	const WordIds hyp = text_words(&p->hyp);
	const size_t size = hyp.count + total_words(refs, count);

	if (size >= UINT32_MAX)
		fail("a line and its references have more than %u words", UINT32_MAX);
	Joined j = {
		.places = NEW(uint32_t, size), .grams = NEW(Id, size + 1), .shorter = NEW(Id, size + 1), .kinds = 1};
	uint32_t *earlier = NEW(uint32_t, size + 1), grouped = 0;

	link_places(p, hyp, &j.size, earlier);
	for (size_t r = 0; r < count; r++)
		link_places(p, text_words(&refs[r]), &j.size, earlier);
	for (size_t i = 0; i < hyp.count; i++) {
		uint64_t *last = &p->by_word.at[hyp.at[i]];

		if (!*last)
			continue;
		for (; *last; *last = earlier[*last])
			j.places[grouped++] = (uint32_t)*last;
		ARRAY_PUSH(j.group_ends, grouped);
	}
	for (size_t r = 0; r < count; r++)
		pair_clear_places(p, text_words(&refs[r]));
	free(earlier);
	return j;
}

/* Numbers the n-grams of the next order, from 1 up. Those of a group end in the same word, so two are alike if their
 * prefixes are: no hashing is needed. One that reaches into the text before it gets a number too, but is never counted.
 */
static void lengthen_grams(Joined *j)
{
	Id *by_prefix = NEW(Id, j->kinds), *grams = j->shorter, next = 1;
	const Id *prefixes = j->grams;

	for (size_t group = 0, i = 0; group < j->group_ends.count; group++)
		for (const Id first = next, end = j->group_ends.at[group]; i < end; i++) {
			Id *number = &by_prefix[prefixes[j->places[i] - 1]];
			const bool fresh = *number < first;

			*number += (next - *number) * fresh;
			grams[j->places[i]] = *number;
			next += fresh;
		}
	j->shorter = j->grams;
	j->grams = grams;
	j->kinds = next;
	free(by_prefix);
}

/* The numbers of the whole n-grams of a text that follows place `before`. */
static WordIds grams_after(const Joined *j, size_t before, const WordText *t, int order)
{
	const size_t count = grams_count(text_words(t), order);

	return (WordIds){j->grams + before + 1 + t->ids.count - count, count};
}

static size_t count_numbered(const Joined *j, const WordText *hyp_text, const WordText *refs, size_t count, int order)
{
	typedef struct {
		uint32_t in_ref, most_in_a_ref;
	} RefCounts;

	const WordIds hyp = grams_after(j, 0, hyp_text, order);
	RefCounts *tallies = NEW(RefCounts, j->kinds);
	size_t shared = 0;

	for (size_t r = 0, before = hyp_text->ids.count; r < count; before += refs[r++].ids.count) {
		const WordIds ref = grams_after(j, before, &refs[r], order);

		for (size_t i = 0; i < ref.count; i++) {
			RefCounts *t = &tallies[ref.at[i]];

			t->in_ref++;
			t->most_in_a_ref += t->in_ref > t->most_in_a_ref;
		}
		for (size_t i = 0; r + 1 < count && i < ref.count; i++)
			tallies[ref.at[i]].in_ref = 0;
	}
	for (size_t i = 0; i < hyp.count; i++) {
		const bool left = tallies[hyp.at[i]].most_in_a_ref > 0;

		tallies[hyp.at[i]].most_in_a_ref -= left;
		shared += left;
	}
	free(tallies);
	return shared;
}

static Overlap count_by_numbers(Pair *p, const WordText *refs, size_t count, int orders)
{
	Joined j = join(p, refs, count);
	Overlap result = {.orders = orders};

	for (int order = 1; order <= orders; order++) {
		lengthen_grams(&j);
		result.shared[order - 1] = count_numbered(&j, &p->hyp, refs, count, order);
	}
	free(j.places);
	free(j.group_ends.at);
	free(j.grams);
	free(j.shorter);
	return result;
}

static size_t count_shared_words(Pair *p, WordIds hyp, WordIds ref)
{
	uint64_t *left = p->by_word.at;
	size_t shared = 0;

	for (size_t i = 0; i < hyp.count; i++)
		left[hyp.at[i]]++;
	for (size_t j = 0; j < ref.count; j++) {
		const bool found = left[ref.at[j]] > 0;

		left[ref.at[j]] -= found;
		shared += found;
	}
	pair_clear_places(p, hyp);
	return shared;
}

static inline uint64_t bigram_key(const Id *words)
{
	return (uint64_t)(words[0] + 1) << 32 | words[1];
}

/* A sparse table makes collisions rare. A slot's number is how many of its bigram the hypothesis has left. */
static size_t count_shared_bigrams(Pair *p, WordIds hyp, WordIds ref)
{
	size_t shared = 0;

	numbering_clear(&p->grams);
	numbering_reserve(&p->grams, 2 * hyp.count);
	const Numbering table = p->grams;

	for (size_t i = 0; i + 1 < hyp.count; i++) {
		NumberingSlot *slot = numbering_probe(&table, bigram_key(hyp.at + i));

		*slot = (NumberingSlot){.key = bigram_key(hyp.at + i), .number = slot->number + 1};
	}
	p->grams.count = (Id)hyp.count;
	for (size_t j = 0; j + 1 < ref.count; j++) {
		NumberingSlot *slot = numbering_probe(&table, bigram_key(ref.at + j));
		const bool found = slot->number > 0;

		slot->number -= found;
		shared += found;
	}
	return shared;
}

static Overlap count_afresh(Pair *p, const WordText *refs, size_t count, int orders)
{
	const WordIds hyp = text_words(&p->hyp);

	if (hyp.count > 64 && count == 1 && orders <= 2)
		return (Overlap){.orders = 2,
		                 .shared = {count_shared_words(p, hyp, text_words(refs)),
		                            count_shared_bigrams(p, hyp, text_words(refs))}};
	if (hyp.count > LONGEST_BY_MASKS)
		return count_by_numbers(p, refs, count, orders);
	/* A constant order lets the masks stay in registers. */
	return orders <= 2   ? count_by_masks(p, refs, count, 2)
	       : orders <= 4 ? count_by_masks(p, refs, count, 4)
	                     : count_by_masks(p, refs, count, OVERLAP_MAX_ORDER);
}

Overlap overlap_count(Pair *p, const WordText *refs, size_t count, int orders)
{
	if (count < p->ref_count)
		return count_afresh(p, refs, count, orders);
	if (p->overlap.orders < orders)
		p->overlap = count_afresh(p, refs, count, orders);
	return p->overlap;
}
