/* subword_files.h: the tokenizer files of a Hugging Face folder, of any age, brought into the form of the newest.
 *
 * Where the files disagree, the one that transformers follows wins. What is not supported exits, by name.
 */
#pragma once
#include "io/json_config.h"
#include "token/folder_reading.h"
#include "token/subword_vocab.h"

typedef struct {
	SubwordKind kind;
	JsonConfig tokenizer;    /* tokenizer.json, with the added tokens of every file; see subword_steps.h */
	JsonConfig config;       /* tokenizer_config.json, with special_tokens_map.json and what the class implies */
	bool adds_bos, adds_eos; /* the config's cls_token goes before a text, and its sep_token after it */
	JsonConfig model, generation; /* config.json and generation_config.json */
} SubwordFiles;

SubwordFiles subword_files_open(const char *folder, FolderReading reading);
void subword_files_close(SubwordFiles *f);
Span subword_files_token(const SubwordFiles *f,
                         const char *key); /* the spelling of "eos_token" and the like; or empty */
bool subword_files_call_special(const SubwordFiles *f, Span spelling);
