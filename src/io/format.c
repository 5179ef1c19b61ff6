#include "io/format.h"

#include "base/scan.h"

/* Takes the last extension, which may be empty, off a path. */
static Span take_extension(Span *path)
{
	const char *dot = memrchr(path->data, '.', path->size);
	const Span extension = dot ? span_skip(*path, (size_t)(dot + 1 - path->data)) : span_of("");

	if (!dot || memchr(extension.data, '/', extension.size))
		return span_of("");
	path->size -= extension.size + 1;
	return extension;
}

static Span without_compression(const char *path)
{
	Span name = span_of(path);

	return scan_listed(take_extension(&name), "gz bz2 xz zst zstd ") ? name : span_of(path);
}

Format format_by_name(const char *path)
{
	static const char *const extensions[] = {[FORMAT_TSV] = "tsv tab ",
	                                         [FORMAT_CSV] = "csv ",
	                                         [FORMAT_JSON] = "json ",
	                                         [FORMAT_JSON_LINES] = "jsonl ndjson ",
	                                         [FORMAT_CONLL] = "conll conllu conllx iob iob2 ",
	                                         [FORMAT_MARKDOWN] = "md markdown mdown mkd ",
	                                         [FORMAT_HTML] = "html htm xhtml "};
	Span name = without_compression(path);
	const Span extension = take_extension(&name);

	for (size_t i = 0; i < COUNT_OF(extensions); i++)
		if (extensions[i] && scan_listed(extension, extensions[i]))
			return (Format)i;
	return FORMAT_UNKNOWN;
}

bool format_same_stem(const char *a, const char *b)
{
	Span first = without_compression(a), second = without_compression(b);

	return !span_equal(take_extension(&first), take_extension(&second)) && span_equal(first, second);
}
