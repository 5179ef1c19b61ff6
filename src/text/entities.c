#include "text/entities.h"

#include "base/scan.h"
#include "base/unicode.h"
#include "io/html_tree.h"

enum { LONGEST_NAME = 31, LONGEST_NUMBER = 8, MOST_CACHED = 1 << 16 };

/* Caches what the parser makes of a reference. The letter before it keeps white space from being dropped. */
static void look_up(Entities *e, Span reference)
{
	char html[LONGEST_NAME + 4] = "x";
	Arena tree = {0};

	memcpy(html + 1, reference.data, reference.size);
	const GumboNode *body = html_child(html_tree_parse(&tree, span_of(html), html), 1);
	const Span text = span_of(html_child(body, 0)->v.text.text + 1);

	/* A browser finds "&not" in "&notes;", which leaves the semicolon. Here that is no reference. */
	ARRAY_PUSH(e->meanings, table_add(&e->texts, text.size > 1 && span_ends(text, ";") ? reference : text));
	arena_free(&tree);
}

size_t entities_decode(Entities *e, Span text, Buffer *out)
{
	const bool numbered = scan_byte(text, 1) == '#';
	size_t end = 1 + numbered;

	while (end <= (numbered ? LONGEST_NUMBER : LONGEST_NAME) && scan_byte(text, end) < 0x80 &&
	       unicode_is_word(scan_byte(text, end)))
		end++;
	if (scan_byte(text, end) != ';')
		return 0;
	if (e->meanings.count == MOST_CACHED) {
		entities_free(e);
		*e = (Entities){0};
	}
	const Span reference = span_range(text, 0, end + 1);
	const uint32_t number = table_add(&e->references, reference);

	if (number == e->meanings.count)
		look_up(e, reference);
	buffer_add(out, table_key(&e->texts, e->meanings.at[number]));
	return reference.size;
}

void entities_free(Entities *e)
{
	table_free(&e->references);
	table_free(&e->texts);
	free(e->meanings.at);
}
