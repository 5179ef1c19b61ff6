/* dump.h: tensors in other forms. embed(1) gives the columns. */
#pragma once
#include <stdio.h>

void dump_tsv(FILE *out, const char *path); /* a stream or a model */
void dump_npy(FILE *out, const char *path,
              size_t vectors); /* a stream that holds this many vectors, sentence marks aside */
