#include "model/sentence_vectors.h"

#include "base/unicode.h"

#define SHORTEST_NORM 1e-12 /* as in PyTorch's normalize */

/* The pieces of the prompt and the words, as many as fit, between the tokenizer's special tokens. */
static Sequence framed_pieces(const SentenceModules *m, const Tokenizer *tokenizer, Tape *t, const Sequence *given,
                              size_t *truncated)
{
	Buffer words = {0}, text = {0}, lower = {0};
	Encoding pieces = {0};

	for (int i = 0; i < given->word_count; i++)
		if (given->words[i].size)
			buffer_add_word(&words, given->words[i]);
	buffer_add(&text, span_of(m->prompt));
	buffer_add(&text, buffer_span(&words));
	if (m->lower_case)
		unicode_lower(&lower, buffer_span(&text));
	tokenizer->encode(tokenizer, buffer_span(m->lower_case ? &lower : &text), &pieces);
	const size_t lead = tokenizer->adds_bos, whole = lead + pieces.ids.count + 1;
	const int length = (int)MIN(whole, (size_t)m->max_length);
	Id *ids = TAPE_NEW(t, Id, length);

	ids[0] = tokenizer->bos;
	for (size_t i = lead; i + 1 < (size_t)length; i++)
		ids[i] = pieces.ids.at[i - lead];
	ids[length - 1] = tokenizer->eos;
	if (whole > (size_t)length) {
#pragma omp atomic
		(*truncated)++;
	}
	encoding_free(&pieces);
	free(words.at);
	free(text.at);
	free(lower.at);
	return (Sequence){.ids = ids, .to = length};
}

/* What a mode other than the maximum gives the state at this position, of `count`. */
static float share_of(PoolingMode mode, int position, int count)
{
	const float all = (float)count;

	if (mode == MODE_CLS || mode == MODE_LAST)
		return position == (mode == MODE_CLS ? 0 : count - 1) ? 1 : 0;
	if (mode == MODE_WEIGHTED_MEAN)
		return (float)(position + 1) / (all * (all + 1) / 2);
	return 1 / (mode == MODE_MEAN ? all : sqrtf(all));
}

static void pool_text(const SentenceModules *m, Mat zeros, Mat states)
{
	for (int i = 0; i < m->mode_count; i++) {
		const Mat part = mat_cols(zeros, i * states.cols, states.cols);

		if (m->modes[i] == MODE_MAX)
			mat_pool(part, states, &(Interval){.from = 0, .to = states.rows});
		else
			for (int row = 0; row < states.rows; row++)
				mat_add(part, share_of(m->modes[i], row, states.rows), mat_rows(states, row, 1));
	}
}

static Mat run_layer(Tape *t, const SentenceLayer *layer, Mat x)
{
	const Mat y = tape_zeros(t, x.rows, layer->weight.data ? layer->weight.rows : x.cols);

	if (layer->weight.data)
		matmul_bias(y, x, tape_pack(t, layer->weight, true), layer->bias.data);
	else
		for (int i = 0; i < x.rows; i++) {
			const double norm = sqrt(mat_sum_squares(mat_rows(x, i, 1)));

			mat_add(mat_rows(y, i, 1), (float)(1 / MAX(norm, SHORTEST_NORM)), mat_rows(x, i, 1));
		}
	if (layer->tanh)
		mat_activate(y, y, TANH);
	return y;
}

Mat sentence_vectors(const SentenceModules *m, const Network *n, const Batch *b, size_t *truncated)
{
	Tape *t = b->tape;
	const Mat vectors = tape_mat(t, b->count, m->width);
	const ArenaMark mark = t->arena.top;
	Sequence *texts = TAPE_NEW(t, Sequence, b->count);
	Interval *wanted = TAPE_NEW(t, Interval, b->count);

	for (int i = 0; i < b->count; i++) {
		texts[i] = framed_pieces(m, n->processor.tokenizer, t, &b->sequences[i], truncated);
		wanted[i] = (Interval){.from = 0, .to = texts[i].to};
	}
	const Mat states = network_read(n, t, texts, wanted, b->count, b->dropout)->value;
	Mat x = tape_zeros(t, b->count, m->mode_count * states.cols);

	for (int i = 0, row = 0; i < b->count; row += texts[i++].to)
		pool_text(m, mat_rows(x, i, 1), mat_rows(states, row, texts[i].to));
	for (size_t i = 0; i < m->layers.count; i++)
		x = run_layer(t, &m->layers.at[i], x);
	mat_copy(vectors, mat_cols(x, 0, m->width));
	arena_release(&t->arena, mark);
	return vectors;
}
