/* Each op's gradient against finite differences. */
#include "gradient.h"

#include "kernel/rope.h"
#include "nn/loss.h"
#include "nn/recur.h"
#include "nn/transformer_ops.h"

enum { ROWS = 7, COLS = 4, MANY_ROWS = 600 };

typedef struct {
	Tensor *x, *z, *gates; /* [ROWS, COLS] twice, and [ROWS, 4 COLS] */
	Tensor *square, *tall; /* [COLS, COLS] and [4 COLS, COLS] */
	Tensor *row, *row2;    /* [1, COLS] */
} Inputs;

typedef Tensor *Op(Tape *t, const Inputs *in);

typedef struct {
	Op *op;
	Inputs in;
} Case;

static const Interval sequences[] = {{0, 2}, {2, 6}, {6, 7}};
static const Interval windows[ROWS] = {{0, 1}, {0, 2}, {2, 3}, {2, 4}, {2, 5}, {3, 6}, {6, 7}};
static const Interval prefixes[ROWS] = {{0, 1}, {0, 2}, {2, 3}, {2, 4}, {2, 5}, {2, 6}, {6, 7}};
static const Interval wholes[ROWS] = {{0, 2}, {0, 2}, {2, 6}, {2, 6}, {2, 6}, {2, 6}, {6, 7}};

#define ATTEND(q, k, v, ranges, ...)                                                                                   \
	attention(t, (Attention){q, {k, ranges, ROWS, NULL}, {v, ranges, ROWS, NULL}, __VA_ARGS__}).output

/* A fixed random combination of the result's values. */
static double combination(Tape *t, const void *context)
{
	const Case *c = context;
	const Tensor *y = c->op(t, &c->in);
	Random r = random_keyed(5, 0);
	double sum = 0;

	for (int i = 0; i < y->value.rows; i++)
		for (int j = 0; j < y->value.cols; j++)
			sum += (double)mat_row(y->value, i)[j] *
			       (mat_row(y->grad, i)[j] = (float)random_uniform(&r) - 0.5f);
	return sum;
}

static void check(Op *op, Loss *loss)
{
	Weights w = {0};
	const Case c = {op,
	                {weights_add(&w, ROWS, COLS, 0, "x"), weights_add(&w, ROWS, COLS, 0, "z"),
	                 weights_add(&w, ROWS, 4 * COLS, 0, "gates"), weights_add(&w, COLS, COLS, 0, "square"),
	                 weights_add(&w, 4 * COLS, COLS, 0, "tall"), weights_add(&w, 1, COLS, 0, "row"),
	                 weights_add(&w, 1, COLS, 0, "row2")}};

	weights_allocate(&w);
	scramble(&w, 0.7f);
	check_gradients(&w, loss, &c, SIZE_MAX);
	weights_free(&w);
}

#define OPS(X)                                                                                                         \
	X(linear, linear(t, in->x, (Linear){in->square, in->row}))                                                     \
	X(linear_without_bias, linear(t, in->x, (Linear){in->tall, NULL}))                                             \
	X(add, add(t, add(t, NULL, 3, in->x), -2, in->z))                                                              \
	X(relu, activate(t, in->x, RELU))                                                                              \
	X(tanh, activate(t, in->x, TANH))                                                                              \
	X(gelu, activate(t, in->x, GELU))                                                                              \
	X(exact_gelu, activate(t, in->x, EXACT_GELU))                                                                  \
	X(linear_by_input, (in->tall->by_input = true, linear(t, in->gates, (Linear){in->tall, in->row})))             \
	X(attention_causal,                                                                                            \
	  ATTEND(in->x, in->z, columns(t, in->gates, 1, COLS), prefixes, .heads = 2, .dropout = 0.3))                  \
	X(attention_both_ways, ATTEND(in->x, in->z, in->x, wholes, .heads = 1, .scale = 0.7f))                         \
	X(attention_grouped, ATTEND(columns(t, in->gates, 0, 8), in->z, in->x, prefixes, .heads = 4, .kv_heads = 2))   \
	X(attention_grouped_kept,                                                                                      \
	  ATTEND(columns(t, in->gates, 0, 8), in->z, in->x, windows, .heads = 4, .kv_heads = 2, .keep_weights = true)) \
	X(attention_biased, ATTEND(in->x, in->z, in->z, windows, .heads = 2, .bias = columns(t, in->gates, 0, 6)))     \
	X(sigmoid, activate(t, in->x, SIGMOID))                                                                        \
	X(layer_norm, layer_norm(t, in->x, (Norm){in->row, in->row2, 1e-5f}))                                          \
	X(rms_norm, rms_norm(t, in->x, (Norm){.gain = in->row, .epsilon = 1e-5f}))                                     \
	X(multiply, multiply(t, in->x, multiply(t, in->x, in->z)))                                                     \
	X(rope, rope(t, in->gates, turns_of(t)))                                                                       \
	X(relative_bias, ATTEND(in->x, in->z, in->x, wholes, .heads = 4, .by_distance = bias_of(t, in->tall, true)))   \
	X(relative_bias_causal, ATTEND(in->x, in->z, in->x, prefixes, .heads = 4, .dropout = 0.3,                      \
	                               .by_distance = bias_of(t, in->square, false)))                                  \
	X(dropout, dropout(t, in->x, 0.4, NULL))                                                                       \
	X(gather, gather(t, in->x, repeats, 3, 2))                                                                     \
	X(pool, pool(t, in->x, windows, ROWS))                                                                         \
	X(concat_of_views, concat(t, columns(t, in->x, 1, 2), reshape(t, in->z, ROWS, COLS)))                          \
	X(scores_and_softmax, softmax(t, attention_scores(t, in->x, (Context){in->z, windows, ROWS, NULL}), 1))        \
	X(attention_apply, attention_apply(t, columns(t, in->gates, 0, 3), (Context){in->z, windows, ROWS, NULL}))     \
	X(rnn, recur(t, in->x, in->square, (Recurrence){CELL_RNN, sequences, 3, false, false, {0}}))                   \
	X(lstm, recur(t, in->gates, in->tall, (Recurrence){CELL_LSTM, sequences, 3, false, false, {0}}))               \
	X(lstm_backwards, recur(t, in->gates, in->tall, (Recurrence){CELL_LSTM, sequences, 3, true, false, {0}}))      \
	X(lstm_over_prefixes, recur(t, in->gates, in->tall, (Recurrence){CELL_LSTM, windows, ROWS, true, true, {0}}))

#define DEFINE_TEST(name, expression)                                                                                  \
	static Tensor *name##_op(Tape *t, const Inputs *in)                                                            \
	{                                                                                                              \
		return expression;                                                                                     \
	}                                                                                                              \
	TEST(gradient_of_##name)                                                                                       \
	{                                                                                                              \
		check(name##_op, combination);                                                                         \
	}
#define LIST_TEST(name, expression) cmocka_unit_test(gradient_of_##name),

static const int repeats[] = {NO_ROW, 1, 1, 6, 0, 1};
static const int places[ROWS] = {0, 1, 0, 1, 2, 3, 0};

static Mat turns_of(Tape *t)
{
	const Mat turns = tape_mat(t, ROWS, 2 * COLS);

	rope_turns(turns, places, 10);
	return turns;
}

static DistanceBias bias_of(Tape *t, Tensor *table, bool both_ways)
{
	return relative_bias(t, (RelativeBias){.table = table, .max_distance = 9, .both_ways = both_ways}, places, 4);
}

OPS(DEFINE_TEST)

/* Over several chunks, with plain rows, mixed ones, and ones whose target only the rest can give. */
static double fused_loss(Tape *t, const void *context)
{
	const Inputs *in = &((const Case *)context)->in;
	int *index = TAPE_NEW(t, int, MANY_ROWS);
	LossRow rows[MANY_ROWS];
	double sum = 0;

	for (int i = 0; i < MANY_ROWS; i++) {
		index[i] = i * ROWS / MANY_ROWS;
		rows[i] = i % 3 ? (LossRow){.target = i % 5 - 1, .share = 0.6f, .rest = 0.1f}
		                : (LossRow){.target = 1, .share = 1};
	}
	softmax_loss(t, gather(t, in->x, index, MANY_ROWS, 1), (Linear){in->square, in->row}, rows, 0.01f);
	for (int i = 0; i < MANY_ROWS; i++)
		sum -= 0.01 * log(rows[i].total);
	return sum;
}

TEST(gradient_of_softmax_loss)
{
	check(NULL, fused_loss);
}

/* Each key-value head is given twice to the reference, which so needs no grouping. */
TEST(both_attention_kernels_agree_with_repeated_heads)
{
	static const int twice[] = {0, 0, 1, 1, 2, 2, 3,  3,  4,  4,  5,  5,  6,  6,
	                            7, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13};
	Weights w = {0};
	Tape tape = {0}, *t = &tape;
	Tensor *q = weights_add(&w, ROWS, 2 * COLS, 0, "q"), *kv = weights_add(&w, ROWS, COLS, 0, "kv");

	weights_allocate(&w);
	scramble(&w, 0.7f);
	Tensor *repeated = gather(t, reshape(t, kv, 2 * ROWS, COLS / 2), twice, ROWS, 4);
	const Mat expected = ATTEND(q, repeated, repeated, prefixes, .heads = 4, .keep_weights = true)->value;

	for (int keep = 0; keep < 2; keep++) {
		const Mat found = ATTEND(q, kv, kv, prefixes, .heads = 4, .kv_heads = 2, .keep_weights = keep)->value;

		mat_add(found, -1, expected);
		assert_true(mat_sum_squares(expected) > 1 && mat_sum_squares(found) < 1e-10);
	}
	tape_free(t);
	weights_free(&w);
}

int main(void)
{
	const struct CMUnitTest tests[] = {OPS(LIST_TEST) cmocka_unit_test(gradient_of_softmax_loss),
	                                   cmocka_unit_test(both_attention_kernels_agree_with_repeated_heads)};

	kernel_start(1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
