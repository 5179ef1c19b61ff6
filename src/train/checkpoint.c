#include "train/checkpoint.h"

#include "io/atomic_file.h"
#include "model/model_file.h"

#define BEST_LOSS "run.best_valid_loss" /* version 0.1 has run.best_loss instead, which leaves spelling out */

enum { PARTS = 13 };

typedef struct {
	const char *name;
	FrameType type;
	void *data; /* NULL if this run has no such part */
	size_t count;
} Part;

/* One list serves saving and loading, so the two cannot disagree. */
static void list_parts(Part parts[static PARTS], const Model *m, const Optimiser *o, TrainState *run)
{
	const size_t size = mat_size(m->network.weights.learning);
	const Part list[PARTS] = {
		{"run.weights", FRAME_F32, m->network.weights.learning.data, size},
		{"run.mean", FRAME_F32, o->mean.data, size},
		{"run.square", FRAME_F32, o->square.data, size},
		{"run.average", FRAME_F32, o->average.data, size},
		{"run.epoch", FRAME_U64, &run->epoch, 1},
		{"run.cursor", FRAME_U64, &run->cursor, 1},
		{"run.step", FRAME_U64, &run->step, 1},
		{"run.best_epoch", FRAME_U64, &run->best_epoch, 1},
		{"run.loss", FRAME_F64, &run->stats.loss, 1},
		{"run.right", FRAME_F64, &run->stats.right, 1},
		{"run.count", FRAME_F64, &run->stats.count, 1},
		{"run.epoch_seconds", FRAME_F64, &run->epoch_seconds, 1},
		{"run.seconds", FRAME_F64, &run->seconds, 1},
	};

	memcpy(parts, list, sizeof list);
}

void checkpoint_store_model(const Model *m, Mat block, const TrainState *run, FrameWriter *w)
{
	model_store(m, block, w);
	if (run->workers > 1)
		frame_put_text(w, "workers", "%d", run->workers);
}

void checkpoint_save(const char *path, const Model *m, const Optimiser *o, const TrainState *run, bool back_up)
{
	FrameWriter *w = frame_begin(&model_format);
	FILE *out = atomic_file_begin(path);

	TrainState copy = *run;
	Part parts[PARTS];

	checkpoint_store_model(m, isinf(run->best_loss) ? m->network.weights.values : run->kept, run, w);
	list_parts(parts, m, o, &copy);
	for (const Part *p = parts; p < parts + PARTS; p++)
		if (p->data)
			frame_put(w, p->name, FRAME_VECTOR(p->type, p->data, p->count));
	frame_put(w, BEST_LOSS, FRAME_VECTOR(FRAME_F64, &run->best_loss, 1));
	frame_put(w, "run.fingerprint", FRAME_VECTOR(FRAME_U64, &run->fingerprint, 1));
	frame_put(w, "run.report", FRAME_VECTOR(FRAME_U8, run->report.at, run->report.count));
	frame_end(w, out, path);
	(back_up ? atomic_file_commit_with_backup : atomic_file_commit)(out, path);
}

static const char *template_of(const Model *m)
{
	return m->network.processor.source_template ? m->network.processor.source_template : "";
}

/* The name of an option in which two runs differ, or NULL. */
static const char *other_option(const Model *a, const Model *b)
{
	if (a->architecture != b->architecture)
		return "architecture";
	return strcmp(template_of(a), template_of(b)) != 0 ? "template"
	                                                   : recipe_difference(model_recipe(a), model_recipe(b));
}

void checkpoint_load(const char *path, Model *m, const Optimiser *o, TrainState *run, bool takes_rate)
{
	Source *source = source_open(path);
	Frame *f = model_read_frame(source);
	Model *kept = model_from_frame(f, (LoadOptions){0});

	if (takes_rate)
		m->training.lr = kept->training.lr;
	const char *other = other_option(kept, m);
	Part parts[PARTS];

	if (other)
		frame_fail(f, "cannot resume: that run had another --%s", other);
	if (*(const uint64_t *)frame_get_exactly(f, "run.fingerprint", FRAME_U64, 1) != run->fingerprint ||
	    kept->network.weights.values.rows != run->kept.rows)
		frame_fail(f, "cannot resume: that run had other text, or another --init or --valid-metric");
	list_parts(parts, m, o, run);
	for (const Part *p = parts; p < parts + PARTS; p++)
		if (p->data)
			memcpy(p->data, frame_get_exactly(f, p->name, p->type, p->count),
			       p->count * (p->type == FRAME_F32 ? sizeof(float) : sizeof(uint64_t)));
	const FrameTensor report = frame_get(f, "run.report", FRAME_U8);

	run->best_loss = frame_has(f, BEST_LOSS) ? *(const double *)frame_get_exactly(f, BEST_LOSS, FRAME_F64, 1)
	                 : run->best_epoch       ? NAN
	                                         : INFINITY;
	buffer_add(&run->report, (Span){report.data, report.rows * report.cols});
	mat_copy(run->kept, kept->network.weights.values);
	memcpy(m->mix.shares, kept->mix.shares, sizeof m->mix.shares);
	weights_changed(&m->network.weights);
	model_free(kept);
	frame_free(f);
	source_close(source);
}
