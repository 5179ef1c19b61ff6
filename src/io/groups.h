/* groups.h: lines of TSV gathered by their first field. {0} holds none. */
#pragma once
#include <stdio.h>

#include "base/table.h"

typedef struct {
	Table keys;
	ARRAY(Buffer) rests; /* for each key: the later fields of its lines, each after a tab */
} Groups;

void groups_add(Groups *g, Span line);
void groups_write(const Groups *g, FILE *out); /* a line for each key, in order of first appearance */
void groups_free(Groups *g);
