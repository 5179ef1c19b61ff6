#include "token/subword_tokenizer.h"

typedef struct {
	Tokenizer base;
	SubwordVocab *pieces;
} SubwordTokenizer;

const SubwordVocab *subword_tokenizer_vocab(const Tokenizer *t)
{
	return ((const SubwordTokenizer *)t)->pieces;
}

static Span without_sentence_marks(Span text, Buffer *scratch)
{
	if (!memmem(text.data, text.size, SENTENCE_MARK, strlen(SENTENCE_MARK)))
		return text;
	scratch->count = 0;
	for (Span word; span_token(&text, &word);)
		buffer_add_word(scratch, word);
	return buffer_span(scratch);
}

/* Words are numbered from 0. A piece that starts in the spaces before a word belongs to that word. */
static void encode(const Tokenizer *t, Span text, Encoding *e)
{
	PieceList ids = {0}, offsets = {0};
	Span rest = text = without_sentence_marks(text, &e->scratch), word;
	bool more = span_token(&rest, &word);
	int number = 0;

	subword_encode(subword_tokenizer_vocab(t), text, &ids, &offsets);
	for (size_t i = 0; i < ids.count; i++) {
		for (; more && text.data + offsets.at[i] >= word.data + word.size; number++)
			more = span_token(&rest, &word);
		encoding_add(e, (Id)ids.at[i], span_of(""), number);
	}
	free(ids.at);
	free(offsets.at);
}

static void decode(const Tokenizer *t, const Id *ids, size_t count, const Encoding *source, Buffer *text)
{
	(void)source;
	subword_decode(subword_tokenizer_vocab(t), (const int *)ids, (int)count, text);
}

static Span unspellable(const Tokenizer *t, Span text)
{
	return subword_unspellable(subword_tokenizer_vocab(t), text);
}

static Span token(const Tokenizer *t, Id id)
{
	return subword_spelling(subword_tokenizer_vocab(t), (int)id);
}

static void store(const Tokenizer *t, FrameWriter *w)
{
	subword_store(subword_tokenizer_vocab(t), w);
	vocab_store(&(Vocab){0}, ID_FIRST_WORD, w, "words"); /* every model file has this tensor */
}

static void release(Tokenizer *t)
{
	subword_free(((SubwordTokenizer *)t)->pieces);
	free(t->banned_ids.at);
	free(t->stop_ids.at);
	free(t);
}

Tokenizer *subword_tokenizer_new(SubwordVocab *pieces, int size)
{
	const SpecialIds special = pieces->special_ids;
	SubwordTokenizer *t = NEW(SubwordTokenizer, 1);

	t->pieces = pieces;
	t->base = (Tokenizer){.encode = encode,
	                      .decode = decode,
	                      .unspellable = unspellable,
	                      .token = token,
	                      .store = store,
	                      .free = release,
	                      .size = (Id)size,
	                      .bos = (Id)special.bos,
	                      .eos = (Id)special.eos,
	                      .unk = (Id)special.unk,
	                      .mask = special.mask < size ? (Id)special.mask : ID_NONE,
	                      .adds_bos = pieces->adds_bos,
	                      .adds_eos = pieces->adds_eos};
	for (int id = 0; id < size; id++) {
		const bool is_text = id < subword_count(pieces) && !pieces->special[id];

		if (id == special.eos || id == special.unk)
			continue;
		if (piece_list_has(&pieces->more_eos, id) || (is_text && subword_ends_line(pieces, id)))
			ARRAY_PUSH(t->base.stop_ids, (Id)id);
		else if (!is_text)
			ARRAY_PUSH(t->base.banned_ids, (Id)id);
	}
	return &t->base;
}
