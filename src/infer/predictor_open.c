/* Chooses the Predictor for a path by what the path holds. */
#include "infer/network_predictor.h"
#include "infer/ngram_predictor.h"
#include "model/huggingface.h"
#include "model/model_file.h"

Predictor *predictor_open(const char *path, LoadOptions options)
{
	options.inference = true;
	if (huggingface_is_at(path))
		return network_predictor_own(huggingface_load(path, options), path);
	Source *source = source_open(path);

	if (!frame_is_next(source)) {
		Reader *in = reader_of(source);
		Predictor *p = arpa_predictor_new(in);

		reader_close(in);
		return p;
	}
	Model *m = model_read(source, options);

	return mix_predictor_new(network_predictor_own(m, path), &m->mix);
}
