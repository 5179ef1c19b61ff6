#include "train/trainer.h"

#include <unistd.h>

#include "base/progress.h"
#include "io/atomic_file.h"
#include "io/output.h"
#include "model/model_file.h"
#include "train/epoch_report.h"
#include "train/evaluate.h"
#include "train/fit_decoding.h"
#include "train/held_out_outputs.h"
#include "train/mix.h"
#include "train/mpi_team.h"
#include "train/redundancy.h"
#include "train/refine.h"

#define GUESSING_MARGIN 0.25 /* nats, by which a very short run may drift above its start */

enum { SAMPLE_TOKENS = 512 };

struct Trainer {
	Model *model;
	Corpus *corpus;
	const TrainOptions *options;
	char *checkpoint; /* NULL if there is to be none */
	Stepper stepper;
	const Metric *metric; /* that chooses the epoch, or NULL for the loss */
	TrainState run;
	double origin;           /* the clock's reading had the run never been stopped */
	double saved;            /* the clock's reading after the latest checkpoint */
	bool checkpoint_is_ours; /* as opposed to an earlier run's */
	double guessing_loss;    /* on the sample of sample_loss */
};

static void save_checkpoint(Trainer *t)
{
	t->run.seconds = clock_seconds() - t->origin;
	if (t->checkpoint)
		checkpoint_save(t->checkpoint, t->model, &t->stepper.optimiser, &t->run, !t->checkpoint_is_ours);
	t->checkpoint_is_ours = true;
	t->saved = clock_seconds();
}

/* The network's own loss on some training text. The mix would hide a network that has diverged. */
static double sample_loss(const Trainer *t)
{
	return loss_stats_mean(
		evaluate(t->model, t->corpus,
	                 (Evaluation){.records = t->corpus->train, .most_tokens = SAMPLE_TOKENS, .without_mix = true}));
}

/* A fresh network guesses. One that has been trained is measured against a uniform choice, unless it is worse. */
static double guessing_loss(const Trainer *t)
{
	return MAX(sample_loss(t), t->options->fine_tunes ? log(t->model->network.head->outputs) : 0);
}

static void refuse_if_worse_than_guessing(const Trainer *t)
{
	const double loss = sample_loss(t);

	if (loss <= t->guessing_loss + GUESSING_MARGIN)
		return;
	if (t->checkpoint)
		unlink(t->checkpoint);
	fail("the network is worse than guessing, with a training loss of %.2f against %.2f: lower --lr from %g", loss,
	     t->guessing_loss, t->model->training.lr);
}

static _Noreturn void diverge(const Trainer *t)
{
	const bool kept = t->checkpoint && t->run.best_epoch;

	fail("the loss is not finite in epoch %llu: lower --lr%s%s", (unsigned long long)t->run.epoch + 1,
	     kept ? "; the last good model is " : "", kept ? t->checkpoint : "");
}

/* The share of the run that is done: of its epochs, or of its time if that is more. */
static double share_done(const Trainer *t)
{
	const double epochs = (double)t->run.epoch +
	                      (t->run.cursor ? (double)t->run.cursor / (double)t->stepper.batcher.segments.count : 0);
	const double seconds = t->options->seconds > 0 ? (clock_seconds() - t->origin) / t->options->seconds : 0;

	return MAX(epochs / t->model->training.epochs, seconds);
}

static void train_epoch(Trainer *t)
{
	TrainState *run = &t->run;
	const double start = clock_seconds() - run->epoch_seconds, before = run->stats.count;
	char *label = string_printf("epoch %llu of %d", (unsigned long long)run->epoch + 1, t->model->training.epochs);
	Progress progress = progress_start("tokens", 0);

	batcher_shuffle(&t->stepper.batcher, run->epoch);
	while (run->cursor < t->stepper.batcher.segments.count && !(run->cursor && share_done(t) >= 1)) {
		if (!workers_step(&t->stepper, &t->options->workers, run, share_done(t)))
			diverge(t);
		run->epoch_seconds = clock_seconds() - start;
		if (*t->options->workers.stop)
			break;
		if (clock_seconds() - t->saved >= t->options->checkpoint_seconds)
			save_checkpoint(t);
		const double epoch_tokens =
			run->stats.count * (double)t->stepper.batcher.segments.count / (double)run->cursor;

		progress.total = epoch_tokens * (double)((uint64_t)t->model->training.epochs - run->epoch) - before;
		progress_show(&progress, label, run->stats.count - before);
	}
	progress_clear(&progress);
	free(label);
}

static void write_report(const Trainer *t, Span rows)
{
	output_write(t->options->report, rows);
	output_flush(t->options->report);
}

static void report_epoch(Trainer *t, LossStats valid, double metric)
{
	TrainState *run = &t->run;
	const size_t start = run->report.count;
	EpochFigures figures = {.epoch = run->epoch,
	                        .training = run->stats,
	                        .valid = valid,
	                        .training_seconds = run->epoch_seconds,
	                        .seconds = clock_seconds() - t->origin,
	                        .metric = t->metric,
	                        .metric_value = metric};

	figures.training.loss *= t->corpus->pieces_per_word;
	epoch_report_row(&run->report, &figures);
	if (!*t->options->workers.stop) /* after a hangup the write would fail, and the checkpoint with it */
		write_report(t, span_skip(buffer_span(&run->report), start));
}

static int snapshot_epoch(const char *text)
{
	int epoch = 0;

	if (!option_set(&(OptionValue)OPT_INT(&epoch, 1, INT32_MAX), text))
		fail_usage("--snapshot takes an epoch's number, not '%s'", text);
	return epoch;
}

static void write_model(const Trainer *t, const char *path, void (*commit)(FILE *out, const char *path))
{
	FrameWriter *w = frame_begin(&model_format);
	FILE *out = atomic_file_begin(path);

	checkpoint_store_model(t->model, t->model->network.weights.values, &t->run, w);
	frame_end(w, out, path);
	commit(out, path);
}

static void write_snapshots(const Trainer *t)
{
	for (size_t i = 0; i < t->options->snapshots.count; i++)
		if ((uint64_t)snapshot_epoch(t->options->snapshots.at[i]) == t->run.epoch) {
			char *path = string_printf("%s.e%llu", t->options->output, (unsigned long long)t->run.epoch);

			write_model(t, path, atomic_file_commit);
			free(path);
		}
}

/* Records this epoch as the best if it is: by the metric if there is one, else by the held-out loss. With no held-out
 * text the latest is the best. A metric often stands still while the model improves, so its ties go to the later epoch.
 */
static bool choose_epoch(TrainState *run, LossStats valid, const Metric *metric, double metric_value)
{
	const double error = metric && !metric->lower_is_better ? -metric_value : metric_value;
	const double loss = metric || !valid.count ? error : loss_stats_mean(valid);
	const bool best =
		!valid.count || loss < run->best_loss || (metric && loss == run->best_loss && run->best_epoch);

	if (best) {
		run->best_epoch = run->epoch;
		run->best_loss = loss;
	}
	return best;
}

/* Judges the epoch's model, which is the average if there is one, and keeps it if it is the one to keep. Before the
 * first step, that is epoch 0. */
static void close_epoch(Trainer *t)
{
	Model *m = t->model;
	TrainState *run = &t->run;
	const NgramMix before = m->mix;

	if (t->corpus->held_out.count)
		stepper_release_tape(&t->stepper); /* evaluation has a tape of its own */
	optimiser_swap_average(&t->stepper.optimiser, m);
	mix_fit(m, t->corpus);
	const LossStats valid = workers_evaluate(&t->stepper, &t->options->workers);

	if (!isfinite(valid.loss) || !isfinite(mat_sum_squares(m->network.weights.values)))
		diverge(t);
	const double metric = t->metric ? valid_metric_value(t->metric, m, t->corpus) : 0;

	run->epoch += run->step > 0;
	report_epoch(t, valid, metric);
	write_snapshots(t);
	if (choose_epoch(run, valid, t->metric, metric) || m->training.keep == KEEP_LAST)
		mat_copy(run->kept, m->network.weights.values);
	else
		m->mix = before;
	optimiser_swap_average(&t->stepper.optimiser, m);
	run->cursor = 0;
	run->stats = (LossStats){0};
	run->epoch_seconds = 0;
}

static bool finished(const Trainer *t)
{
	const TrainConfig *s = &t->model->training;

	return t->run.epoch >= (uint64_t)s->epochs || (t->run.epoch && !t->run.cursor && share_done(t) >= 1) ||
	       (s->patience && t->run.epoch - t->run.best_epoch >= (uint64_t)s->patience);
}

static void resume_or_start(Trainer *t)
{
	const bool there = t->checkpoint && access(t->checkpoint, F_OK) == 0;

	t->checkpoint_is_ours = there && t->options->resume;
	if (t->checkpoint_is_ours)
		checkpoint_load(t->checkpoint, t->model, &t->stepper.optimiser, &t->run, t->options->takes_rate);
	else if (there)
		warning("starting afresh, not from %s (--resume carries on from it)", t->checkpoint);
	else if (t->options->resume)
		warning("there is no %s: starting afresh", t->checkpoint);
	t->origin -= t->run.seconds;
}

static double kept_loss(Trainer *t)
{
	Weights *w = &t->model->network.weights;

	mat_swap(w->values, t->run.kept);
	weights_changed(w);
	const LossStats valid = evaluate_held_out(t->model, t->corpus);

	mat_swap(w->values, t->run.kept);
	weights_changed(w);
	return valid.count ? loss_stats_mean(valid) : 0;
}

Trainer *trainer_new(Model *m, Corpus *c, const TrainOptions *o)
{
	for (size_t i = 0; i < o->snapshots.count; i++)
		if (snapshot_epoch(o->snapshots.at[i]) > m->training.epochs)
			fail_usage("--snapshot %s comes after the last epoch, %d", o->snapshots.at[i],
			           m->training.epochs);
	refine_check(m, c, o->refine);
	if (o->workers.ranks)
		mpi_team_agree(o->workers.ranks, m, c->fingerprint);
	const Mat weights = m->network.weights.values;
	Trainer *t = NEW(Trainer, 1);

	*t = (Trainer){
		.model = m,
		.corpus = c,
		.options = o,
		.checkpoint = atomic_file_is_regular(o->output) ? string_printf("%s.ckpt", o->output) : NULL,
		.metric = o->valid_metric ? valid_metric_named(o->valid_metric, m, c) : NULL,
		.origin = clock_seconds(),
		.stepper = stepper_new(m, c, o->workers.count),
		.run.workers = o->workers.count,
		.run.fingerprint = hash_pair(c->fingerprint, weights_hash(weights)),
		.run.best_loss = INFINITY,
		.run.kept = weights_new_block(weights),
	};
	if (t->metric)
		t->run.fingerprint = hash_pair(t->run.fingerprint, hash_span(span_of(t->metric->name)));
	mat_copy(t->run.kept, weights);
	if (m->training.epochs)
		t->guessing_loss = guessing_loss(t);
	resume_or_start(t);
	mix_estimate(m, c, false);
	if (isnan(t->run.best_loss))
		t->run.best_loss = kept_loss(t);
	t->saved = clock_seconds();
	return t;
}

void trainer_run(Trainer *t)
{
	Buffer rows = {0};

	epoch_report_header(&rows, t->metric);
	buffer_add(&rows, buffer_span(&t->run.report));
	write_report(t, buffer_span(&rows));
	free(rows.at);
	workers_start(&t->stepper, &t->options->workers);
	if (t->options->fine_tunes && t->corpus->held_out.count && !t->run.step && isinf(t->run.best_loss))
		close_epoch(t);
	while (!finished(t)) {
		train_epoch(t);
		if (*t->options->workers.stop)
			break;
		close_epoch(t);
		save_checkpoint(t);
	}
	if (*t->options->workers.stop)
		save_checkpoint(t);
	workers_end(&t->stepper, &t->options->workers);
}

void trainer_finish(Trainer *t)
{
	Model *m = t->model;

	mat_copy(m->network.weights.values, t->run.kept);
	weights_changed(&m->network.weights);
	if (t->run.epoch)
		refuse_if_worse_than_guessing(t);
	else
		mix_fit(m, t->corpus);
	if (t->run.epoch && !t->run.best_epoch && m->training.keep == KEEP_BEST)
		warning("no epoch beat the starting model on the held-out text, so its weights are kept: try a lower "
		        "--lr than %g",
		        m->training.lr);
	if (t->options->refine.count)
		refine(m, t->corpus, t->options->refine, t->options->refine_trials);
	if (m->training.fit_decoding && (t->run.epoch || t->options->fine_tunes))
		decoding_fit(m, t->corpus, t->metric, t->run.epoch);
	if (m->generation.sentences)
		redundancy_fit(m, t->corpus);
	if (t->corpus->held_out_of_input && t->corpus->held_out.count)
		mix_estimate(m, t->corpus, true); /* the held-out text has done its job */
	/* A stage that was killed upstream cannot be told from the end of the text, so the earlier model is kept. */
	write_model(t, t->options->output, atomic_file_commit_with_backup);
	if (t->checkpoint && t->checkpoint_is_ours)
		unlink(t->checkpoint);
	stepper_free(&t->stepper);
	free(t->run.kept.data);
	free(t->run.report.at);
	free(t->checkpoint);
	free(t);
}

void trainer_assist(Model *m, Corpus *c, const WorkerOptions *o)
{
	mpi_team_agree(o->ranks, m, c->fingerprint);
	Stepper stepper = stepper_new(m, c, o->count);

	mix_estimate(m, c, false);
	workers_serve(&stepper, o);
	stepper_free(&stepper);
}
