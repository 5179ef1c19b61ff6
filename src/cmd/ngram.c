/* ngram: n-gram counts, Kneser-Ney models, collocations and next-word examples from tokenised text. */
#include <limits.h>

#include "cmd/cli.h"
#include "ngram/arpa.h"
#include "ngram/kneser_ney.h"
#include "ngram/listing.h"
#include "ngram/phrases.h"
#include "ngram/prefixes.h"
#include "ngram/sentence.h"

#define USAGE "[OPTION...] [FILE...]\nCount the n-grams of tokenised text, or make a model, phrases or prefixes of it."

enum { PHRASE_MIN_COUNT = 5 };

/* A field is one sequence, whatever sentence marks it holds, because that is how gen and score will present it. */
static void write_model(Reader *in, int order, size_t budget)
{
	KneserNey *estimator = kneser_ney_new(order, budget);
	Vocab vocab = {0};
	IdList words = {0};

	for (Span line; sentence_read_line(in, &line);) {
		for (Span field; span_field(&line, '\t', &field); words.count = 0) {
			sentence_add_words(&words, field, &vocab);
			kneser_ney_add(estimator, words.at, words.count);
		}
	}
	free(words.at);
	if (vocab_size(&vocab) == ID_FIRST_WORD)
		fail("%s: there are no words to model", reader_name(in));
	Backoff *model = kneser_ney_finish(estimator, vocab_size(&vocab), false);

	arpa_write(stdout, model, &vocab);
	backoff_free(model);
	vocab_free(&vocab);
}

static void only_for(const char *option, bool applies, const char *outputs)
{
	if (cli_given(option) && !applies)
		fail_usage("--%s is only for %s", option, outputs);
}

int main(int argc, char **argv)
{
	int order = 3, shortest = 0, min_count = 0, budget = 0;
	bool arpa = false, phrases = false, prefixes = false, pad = false, sort = false;
	double threshold = 0.5;
	const Option options[] = {
		{'n', "order", "words in an n-gram, or at most in a phrase", OPT_INT(&order, 1, NGRAM_MAX_ORDER)},
		{0, "min-order", "also list the shorter n-grams, from this order",
	         OPT_INT(&shortest, 1, NGRAM_MAX_ORDER)},
		{'m', "min-count", "leave out what is rarer (default 1; for phrases 5)",
	         OPT_INT(&min_count, 1, INT_MAX)},
		{'s', "sort", "list the commonest first", OPT_FLAG(&sort)},
		{'p', "pad", "show <s> and </s> around each sentence", OPT_FLAG(&pad)},
		{0, "arpa", "write a Kneser-Ney model as ARPA", OPT_FLAG(&arpa)},
		{0, "max-ngrams", "prune the model to this size, in bounded memory", OPT_INT(&budget, 1, INT_MAX)},
		{0, "phrases", "write the text with collocations joined by _", OPT_FLAG(&phrases)},
		{0, "threshold", "the lowest normalised PMI that makes a phrase", OPT_REAL(&threshold, 0.01, 1)},
		{0, "prefixes", "write context<TAB>next rows, with whole contexts unless -n is given",
	         OPT_FLAG(&prefixes)},
		{0},
	};
	char **files = cli_parse(argc, argv, USAGE, options);
	const bool report = !arpa && !phrases && !prefixes;

	if (arpa + phrases + prefixes > 1)
		fail_usage("choose one of --arpa, --phrases and --prefixes");
	only_for("min-order", report, "counts");
	only_for("sort", report, "counts");
	only_for("min-count", report || phrases, "counts and --phrases");
	only_for("pad", report || prefixes, "counts and --prefixes");
	only_for("max-ngrams", arpa, "--arpa");
	only_for("threshold", phrases, "--phrases");
	if (shortest > order)
		fail_usage("--min-order %d is above --order %d", shortest, order);
	if (order == 1 && (phrases || prefixes))
		fail_usage("--phrases and --prefixes need an order of 2 or more");
	Reader *in = reader_open(files);

	reader_expect_words(in);
	if (arpa)
		write_model(in, order, (size_t)budget);
	else if (phrases)
		phrases_write(stdout, in, (PhraseSettings){order, min_count ? min_count : PHRASE_MIN_COUNT, threshold});
	else if (prefixes)
		prefixes_write(stdout, in, cli_given("order") ? order : 0, pad);
	else
		listing_write(stdout, in,
		              (ListingSettings){shortest ? shortest : order, order, MAX(min_count, 1), pad, sort});
	reader_close(in);
	return cli_finish();
}
