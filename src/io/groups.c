#include "io/groups.h"

#include "base/scan.h"
#include "io/output.h"

void groups_add(Groups *g, Span line)
{
	const size_t key_size = scan_for(line, 0, "\t");
	const uint32_t group = table_add(&g->keys, span_range(line, 0, key_size));

	if (group == g->rests.count)
		ARRAY_PUSH(g->rests, (Buffer){0});
	buffer_add(&g->rests.at[group], span_skip(line, key_size));
}

void groups_write(const Groups *g, FILE *out)
{
	for (uint32_t i = 0; i < g->rests.count; i++) {
		output_write(out, table_key(&g->keys, i));
		output_line(out, buffer_span(&g->rests.at[i]));
	}
}

void groups_free(Groups *g)
{
	for (size_t i = 0; i < g->rests.count; i++)
		free(g->rests.at[i].at);
	free(g->rests.at);
	table_free(&g->keys);
}
