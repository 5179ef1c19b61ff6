/* The pieces that train learns: the learner against worked examples, and the tokenizer against an exhaustive search. */
#include "base/random.h"
#include "data/bpe_learner.h"
#include "token/piece_tokenizer.h"
#include "unit.h"

static Tokenizer *tokenizer_of(const char *list, bool has_marks)
{
	Vocab pieces = piece_vocab_new();

	if (has_marks)
		piece_vocab_add_marks(&pieces, MARK_BEFORE);
	for (Span rest = span_of(list), piece; span_token(&rest, &piece);)
		vocab_add(&pieces, piece);
	return piece_tokenizer_new(pieces);
}

static void assert_cut(const Tokenizer *t, const char *text, const char *expected)
{
	Encoding e = {0};
	Buffer pieces = {0}, decoded = {0};

	t->encode(t, span_of(text), &e);
	for (size_t i = 0; i < e.ids.count; i++) {
		buffer_add_word(&pieces, t->token(t, e.ids.at[i]));
		assert_int_equal(piece_continues_word(t, i ? e.ids.at[i - 1] : ID_BOS, e.ids.at[i]),
		                 i && e.word_numbers.at[i] == e.word_numbers.at[i - 1]);
	}
	if (expected)
		assert_string_equal(buffer_string(&pieces), expected);
	t->decode(t, e.ids.at, e.ids.count, NULL, &decoded);
	assert_string_equal(buffer_string(&decoded) + 1, text);
	encoding_free(&e);
	free(pieces.at);
	free(decoded.at);
}

TEST(test_case_is_a_mark_unless_the_capitals_are_a_piece)
{
	Tokenizer *t = tokenizer_of("▁goat s ▁Oslo ▁os lo ▁é té", true);

	assert_cut(t, "goats Goats GOATS", "▁goat s <Cap> ▁goat s <CAPS> ▁goat s");
	assert_cut(t, "Oslo Oslos oslo OSLO", "▁Oslo ▁Oslo s ▁os lo <CAPS> ▁os lo");
	assert_cut(t, "Été ÉTÉ goatS", "<Cap> ▁é té <CAPS> ▁é té ▁goat <0x53>");
	t->free(t);
}

TEST(test_any_word_comes_back)
{
	for (int has_marks = 0; has_marks < 2; has_marks++) {
		Tokenizer *t = tokenizer_of("▁a a ss i σ 山", has_marks);

		assert_cut(t, "山羊", "▁ 山 <0xe7> <0xbe> <0x8a>");
		assert_cut(t, "▁ a▁a ▁a <Cap> <CAPS> <0x41> </s> <unk> İ I ı STRAẞE ß ΟΔΟΣ Ǆ ǅa McCoy K 🐐 3RD", NULL);
		t->free(t);
	}
}

TEST(test_bytes_that_make_no_character_are_left_out)
{
	Tokenizer *t = tokenizer_of("▁a", true);
	const Id word = vocab_find(t->words, span_of("▁a")), mark = vocab_find(t->words, span_of("<Cap>"));
	const Id lead = ID_FIRST_BYTE + 0xe7, trailing = ID_FIRST_BYTE + 0xbe;
	const Id ids[] = {word, trailing, ID_BARE_START, lead, mark, word, lead, trailing, mark};
	Buffer text = {0};

	t->decode(t, ids, COUNT_OF(ids), NULL, &text);
	assert_string_equal(buffer_string(&text), " a A");
	free(text.at);
	t->free(t);
}

static size_t fewest_pieces(const Vocab *pieces, Span text)
{
	size_t fewest = text.size ? SIZE_MAX / 2 : 0;

	for (size_t size = 1; size <= text.size; size++)
		if (vocab_find(pieces, span_range(text, 0, size)) != ID_UNK)
			fewest = MIN(fewest, 1 + fewest_pieces(pieces, span_skip(text, size)));
	return fewest;
}

static void add_letters(Buffer *word, Random *random)
{
	for (size_t left = 1 + random_below(random, 9); left; left--)
		buffer_put(word, "abc"[random_below(random, 3)]);
}

TEST(test_a_word_takes_the_fewest_pieces)
{
	Tokenizer *t = tokenizer_of("a b c ▁a ▁ab bca cab abca cc bb ▁cba", false);
	Random random = random_keyed(1, 0);
	Buffer word = {0};
	Encoding e = {0};

	for (int i = 0; i < 300; i++, word.count = 0, encoding_clear(&e)) {
		buffer_add(&word, span_of(WORD_START));
		add_letters(&word, &random);
		t->encode(t, span_skip(buffer_span(&word), strlen(WORD_START)), &e);
		assert_int_equal(e.ids.count, fewest_pieces(t->words, buffer_span(&word)));
	}
	encoding_free(&e);
	free(word.at);
	t->free(t);
}

static void assert_learnt(const char *list, const uint64_t *counts, Id most, int min_count, const char *expected)
{
	Vocab pieces = piece_vocab_new();
	Table words = {0};
	Buffer learnt = {0};

	for (Span rest = span_of(list), word; span_token(&rest, &word);)
		table_add(&words, word);
	bpe_learn(&words, counts,
	          (BpeLimits){.most_ids = ID_FIRST_PIECE + most, .min_count = min_count, .merges = true}, &pieces);
	for (Id id = ID_FIRST_PIECE; id < vocab_size(&pieces); id++)
		buffer_add_word(&learnt, vocab_word(&pieces, id));
	assert_string_equal(buffer_string(&learnt), expected);
	vocab_free(&pieces);
	table_free(&words);
	free(learnt.at);
}

/* Worked by hand: es and est 9 times, ▁l, ▁lo and ▁low 7, then the parts of newest 6, of widest 3 and of lower 2. */
TEST(test_the_commonest_pairs_are_merged)
{
	const char *words = "low lower newest widest q";
	const uint64_t counts[] = {5, 2, 6, 3, 1};

	assert_learnt(words, counts, 3, 1, "e w s");
	assert_learnt(words, counts, 99, 8, "e w s t l o n i d r est");
	assert_learnt(words, counts, 99, 4, "e w s t l o n i d r est ▁low ▁newest");
	assert_learnt(words, counts, 99, 1, "e w s t l o n i d r ▁low ▁newest ▁widest ▁lower");
	assert_learnt("aaaaaaaa x▁y", (const uint64_t[]){2, 2}, 99, 2, "a x y ▁x ▁aaaaaaaa");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_case_is_a_mark_unless_the_capitals_are_a_piece),
		cmocka_unit_test(test_any_word_comes_back),
		cmocka_unit_test(test_bytes_that_make_no_character_are_left_out),
		cmocka_unit_test(test_a_word_takes_the_fewest_pieces),
		cmocka_unit_test(test_the_commonest_pairs_are_merged),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
