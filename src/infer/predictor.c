#include "infer/predictor.h"

enum { PASS_COST = 1024, CHUNK_FLOATS = 1 << 21, FEWEST_ROWS = 32 };

static void hand_over(const Model *m, const Batch *pass, Features f, const int *origin, Receiver *receive,
                      void *context, bool in_order)
{
	const Position *questions;
	const int count = head_questions(pass, &questions),
		  most = MAX(FEWEST_ROWS, CHUNK_FLOATS / model_output_count(m));
	const ArenaMark mark = pass->tape->arena.top;

	for (int from = 0; from < count; from += most) {
		const Mat p = head_distributions(m, pass->tape, f, questions + from, MIN(most, count - from));

#pragma omp parallel for if (p.rows > 1 && !in_order)
		for (int i = 0; i < p.rows; i++) {
			const Position q = questions[from + i];

			receive(context, &(Distribution){origin[q.item - pass->items], q, &f, mat_row(p, i), p.cols});
		}
		arena_release(&pass->tape->arena, mark);
	}
}

/* A text that outgrows the context is read in windows, each of which starts halfway through the one before. */
static int window_at(const Model *m, int position)
{
	const int context = model_context(m), step = context / 2;

	return position < context ? 0 : ((position - context) / step + 1) * step;
}

/* Moves a slice to the window of its next asked position, if its state is not there already. */
static void enter_window(const Model *m, Sequence *slice)
{
	const int next = MAX(slice->from, slice->asked), window = window_at(m, next);

	if (model_rereads(m))
		slice->from = next;
	if (window == slice->window)
		return;
	state_free(slice->state);
	slice->asked = next;
	slice->from = slice->window = window;
}

void predict(const Model *m, Tape *t, const Sequence *items, int count, Receiver *receive, void *context, bool in_order)
{
	Sequence *slices = NEW(Sequence, count);
	int *origin = NEW(int, count), active = 0;

	for (int i = 0; i < count; i++)
		if (items[i].from < items[i].to) {
			slices[active] = items[i];
			slices[active].window = window_at(m, items[i].from - 1);
			origin[active++] = i;
		}
	while (active) {
		int left = 0;

		for (int i = 0; i < active; i++) {
			const int end = items[origin[i]].to;

			enter_window(m, &slices[i]);
			const int room = model_context(m) - (slices[i].from - slices[i].window);

			slices[i].to = MIN(end, slices[i].from +
			                                MIN(room, MAX(1, PASS_COST / active / model_row_cost(m, end))));
		}
		tape_begin(t, false, (Random){0}, m->use.precision);
		Batch pass = batch_begin(t, slices, active);

		hand_over(m, &pass, model_run(m, &pass), origin, receive, context, in_order);
		for (int i = 0; i < active; i++)
			if ((slices[i].from = slices[i].to) < items[origin[i]].to) {
				slices[left] = slices[i];
				origin[left++] = origin[i];
			}
		active = left;
	}
	free(slices);
	free(origin);
}
