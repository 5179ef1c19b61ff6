#include "unit.h"

#include <unistd.h>

#include "base/random.h"
#include "token/subword.h"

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

/* The rules' pieces keep their numbers. */
static SubwordVocab *open_rules(const Rules *r)
{
	Buffer vocabulary = {0}, merges = {0};
	int id = 0;

	for (; id < LETTERS + MERGES; id++)
		buffer_printf(&vocabulary, "%c\"%s\":%d", id ? ',' : '{', r->pieces[id].text, id);
	for (int c = '!'; c <= 0x143; c++)
		if (c != 'a' && c != 'b')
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_long_word_is_merged_as_if_all_at_once),
		cmocka_unit_test_teardown(bpe_pieces_know_their_kind, remove_files),
		cmocka_unit_test(wordpiece_keeps_its_settings_through_files),
	};

	return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
