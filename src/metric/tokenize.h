/* tokenize.h: the ways in which metrics split text into words. Each follows the metric's reference tool. */
#pragma once
#include "metric/lexicon.h"
#include "text/punkt.h"

typedef enum {
	TOKENIZE_SPACES,       /* at white space */
	TOKENIZE_LOWER_SPACES, /* the same, in lower case unless `keep_case` is set */
	TOKENIZE_CHARACTERS,   /* every character but white space */
	TOKENIZE_BLEU,         /* by the settings' BleuTokenizer */
	TOKENIZE_CODE,         /* CoNaLa's */
	TOKENIZE_ROUGE,        /* runs of letters and digits, in lower case */
	TOKENIZE_NLTK,         /* tok's default */
	TOKENIZE_NIST,         /* as BLEU, with A to Z in lower case unless `keep_case` is set */
	TOKENIZE_COCO,         /* in lower case: at white space, or with `coco` as COCO's caption evaluation does */
	TOKENIZE_CHRF_WORDS, /* at white space, and one mark of punctuation comes off a word's end or else its start */
	TOKENIZE_LABELS,     /* at white space, in any script */
	TOKENIZE_COUNT
} Tokenization;

/* sacreBLEU's tokenizers. */
typedef enum { BLEU_13A, BLEU_INTL, BLEU_ZH, BLEU_CHAR, BLEU_NONE } BleuTokenizer;
extern const char *const bleu_tokenizer_names[]; /* NULL-terminated */

typedef struct {
	int bleu;            /* a BleuTokenizer; with BLEU_NONE, ROUGE too leaves the words of unspaced scripts whole */
	bool bleu_given;     /* by the user, not chosen from the text */
	bool split_unspaced; /* TOKENIZE_SPACES, _LOWER_SPACES, _COCO, _NLTK: a character of such a script is a word */
	bool compose;        /* accents are composed first (NFC) */
	bool lowercase, keep_case;
	bool coco;
	bool stem;          /* TOKENIZE_ROUGE: stem words of four characters or more */
	bool ascii;         /* TOKENIZE_ROUGE: only a-z and 0-9 make words */
	const Punkt *punkt; /* TOKENIZE_NLTK: borrowed; NULL for the built-in sentence rules */
} TokenizeSettings;

typedef struct MetricTokenizer MetricTokenizer;

MetricTokenizer *metric_tokenizer_new(Tokenization tok, TokenizeSettings settings);
void metric_tokenize(MetricTokenizer *c, Span text, Lexicon *lexicon, IdList *ids); /* appends the words' ids */
/* Whether a run of Chinese or Thai would be one word. */
bool tokenize_needs_spaces(const MetricTokenizer *c);
bool tokenize_keeps_case(const MetricTokenizer *c);
void metric_tokenizer_describe(const MetricTokenizer *c, Buffer *signature);
void metric_tokenizer_free(MetricTokenizer *c);
