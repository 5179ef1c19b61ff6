/* The runs are sorted longest first, so those still going at a step are the first of those at the step before, and a
 * step is one product and one pass over the gates. States are stored step after step; a "slot" is a row of that store.
 */
#include "nn/recur.h"

#include <assert.h>

#include "kernel/rows.h"

typedef struct {
	Cell cell;
	int steps;
	int *first;  /* [steps + 1] each step's first slot */
	int *order;  /* [runs] the run in each place of a step */
	int *input;  /* [slots] the input row that a slot reads */
	int *output; /* [result rows] the slot that a row of the result shows */
	int *last;   /* [runs] each run's last slot */
	Mat gates, c, h;
	bool whole; /* gates and c are kept for every slot, not for just two steps */
} Plan;

static int length_of(Interval run)
{
	return run.to - run.from;
}

static int width_at(const Plan *p, int step)
{
	return p->first[step + 1] - p->first[step];
}

/* A counting sort, in which longer[s], the number of runs longer than s, is also the width of step s. */
static void sort_runs(Tape *t, Plan *p, Recurrence r)
{
	for (int i = 0; i < r.count; i++)
		p->steps = MAX(p->steps, length_of(r.runs[i]));
	int *longer = memset(TAPE_NEW(t, int, p->steps + 1), 0, sizeof(int) * (size_t)(p->steps + 1));

	for (int i = 0; i < r.count; i++)
		longer[length_of(r.runs[i]) - 1]++;
	for (int s = p->steps - 1; s > 0; s--)
		longer[s - 1] += longer[s];
	p->first = TAPE_NEW(t, int, p->steps + 1);
	p->first[0] = 0;
	for (int s = 0; s < p->steps; s++)
		p->first[s + 1] = p->first[s] + longer[s];
	p->order = TAPE_NEW(t, int, r.count);
	for (int i = 0; i < r.count; i++)
		p->order[longer[length_of(r.runs[i])]++] = i;
}

static Plan *plan(Tape *t, Recurrence r, int input_rows, int units)
{
	Plan *p = TAPE_KEEP(t, Plan, .cell = r.cell, .whole = t->recording);

	sort_runs(t, p, r);
	const int slots = p->first[p->steps], kept = p->whole ? slots : 2 * r.count;

	p->input = TAPE_NEW(t, int, slots);
	p->last = TAPE_NEW(t, int, r.count);
	p->output = r.last_only ? p->last : TAPE_NEW(t, int, input_rows);
	for (int place = 0; place < r.count; place++) {
		const Interval run = r.runs[p->order[place]];

		for (int s = 0; s < length_of(run); s++) {
			const int slot = p->first[s] + place, row = r.backwards ? run.to - 1 - s : run.from + s;

			p->input[slot] = row;
			if (!r.last_only)
				p->output[row] = slot;
		}
		p->last[p->order[place]] = p->first[length_of(run) - 1] + place;
	}
	p->gates = tape_mat(t, kept, cell_gates(r.cell) * units);
	p->c = tape_mat(t, kept, units);
	p->h = tape_mat(t, slots, units);
	return p;
}

/* Where a step's gates and c start. */
static int store_at(const Plan *p, int step)
{
	return p->whole ? p->first[step] : step % 2 * width_at(p, 0);
}

static CellStep step_of(const Plan *p, int step)
{
	const int n = width_at(p, step), at = store_at(p, step);

	return (CellStep){p->cell, mat_rows(p->gates, at, n),
	                  step ? mat_rows(p->c, store_at(p, step - 1), n) : (Mat){0}, mat_rows(p->c, at, n),
	                  mat_rows(p->h, p->first[step], n)};
}

/* dU += sum over the steps of dgates' h_before, as one product. The first step has no state before it. */
static void add_state_gradient(Tape *t, const Plan *p, Mat du)
{
	const int skipped = width_at(p, 0), n = p->h.rows - skipped;
	const Mat before = tape_mat(t, n, p->h.cols);
	int *index = TAPE_NEW(t, int, n);

	for (int s = 1; s < p->steps; s++)
		for (int place = 0; place < width_at(p, s); place++)
			index[p->first[s] - skipped + place] = p->first[s - 1] + place;
	mat_gather(before, p->h, index);
	matmul_add_tn(du, mat_rows(p->gates, skipped, n), tape_pack(t, before, false));
}

static void recur_backward(Tape *t, const Node *op)
{
	const Plan *p = op->detail;
	const Packed u = tape_backwards(t, op->in[1]);
	const Mat dh = tape_zeros(t, p->h.rows, p->h.cols), dc = tape_zeros(t, width_at(p, 0), p->h.cols);

	mat_scatter_add(dh, op->out->grad, p->output);
	for (int s = p->steps - 1; s >= 0; s--) {
		const CellStep step = step_of(p, s);

		cell_backward(step, mat_rows(dh, p->first[s], step.h.rows), dc);
		if (s > 0)
			matmul_add(mat_rows(dh, p->first[s - 1], step.h.rows), step.gates, u);
	}
	mat_scatter_add(op->in[0]->grad, p->gates, p->input);
	add_state_gradient(t, p, op->in[1]->grad);
}

/* Leaves h and c in the carry for the runs that end at this step. */
static void keep_carry(const Plan *p, int s, Mat carry)
{
	const CellStep step = step_of(p, s);
	const int units = step.h.cols;

	for (int place = s + 1 < p->steps ? width_at(p, s + 1) : 0; place < step.h.rows; place++) {
		const Mat row = mat_rows(carry, p->order[place], 1);

		mat_copy(mat_cols(row, 0, units), mat_rows(step.h, place, 1));
		if (p->cell == CELL_LSTM)
			mat_copy(mat_cols(row, units, units), mat_rows(step.c, place, 1));
	}
}

Tensor *recur(Tape *t, Tensor *inputs, Tensor *u, Recurrence r)
{
	const int units = u->value.cols;
	Tensor *y = tape_tensor(t, r.last_only ? r.count : inputs->value.rows, units);

	assert(inputs->value.cols == cell_gates(r.cell) * units && !(r.carry.data && t->recording));
	if (!r.count)
		return y;
	const Plan *p = plan(t, r, inputs->value.rows, units);
	const Mat start = r.carry.data ? tape_mat(t, r.count, 2 * units) : (Mat){0};
	const ArenaMark mark = t->arena.top;
	const Packed packed = tape_forwards(t, u);
	Mat h_before = mat_cols(start, 0, units);

	if (start.data)
		mat_gather(start, r.carry, p->order);
	for (int s = 0; s < p->steps; s++) {
		CellStep step = step_of(p, s);

		if (s == 0)
			step.c_before = mat_cols(start, units, units);
		if (h_before.data)
			matmul_bias(step.gates, mat_rows(h_before, 0, step.h.rows), packed, NULL);
		cell_forward(step, inputs->value, p->input + p->first[s]);
		if (start.data)
			keep_carry(p, s, r.carry);
		h_before = step.h;
	}
	arena_release(&t->arena, mark);
	mat_gather(y->value, p->h, p->output);
	return tape_record(t, (Node){recur_backward, y, {inputs, u}, p});
}
