#include "infer/generate_options.h"

#define USUAL_LOOP_PENALTY 10.0

enum { LEAST_MAX_TOKENS = 100, USUAL_SENTENCES = 3 };

GenerateOptions generate_options_start(void)
{
	return (GenerateOptions){
		.decoding = {.beam = 1, .outputs = 1, .length_penalty = 1, .sampling.top_p = 1, .seed = 1},
		.config.no_repeat = -1,
		.loop_penalty = USUAL_LOOP_PENALTY};
}

/* A pretrained model has reason to use a long name twice, which a small model of words seldom has. */
static GenerationConfig generation_defaults(const Predictor *p)
{
	static const Repeats words = {.repeat = 3, .run = 0}, pieces = {.repeat = 5, .run = 1};

	if (!p)
		return (GenerationConfig){.sentences = USUAL_SENTENCES};
	GenerationConfig config = p->generation;

	if (!config.folder.has_limit)
		config.max_tokens = MAX(config.max_tokens, LEAST_MAX_TOKENS);
	config.free =
		repeats_max(config.free, tokenizer_has_whole_words(p->processor->target_tokenizer) ? words : pieces);
	return config;
}

/* The ids of a source that the model reads at once, with all that goes around it; 0 if it never reads one in parts. A
 * decoder alone has its output in the same context, so room is left for that.
 */
static int generation_context(const Predictor *p, const GenerateOptions *o)
{
	const int positions = p->processor->positions;

	if (!positions || (!task_takes_pairs(p->processor->task) && !o->source_template))
		return 0;
	if (p->processor->task == TASK_SEQ2SEQ)
		return MIN(o->context ? o->context : positions, p->processor->max_words + 1);
	return o->context ? MIN(o->context, positions) : positions - MIN(o->config.max_tokens, positions / 4);
}

static bool is_true_sample(Sampling s)
{
	return s.temperature >= 1 && !s.top_k && s.top_p == 1;
}

/* A sample of the model's whole distribution cannot get stuck, and stays a true one. Labels repeat by their nature. A
 * folder with an encoder, or with a rule against repeats, is decoded by its own settings alone.
 */
static bool needs_loop_penalty(const Predictor *p, const GenerateOptions *o, GivenOptions given)
{

	const bool has_own_rules = o->config.folder.is_unrestricted || o->config.folder.repetition_penalty > 1;

	return p && !task_gives_labels(p->processor->task) && !is_true_sample(o->decoding.sampling) &&
	       !given.no_repeat && !o->config.no_repeat && !has_own_rules;
}

/* Any option that chooses a search sets aside the model's own. */
static void take_search(Decoding *d, const GenerationConfig *config, GivenOptions given)
{
	const FolderDecoding *f = &config->folder;
	const bool is_chosen = given.beam || given.temperature || d->sampling.temperature > 0;

	if (!is_chosen && f->temperature > 0) {
		d->sampling = (Sampling){.temperature = f->temperature, .top_k = f->top_k, .top_p = f->top_p};
		d->beam = 1;
	} else if (!is_chosen) {
		d->beam = MAX(config->beam, d->outputs);
	}
	if (config->beam && !given.length_penalty)
		d->length_penalty = config->length_penalty;

	d->stopping = f->stopping;
	d->forces_eos = f->forces_eos;
}

static void take_lengths(GenerateOptions *o, GivenOptions given, int given_max)
{
	FolderDecoding *f = &o->config.folder;

	f->min_counts_prompt &= !given.min_tokens;
	f->max_counts_prompt &= !given.max_tokens;
	o->config.max_tokens = given.max_tokens ? given_max : MAX(o->config.max_tokens, o->min_tokens);
	if (given.max_tokens)
		o->config.max_ratio = 0;
	if (!given.min_tokens)
		o->min_tokens = f->min_tokens;
}

static void take_fitted(GenerateOptions *o, GivenOptions given)
{
	Decoding *d = &o->decoding;

	if ((d->coverage > 0 && !o->config.lexical_model) || (o->novel_penalty > 0 && !o->config.target_words))
		fail_usage("--%s needs a seq2seq model whose decoding train has fitted",
		           d->coverage > 0 ? "coverage" : "novel-penalty");
	if ((d->coverage > 0 || d->minimum_risk) && d->beam == 1)
		fail_usage("--%s needs a beam of 2 or more", d->minimum_risk ? "minimum-risk" : "coverage");
	if (!given.coverage && o->config.lexical_model && d->beam > 1)
		d->coverage = o->config.coverage;
	if (!given.minimum_risk)
		d->minimum_risk = o->config.minimum_risk && d->beam > 1;
	if (!given.novel_penalty && o->config.target_words && !is_true_sample(d->sampling))
		o->novel_penalty = o->config.novel_penalty;
}

void generate_options_complete(GenerateOptions *o, GivenOptions given, const Predictor *p)
{
	const GenerationConfig chosen = o->config;

	o->config = generation_defaults(p);
	take_search(&o->decoding, &o->config, given);
	take_lengths(o, given, chosen.max_tokens);
	take_fitted(o, given);
	if (given.no_repeat)
		o->config.no_repeat = chosen.no_repeat;
	if (given.repetition_penalty)
		o->config.folder.repetition_penalty = chosen.folder.repetition_penalty;
	if (o->config.folder.repetition_penalty > 1 && o->decoding.beam == 1)
		fail_usage("a repetition_penalty of %g is followed only by a beam: give --beam 2 or more, or "
		           "--repetition-penalty 1",
		           o->config.folder.repetition_penalty);
	if (!given.loop_penalty && !needs_loop_penalty(p, o, given))
		o->loop_penalty = 0;
	if (!o->summary.sentences && !o->summary.words && o->summary.ratio == 0)
		o->summary.sentences = o->config.sentences;
	o->summary.no_repeat = o->config.no_repeat;
	if (summarises(p))
		return;
	if (!o->source_template)
		o->source_template = p->processor->source_template;
	if (o->context && !generation_context(p, o))
		fail_usage("--context applies only to a pretrained model, with a source or a template");
	o->context = generation_context(p, o);
}
