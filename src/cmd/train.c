/* train: a tensor stream to a model. */
#include "cmd/cli.h"
#include "io/atomic_file.h"
#include "model/huggingface.h"
#include "train/prepare.h"
#include "train/trainer.h"

static void check(const TrainOptions *o, char *const *inputs, const char *valid)
{
	if (!o->output)
		fail_usage("name the model with -o (see --help)");
	if (atomic_file_is_stdout(o->output))
		fail_usage("stdout carries the report: give -o a file");
	if ((o->resume || o->snapshots.count) && !atomic_file_is_regular(o->output))
		fail_usage("--resume and --snapshot need -o to be a regular file");
	for (inputs = source_paths(inputs); *inputs; inputs++)
		atomic_file_refuse_input(o->output, *inputs);
	if (valid)
		atomic_file_refuse_input(o->output, valid);
	atomic_file_check(o->output);
}

int main(int argc, char **argv)
{
	static const char *const presets[] = {"paper", NULL};
	Request request = {.architecture = -1, .preset = -1, .given = usual_settings()};
	TrainOptions o = {.refine_trials = 60};
	const char *folder = NULL;
	int threads = 0;
	const Option own[] = {
		{'o', "output", "where the model goes", OPT_TEXT(&o.output, "MODEL")},
		{'m', "architecture", "chosen by the input unless given",
	         OPT_CHOICE(&request.architecture, architecture_names())},
		{0, "preset", "other defaults", OPT_CHOICE(&request.preset, presets)},
		{0, "valid", "held-out tensors", OPT_TEXT(&request.valid, "FILE")},
		{0, "init", "start from this model, or a BERT or GPT-2 folder", OPT_TEXT(&request.init, "MODEL")},
		{0, "export", "also write BERT or GPT-2 there, as transformers reads it", OPT_TEXT(&folder, "DIR")},
		{0, "resume", "carry on from MODEL.ckpt", OPT_FLAG(&o.resume)},
		{0, "seconds", "fit the run into about this time", OPT_REAL(&o.seconds, 1e-3, 1e9)},
		{0, "snapshot", "also write MODEL.eN after epoch N; may be repeated", OPT_LIST(&o.snapshots, "N")},
		{0, "refine", "then move this weight by whale search; may be repeated", OPT_LIST(&o.refine, "NAME")},
		{0, "refine-trials", "trials of that search", OPT_INT(&o.refine_trials, 2, 1e6)},
		{0, "threads", "threads to use (default: the cores)", OPT_INT(&threads, 1, MAX_THREADS)},
	};
	Option options[COUNT_OF(own) + SETTING_COUNT + 1] = {0};

	memcpy(options, own, sizeof own);
	settings_options(&request.given, options + COUNT_OF(own));
	request.inputs = cli_parse(
		argc, argv,
		"-o MODEL [OPTION]... [FILE]...\nLearn a model from the tensors that embed writes. The defaults "
		"shown are canblwo's on 100,000 tokens;\nthey vary with the architecture and the amount of text.",
		options);
	check(&o, request.inputs, request.valid);
	kernel_start(threads);
	Corpus *corpus = corpus_read(request.inputs, request.valid);
	Model *m = prepare_model(&request, corpus);

	if (folder && !m->pretrained)
		fail_usage("--export applies only to BERT and GPT-2");
	if (folder)
		huggingface_prepare(folder, request.init);
	train(m, corpus, &o);
	if (folder)
		huggingface_export(m, folder);
	model_free(m);
	corpus_free(corpus);
	free(o.snapshots.at);
	free(o.refine.at);
	return cli_finish();
}
