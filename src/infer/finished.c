#include "infer/finished.h"

#include "base/unicode.h"
#include "infer/minimum_risk.h"

void set_ids(IdList *list, const Id *ids, size_t count, Id last)
{
	ARRAY_RESERVE(*list, count + 1);
	memcpy(list->at, ids, count * sizeof *ids);
	list->at[count] = last;
	list->count = count + (last != ID_NONE);
}

Finished finished_new(const Prompt *prompt, const Decoding *d)
{
	return (Finished){.prompt = prompt, .d = d, .at = NEW(FinishedOutput, d->beam + 1)};
}

/* Different pieces can spell one text, and white space before the end makes no other. A space at the start does, as it
 * parts the text from its prompt.
 */
static void write_text(const Prompt *prompt, FinishedOutput *o)
{
	const Example *e = prompt->rules.example;
	const Tokenizer *t = e->processor->target_tokenizer;
	const size_t given = (size_t)prompt->sequence.to;

	o->text.count = 0;
	t->decode(t, o->output.ids.at + given, o->output.ids.count - given, &e->source, &o->text);
	while (!o->output.cut && o->text.count &&
	       unicode_is_space(unicode_before(buffer_span(&o->text), o->text.count)))
		unicode_previous(buffer_span(&o->text), &o->text.count);
}

/* An unrestricted search for one output goes by the ids, since copies of a text decide when transformers' stops. */
static bool are_same(const Finished *f, const FinishedOutput *a, const FinishedOutput *b)
{
	if (f->prompt->rules.rules.is_unrestricted && f->d->outputs == 1)
		return ids_equal(a->output.ids, b->output.ids);
	return span_equal(buffer_span(&a->text), buffer_span(&b->text));
}

static void swap(FinishedOutput *a, FinishedOutput *b)
{
	const FinishedOutput first = *a;

	*a = *b;
	*b = first;
}

void finished_add(Finished *f)
{
	FinishedOutput *added = &f->at[f->count];
	int at = 0;

	if (f->d->beam > 1)
		write_text(f->prompt, added);
	while (at < f->count && !are_same(f, &f->at[at], added))
		at++;
	if (at == f->count)
		f->count = MIN(f->count + 1, f->d->beam);
	else if (added->search_rank > f->at[at].search_rank)
		swap(&f->at[at], added);
	for (; at > 0 && f->at[at].search_rank > f->at[at - 1].search_rank; at--)
		swap(&f->at[at], &f->at[at - 1]);
}

void finished_rank_by_risk(Finished *f, Scorer *scorer, double scale)
{
	Span *texts = NEW(Span, f->count);
	double *scores = NEW(double, f->count);

	for (int i = 0; i < f->count; i++) {
		texts[i] = buffer_span(&f->at[i].text);
		scores[i] = f->at[i].rank * scale;
	}
	minimum_risk_rank(scorer, texts, scores, f->count);
	for (int i = 0; i < f->count; i++)
		f->at[i].rank = scores[i];
	free(texts);
	free(scores);
}

void finished_close(Finished *f, Output *outputs, int wanted)
{
	for (int i = 1; i < f->count; i++)
		for (int at = i; at > 0 && f->at[at].rank > f->at[at - 1].rank; at--)
			swap(&f->at[at], &f->at[at - 1]);
	for (int i = 0; i < wanted; i++) {
		outputs[i] = f->at[i].output;
		if (i < f->count)
			continue;
		set_ids(&outputs[i].ids, f->prompt->sequence.ids, (size_t)f->prompt->sequence.to, ID_NONE);
		outputs[i].log_probability = f->prompt->max_tokens ? -INFINITY : 0;
		outputs[i].cut = false;
	}
	for (int i = 0; i <= f->d->beam; i++) {
		free(f->at[i].text.at);
		if (i >= wanted)
			free(f->at[i].output.ids.at);
	}
	free(f->at);
}
