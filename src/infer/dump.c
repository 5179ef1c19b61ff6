#include "infer/dump.h"

#include "data/stream.h"
#include "io/output.h"
#include "model/model_file.h"
#include "token/subword_tokenizer.h"

static void add_numbers(Buffer *line, const float *numbers, int count)
{
	for (int i = 0; i < count; i++)
		buffer_printf(line, i ? " %.9g" : "%.9g", numbers[i]);
}

/* A path or an added token may hold what would end the field. */
static void put_last_field(FILE *out, Span text)
{
	for (size_t i = 0; i < text.size; i++)
		putc(strchr("\t\r\n", text.data[i]) ? ' ' : text.data[i], out);
	putc('\n', out);
}

static void dump_entry(void *out, const char *key, const char *text)
{
	const bool decodes = span_starts(span_of(key), "gen.");

	fprintf(out, "%s\t%s\t\t", decodes ? "decoding" : "setting", key + (decodes ? strlen("gen.") : 0));
	put_last_field(out, span_of(text));
}

/* These are listed as a file would record them, so an entry that is added there appears here too. */
static void dump_embedder_and_decoding(FILE *out, const Model *m)
{
	FrameWriter *w = frame_begin(NULL);

	embedder_name_store(&m->embedder, w);
	generation_config_store(&m->generation, w);
	frame_end_visiting(w, dump_entry, out);
}

static void dump_vocab(FILE *out, const char *kind, const Vocab *vocab)
{
	for (Id id = ID_FIRST_WORD; id < vocab_size(vocab); id++) {
		fprintf(out, "%s\t\t%u\t", kind, id);
		output_line(out, vocab_word(vocab, id));
	}
}

static void dump_pieces(FILE *out, const Tokenizer *t)
{
	const SubwordVocab *pieces = subword_tokenizer_vocab(t);

	fprintf(out, "setting\tbos\t\t%u\nsetting\teos\t\t%u\n", t->bos, t->eos);
	for (int id = 0; id < subword_count(pieces); id++) {
		fprintf(out, "piece\t\t%d\t", id);
		put_last_field(out, subword_spelling(pieces, id));
	}
}

static void dump_tokens(FILE *out, const Processor *p)
{
	if (p->tokenizer->words)
		dump_vocab(out, p->tokenizer->cuts_words ? "piece" : "word", p->tokenizer->words);
	else
		dump_pieces(out, p->tokenizer);
	if (p->tokenizer->truecaser)
		dump_vocab(out, "spelling", &p->tokenizer->truecaser->spellings);
	if (p->target_tokenizer != p->tokenizer)
		dump_vocab(out, "label", p->target_tokenizer->words);
}

static void dump_model(FILE *out, const Model *m)
{
	Recipe recipe = model_recipe(m);
	const RecipeOptions options = recipe_options(&recipe);
	Buffer line = {0};

	fprintf(out, "kind\tname\tindex\tvalue\nsetting\tarchitecture\t\t%s\n", m->architecture->name);
	for (int i = 0; i < RECIPE_OPTIONS; i++, line.count = 0) {
		buffer_printf(&line, "setting\t%s\t\t", options.at[i].name);
		option_format(&options.at[i].value, &line);
		output_line(out, buffer_span(&line));
	}
	dump_embedder_and_decoding(out, m);
	for (int i = 0; m->mix.ngrams && i < backoff_order(m->mix.ngrams); i++)
		fprintf(out, "mix\tshare\t%d\t%.9g\n", i, m->mix.shares[i]);
	dump_tokens(out, &m->network.processor);
	for (size_t i = 0; i < m->network.weights.list.count; i++) {
		const Weight *weight = m->network.weights.list.at[i];

		for (int row = 0; row < weight->tensor.value.rows; row++, line.count = 0) {
			buffer_printf(&line, "weight\t%s\t%d\t", weight->name, row);
			add_numbers(&line, mat_row(weight->tensor.value, row), weight->tensor.value.cols);
			output_line(out, buffer_span(&line));
		}
	}
	free(line.at);
}

static const EmbedderName *take_opening(void *context, const Frame *opening)
{
	EmbedderName *name = context;

	free(name->path);
	*name = embedder_name_load(opening);
	return name;
}

static void dump_words(FILE *out, Record record, size_t number, const Vocab *vocab, int width, Buffer *line)
{
	for (int field = 0; field < record.fields; field++)
		for (uint32_t i = record.offsets[field], sentence = 1; i < record.offsets[field + 1];
		     i++, line->count = 0) {
			if (record.ids[i] == ID_EOS) {
				sentence++;
				continue;
			}
			buffer_printf(line, "%zu\t%d\t%u\t%u\t", number, field + 1, sentence, record.ids[i]);
			buffer_add(line, vocab_word(vocab, record.ids[i]));
			if (width)
				buffer_put(line, '\t');
			if (width && field == 0)
				add_numbers(line, record.vectors + (size_t)(i - record.offsets[0]) * (size_t)width,
				            width);
			output_line(out, buffer_span(line));
		}
}

static void dump_stream(FILE *out, Source *source, Frame *first)
{
	Vocab vocab = {0};
	EmbedderName name = {0};
	Buffer line = {0};
	StreamReader *in = stream_resume(source, first, &vocab, take_opening, &name);
	size_t number = 1;

	fprintf(out, "record%s%s\n", name.pooling ? "" : "\tfield\tsentence\tid\tword", name.path ? "\tvector" : "");
	for (Record record; stream_record(in, &record); number++, line.count = 0)
		if (name.pooling) {
			buffer_printf(&line, "%zu\t", number);
			add_numbers(&line, record.vectors, vector_width(name.layout));
			output_line(out, buffer_span(&line));
		} else {
			dump_words(out, record, number, &vocab, vector_width(name.layout), &line);
		}
	stream_close(in);
	vocab_free(&vocab);
	free(name.path);
	free(line.at);
}

void dump_tsv(FILE *out, const char *path)
{
	FrameFormat either = stream_format;

	either.alternative = &model_format;
	Source *source = source_open(path);
	Frame *first = frame_read(source, &either);

	if (!first)
		fail("%s: no input: it is empty, or an earlier stage failed", source_name(source));
	if (strcmp(frame_text(first, "format"), stream_format.name) == 0) {
		dump_stream(out, source, first);
		return;
	}
	Model *m = model_from_frame(first, (LoadOptions){0});

	dump_model(out, m);
	model_free(m);
	frame_free(first);
	source_close(source);
}

/* Version 1.0 of NumPy's format: a magic string, the header's length in two bytes, and the header, padded with spaces.
 */
static void write_npy_header(FILE *out, size_t rows, int cols)
{
	enum { WHOLE = 128, PREFIX = 10 };
	char *header = string_printf("{'descr': '<f4', 'fortran_order': False, 'shape': (%zu, %d)}", rows, cols);

	fprintf(out, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, WHOLE - PREFIX, 0, WHOLE - PREFIX - 1, header);
	free(header);
}

void dump_npy(FILE *out, const char *path, size_t vectors)
{
	Vocab vocab = {0};
	EmbedderName name = {0};
	Source *source = source_open(path);
	StreamReader *in = stream_resume(source, frame_read(source, &stream_format), &vocab, take_opening, &name);
	const size_t width = (size_t)vector_width(name.layout);

	write_npy_header(out, vectors, (int)width);
	for (Record record; stream_record(in, &record);)
		for (uint32_t i = 0; i < (name.pooling ? 1 : record.offsets[1] - record.offsets[0]); i++)
			if (name.pooling || record.ids[record.offsets[0] + i] != ID_EOS)
				output_write(out,
				             (Span){(const char *)(record.vectors + i * width), width * sizeof(float)});
	stream_close(in);
	vocab_free(&vocab);
	free(name.path);
}
