#include "model/embedder_name.h"

#include <inttypes.h>

enum { MAX_WIDTH = 1 << 18 };

void embedder_name_store(const EmbedderName *name, FrameWriter *w)
{
	if (!name->path)
		return;
	frame_put_text(w, "embedder", "%s", name->path);
	frame_put_text(w, "embedder.checksum", "%" PRIu64, name->checksum);
	frame_put_text(w, "embedder.directions", "%d", name->layout.directions);
	frame_put_text(w, "embedder.layers", "%d", name->layout.layers);
	frame_put_text(w, "embedder.units", "%d", name->layout.units);
	if (name->layout.depth)
		frame_put_text(w, "embedder.layer", "%d", name->layout.depth - 1);
	if (name->layout.depth && name->reading == FOLDER_WHOLE)
		frame_put_text(w, "embedder.folder", "whole");
	frame_put_text(w, "embedder.pooling", "%d", name->pooling);
}

EmbedderName embedder_name_load(const Frame *f)
{
	const char *path = frame_text(f, "embedder");

	if (!path)
		return (EmbedderName){0};
	EmbedderName name = {.path = string_printf("%s", path), .checksum = frame_number(f, "embedder.checksum")};

	name.layout.directions = frame_int(f, "embedder.directions", 1, 2);
	name.layout.layers = frame_int(f, "embedder.layers", 1, 64);
	name.layout.units = frame_int(f, "embedder.units", 1, MAX_WIDTH / name.layout.directions / name.layout.layers);
	name.layout.depth = frame_text(f, "embedder.layer") ? 1 + frame_int(f, "embedder.layer", 0, MAX_WIDTH) : 0;
	name.pooling = frame_int(f, "embedder.pooling", POOL_NONE, name.layout.depth ? POOL_SENTENCE : POOL_WEIGHTED);
	name.reading = frame_text(f, "embedder.folder") ? FOLDER_WHOLE : FOLDER_AS_IN_0_1;
	return name;
}

EmbedderName embedder_name_copy(const EmbedderName *name)
{
	EmbedderName copy = *name;

	copy.path = name->path ? string_printf("%s", name->path) : NULL;
	return copy;
}

bool embedder_name_equal(const EmbedderName *a, const EmbedderName *b)
{
	return a->checksum == b->checksum && !memcmp(&a->layout, &b->layout, sizeof a->layout) &&
	       a->pooling == b->pooling;
}
