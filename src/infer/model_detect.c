#include "infer/model_detect.h"

#include <unistd.h>

#include "base/scan.h"
#include "data/stream.h"

bool is_model_folder(const char *path)
{
	char *config = string_printf("%s/config.json", path);
	const bool found = access(config, F_OK) == 0;

	free(config);
	return found;
}

/* Comments may come before the line \data\, and the counts of n-grams follow it. */
static bool starts_as_arpa(Span start)
{
	static const char mark[] = "\\data\\";
	const char *found = start.size ? memmem(start.data, start.size, mark, strlen(mark)) : NULL;
	const size_t end = found ? (size_t)(found - start.data) + strlen(mark) : 0;

	return found && span_starts(span_skip(start, scan_past(start, end, " \t\r\n")), "ngram ") &&
	       (found == start.data || found[-1] == '\n');
}

/* A safetensors file starts with its header's length in 8 bytes, of which the last 4 are 0, and then the header. */
bool starts_as_model(Span start)
{
	enum { FORMAT_WITHIN = 64 /* the bytes in which our own files name their format */ };
	const Span head = span_prefix(start, FORMAT_WITHIN);

	if (head.size > 8 && memcmp(head.data + 4, "\0\0\0\0{", 5) == 0)
		return !memmem(head.data, head.size, stream_format.name, strlen(stream_format.name));
	return starts_as_arpa(start);
}
