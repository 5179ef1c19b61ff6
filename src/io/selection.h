/* selection.h: which columns of a table, or keys of an object, become the fields of a record. {0} chooses none. */
#pragma once
#include "base/buffer.h"
#include "base/scan.h"

#define SELECTION_ABSENT SIZE_MAX
#define SELECTION_AMBIGUOUS (SIZE_MAX - 1)

typedef struct {
	Span name;
	size_t field; /* several choices may serve one field, which takes the first that is not blank */
} ColumnChoice;

typedef struct {
	ARRAY(ColumnChoice) choices; /* the caller frees `choices.at` */
	size_t width;                /* the number of fields */
	bool by_number;              /* every name is a column's number, from 1, and there is no header */
} Selection;

/* From a borrowed list such as "title|headline,text" or "2,1". NULL chooses none; an empty name is bad usage. */
Selection selection_parse(const char *list);

/* The index of a name among `names`. If none is the same, case and outer spaces are disregarded. */
size_t selection_find_name(Span name, const SpanList *names);
/* The same for a choice, which may be a number. */
size_t selection_find(const Selection *s, size_t choice, const SpanList *names);
/* Exits, saying why a choice (or, with none made, nothing) was not found among `names`, and listing them. */
_Noreturn void selection_refuse(const Selection *s, size_t choice, const SpanList *names, const char *file,
                                size_t line);

void selection_start(const Selection *s, SpanList *fields); /* makes them all empty */
void selection_offer(const Selection *s, size_t choice, Span value, SpanList *fields);
