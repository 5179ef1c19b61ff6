/* spool.h: a temporary file in TMPDIR that has no name, so nothing is left behind. Any failure exits. */
#pragma once
#include <stdint.h>
#include <stdio.h>

FILE *spool_open(void);
void spool_write(FILE *spool, const void *data, size_t size); /* at its end */
void spool_read(FILE *spool, uint64_t offset, void *data, size_t size);
char *spool_path(FILE *spool); /* by which to read it from the start while it is open; the caller frees it */
