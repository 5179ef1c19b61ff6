#include "infer/bertscore_align.h"

#include "kernel/softmax.h"
#include "model/model_file.h"

enum { BATCH_BYTES = 1 << 15, BATCH_LINES = 1024 };

struct BertAligner {
	Model *model;
	ParallelReader *reader;
	size_t systems;
	bool ended;
	size_t shortened; /* texts */
	Tape tape;
	Encoding encoding;
	/* A batch of lines, handed out one by one. */
	Table texts;
	ARRAY(uint32_t) numbers; /* for each line and system: how many references, the hypothesis, then those */
	size_t next;
	Sequence *sequences; /* of each text, with its bos and eos */
	Mat *states;         /* of each text, of length 1 */
};

BertAligner *bert_aligner_open(const char *model_path, int *layer, Precision precision, ParallelReader *reader,
                               size_t systems)
{
	BertAligner *m = NEW(BertAligner, 1);

	m->model = model_load(model_path, (LoadOptions){.inference = true,
	                                                .precision = precision,
	                                                .headless = true,
	                                                .layer = *layer < 0 ? LAYER_FOR_SCORES : *layer});
	if (!m->model->network.bidirectional || !m->model->network.processor.tokenizer->adds_bos)
		fail("%s: BERTScore needs a BERT model, or RoBERTa, DistilBERT or BART", model_path);
	*layer = m->model->network.vectors_out.depth - 1;
	m->reader = reader;
	m->systems = systems;
	return m;
}

static void take_lines(BertAligner *m)
{
	table_clear(&m->texts);
	m->numbers.count = m->next = 0;
	for (int count = 0; count < BATCH_LINES && m->texts.keys.count < BATCH_BYTES; count++) {
		const MetricInput *lines = m->ended ? NULL : parallel_reader_next(m->reader);

		if ((m->ended = !lines))
			return;
		for (const MetricInput *line = lines; line < lines + m->systems; line++) {
			ARRAY_PUSH(m->numbers, (uint32_t)line->ref_count);
			ARRAY_PUSH(m->numbers, table_add(&m->texts, line->hyp));
			for (size_t i = 0; i < line->ref_count; i++)
				ARRAY_PUSH(m->numbers, table_add(&m->texts, line->refs[i]));
		}
	}
}

/* As in bert-score, a text ends where the context does. */
static Sequence sequence_of(BertAligner *m, Span text)
{
	const Tokenizer *t = m->model->network.processor.tokenizer;
	const size_t most = (size_t)m->model->network.processor.positions - 1;
	IdList *ids = &m->encoding.ids;

	encoding_clear(&m->encoding);
	encoding_add_id(&m->encoding, t->bos);
	t->encode(t, text, &m->encoding);
	m->shortened += ids->count > most;
	ids->count = MIN(ids->count, most);
	ARRAY_PUSH(*ids, t->eos);
	return (Sequence){.ids = memcpy(TAPE_NEW(&m->tape, Id, ids->count), ids->at, ids->count * sizeof(Id)),
	                  .to = (int)ids->count};
}

static void read_texts(BertAligner *m)
{
	Tape *t = &m->tape;
	const int count = (int)table_size(&m->texts);

	tape_begin(t, false, (Random){0}, m->model->network.options.precision);
	Interval *wanted = TAPE_NEW(t, Interval, count);

	m->sequences = TAPE_NEW(t, Sequence, count);
	m->states = TAPE_NEW(t, Mat, count);
	for (int i = 0; i < count; i++) {
		m->sequences[i] = sequence_of(m, table_key(&m->texts, (uint32_t)i));
		wanted[i] = (Interval){0, m->sequences[i].to};
	}
	const Mat all = network_read(&m->model->network, t, m->sequences, wanted, count, (DropoutRates){0})->value;

	for (int i = 0; i < all.rows; i++) {
		const Mat row = mat_rows(all, i, 1);

		mat_sum(row, (Mat){0}, (float)(1 / sqrt(mat_sum_squares(row))), row);
	}
	for (int i = 0, row = 0; i < count; row += wanted[i++].to)
		m->states[i] = mat_rows(all, row, wanted[i].to);
	t->precision = PRECISION_32;
}

/* bos and eos may be matched, but are not listed. */
static PieceMatches best_matches(BertAligner *m, uint32_t text, uint32_t other)
{
	Tape *t = &m->tape;
	const int count = m->states[text].rows - 2;
	PieceMatch *matches = TAPE_NEW(t, PieceMatch, count);
	const ArenaMark mark = t->arena.top;
	const Mat cosines = tape_mat(t, count, m->states[other].rows);

	matmul_bias(cosines, mat_rows(m->states[text], 1, count), tape_pack(t, m->states[other], true), NULL);
	for (int i = 0; i < count; i++)
		matches[i] = (PieceMatch){m->sequences[text].ids[1 + i],
		                          mat_row(cosines, i)[row_best(mat_row(cosines, i), cosines.cols)]};
	arena_release(&t->arena, mark);
	return (PieceMatches){matches, (size_t)count};
}

static MetricInput next_line(BertAligner *m)
{
	const size_t count = m->numbers.at[m->next++];
	const uint32_t hyp = m->numbers.at[m->next++];
	Span *refs = TAPE_NEW(&m->tape, Span, count);
	BertAlignment *alignments = TAPE_NEW(&m->tape, BertAlignment, count);

	for (size_t i = 0; i < count; i++) {
		const uint32_t ref = m->numbers.at[m->next++];

		refs[i] = table_key(&m->texts, ref);
		alignments[i] = (BertAlignment){best_matches(m, hyp, ref), best_matches(m, ref, hyp)};
	}
	return (MetricInput){
		.hyp = table_key(&m->texts, hyp), .refs = refs, .ref_count = count, .alignments = alignments};
}

const MetricInput *bert_aligner_next(BertAligner *m)
{
	if (m->next == m->numbers.count) {
		take_lines(m);
		if (!m->numbers.count)
			return NULL;
		read_texts(m);
	}
	MetricInput *lines = TAPE_NEW(&m->tape, MetricInput, m->systems);

	for (size_t i = 0; i < m->systems; i++)
		lines[i] = next_line(m);
	return lines;
}

void bert_aligner_close(BertAligner *m)
{
	if (m->shortened)
		warning("BERTScore read only the first %d pieces of %zu text%s, as bert-score does",
		        m->model->network.processor.positions - 2, m->shortened, m->shortened == 1 ? "" : "s");
	model_free(m->model);
	tape_free(&m->tape);
	encoding_free(&m->encoding);
	table_free(&m->texts);
	free(m->numbers.at);
	free(m);
}
