#include "io/json_file.h"

#include "base/buffer.h"
#include "io/atomic_file.h"
#include "io/source.h"

static size_t read_some(void *into, size_t size, void *source)
{
	return source_read(source, into, size);
}

json_t *json_file_read(const char *folder, const char *name, size_t flags)
{
	char *path = string_printf("%s/%s", folder, name);
	Source *source = source_open(path);
	json_error_t error;
	json_t *object = json_load_callback(read_some, source, flags, &error);

	if (!json_is_object(object))
		fail("%s: not a JSON object%s%s", path, object ? "" : ": ", error.text);
	source_close(source);
	free(path);
	return object;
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
