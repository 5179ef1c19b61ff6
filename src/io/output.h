/* output.h: checked writes to a filter's output, which a main hands down and messages call "stdout".
 *
 * A failed write ends the program. These share stdio's buffer, so fprintf may be mixed in: output_flush catches what
 * that failed to write.
 */
#pragma once
#include <stdio.h>

#include "base/span.h"

void output_write(FILE *out, Span bytes);
void output_line(FILE *out, Span text); /* and an LF */
void output_flush(FILE *out);
