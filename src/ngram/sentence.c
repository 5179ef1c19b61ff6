#include "ngram/sentence.h"

bool sentence_read_line(Reader *in, Span *line)
{
	if (!reader_line(in, line))
		return false;
	if (memchr(line->data, '\r', line->size))
		reader_fail(in, "a carriage return inside the line (tr can make it an LF or a space)");
	return true;
}

bool sentence_next(Span *rest, Span *sentence)
{
	if (!rest->data)
		return false;
	for (size_t i = 0; i < rest->size; i++) {
		const char byte = rest->data[i];

		if (byte == '\t' || (byte == SENTENCE_MARK[0] && span_gap(*rest, i))) {
			*sentence = (Span){rest->data, i};
			*rest = span_skip(*rest, i + (byte == '\t' ? 1 : strlen(SENTENCE_MARK)));
			return true;
		}
	}
	*sentence = *rest;
	*rest = (Span){0};
	return true;
}

void sentence_add_words(IdList *ids, Span sentence, Vocab *vocab)
{
	for (Span word; span_token(&sentence, &word);)
		ARRAY_PUSH(*ids, vocab_add(vocab, word));
}

void sentence_add_line(IdList *text, Span line, Vocab *vocab)
{
	for (Span sentence; sentence_next(&line, &sentence);) {
		ARRAY_PUSH(*text, ID_BOS);
		sentence_add_words(text, sentence, vocab);
		ARRAY_PUSH(*text, ID_EOS);
	}
}
