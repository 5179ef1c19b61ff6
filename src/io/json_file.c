#include "io/json_file.h"

#include <unistd.h>

#include "base/buffer.h"
#include "io/atomic_file.h"
#include "io/source.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

bool folder_holds(const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	const bool found = access(path, F_OK) == 0;

	free(path);
	return found;
}

static size_t read_some(void *into, size_t size, void *source)
{
	return source_read(source, into, size);
}

json_t *json_file_read(const char *folder, const char *name, json_type type, size_t flags)
{
	char *path = string_printf("%s/%s", folder, name), start[SOURCE_PEEK];
	Source *source = source_open(path);
	json_error_t error;

	if (span_starts((Span){start, source_peek(source, start)}, BYTE_ORDER_MARK))
		source_fill(source, start, strlen(BYTE_ORDER_MARK));
	json_t *value = json_load_callback(read_some, source, flags, &error);
	const char *noun = type == JSON_OBJECT ? "object" : "array";

	if (!value)
		fail("%s: not a JSON %s: line %d: %s", path, noun, error.line, error.text);
	if (json_typeof(value) != type)
		fail("%s: not a JSON %s", path, noun);
	source_close(source);
	free(path);
	return value;
}

void json_file_write(const json_t *object, const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	FILE *out = atomic_file_begin(path);

	if (json_dumpf(object, out, JSON_COMPACT) != 0)
		fail_errno(path);
	atomic_file_commit(out, path);
	free(path);
}
