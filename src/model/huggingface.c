#include "model/huggingface.h"

#include <errno.h>
#include <sys/stat.h>

#include "io/atomic_file.h"
#include "io/json_file.h"
#include "model/huggingface_config.h"
#include "model/registry.h"
#include "model/weight_loader.h"
#include "token/subword_tokenizer.h"

#define CONFIG_FILE "config.json"
#define WEIGHTS "%s/model.safetensors"

bool huggingface_is_at(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static bool is_gain(const Weight *weight)
{
	return strcmp(strrchr(weight->name, '.'), ".gain") == 0;
}

/* The name that transformers writes; or as older files have it, with no prefix or with a norm's gamma and beta. */
static char *their_name(const Model *m, const Weight *weight, bool prefixed, bool greek)
{
	const char *name = weight->name, *ending = strrchr(name, '.');
	const bool in_head = span_starts(span_of(name), "cls.") || span_starts(span_of(name), "lm_head.");
	const int stem = (int)(ending - name);

	if (is_gain(weight))
		ending = greek ? ".gamma" : ".weight";
	else if (greek && strstr(name, "LayerNorm.bias"))
		ending = ".beta";
	return string_printf("%s%.*s%s", prefixed && !in_head ? m->architecture->huggingface->prefix : "", stem, name,
	                     ending);
}

static char *name_in_folder(const Model *m, const Weight *weight, const Frame *f, float *offset)
{
	*offset = is_gain(weight) ? -1 : 0;
	for (int form = 1; form < 4; form++) {
		char *name = their_name(m, weight, !(form & 1), form & 2);

		if (frame_has(f, name))
			return name;
		free(name);
	}
	return their_name(m, weight, true, false);
}

Model *huggingface_load(const char *folder, LoadOptions options)
{
	json_t *config = json_file_read(folder, CONFIG_FILE, 0);
	ModelSpec spec = {.architecture = huggingface_architecture(config, folder), .options = options};
	char *path = string_printf(WEIGHTS, folder);
	Frame *f = frame_map(path);

	spec.recipe = architecture_defaults(spec.architecture, 0);
	huggingface_configure(&spec, config, subword_open(folder), folder);
	Model *m = model_new(spec);

	model_read_weights(m, f, name_in_folder);
	frame_free(f);
	free(path);
	return m;
}

void huggingface_prepare(const char *folder, const char *origin)
{
	char *path = string_printf(WEIGHTS, folder), *original = string_printf(WEIGHTS, origin);

	if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
		fail_errno(folder);
	atomic_file_refuse_input(path, original);
	atomic_file_check(path);
	free(original);
	free(path);
}

/* Vectors have one dimension there, and gains are stored whole. */
static void put_weight(const Model *m, const Weight *weight, FrameWriter *w)
{
	const Mat value = weight->tensor.value;
	const size_t rows = (size_t)value.rows, cols = (size_t)value.cols;
	char *name = their_name(m, weight, true, false);

	if (is_gain(weight)) {
		const Mat whole = mat_of(NEW(float, cols), 1, value.cols);

		mat_convert(whole, (Stored){value.data, STORED_F32}, 1);
		frame_give(w, name, FRAME_VECTOR(FRAME_F32, whole.data, cols));
	} else if (strcmp(strrchr(name, '.'), ".bias") == 0) {
		frame_put(w, name, FRAME_VECTOR(FRAME_F32, value.data, cols));
	} else {
		frame_put(w, name, FRAME_MATRIX(FRAME_F32, value.data, rows, cols));
	}
	free(name);
}

void huggingface_export(const Model *m, const char *folder)
{
	json_t *config = json_copy(m->config);
	char *path = string_printf(WEIGHTS, folder);
	FrameWriter *w = frame_begin(NULL);
	FILE *out = atomic_file_begin(path);

	frame_put_text(w, "format", "pt");
	for (size_t i = 0; i < m->network.weights.list.count; i++)
		put_weight(m, m->network.weights.list.at[i], w);
	frame_end(w, out, path);
	atomic_file_commit(out, path);
	subword_export(subword_tokenizer_vocab(m->network.processor.tokenizer), folder);
	json_object_update_new(config,
	                       json_pack("{s[s] ss ss}", "architectures", m->architecture->huggingface->class_name,
	                                 "dtype", "float32", "torch_dtype", "float32"));
	json_file_write(config, folder, CONFIG_FILE);
	json_decref(config);
	free(path);
}
