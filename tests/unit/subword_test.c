#include "unit.h"

#include <unistd.h>

#include "base/random.h"
#include "token/subword_tokenizer.h"

static const FrameFormat format = {"baleen test", 1, "a test", "", NULL};
static const char *const files[] = {"vocab.json", "merges.txt", "vocab.txt", "tokenizer.json", "tokenizer_config.json",
                                    "frame"};
static char folder[] = "/tmp/baleen-pieces-XXXXXX";

static int enter_folder(void **state __attribute__((unused)))
{
	return !mkdtemp(folder) || chdir(folder);
}

static int remove_files(void **state __attribute__((unused)))
{
	for (size_t i = 0; i < COUNT_OF(files); i++)
		unlink(files[i]);
	return 0;
}

static int leave_folder(void **state __attribute__((unused)))
{
	return rmdir(folder);
}

static void write_file(const char *name, const char *text)
{
	FILE *out = fopen(name, "w");

	fputs(text, out);
	fclose(out);
}

enum { MERGES = 40, MAX_PIECE = 16, LETTERS = 2 };

typedef struct {
	char text[MAX_PIECE + 1];
} Piece;

typedef struct {
	Piece pieces[LETTERS + MERGES];
	int left[MERGES], right[MERGES]; /* by rank */
} Rules;

static int find_piece(const Rules *r, int count, const char *text)
{
	while (count-- > 0 && strcmp(r->pieces[count].text, text) != 0)
		;
	return count;
}

/* Merges of "a" and "b" in a random order, which no training would give. */
static Rules draw_rules(Random *random)
{
	Rules r = {.pieces = {{"a"}, {"b"}}};

	for (int count = 0; count < MERGES;) {
		const int left = (int)random_below(random, LETTERS + count),
			  right = (int)random_below(random, LETTERS + count);
		const int rank = (int)random_below(random, count + 1);
		char *joined = string_printf("%s%s", r.pieces[left].text, r.pieces[right].text);

		if (strlen(joined) <= MAX_PIECE && find_piece(&r, LETTERS + count, joined) < 0) {
			memcpy(r.pieces[LETTERS + count].text, joined, strlen(joined));
			r.left[count] = r.left[rank], r.right[count++] = r.right[rank];
			r.left[rank] = left, r.right[rank] = right;
		}
		free(joined);
	}
	return r;
}

/* The rules' pieces keep their numbers. The byte 1 has no piece. */
static SubwordVocab *open_rules(const Rules *r)
{
	Buffer vocabulary = {0}, merges = {0};
	int id = 0;

	for (; id < LETTERS + MERGES; id++)
		buffer_printf(&vocabulary, "%c\"%s\":%d", id ? ',' : '{', r->pieces[id].text, id);
	for (int c = '!'; c <= 0x143; c++)
		if (c != 'a' && c != 'b' && c != U'ā')
			buffer_printf(&vocabulary, ",\"\\u%04x\":%d", c, id++);
	buffer_printf(&vocabulary, ",\"<|endoftext|>\":%d}", id);
	for (int rank = 0; rank < MERGES; rank++)
		buffer_printf(&merges, "%s %s\n", r->pieces[r->left[rank]].text, r->pieces[r->right[rank]].text);
	write_file("vocab.json", buffer_string(&vocabulary));
	write_file("merges.txt", buffer_string(&merges));
	free(vocabulary.at);
	free(merges.at);
	return subword_open(".");
}

/* Makes the leftmost merge of the lowest rank; false if there is none. */
static bool merge_plainly(const Rules *r, PieceList *ids)
{
	for (int rank = 0; rank < MERGES; rank++)
		for (size_t i = 0; i + 1 < ids->count; i++) {
			if (ids->at[i] != r->left[rank] || ids->at[i + 1] != r->right[rank])
				continue;
			char *joined =
				string_printf("%s%s", r->pieces[ids->at[i]].text, r->pieces[ids->at[i + 1]].text);

			ids->at[i] = find_piece(r, LETTERS + MERGES, joined);
			memmove(ids->at + i + 1, ids->at + i + 2, (--ids->count - i - 1) * sizeof *ids->at);
			free(joined);
			return true;
		}
	return false;
}

static void assert_cut(const SubwordVocab *p, const char *text, const int *ids, const int *offsets, size_t count)
{
	PieceList found = {0}, starts = {0};

	subword_encode(p, span_of(text), &found, &starts);
	assert_int_equal(found.count, count);
	assert_int_equal(starts.count, count);
	assert_memory_equal(found.at, ids, count * sizeof *ids);
	assert_memory_equal(starts.at, offsets, count * sizeof *offsets);
	free(found.at);
	free(starts.at);
}

/* The vocabulary after a round through a frame and an exported folder. Frees `p`. */
static SubwordVocab *copy_through_files(SubwordVocab *p)
{
	FrameWriter *w = frame_begin(&format);
	FILE *out = fopen("frame", "wb");

	subword_store(p, w);
	frame_end(w, out, "frame");
	fclose(out);
	subword_free(p);
	Source *in = source_open("frame");
	Frame *f = frame_read(in, &format);

	p = subword_load(f);
	frame_free(f);
	source_close(in);
	remove_files(NULL);
	subword_export(p, ".");
	subword_free(p);
	p = subword_open(".");
	remove_files(NULL);
	return p;
}

TEST(a_long_word_is_merged_as_if_all_at_once)
{
	enum { SIZE = 300 };

	for (uint64_t seed = 0; seed < 8; seed++) {
		Random random = random_keyed(seed, 0);
		const Rules r = draw_rules(&random);
		SubwordVocab *p = copy_through_files(open_rules(&r));

		for (size_t period = 1; period < SIZE; period += 1 + period / 4) {
			char word[SIZE + 1] = "";
			int offsets[SIZE] = {0};
			PieceList ids = {0};

			for (size_t i = 0; i < SIZE; i++) {
				word[i] = (char)(i < period ? 'a' + (int)random_below(&random, LETTERS)
				                            : word[i - period]);
				ARRAY_PUSH(ids, word[i] - 'a');
			}
			while (merge_plainly(&r, &ids))
				;
			for (size_t i = 1; i < ids.count; i++)
				offsets[i] = offsets[i - 1] + (int)strlen(r.pieces[ids.at[i - 1]].text);
			assert_cut(p, word, ids.at, offsets, ids.count);
			free(ids.at);
		}
		subword_free(p);
	}
}

TEST(bpe_pieces_know_their_kind)
{
	const Rules r = draw_rules(&(Random){0});
	SubwordVocab *p = open_rules(&r);
	const int space = subword_find(p, span_of("Ġ")), line_feed = subword_find(p, span_of("Ċ"));

	assert_true(subword_starts_word(p, space) && subword_starts_word(p, line_feed) && !subword_starts_word(p, 0));
	assert_true(subword_ends_line(p, line_feed) && !subword_ends_line(p, space));
	assert_int_equal(p->special_ids.eos, subword_count(p) - 1);
	assert_true(p->special[p->special_ids.bos] && !p->special[space]);
	subword_free(p);
}

TEST(wordpiece_keeps_its_settings_through_files)
{
	write_file("vocab.txt", "[unused0]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nCafé\n##s\n!\n");
	write_file("tokenizer_config.json", "{\"do_lower_case\": false}");
	SubwordVocab *p = copy_through_files(subword_open("."));
	const SpecialIds marks = p->special_ids;

	assert_cut(p, " Cafés! cafe", (int[]){5, 6, 7, 1}, (int[]){1, 1, 7, 9}, 4);
	assert_memory_equal(&marks, (&(SpecialIds){2, 3, 4, 1}), sizeof marks);
	assert_true(p->special[0] && !p->special[7]);
	assert_true(subword_starts_word(p, 5) && !subword_starts_word(p, 6));
	subword_free(p);
}

static void assert_unspellable(const Tokenizer *t, const char *text, const char *expected)
{
	assert_true(span_is(t->unspellable(t, span_of(text)), expected));
}

TEST(bpe_keeps_its_spaces_digits_and_marks_through_files)
{
	const Rules r = draw_rules(&(Random){0});

	for (unsigned settings = 0; settings < 16; settings++) {
		SubwordVocab *p = open_rules(&r);

		p->prefix_space = settings & 1;
		p->splits_digits = settings & 2;
		p->adds_bos = settings & 4;
		p->adds_eos = settings & 8;
		p = copy_through_files(p);
		const int space = subword_find(p, span_of("Ġ")), seven = subword_find(p, span_of("7"));
		Tokenizer *t = subword_tokenizer_new(p, subword_count(p));

		if (!(settings & 1))
			assert_cut(p,
			           "a\x01"
			           "7",
			           (int[]){0, seven}, (int[]){0, 2}, 2);
		else if (settings & 2)
			assert_cut(p, "a7", (int[]){space, 0, space, seven}, (int[]){0, 0, 1, 1}, 4);
		else
			assert_cut(p, "a7", (int[]){space, 0, seven}, (int[]){0, 0, 1}, 3);
		assert_int_equal(p->splits_digits << 1 | t->adds_bos << 2 | t->adds_eos << 3, settings & 14);
		assert_unspellable(t, "{é}", "");
		assert_unspellable(t, "a\x01", "\x01");
		t->free(t);
	}
}

TEST(unigram_keeps_its_scores_and_normaliser_through_files)
{
	/* The root's children are at 2 ^ byte. That for the byte 3 has its value at 2, which is the place of "b". */
	write_file(
		"tokenizer.json",
		"{\"normalizer\": {\"type\": \"Precompiled\", \"precompiled_charsmap\": \"DAAAAAAIAAADDQAAAAAAgGIA\"},"
		"\"pre_tokenizer\": {\"type\": \"Metaspace\", \"replacement\": \"▁\"}, \"model\": {\"unk_id\": 2, "
		"\"vocab\":"
		"[[\"<pad>\", 0], [\"</s>\", 0], [\"<unk>\", 0], [\"▁\", -1], [\"a\", -1], [\"b\", -1],"
		"[\"▁a\", -1.5000000001], [\"ab\", -1.5], [\"▁b\", -1]]}}");
	write_file("tokenizer_config.json", "{\"tokenizer_class\": \"T5TokenizerFast\"}");
	SubwordVocab *p = copy_through_files(subword_open("."));
	Tokenizer *t = subword_tokenizer_new(p, 10);

	assert_cut(p, " ab \x03 a{}", (int[]){3, 7, 8, 6, 2}, (int[]){1, 1, 4, 6, 6}, 5);
	assert_true(!t->adds_bos && t->adds_eos && t->bos == 0 && t->eos == 1 && t->unk == 2 && t->mask == ID_NONE);
	assert_int_equal(t->banned_ids.count, 2);
	assert_memory_equal(t->banned_ids.at, ((Id[]){0, 9}), 2 * sizeof(Id));
	assert_true(subword_starts_word(p, 6) && !subword_starts_word(p, 7));
	assert_unspellable(t, "ab  \x03", "");
	assert_unspellable(t, "ab bé{", "é");
	t->free(t);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_long_word_is_merged_as_if_all_at_once),
		cmocka_unit_test_teardown(bpe_pieces_know_their_kind, remove_files),
		cmocka_unit_test(wordpiece_keeps_its_settings_through_files),
		cmocka_unit_test(bpe_keeps_its_spaces_digits_and_marks_through_files),
		cmocka_unit_test(unigram_keeps_its_scores_and_normaliser_through_files),
	};

	return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
