/* The Tokenizer for whole words. It leaves a token's features out, and folds its case if it has a truecaser. */
#include "token/tokenizer.h"

#include "token/features.h"

typedef struct {
	Tokenizer base;
	Vocab words;
	Truecaser truecaser;
} WordTokenizer;

static void encode(const Tokenizer *t, Span text, Encoding *e)
{
	for (Span token; span_token(&text, &token);) {
		const Span word = t->truecaser ? lower_word(&e->scratch, token) : bare_word(token);
		Id id = vocab_find(t->words, word);

		if (id == ID_UNK && e->oov) {
			const uint32_t number = e->adds_oov ? table_add(e->oov, word) : table_find(e->oov, word);

			id = number == TABLE_ABSENT ? ID_UNK : t->size + number;
		}
		encoding_add(e, id, token, (int)e->ids.count);
	}
}

static Span token(const Tokenizer *t, Id id)
{
	return vocab_word(t->words, id);
}

static void decode(const Tokenizer *t, const Id *ids, size_t count, const Encoding *source, Buffer *text)
{
	Span previous = {0};

	for (size_t i = 0; i < count; i++) {
		const Span word = ids[i] < t->size ? token(t, ids[i]) : table_key(source->oov, ids[i] - t->size);

		buffer_put(text, ' ');
		if (t->truecaser)
			truecase(t->truecaser, source, ids[i], word, previous, text);
		else
			buffer_add(text, word);
		previous = word;
	}
}

static void store(const Tokenizer *t, FrameWriter *w)
{
	vocab_store(t->words, ID_FIRST_WORD, w, "words");
	if (t->truecaser)
		vocab_store(&t->truecaser->spellings, ID_FIRST_WORD, w, "spellings");
}

static void release(Tokenizer *t)
{
	vocab_free(&((WordTokenizer *)t)->words);
	vocab_free(&((WordTokenizer *)t)->truecaser.spellings);
	free(t->banned_ids.at);
	free(t);
}

Tokenizer *word_tokenizer_new(Vocab words, Truecaser truecaser)
{
	WordTokenizer *t = NEW(WordTokenizer, 1);

	*t = (WordTokenizer){.words = words, .truecaser = truecaser};
	t->base = (Tokenizer){.encode = encode,
	                      .decode = decode,
	                      .token = token,
	                      .store = store,
	                      .free = release,
	                      .size = vocab_size(&words),
	                      .bos = ID_BOS,
	                      .eos = ID_EOS,
	                      .unk = ID_UNK,
	                      .mask = ID_NONE,
	                      .words = &t->words,
	                      .truecaser = truecaser.style ? &t->truecaser : NULL};
	ARRAY_PUSH(t->base.banned_ids, ID_BOS);
	return &t->base;
}
