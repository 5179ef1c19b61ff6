#include "io/output.h"

#include "base/fail.h"

void output_write(FILE *out, Span bytes)
{
	if (bytes.size && fwrite_unlocked(bytes.data, 1, bytes.size, out) != bytes.size)
		fail_errno("stdout");
}

void output_line(FILE *out, Span text)
{
	output_write(out, text);
	if (putc_unlocked('\n', out) == EOF)
		fail_errno("stdout");
}

void output_flush(FILE *out)
{
	if (fflush(out) != 0)
		fail_errno("stdout");
	if (ferror(out))
		fail("stdout: a write failed");
}
