#include "token/brackets.h"

Brackets brackets_of(const Vocab *words)
{
	static const char opening[] = "([{", closing[] = ")]}";
	Brackets b;

	for (int kind = 0; kind < BRACKET_KINDS; kind++) {
		b.open[kind] = vocab_find(words, (Span){opening + kind, 1});
		b.close[kind] = vocab_find(words, (Span){closing + kind, 1});
		if (b.open[kind] == ID_UNK || b.close[kind] == ID_UNK)
			b.open[kind] = b.close[kind] = ID_BOS;
	}
	return b;
}

int brackets_open(const Brackets *b, const Id *ids, size_t count)
{
	int stack[DEEPEST_BRACKET], depth = 0;

	for (size_t i = 0; i < count; i++)
		for (int kind = 0; kind < BRACKET_KINDS; kind++) {
			if (ids[i] == b->close[kind] && (!depth || stack[--depth] != kind))
				return BROKEN_BRACKETS;
			if (ids[i] == b->open[kind] && depth == DEEPEST_BRACKET)
				return BROKEN_BRACKETS;
			if (ids[i] == b->open[kind])
				stack[depth++] = kind;
		}
	return depth ? stack[depth - 1] : NO_BRACKET;
}
