#include "ngram/prefixes.h"

#include "ngram/escape.h"
#include "ngram/sentence.h"

/* Puts the sentence's words in `words`, with one space after each, and returns their number. */
static size_t respace(Buffer *words, Span sentence, bool pad)
{
	size_t count = 0;

	words->count = 0;
	if (pad)
		buffer_add(words, span_of("<s> "));
	for (Span word; span_token(&sentence, &word); count++) {
		(pad ? escape_word : buffer_add)(words, word);
		buffer_put(words, ' ');
	}
	if (pad)
		buffer_add(words, span_of("</s> "));
	return count;
}

static void write_rows(FILE *out, Span words, int order)
{
	Span context = words, word; /* from the context's first word on */

	for (size_t before = 0; span_token(&words, &word); before++) {
		if (order && before >= (size_t)order)
			span_field(&context, ' ', &(Span){0});
		if (!before)
			continue;
		output_write(out, (Span){context.data, (size_t)(word.data - context.data) - 1});
		output_write(out, span_of("\t"));
		output_line(out, word);
	}
}

void prefixes_write(FILE *out, Reader *in, int order, bool pad)
{
	Buffer words = {0};

	for (Span line; sentence_read_line(in, &line);) {
		for (Span sentence; sentence_next(&line, &sentence);) {
			if (respace(&words, sentence, pad) > PREFIXES_MAX_WORDS && !order)
				reader_fail(in, "a sentence has more than %d words: bound the context with -n",
				            PREFIXES_MAX_WORDS);
			write_rows(out, buffer_span(&words), order);
		}
		if (!reader_ready(in))
			output_flush(out);
	}
	free(words.at);
}
