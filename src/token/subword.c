#include "token/subword.h"

#include <limits.h>
#include <math.h>

#include "base/unicode.h"
#include "io/reader.h"
#include "token/bpe.h"
#include "token/unigram.h"
#include "token/wordpiece.h"

#define END_OF_TEXT "<|endoftext|>"

static const struct {
	void (*encode)(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets);
	void (*bytes)(const SubwordVocab *p, int id, Buffer *bytes);
} algorithms[] = {
	[SUBWORD_BPE] = {.encode = bpe_encode, .bytes = bpe_bytes},
	[SUBWORD_WORDPIECE] = {.encode = wordpiece_encode, .bytes = wordpiece_bytes},
	[SUBWORD_UNIGRAM] = {.encode = unigram_encode, .bytes = unigram_bytes},
};

bool subword_starts_word(const SubwordVocab *p, int id)
{
	if (p->kind == SUBWORD_BPE)
		return bpe_starts_with_space(p, id);
	return p->kind == SUBWORD_UNIGRAM ? span_starts(subword_spelling(p, id), UNIGRAM_SPACE)
	                                  : !span_starts(subword_spelling(p, id), WORDPIECE_PREFIX);
}

bool subword_ends_line(const SubwordVocab *p, int id)
{
	return p->kind == SUBWORD_BPE && bpe_holds(p, id, '\n');
}

void subword_encode(const SubwordVocab *p, Span text, PieceList *ids, PieceList *offsets)
{
	algorithms[p->kind].encode(p, text, ids, offsets);
}

static bool gives_unk(const SubwordVocab *p, Span text)
{
	PieceList ids = {0};

	subword_encode(p, text, &ids, NULL);
	const bool found = piece_list_has(&ids, p->special_ids.unk);

	free(ids.at);
	return found;
}

/* The first character that is unknown by itself; failing that, as with WordPiece's longest words, the whole word. */
static Span unknown_part(const SubwordVocab *p, Span word)
{
	for (size_t at = 0, next = 0; at < word.size; at = next) {
		unicode_next(word, &next);
		if (gives_unk(p, span_range(word, at, next)))
			return span_range(word, at, next);
	}
	return word;
}

Span subword_unspellable(const SubwordVocab *p, Span text)
{
	if (p->kind == SUBWORD_BPE)
		return bpe_unspellable(p, text);
	for (Span word; span_token(&text, &word);)
		if (gives_unk(p, word))
			return unknown_part(p, word);
	return span_of("");
}

/* Appends any bytes as one field of valid text. */
static void add_mended(Buffer *text, Buffer *bytes)
{
	enum { REPLACEMENT_CHARACTER = 0xfffd };

	for (size_t i = 0; i < bytes->count; i++)
		if (strchr("\t\r\n", bytes->at[i])) /* which also finds a NUL */
			bytes->at[i] = ' ';
	for (Span rest = buffer_span(bytes); rest.size;) {
		size_t done = utf8_valid_prefix(rest);

		buffer_add(text, (Span){rest.data, done});
		if (done < rest.size) {
			unicode_put(text, REPLACEMENT_CHARACTER);
			do
				done++;
			while (done < rest.size && (rest.data[done] & 0xc0) == 0x80);
		}
		rest = span_skip(rest, done);
	}
}

/* transformers' clean_up_tokenization_spaces, after the space that parts the text from an earlier one. */
static void clean_spaces(Buffer *text)
{
	static const char *const spaced[] = {" .", " ?", " !", " ,", " ' ", " n't", " 'm", " 's", " 've", " 're"};

	for (size_t i = 0; text->count && i < COUNT_OF(spaced); i++) {
		size_t kept = 1;

		for (Span rest = span_skip(buffer_span(text), kept); rest.size;) {
			const Span part = {rest.data, span_starts(rest, spaced[i]) ? strlen(spaced[i]) : 1};

			for (size_t j = 0; j < part.size; j++)
				if (part.size == 1 || part.data[j] != ' ')
					text->at[kept++] = part.data[j];
			rest = span_skip(rest, part.size);
		}
		text->count = kept;
	}
}

void subword_decode(const SubwordVocab *p, const int *ids, int count, Buffer *text)
{
	Buffer bytes = {0};

	for (int i = 0; i < count; i++)
		if (!p->special[ids[i]] || ids[i] == p->special_ids.unk)
			algorithms[p->kind].bytes(p, ids[i], &bytes);
	if (p->cleans_spaces)
		clean_spaces(&bytes);
	add_mended(text, &bytes);
	free(bytes.at);
}

/* `id` if the files gave one, or else that of the usual piece. */
static int settle_special(SubwordVocab *p, int id, const char *usual, const char *key, const char *source)
{
	const int usual_id = subword_find(p, span_of(usual));

	if (id < 0 && usual_id < 0)
		fail("%s: the vocabulary has no %s, and no %s names another piece", source, usual, key);
	if (usual_id >= 0)
		p->special[usual_id] = true;
	p->has_own_specials |= id >= 0 && id != usual_id;
	return id < 0 ? usual_id : id;
}

/* A model may begin or end its texts with a piece that text gives too, such as a line feed. That one stays text. */
static void mark_unless_text(SubwordVocab *p, int id)
{
	Buffer text = {0};
	PieceList ids = {0};

	if (p->special[id])
		return;
	subword_decode(p, &id, 1, &text);
	subword_encode(p, buffer_span(&text), &ids, NULL);
	p->special[id] = !subword_ends_line(p, id) && !piece_list_has(&ids, id);
	free(text.at);
	free(ids.at);
}

void subword_index(SubwordVocab *p, const char *source)
{
	SpecialIds *ids = &p->special_ids;

	p->special = NEW(bool, (size_t)subword_count(p));
	for (size_t i = 0; i < p->reserved.count; i++)
		p->special[p->reserved.at[i]] = true;
	if (p->kind == SUBWORD_BPE) {
		const bool has_usual = subword_find(p, span_of(END_OF_TEXT)) >= 0;

		ids->eos = settle_special(p, ids->eos, END_OF_TEXT, "eos_token_id", source);
		ids->bos = settle_special(p, ids->bos >= 0 || has_usual ? ids->bos : ids->eos, END_OF_TEXT,
		                          "bos_token_id", source);
		ids->unk = -1;
		bpe_index(p, source);
	} else if (p->kind == SUBWORD_UNIGRAM) {
		ids->bos = settle_special(p, ids->bos, "<pad>", "pad_token", source);
		ids->eos = settle_special(p, ids->eos, "</s>", "eos_token", source);
		ids->unk = settle_special(p, ids->unk, "<unk>", "unk_id", source);
		p->special[ids->bos] = p->special[ids->eos] = p->special[ids->unk] = true;
		unigram_index(p, source);
	} else {
		p->adds_bos = p->adds_eos = true;
		ids->bos = settle_special(p, ids->bos, "[CLS]", "cls_token", source);
		ids->eos = settle_special(p, ids->eos, "[SEP]", "sep_token", source);
		ids->mask = settle_special(p, ids->mask, "[MASK]", "mask_token", source);
		ids->unk = settle_special(p, ids->unk, "[UNK]", "unk_token", source);
		p->special[ids->bos] = p->special[ids->eos] = p->special[ids->mask] = p->special[ids->unk] = true;
		wordpiece_index(p);
	}
	mark_unless_text(p, ids->bos);
	mark_unless_text(p, ids->eos);
}

static void store_special(FrameWriter *w, const char *key, int id)
{
	if (id >= 0)
		frame_put_text(w, key, "%d", id);
}

void subword_store(const SubwordVocab *p, FrameWriter *w)
{
	const Table *t = &p->spellings;
	uint32_t *sizes = NEW(uint32_t, table_size(t));

	for (uint32_t id = 0; id < table_size(t); id++)
		sizes[id] = (uint32_t)table_key(t, id).size;
	frame_put_text(w, "pieces.kind", "%d", (int)p->kind);
	frame_put_text(w, "pieces.lower_case", "%d", p->lower_case);
	frame_put_text(w, "pieces.strip_accents", "%d", p->strip_accents);
	frame_put_text(w, "pieces.cut_ideographs", "%d", p->cut_ideographs);
	frame_put_text(w, "pieces.max_length", "%d", p->max_length);
	frame_put_text(w, "pieces.prefix_space", "%d", p->prefix_space);
	frame_put_text(w, "pieces.splits_digits", "%d", p->splits_digits);
	frame_put_text(w, "pieces.adds_bos", "%d", p->adds_bos);
	frame_put_text(w, "pieces.adds_eos", "%d", p->adds_eos);
	store_special(w, "pieces.bos", p->special_ids.bos);
	store_special(w, "pieces.eos", p->special_ids.eos);
	store_special(w, "pieces.mask", p->special_ids.mask);
	store_special(w, "pieces.unk", p->special_ids.unk);
	if (p->more_eos.count)
		frame_put(w, "pieces.more_eos", FRAME_VECTOR(FRAME_U32, p->more_eos.at, p->more_eos.count));
	if (p->kind == SUBWORD_UNIGRAM) {
		frame_put(w, "pieces.scores", FRAME_VECTOR(FRAME_F64, p->scores.at, p->scores.count));
		frame_put(w, "pieces.charsmap",
		          FRAME_VECTOR(FRAME_U8, p->encoded_charsmap.at, p->encoded_charsmap.count));
	}
	frame_put(w, "pieces.spellings", FRAME_VECTOR(FRAME_U8, t->keys.at, t->keys.count));
	frame_give(w, "pieces.sizes", FRAME_VECTOR(FRAME_U32, sizes, table_size(t)));
	frame_put(w, "pieces.reserved", FRAME_VECTOR(FRAME_U32, p->reserved.at, p->reserved.count));
	frame_put(w, "pieces.merges", FRAME_MATRIX(FRAME_U32, p->pairs.at, p->pairs.count, 2));
}

static void load_spellings(SubwordVocab *p, const Frame *f)
{
	const FrameTensor bytes = frame_get(f, "pieces.spellings", FRAME_U8);
	const FrameTensor sizes = frame_get(f, "pieces.sizes", FRAME_U32);
	Span rest = {bytes.data, bytes.rows * bytes.cols};

	for (size_t id = 0; id < sizes.rows * sizes.cols; id++) {
		const Span spelling = {rest.data, ((const uint32_t *)sizes.data)[id]};

		if (spelling.size > rest.size || utf8_valid_prefix(spelling) < spelling.size ||
		    table_add(&p->spellings, spelling) != id)
			frame_fail(f, "damaged: the spelling of piece %zu", id);
		rest = span_skip(rest, spelling.size);
	}
}

static const int *load_ids(const SubwordVocab *p, const Frame *f, const char *name, size_t *count)
{
	const FrameTensor t = frame_get(f, name, FRAME_U32);

	*count = t.rows * t.cols;
	for (size_t i = 0; i < *count; i++)
		if (((const uint32_t *)t.data)[i] >= table_size(&p->spellings))
			frame_fail(f, "damaged: %s is out of range", name);
	return t.data;
}

static void load_list(const SubwordVocab *p, const Frame *f, const char *name, PieceList *list)
{
	size_t count;
	const int *ids = load_ids(p, f, name, &count);

	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(*list, ids[i]);
}

/* A file of release 0.1 has none of these, and means the usual pieces. */
static int load_special(const SubwordVocab *p, const Frame *f, const char *key)
{
	return frame_text(f, key) && subword_count(p) ? frame_int(f, key, 0, subword_count(p) - 1) : -1;
}

/* A file of release 0.1 has none of these either, and means false. */
static bool load_flag(const Frame *f, const char *key)
{
	return frame_text(f, key) && frame_int(f, key, 0, 1);
}

static void load_unigram(SubwordVocab *p, const Frame *f)
{
	const double *scores = frame_get_exactly(f, "pieces.scores", FRAME_F64, (size_t)subword_count(p));
	const FrameTensor charsmap = frame_get(f, "pieces.charsmap", FRAME_U8);

	for (int id = 0; id < subword_count(p); id++) {
		if (!isfinite(scores[id]))
			frame_fail(f, "damaged: the score of piece %d", id);
		ARRAY_PUSH(p->scores, scores[id]);
	}
	buffer_add(&p->encoded_charsmap, (Span){charsmap.data, charsmap.rows * charsmap.cols});
}

SubwordVocab *subword_load(const Frame *f)
{
	SubwordVocab *p = NEW(SubwordVocab, 1);
	size_t count;

	p->kind = (SubwordKind)frame_int(f, "pieces.kind", SUBWORD_BPE, SUBWORD_UNIGRAM);
	p->lower_case = frame_int(f, "pieces.lower_case", 0, 1);
	p->strip_accents = frame_int(f, "pieces.strip_accents", 0, 1);
	p->cut_ideographs = frame_int(f, "pieces.cut_ideographs", 0, 1);
	p->max_length = frame_int(f, "pieces.max_length", 0, INT_MAX);
	p->prefix_space = load_flag(f, "pieces.prefix_space");
	p->splits_digits = load_flag(f, "pieces.splits_digits");
	p->adds_bos = load_flag(f, "pieces.adds_bos");
	p->adds_eos = load_flag(f, "pieces.adds_eos");
	load_spellings(p, f);
	if (p->kind == SUBWORD_UNIGRAM)
		load_unigram(p, f);
	p->special_ids = (SpecialIds){.bos = load_special(p, f, "pieces.bos"),
	                              .eos = load_special(p, f, "pieces.eos"),
	                              .mask = load_special(p, f, "pieces.mask"),
	                              .unk = load_special(p, f, "pieces.unk")};
	load_list(p, f, "pieces.reserved", &p->reserved);
	if (frame_has(f, "pieces.more_eos"))
		load_list(p, f, "pieces.more_eos", &p->more_eos);
	const int *ids = load_ids(p, f, "pieces.merges", &count);

	for (size_t i = 0; i + 1 < count; i += 2)
		ARRAY_PUSH(p->pairs, (PiecePair){ids[i], ids[i + 1]});
	subword_index(p, "the model");
	return p;
}

void subword_free(SubwordVocab *p)
{
	if (!p)
		return;
	table_free(&p->spellings);
	free(p->reserved.at);
	free(p->more_eos.at);
	free(p->pairs.at);
	free(p->special);
	free(p->sizes);
	free(p->merges);
	free(p->scores.at);
	free(p->encoded_charsmap.at);
	charsmap_free(&p->charsmap);
	free(p->trie);
	free(p);
}
