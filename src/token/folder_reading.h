/* folder_reading.h: how much of a Hugging Face folder is followed. */
#pragma once

/* Release 0.1 passed over the tokenizer's class, special tokens and their ids, added tokens outside tokenizer.json,
 * aliases in config.json, and modules.json. A model that learnt from such vectors must go on getting the same ones.
 */
typedef enum { FOLDER_WHOLE, FOLDER_AS_IN_0_1 } FolderReading;
