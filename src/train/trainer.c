#include "train/trainer.h"

#include <signal.h>
#include <unistd.h>

#include "base/progress.h"
#include "data/batcher.h"
#include "data/corpus_stats.h"
#include "io/atomic_file.h"
#include "io/output.h"
#include "model/model_file.h"
#include "train/checkpoint.h"
#include "train/evaluate.h"
#include "train/mix.h"
#include "train/redundancy.h"
#include "train/refine.h"
#include "train/sampled_softmax.h"

typedef struct {
	Model *model;
	Corpus *corpus;
	const TrainOptions *options;
	char *checkpoint; /* NULL if there is to be none */
	Tape tape;
	Optimiser optimiser;
	Batcher batches;
	SampledSoftmax *sampler;
	TrainState run;
	double origin; /* the clock's reading had the run never been stopped */
} Trainer;

static volatile sig_atomic_t stop_signal;

static void note_signal(int number)
{
	stop_signal = number;
}

static void handle_signals(void (*handler)(int))
{
	static const int numbers[] = {SIGINT, SIGTERM};

	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		if (signal(numbers[i], handler) == SIG_IGN) /* as for a shell's background job */
			signal(numbers[i], SIG_IGN);
}

static void save_checkpoint(Trainer *t)
{
	t->run.seconds = clock_seconds() - t->origin;
	if (t->checkpoint)
		checkpoint_save(t->checkpoint, t->model, &t->optimiser, &t->run);
}

/* Dies of the signal itself, so that a shell or make that is waiting stops too. */
static _Noreturn void stop(Trainer *t)
{
	save_checkpoint(t);
	warning("stopped; the same command with --resume carries on from %s", t->checkpoint);
	handle_signals(SIG_DFL);
	raise(stop_signal);
	abort();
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
	const double epochs =
		(double)t->run.epoch + (t->run.cursor ? (double)t->run.cursor / (double)t->batches.segments.count : 0);
	const double seconds = t->options->seconds > 0 ? (clock_seconds() - t->origin) / t->options->seconds : 0;

	return MAX(epochs / t->model->settings.epochs, seconds);
}

/* Adds the gradient of one direction of a batch. */
static void learn_from(Trainer *t, int direction, int count)
{
	const Model *m = t->model;
	const double weight = head_weight(m, t->batches.items[direction], count);
	BatchPlace place = {0};

	for (int taken; (taken = batcher_pass(&t->batches, direction, count, &place));) {
		tape_begin(&t->tape, true, t->tape.random, (Precision)m->settings.precision);
		Batch pass = batch_begin(&t->tape, t->batches.pass, taken);
		const Features features = model_run(m, &pass);

		loss_stats_add(&t->run.tally,
		               head_loss(m, &pass, features,
		                         sampled_softmax_draw(t->sampler, pass.items, taken, &t->tape), weight));
		tape_backward(&t->tape);
	}
}

static void train_step(Trainer *t)
{
	Model *m = t->model;
	TrainState *run = &t->run;
	const double done = share_done(t);
	int count = 0;

	t->tape.random = random_keyed(m->settings.seed, ++run->step);
	for (int direction = 0; direction < model_directions(m); direction++) {
		count = batcher_fill(&t->batches, run->cursor, direction);
		learn_from(t, direction, count);
	}
	run->cursor += (uint64_t)count;
	if (!isfinite(run->tally.loss) ||
	    !optimiser_step(&t->optimiser, m, run->step, done, count / (double)t->batches.segments.count))
		diverge(t);
}

static void train_epoch(Trainer *t)
{
	TrainState *run = &t->run;
	const double start = clock_seconds() - run->epoch_seconds, before = run->tally.count;
	char *label = string_printf("epoch %llu of %d", (unsigned long long)run->epoch + 1, t->model->settings.epochs);
	Progress progress = progress_start("tokens", 0);

	batcher_shuffle(&t->batches, run->epoch);
	while (run->cursor < t->batches.segments.count && !(run->cursor && share_done(t) >= 1)) {
		train_step(t);
		run->epoch_seconds = clock_seconds() - start;
		if (stop_signal)
			stop(t);
		const double epoch_tokens = run->tally.count * (double)t->batches.segments.count / (double)run->cursor;

		progress.total = epoch_tokens * (double)((uint64_t)t->model->settings.epochs - run->epoch) - before;
		progress_show(&progress, label, run->tally.count - before);
	}
	progress_clear(&progress);
	free(label);
}

static void report_epoch(Trainer *t, LossStats valid)
{
	TrainState *run = &t->run;
	const size_t start = run->report.count;

	buffer_printf(&run->report, "%llu\t%.6f\t%.6f\t", (unsigned long long)run->epoch, loss_stats_mean(run->tally),
	              run->tally.right / run->tally.count);
	if (valid.count)
		buffer_printf(&run->report, "%.6f\t%.6f", loss_stats_mean(valid), valid.right / valid.count);
	else
		buffer_put(&run->report, '\t');
	buffer_printf(&run->report, "\t%.0f\t%.2f\n", run->tally.count / run->epoch_seconds,
	              clock_seconds() - t->origin);
	output_write(stdout, span_skip(buffer_span(&run->report), start));
	output_flush(stdout);
}

static int snapshot_epoch(const char *text)
{
	int epoch = 0;

	if (!option_set(&(OptionValue)OPT_INT(&epoch, 1, INT32_MAX), text))
		fail_usage("--snapshot takes an epoch's number, not '%s'", text);
	return epoch;
}

static void write_snapshots(const Trainer *t)
{
	for (size_t i = 0; i < t->options->snapshots.count; i++)
		if ((uint64_t)snapshot_epoch(t->options->snapshots.at[i]) == t->run.epoch) {
			char *path = string_printf("%s.e%llu", t->options->output, (unsigned long long)t->run.epoch);

			model_save(t->model, path);
			free(path);
		}
}

/* Judges the epoch's model, which is the average if there is one, and keeps it if it is the one to keep. */
static void close_epoch(Trainer *t)
{
	Model *m = t->model;
	TrainState *run = &t->run;
	const Head before = m->head;

	optimiser_swap_average(&t->optimiser, m);
	mix_fit(m, &t->tape, t->corpus);
	const LossStats valid = evaluate(m, &t->tape, t->corpus, t->corpus->held_out, 0, NULL, NULL);

	if (!isfinite(valid.loss) || !isfinite(mat_sum_squares(m->weights.values)))
		diverge(t);
	run->epoch++;
	report_epoch(t, valid);
	write_snapshots(t);
	const bool best = !valid.count || !run->best_epoch || loss_stats_mean(valid) < run->best_loss;

	if (best) {
		run->best_epoch = run->epoch;
		run->best_loss = valid.count ? loss_stats_mean(valid) : 0;
	}
	if (best || m->settings.keep == KEEP_LAST)
		mat_copy(run->kept, m->weights.values);
	else
		m->head = before;
	optimiser_swap_average(&t->optimiser, m);
	run->cursor = 0;
	run->tally = (LossStats){0};
	run->epoch_seconds = 0;
}

static bool finished(const Trainer *t)
{
	const Settings *s = &t->model->settings;

	return t->run.epoch >= (uint64_t)s->epochs || (t->run.epoch && !t->run.cursor && share_done(t) >= 1) ||
	       (s->patience && t->run.epoch - t->run.best_epoch >= (uint64_t)s->patience);
}

static void resume_or_start(Trainer *t)
{
	const bool there = t->checkpoint && access(t->checkpoint, F_OK) == 0;

	if (there && t->options->resume)
		checkpoint_load(t->checkpoint, t->model, &t->optimiser, &t->run);
	else if (there)
		warning("starting afresh, which will replace %s (--resume carries on from it)", t->checkpoint);
	else if (t->options->resume)
		warning("there is no %s: starting afresh", t->checkpoint);
	t->origin -= t->run.seconds;
}

static Trainer trainer_new(Model *m, Corpus *c, const TrainOptions *o)
{
	const Mat weights = m->weights.values;
	double *frequencies = m->settings.sample ? survey_frequencies(c, m) : NULL;
	Trainer t = {
		.model = m,
		.corpus = c,
		.options = o,
		.checkpoint = atomic_file_is_regular(o->output) ? string_printf("%s.ckpt", o->output) : NULL,
		.origin = clock_seconds(),
		.optimiser = optimiser_new(m),
		.batches = batcher_new(c, m),
		.sampler = sampled_softmax_new(frequencies, model_output_count(m), m->settings.sample),
		.run.fingerprint = hash_pair(c->fingerprint, weights_hash(weights)),
		.run.kept = weights_new_block(m->weights.values),
	};

	mat_copy(t.run.kept, weights);
	free(frequencies);
	return t;
}

static void trainer_free(Trainer *t)
{
	tape_free(&t->tape);
	optimiser_free(&t->optimiser);
	batcher_free(&t->batches);
	sampled_softmax_free(t->sampler);
	free(t->run.kept.data);
	free(t->run.report.at);
	free(t->checkpoint);
}

static void write_model(Trainer *t)
{
	Model *m = t->model;

	mat_copy(m->weights.values, t->run.kept);
	weights_changed(&m->weights);
	if (!t->run.epoch)
		mix_fit(m, &t->tape, t->corpus);
	if (t->options->refine.count)
		refine(m, &t->tape, t->corpus, t->options->refine, t->options->refine_trials);
	if (model_task(m) == TASK_SENTENCES)
		redundancy_fit(m, &t->tape, t->corpus);
	if (t->corpus->held_out_of_input && t->corpus->held_out.count)
		mix_estimate(m, t->corpus, true); /* the held-out text has done its job */
	model_save(m, t->options->output);
	if (t->checkpoint)
		unlink(t->checkpoint);
}

void train(Model *m, Corpus *c, const TrainOptions *o)
{
	for (size_t i = 0; i < o->snapshots.count; i++)
		if (snapshot_epoch(o->snapshots.at[i]) > m->settings.epochs)
			fail_usage("--snapshot %s comes after the last epoch, %d", o->snapshots.at[i],
			           m->settings.epochs);
	refine_check(m, c, o->refine);
	Trainer t = trainer_new(m, c, o);

	resume_or_start(&t);
	mix_estimate(m, c, false);
	output_line(
		stdout,
		span_of("epoch\ttrain_loss\ttrain_accuracy\tvalid_loss\tvalid_accuracy\ttokens_per_second\tseconds"));
	output_write(stdout, buffer_span(&t.run.report));
	output_flush(stdout);
	if (t.checkpoint)
		handle_signals(note_signal);
	while (!finished(&t)) {
		train_epoch(&t);
		close_epoch(&t);
		save_checkpoint(&t);
	}
	handle_signals(SIG_DFL);
	if (stop_signal)
		stop(&t);
	write_model(&t);
	trainer_free(&t);
}
