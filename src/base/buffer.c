#include "base/buffer.h"

#include <stdio.h>

static void append_formatted(Buffer *b, const char *format, va_list arguments)
{
	va_list again;

	va_copy(again, arguments);
	ARRAY_RESERVE(*b, b->count + 64);
	const int size = vsnprintf(b->at + b->count, b->capacity - b->count, format, arguments);

	if (size < 0)
		fail_errno("formatting text");
	if ((size_t)size >= b->capacity - b->count) {
		ARRAY_RESERVE(*b, b->count + (size_t)size + 1);
		vsnprintf(b->at + b->count, b->capacity - b->count, format, again);
	}
	va_end(again);
	b->count += (size_t)size;
}

void buffer_printf(Buffer *b, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	append_formatted(b, format, arguments);
	va_end(arguments);
}

char *buffer_string(Buffer *b)
{
	ARRAY_RESERVE(*b, b->count + 1);
	b->at[b->count] = '\0';
	return b->at;
}

char *string_printf(const char *format, ...)
{
	Buffer b = {0};
	va_list arguments;

	va_start(arguments, format);
	append_formatted(&b, format, arguments);
	va_end(arguments);
	return b.at;
}
