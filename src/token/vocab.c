#include "token/vocab.h"

#include "base/unicode.h"
#include "io/reader.h"

bool vocab_has_capitals(const Vocab *v)
{
	const Span words = buffer_span(&v->words.keys);
	Buffer lower = {0};

	unicode_lower(&lower, words);
	const bool differs = !span_equal(words, buffer_span(&lower));

	free(lower.at);
	return differs;
}

Vocab vocab_copy(const Vocab *v)
{
	Vocab copy = {0};

	for (Id id = ID_FIRST_WORD; v && id < vocab_size(v); id++)
		vocab_add(&copy, vocab_word(v, id));
	return copy;
}

void vocab_store(const Vocab *v, Id first, FrameWriter *w, const char *name)
{
	Buffer bytes = {0};

	for (Id id = first; id < vocab_size(v); id++) {
		buffer_add(&bytes, vocab_word(v, id));
		buffer_put(&bytes, '\n');
	}
	frame_give(w, name, FRAME_VECTOR(FRAME_U8, bytes.at, bytes.count));
}

Span vocab_stored_words(const Frame *f, const char *name)
{
	const FrameTensor t = frame_get(f, name, FRAME_U8);
	const Span words = {t.data, t.rows * t.cols};

	if (utf8_valid_prefix(words) != words.size || (words.size && words.data[words.size - 1] != '\n'))
		frame_fail(f, "damaged: the words are not lines of UTF-8");
	return words;
}

bool vocab_next_stored(const Frame *f, Span *rest, Span *word)
{
	if (!rest->size || !span_field(rest, '\n', word))
		return false;
	if (!word->size || memchr(word->data, ' ', word->size) || memchr(word->data, '\t', word->size))
		frame_fail(f, "damaged: a word is empty or holds a space");
	return true;
}

void vocab_load(const Frame *f, const char *name, Vocab *v)
{
	for (Span rest = vocab_stored_words(f, name), word; vocab_next_stored(f, &rest, &word);) {
		const Id expected = vocab_size(v);

		if (vocab_add(v, word) != expected)
			frame_fail(f, "damaged: the word '%.*s' is listed twice", SPAN_SHOWN(word));
	}
}
