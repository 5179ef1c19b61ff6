#include "model/model_file.h"

#include "data/stream.h"
#include "io/atomic_file.h"
#include "layer/head.h"
#include "layer/transformer.h"
#include "model/huggingface.h"
#include "ngram/arpa.h"

const FrameFormat model_format = {"baleen model", 1, "a model", "train -o writes one", NULL};

static void pretrained_store(const Pretrained *p, FrameWriter *w)
{
	char *config = json_dumps(p->config, JSON_COMPACT);

	if (!config)
		fail("out of memory");
	frame_put_text(w, "config", "%s", config);
	subword_store(p->pieces, w);
	free(config);
}

void model_store(const Model *m, Mat block, FrameWriter *w)
{
	if (m->pretrained)
		pretrained_store(m->pretrained, w);
	frame_put_text(w, "architecture", "%s", m->architecture->name);
	settings_store(&m->settings, w);
	words_store(&m->vocab, ID_FIRST_WORD, w, "words");
	if (model_gives_labels(m))
		words_store(&m->labels, ID_FIRST_WORD, w, "label_words");
	if (model_folds_case(m))
		words_store(&m->spellings, ID_FIRST_WORD, w, "spellings");
	embedder_name_store(&m->vectors, w);
	frame_put_text(w, "gen.min-tokens", "%d", m->generation.min_tokens);
	frame_put_text(w, "gen.no-repeat", "%d", m->generation.no_repeat);
	frame_put_text(w, "gen.sentences", "%d", m->generation.sentences);
	for (size_t i = 0; i < m->weights.list.count; i++) {
		const Weight *weight = m->weights.list.at[i];
		const Mat part = weights_part(&m->weights, weight, block);

		frame_put(w, weight->name, FRAME_MATRIX(FRAME_F32, part.data, (size_t)part.rows, (size_t)part.cols));
	}
	if (m->head.ngrams) {
		frame_put(w, "mix.shares",
		          FRAME_VECTOR(FRAME_F32, m->head.shares, (size_t)backoff_order(m->head.ngrams)));
		backoff_store(m->head.ngrams, w);
	}
}

void model_save(const Model *m, const char *path)
{
	FrameWriter *w = frame_begin(&model_format);

	FILE *out = atomic_file_begin(path);

	model_store(m, m->weights.values, w);
	frame_end(w, out, path);
	atomic_file_commit(out, path);
}

static Model outline_of(const Frame *f, LoadOptions use)
{
	enum { MOST = 1000000 };
	const char *name = frame_text(f, "architecture");
	Model m = {.architecture = name ? architecture_named(name) : NULL, .use = use};

	if (frame_text(f, "config")) {
		m.pretrained =
			pretrained_new(json_loads(frame_text(f, "config"), 0, NULL), subword_load(f), frame_name(f));
		m.architecture = &m.pretrained->family->architecture;
	}
	if (!m.architecture)
		frame_fail(f, "unknown architecture '%s'", name ? name : "");
	m.settings = settings_load(f);
	if (use.as_trained)
		m.use.precision = (Precision)m.settings.precision;
	words_load(f, "words", &m.vocab);
	if (model_gives_labels(&m))
		words_load(f, "label_words", &m.labels);
	if (model_task(&m) == TASK_SENTENCES && vocab_size(&m.labels) != LABEL_CHOSEN + 1)
		frame_fail(f, "damaged: expected two labels");
	if (model_folds_case(&m)) {
		words_load(f, "spellings", &m.spellings);
		if (model_task(&m) != TASK_PAIR || vocab_size(&m.spellings) != vocab_size(&m.vocab))
			frame_fail(f, "damaged: expected seq2seq, with a spelling for each word");
	}
	m.vectors = embedder_name_load(f);
	if (m.vectors.path && (m.pretrained || (m.vectors.depth && !model_reads_source(&m))))
		frame_fail(f, "damaged: this architecture cannot take these vectors");
	m.generation =
		(GenerationConfig){frame_int(f, "gen.min-tokens", 0, MOST), frame_int(f, "gen.no-repeat", 0, MOST),
	                           frame_int(f, "gen.sentences", 0, MOST)};
	return m;
}

void model_read_weights(Model *m, const Frame *f, WeightNamer *name_of)
{
	const size_t count = m->weights.list.count;
	Stored *stored = NEW(Stored, count);
	float *offsets = NEW(float, count);

	for (size_t i = 0; i < count; i++) {
		const Mat shape = m->weights.list.at[i]->tensor.value;
		char *name = name_of(m, m->weights.list.at[i], f, &offsets[i]);
		const FrameTensor t = frame_get_floats(f, name, (size_t)shape.rows, (size_t)shape.cols);

		stored[i] = (Stored){t.data, t.type == FRAME_F32   ? STORED_F32
		                             : t.type == FRAME_F16 ? STORED_F16
		                                                   : STORED_BF16};
		free(name);
	}
	weights_allocate(&m->weights);
	float *room = weights_room(&m->weights);

	for (size_t i = 0; i < count; i++) {
		weight_load(m->weights.list.at[i], stored[i], offsets[i], m->use.precision, room);
		frame_release(f);
	}
	free(room);
	head_narrow(m);
	free(stored);
	free(offsets);
}

static char *own_name(const Model *m, const Weight *weight, const Frame *f, float *offset)
{
	(void)m;
	(void)f;
	*offset = -0.f; /* which changes no value, not even the sign of a zero */
	return string_printf("%s", weight->name);
}

Model *model_from_frame(const Frame *f, LoadOptions use)
{
	Model *m = model_declare(outline_of(f, use));

	model_read_weights(m, f, own_name);
	m->head.ngrams = backoff_load(f, vocab_size(&m->vocab));
	if (m->head.ngrams) {
		const size_t order = (size_t)backoff_order(m->head.ngrams);

		memcpy(m->head.shares, frame_get_exactly(f, "mix.shares", FRAME_F32, order), order * sizeof(float));
	}
	return m;
}

static Frame *only_frame(Source *source)
{
	Frame *f = frame_read(source, &model_format);

	if (!f)
		fail("%s: expected a model, found an empty file", source_name(source));
	return f;
}

Frame *model_read_frame(const char *path)
{
	Source *source = source_open(path);
	Frame *f = only_frame(source);

	source_close(source);
	return f;
}

Model *model_load(const char *path, LoadOptions use)
{
	if (huggingface_is_at(path))
		return huggingface_load(path, use);
	Source *source = source_open(path);

	if (frame_is_next(source) || !use.fixed || use.vectors) {
		Frame *f = only_frame(source);
		Model *m = model_from_frame(f, use);

		frame_free(f);
		source_close(source);
		if (m->vectors.path && use.fixed && !use.vectors)
			m->embedder = embedder_find(&m->vectors, path, m->use.precision);
		return m;
	}
	Model *m = NEW(Model, 1);
	Reader *in = reader_of(source);

	m->head.ngrams = arpa_read(in, &m->vocab);
	reader_close(in);
	return m;
}
