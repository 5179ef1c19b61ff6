#include "model/safetensors_files.h"

#include "base/buffer.h"
#include "base/table.h"
#include "io/json_config.h"

#define INDEX_FILE WEIGHTS_FILE ".index.json"

static Frame *map_before(Frame *others, const char *folder, const char *name)
{
	char *path = string_printf("%s/%s", folder, name);
	Frame *f = frame_map(path, others);

	free(path);
	return f;
}

static Frame *map_shards(const char *folder)
{
	const JsonConfig index = json_config_open(folder, INDEX_FILE);
	json_t *weight_map = json_config_at(index, "weight_map"), *file;
	const char *tensor;
	Table seen = {0};
	Frame *f = NULL;

	json_object_foreach(weight_map, tensor, file)
	{
		const Span name = json_span(file);
		const uint32_t known = table_size(&seen);

		if (!name.size || strchr(name.data, '/'))
			fail("%s/" INDEX_FILE ": the shard of %.*s is not a file of this folder", folder,
			     SPAN_SHOWN(span_of(tensor)));
		if (table_add(&seen, name) == known)
			f = map_before(f, folder, name.data);
	}
	if (!f)
		json_config_refuse(index, "weight_map", ": it names no shard");
	table_free(&seen);
	json_decref(index.values);
	return f;
}

Frame *safetensors_files_map(const char *folder, const char *converter)
{
	static const char *const pickles[] = {"pytorch_model.bin", "pytorch_model.bin.index.json"};

	if (folder_holds(folder, WEIGHTS_FILE))
		return map_before(NULL, folder, WEIGHTS_FILE);
	if (folder_holds(folder, INDEX_FILE))
		return map_shards(folder);
	for (size_t i = 0; i < COUNT_OF(pickles); i++)
		if (folder_holds(folder, pickles[i]))
			fail("%s: found only %s; to convert it, run in that folder: python3 -c '%s'", folder,
			     pickles[i], converter);
	fail("%s: found no " WEIGHTS_FILE " or " INDEX_FILE ": weights are read only as safetensors", folder);
}
