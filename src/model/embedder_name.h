/* embedder_name.h: how a stream or a model names the embedder that gave its vectors. {0} is none. */
#pragma once
#include "layer/network.h"
#include "token/folder_reading.h"

typedef enum {
	POOL_NONE,
	POOL_MEAN, /* of the words' vectors */
	POOL_WEIGHTED,
	POOL_SENTENCE, /* as a sentence encoder's modules say */
} Pooling;

typedef struct {
	char *path;        /* absolute; owned */
	uint64_t checksum; /* of its words and weights */
	VectorLayout layout;
	int pooling;           /* a Pooling: if set, each record has one vector */
	FolderReading reading; /* of a transformer's folder */
} EmbedderName;

void embedder_name_store(const EmbedderName *name, FrameWriter *w);
EmbedderName embedder_name_load(const Frame *f);
EmbedderName embedder_name_copy(const EmbedderName *name);
bool embedder_name_equal(const EmbedderName *a, const EmbedderName *b); /* wherever the file lies */
