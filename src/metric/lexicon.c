#include "metric/lexicon.h"

#include "base/unicode.h"
#include "text/porter.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a key's low byte must be a word's first");

enum { KEY_BYTES = 8, BLOCK = 64, CACHED_WORDS = 1 << 9, FULL_WORDS = 1 << 17, FULL_BYTES = 1 << 22 };

static inline Id add_key(Lexicon *x, uint64_t key)
{
	numbering_reserve(&x->numbers, 1);
	const Id id = numbering_add(&x->numbers, key);

	if (id == x->lexemes.count)
		ARRAY_PUSH(x->lexemes, (Lexeme){.key = key});
	return id;
}

static uint64_t key_of(Lexicon *x, Span word)
{
	uint64_t key = 0;

	if (word.size > KEY_BYTES)
		return ((uint64_t)table_add(&x->long_words, word) + 1) << 8;
	memcpy(&key, word.data, word.size);
	return key;
}

Id lexicon_add(Lexicon *x, Span word)
{
	return add_key(x, key_of(x, word));
}

static inline uint64_t load(const char *bytes)
{
	uint64_t eight;

	memcpy(&eight, bytes, sizeof eight);
	return eight;
}

/* Sets the top bit of each byte that is a space, and no other. */
static inline uint64_t find_spaces(uint64_t eight)
{
	const uint64_t ones = UINT64_MAX / 255, lows = ones * 0x7f, other = eight ^ ones * ' ';

	return ~(((other & lows) + lows) | other | lows);
}

/* Bit i tells whether byte i of the block is a space. The product gathers eight top bits into the top byte. */
static uint64_t block_spaces(const char *block)
{
	uint64_t spaces = 0;

	for (int i = 0; i < BLOCK; i += 8)
		spaces |= find_spaces(load(block + i)) * UINT64_C(0x0002040810204081) >> 56 << i;
	return spaces;
}

static inline uint64_t key_at(Lexicon *x, const char *word)
{
	const uint64_t eight = load(word), spaces = find_spaces(eight);

	if (spaces || word[KEY_BYTES] == ' ')
		return eight & (((spaces & -spaces) >> 7) - 1);
	return key_of(x, (Span){word, (size_t)((const char *)rawmemchr(word, ' ') - word)});
}

/* Bit i of `starts` is set if a word starts at byte i. The words' slots are fetched together. */
static void add_block(Lexicon *x, const char *block, uint64_t starts, IdList *ids)
{
	uint64_t keys[BLOCK / 2];
	size_t count = 0;

	numbering_reserve(&x->numbers, COUNT_OF(keys));
	const Numbering numbers = x->numbers; /* a copy stays in registers */

	for (; starts; starts &= starts - 1) {
		keys[count] = key_at(x, block + __builtin_ctzll(starts));
		__builtin_prefetch(numbering_home(&numbers, keys[count++]));
	}
	ARRAY_RESERVE(*ids, ids->count + count);
	ARRAY_RESERVE(x->lexemes, x->lexemes.count + count);
	Id *to = ids->at + ids->count;
	Lexeme *lexemes = x->lexemes.at;
	Id next = numbers.count;

	/* A word is written down as new whether or not it is, since a branch on that is often mispredicted. */
	for (size_t i = 0; i < count; i++) {
		NumberingSlot *slot = numbering_probe(&numbers, keys[i]);
		const Id is_new = !slot->key;

		to[i] = slot->number | (next & -is_new);
		*slot = (NumberingSlot){.key = keys[i], .number = to[i]};
		lexemes[next] = (Lexeme){.key = keys[i]};
		next += is_new;
		__builtin_prefetch(&lexemes[to[i]]);
	}
	x->lexemes.count = x->numbers.count = next;
	ids->count += count;
}

/* Words are found a block at a time, since a loop over bytes mispredicts a branch at each word's end. */
void lexicon_add_words(Lexicon *x, Buffer *text, IdList *ids)
{
	uint64_t after_space = 1;

	ARRAY_RESERVE(*text, text->count + BLOCK + KEY_BYTES);
	memset(text->at + text->count, ' ', BLOCK + KEY_BYTES);
	for (const char *block = text->at; block < text->at + text->count; block += BLOCK) {
		const uint64_t spaces = block_spaces(block);

		add_block(x, block, ~spaces & (spaces << 1 | after_space), ids);
		after_space = spaces >> (BLOCK - 1);
	}
}

/* ASCII is numbered first and in order, so it needs no look-up. */
void lexicon_add_characters(Lexicon *x, Span text, IdList *ids)
{
	while (lexicon_size(x) < 0x7f)
		add_key(x, lexicon_size(x) + 1);
	ARRAY_RESERVE(*ids, ids->count + text.size);
	Id *to = ids->at + ids->count;

	for (size_t at = 0; at < text.size;) {
		const size_t start = at;
		const CodePoint c = unicode_next(text, &at);

		if (c < 0x80) {
			*to = c - 1;
			to += !unicode_is_space(c);
		} else if (!unicode_is_space(c)) {
			*to++ = lexicon_add(x, (Span){text.data + start, at - start});
		}
	}
	ids->count = (size_t)(to - ids->at);
}

Span lexicon_word(const Lexicon *x, Id word)
{
	const uint64_t *key = &x->lexemes.at[word].key;

	if (*key & 0xff)
		return (Span){(const char *)key, strnlen((const char *)key, KEY_BYTES)};
	return table_key(&x->long_words, (uint32_t)(*key >> 8) - 1);
}

Id lexicon_add_stem(Lexicon *x, Id word)
{
	const Span text = lexicon_word(x, word);

	x->has_stems = true;
	x->scratch.count = 0;
	buffer_add(&x->scratch, text);
	porter_stem(&x->scratch);
	const Id stem = span_equal(buffer_span(&x->scratch), text) ? word : lexicon_add(x, buffer_span(&x->scratch));

	x->lexemes.at[word].stem = stem + 1;
	return stem;
}

static void add_rouge_stem(Lexicon *x, Id word)
{
	const Span text = lexicon_word(x, word);
	size_t past_three = 0;

	for (int i = 0; i < 3 && past_three < text.size; i++)
		unicode_next(text, &past_three);
	const Id stem = past_three == text.size ? word : lexicon_stem(x, word);

	x->lexemes.at[word].rouge_stem = stem + 1;
}

void lexicon_stem_for_rouge(Lexicon *x, Id *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!x->lexemes.at[words[i]].rouge_stem)
			add_rouge_stem(x, words[i]);
		words[i] = x->lexemes.at[words[i]].rouge_stem - 1;
	}
}

bool lexicon_full(const Lexicon *x, bool is_keyed_on)
{
	const size_t most = is_keyed_on || x->has_stems ? FULL_WORDS : CACHED_WORDS;

	return lexicon_size(x) >= most || x->long_words.keys.count >= FULL_BYTES;
}

void lexicon_clear(Lexicon *x)
{
	numbering_clear(&x->numbers);
	table_clear(&x->long_words);
	x->lexemes.count = 0;
}

void lexicon_free(Lexicon *x)
{
	numbering_free(&x->numbers);
	free(x->lexemes.at);
	table_free(&x->long_words);
	free(x->scratch.at);
	*x = (Lexicon){0};
}
