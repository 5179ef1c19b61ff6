/* output.h: writing to stdout, where a failed write ends the program. It shares stdio's buffer, so printf may be mixed
 * in; cli_finish catches what that fails to write.
 */
#pragma once
#include "base/span.h"

void output_write(Span bytes);
void output_line(Span text); /* and an LF */
void output_flush(void);
