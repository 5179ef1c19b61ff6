/* subword_steps.h: the normalizer, pre-tokenizer, model and post-processor of a tokenizer.json.
 *
 * Each of these parts is one step or a Sequence of steps. What is not supported exits, by name.
 */
#pragma once
#include "io/json_config.h"
#include "token/subword_vocab.h"

#define SUBWORD_ONLY_OURS ", only the tokenizers of GPT-2, SmolLM2, RoBERTa, BART, BERT and T5"

/* The spellings of the tokens that go before and after a text; each is borrowed, or NULL. */
typedef struct {
	json_t *first, *last;
} TextMarks;

/* For BPE and Unigram, the steps of a part then stand under their types, as in "pre_tokenizer.Digits". */
void subword_steps_check(JsonConfig tokenizer, SubwordKind kind);
TextMarks subword_steps_marks(JsonConfig tokenizer); /* call it once */
