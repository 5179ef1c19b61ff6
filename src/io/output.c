#include "io/output.h"

#include <stdio.h>

#include "base/fail.h"

void output_write(Span bytes)
{
	if (bytes.size && fwrite_unlocked(bytes.data, 1, bytes.size, stdout) != bytes.size)
		fail_errno("stdout");
}

void output_line(Span text)
{
	output_write(text);
	if (putchar_unlocked('\n') == EOF)
		fail_errno("stdout");
}

void output_flush(void)
{
	if (fflush(stdout) != 0)
		fail_errno("stdout");
	if (ferror(stdout))
		fail("stdout: a write failed");
}
