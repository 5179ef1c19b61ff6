/* tokenize.h: the ways in which metrics split text into words. Each follows the metric's reference tool. */
#pragma once
#include "metric/lexicon.h"
#include "text/punkt.h"

typedef enum {
	TOKENIZE_SPACES,       /* at white space */
	TOKENIZE_LOWER_SPACES, /* the same, always in lower case */
	TOKENIZE_CHARACTERS,   /* every character but white space */
	TOKENIZE_13A,          /* mteval-v13a's, sacreBLEU's default */
	TOKENIZE_CODE,         /* CoNaLa's */
	TOKENIZE_ROUGE,        /* runs of letters and digits, in lower case */
	TOKENIZE_NLTK,         /* tok's default */
	TOKENIZE_COUNT
} Tokenization;

typedef struct {
	bool lowercase;
	bool stem;          /* TOKENIZE_ROUGE: stem words of four characters or more */
	bool ascii;         /* TOKENIZE_ROUGE: only a-z and 0-9 make words */
	const Punkt *punkt; /* TOKENIZE_NLTK: borrowed; NULL for the built-in sentence rules */
} TokenizeSettings;

typedef struct MetricTokenizer MetricTokenizer;

MetricTokenizer *metric_tokenizer_new(Tokenization tok, TokenizeSettings settings);
void metric_tokenize(MetricTokenizer *c, Span text, Lexicon *lexicon, IdList *ids); /* appends the words' ids */
bool tokenize_keeps_case(const MetricTokenizer *c);
void metric_tokenizer_describe(const MetricTokenizer *c, Buffer *signature);
void metric_tokenizer_free(MetricTokenizer *c);

/* Whether the character belongs to a script that is written without spaces, such as Chinese, Japanese or Thai. */
bool script_is_unspaced(uint32_t character);
