/* Case marks after words, and the lexicon against a search of its list. */
#include "base/random.h"
#include "token/piece_tokenizer.h"
#include "unit.h"

enum { WORDS = 60, LONGEST = 4, PIECES = 3 };

static size_t random_word(Random *random, Id *word)
{
	const size_t length = 1 + random_below(random, LONGEST);

	for (size_t i = 0; i <= LONGEST; i++)
		word[i] = i < length ? ID_FIRST_WORD + (Id)random_below(random, PIECES) : ID_EOS;
	return length;
}

TEST(test_successors_are_those_of_the_words_with_a_prefix)
{
	Random random = random_keyed(1, 0);
	Id words[WORDS][LONGEST + 1], prefix[LONGEST + 1];
	PieceLexicon lexicon = {0};
	IdList found = {0};

	for (int i = 0; i < WORDS; i++)
		piece_lexicon_add(&lexicon, words[i], random_word(&random, words[i]));
	piece_lexicon_finish(&lexicon);
	for (int trial = 0; trial < 300; trial++, found.count = 0) {
		const size_t length = trial ? random_word(&random, prefix) : 0;
		size_t expected = 0;

		piece_lexicon_successors(&lexicon, prefix, length, &found);
		for (Id next = ID_EOS; next < ID_FIRST_WORD + PIECES; next++) {
			bool follows = false;

			for (int i = 0; i < WORDS; i++)
				follows |=
					memcmp(words[i], prefix, length * sizeof(Id)) == 0 && words[i][length] == next;
			if (follows)
				assert_true(expected < found.count && found.at[expected++] == next);
		}
		assert_int_equal(found.count, expected);
	}
	piece_lexicon_free(&lexicon);
	free(found.at);
}

static Vocab with_words(Vocab v, const char *list)
{
	for (Span rest = span_of(list), word; span_token(&rest, &word);)
		vocab_add(&v, word);
	return v;
}

static Tokenizer *tokenizer_of(const char *list)
{
	Vocab pieces = piece_vocab_new();

	piece_vocab_add_marks(&pieces, MARK_AFTER);
	return piece_tokenizer_new(with_words(pieces, list));
}

TEST(test_a_mark_follows_each_word_that_it_can_restore)
{
	static const char text[] = " Goats GOAT goatS <+Cap> İ I ı STRAẞE ΟΔΟΣ Ǆ ǅa McCoy K 3RD";
	static const char start[] = "▁goat s <+Cap> ▁goat <+CAPS> ▁goat <0x53> ▁ ";
	Tokenizer *t = tokenizer_of("▁goat s ▁Goats");
	Encoding e = {0};
	Buffer pieces = {0}, decoded = {0};

	t->encode(t, span_of(text), &e);
	for (size_t i = 0; i < e.ids.count; i++)
		buffer_add_word(&pieces, t->token(t, e.ids.at[i]));
	assert_memory_equal(pieces.at, start, strlen(start));
	t->decode(t, e.ids.at, e.ids.count, NULL, &decoded);
	assert_string_equal(buffer_string(&decoded), text);
	encoding_free(&e);
	free(pieces.at);
	free(decoded.at);
	t->free(t);
}

/* The text's pieces are as the vocabulary spells them. The unknown word and bos are left out of the answer. */
static void assert_allowed(const Tokenizer *t, const char *text, const char *expected)
{
	IdList ids = {0};
	Buffer allowed = {0};
	float *p = NEW(float, t->size);

	ARRAY_PUSH(ids, ID_BOS);
	for (Span rest = span_of(text), piece; span_token(&rest, &piece);)
		ARRAY_PUSH(ids, vocab_find(t->words, piece));
	for (Id id = ID_EOS; id < t->size; id++)
		p[id] = 1;
	t->constrain(t, ids.at, (int)ids.count, ids.count == 1, p);
	piece_keep_to_lexicon(t, ids.at, (int)ids.count, ids.count == 1, p);
	for (Id id = 0; id < t->size; id++)
		if (p[id] > 0)
			buffer_add_word(&allowed, t->token(t, id));
	assert_string_equal(buffer_string(&allowed), expected);
	free(ids.at);
	free(allowed.at);
	free(p);
}

TEST(test_only_words_of_the_lexicon_or_the_text_can_be_spelt)
{
	Tokenizer *t = tokenizer_of("▁goat ▁os ▁hen s lo");
	Vocab words = with_words((Vocab){0}, "goat goats Oslo");

	piece_set_lexicon(t, &words, NULL);
	assert_allowed(t, "", "</s> ▁goat ▁os");
	assert_allowed(t, "▁goat", "</s> <+Cap> ▁goat ▁os s");
	assert_allowed(t, "▁goat <+Cap>", "</s> ▁goat ▁os");
	assert_allowed(t, "▁os", "lo");
	assert_allowed(t, "▁os lo", "<+Cap>");
	assert_allowed(t, "▁hen s ▁goat s", "</s> <+Cap> ▁goat ▁os ▁hen");
	assert_allowed(t, "▁hen s ▁hen", "s");
	assert_allowed(t, "▁hen s ▁hen s", "</s> <+Cap> ▁goat ▁os ▁hen");
	vocab_free(&words);
	t->free(t);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_successors_are_those_of_the_words_with_a_prefix),
		cmocka_unit_test(test_a_mark_follows_each_word_that_it_can_restore),
		cmocka_unit_test(test_only_words_of_the_lexicon_or_the_text_can_be_spelt),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
