#include "metric/scorer.h"

#include "base/version.h"

Scorer *scorer_new(MetricList metrics, const MetricSettings *settings, bool keep_rows)
{
	Scorer *s = NEW(Scorer, 1);

	s->keeps_rows = keep_rows;
	s->fewest_refs = SIZE_MAX;
	for (size_t i = 0; i < metrics.count; i++) {
		const Metric *metric = metrics.at[i];

		if (metric_reads_text(metric) && !s->pairs[metric->tok])
			s->pairs[metric->tok] = pair_new(metric->tok, settings->tokenize);
		const Meter meter = {.metric = metric, .settings = settings, .pair = s->pairs[metric->tok]};

		ARRAY_PUSH(s->columns, (Column){meter, s->width});
		s->width += (size_t)metric->sum_count;
		s->keeps_rows |= metric->revise != NULL;
	}
	s->total = NEW(double, s->width);
	return s;
}

static void release(Meter *m)
{
	if (m->state)
		m->metric->release(m->state);
	m->state = NULL;
}

static bool has_state_on(const Scorer *s, const Pair *p)
{
	for (size_t i = 0; i < s->columns.count; i++)
		if (s->columns.at[i].meter.pair == p && s->columns.at[i].meter.state)
			return true;
	return false;
}

/* Starts the pair's word ids afresh, unless a metric needs them to last. This is what bounds memory. */
static void forget_words(Scorer *s, Pair *p)
{
	for (size_t i = 0; i < s->columns.count; i++)
		if (s->columns.at[i].meter.pair == p && s->columns.at[i].meter.metric->remembers)
			return;
	for (size_t i = 0; i < s->columns.count; i++)
		if (s->columns.at[i].meter.pair == p)
			release(&s->columns.at[i].meter);
	lexicon_clear(&p->lexicon);
}

static bool too_long(const Meter *m)
{
	for (size_t r = 0; m->metric->max_cells > 0 && r < m->pair->ref_count; r++)
		if ((double)m->pair->hyp.ids.count * (double)m->pair->refs.at[r].ids.count > m->metric->max_cells)
			return true;
	return false;
}

static bool has_unpaired_labels(const Meter *m)
{
	return m->metric->tok == TOKENIZE_LABELS &&
	       (m->pair->ref_count != 1 || m->pair->refs.at[0].ids.count != m->pair->hyp.ids.count);
}

const Metric *scorer_add(Scorer *s, const MetricInput *line)
{
	ARRAY_RESERVE(s->rows, (s->keeps_rows ? s->line_count + 1 : 1) * s->width);
	double *row = memset(scorer_row(s, s->line_count++), 0, s->width * sizeof *row);

	for (Tokenization tok = 0; tok < TOKENIZE_COUNT; tok++) {
		if (!s->pairs[tok])
			continue;
		if (lexicon_full(&s->pairs[tok]->lexicon, has_state_on(s, s->pairs[tok])))
			forget_words(s, s->pairs[tok]);
		pair_set(s->pairs[tok], line->hyp, line->refs, line->ref_count);
	}
	for (Column *c = s->columns.at; c < s->columns.at + s->columns.count; c++) {
		if (too_long(&c->meter) || has_unpaired_labels(&c->meter))
			return c->meter.metric;
		c->meter.line = line;
		c->meter.metric->measure(&c->meter, row + c->offset);
	}
	if (!s->keeps_rows)
		row_add(s->total, row, s->width);
	s->fewest_refs = MIN(s->fewest_refs, line->ref_count);
	s->most_refs = MAX(s->most_refs, line->ref_count);
	return NULL;
}

void scorer_finish(Scorer *s)
{
	for (Column *c = s->columns.at; c < s->columns.at + s->columns.count; c++)
		if (c->meter.metric->revise)
			c->meter.metric->revise(&c->meter, s->rows.at + c->offset, s->width);
	for (size_t line = 0; s->keeps_rows && line < s->line_count; line++)
		row_add(s->total, scorer_row(s, line), s->width);
}

void scorer_describe(Scorer *s, size_t column, Buffer *signature)
{
	Meter *m = &s->columns.at[column].meter;

	buffer_printf(signature, "%s", m->metric->variant);
	if (m->metric->describe)
		m->metric->describe(m, signature);
	if (metric_reads_text(m->metric))
		metric_tokenizer_describe(m->pair->tokenizer, signature);
	else
		buffer_printf(signature, "|model:%s", m->settings->model);
	if (m->metric->needs == NEEDS_REFERENCES) {
		buffer_printf(signature, "|refs:%zu", s->fewest_refs);
		if (s->most_refs > s->fewest_refs)
			buffer_printf(signature, "-%zu", s->most_refs);
	}
	buffer_printf(signature, "|baleen:%s", BALEEN_VERSION);
}

void scorer_free(Scorer *s)
{
	for (size_t i = 0; i < s->columns.count; i++)
		release(&s->columns.at[i].meter);
	for (Tokenization tok = 0; tok < TOKENIZE_COUNT; tok++)
		if (s->pairs[tok])
			pair_free(s->pairs[tok]);
	free(s->columns.at);
	free(s->rows.at);
	free(s->total);
	free(s);
}
