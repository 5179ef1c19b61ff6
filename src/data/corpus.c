#include "data/corpus.h"

#include <unistd.h>

#include "data/stream.h"
#include "io/spool.h"
#include "token/features.h"
#include "token/template.h"

static const EmbedderName *take_opening(void *context, const Frame *opening)
{
	Corpus *c = context;
	const EmbedderName name = embedder_name_load(opening);

	if (c->streams++ && !embedder_name_equal(&name, &c->embedder))
		frame_fail(opening, "every stream, the held-out one too, must come from the same embed options");
	free(c->embedder.path);
	c->embedder = name;
	return &c->embedder;
}

static void check_fields(Corpus *c, const StreamReader *in, int fields)
{
	if (fields > 2)
		fail("%s: records have %d fields; a model learns from a text, or a source and its target",
		     stream_name(in), fields);
	if (c->fields && fields != c->fields)
		fail("%s: records of %d and of %d fields are mixed", stream_name(in), c->fields, fields);
	c->fields = fields;
}

static void spool_vector(Corpus *c, Record record, uint32_t row)
{
	const size_t width = (size_t)vector_width(c->embedder.layout);

	spool_write(c->vector_spool, record.vectors + row * width, width * sizeof(float));
	c->vectors_spooled++;
}

/* Appends a field's ids to the scratch list, and spools their vectors. Only a source keeps its sentence marks. */
static uint32_t take_field(Corpus *c, Record record, int field)
{
	const size_t start = c->scratch.count;

	for (uint32_t i = record.offsets[field]; i < record.offsets[field + 1]; i++) {
		if (record.ids[i] == ID_EOS && field == record.fields - 1)
			continue;
		c->has_sentences |= record.ids[i] == ID_EOS;
		ARRAY_PUSH(c->scratch, record.ids[i]);
		if (record.vectors && field == 0 && !c->embedder.pooling)
			spool_vector(c, record, i - record.offsets[0]);
	}
	return (uint32_t)(c->scratch.count - start);
}

static void note_new_words(Corpus *c)
{
	while (c->counts.count < vocab_size(&c->words)) {
		const Span token = vocab_word(&c->words, (Id)c->counts.count);
		WordCount count = {.bare = (Id)c->counts.count};

		if (bare_word(token).size < token.size) {
			char *copy = string_printf("%.*s", (int)bare_word(token).size,
			                           token.data); /* adding may move the token */

			count.bare = vocab_add(&c->words, span_of(copy));
			c->has_features = true;
			free(copy);
		}
		ARRAY_PUSH(c->counts, count);
	}
}

static void count_words(Corpus *c, Entry e)
{
	for (size_t i = 0; i < c->scratch.count; i++) {
		WordCount *count = &c->counts.at[c->counts.at[c->scratch.at[i]].bare];

		count->seen += !e.source || count->last_record != c->train.count;
		count->written += i >= e.source;
		count->last_record = c->train.count;
	}
	c->tokens += c->scratch.count;
}

static void spool_ids(Corpus *c, Entry *e, const Id *ids, size_t count)
{
	spool_write(c->spool, ids, count * sizeof(Id));
	e->offset = c->spooled;
	c->spooled += count;
}

/* False if it lacks a text, a source or a target. */
static bool take_record(Corpus *c, Record record, Entries *entries)
{
	Entry e = {.first_vector = c->vectors_spooled};

	c->scratch.count = 0;
	e.source = record.fields > 1 ? take_field(c, record, 0) : 0;
	e.target = take_field(c, record, record.fields - 1);
	if (!e.target || (record.fields > 1 && !e.source))
		return false;
	if (c->embedder.pooling)
		spool_vector(c, record, 0);
	spool_ids(c, &e, c->scratch.at, c->scratch.count);
	c->longest = MAX(c->longest, MAX(e.source, e.target));
	const uint64_t hash = hash_span((Span){(const char *)c->scratch.at, c->scratch.count * sizeof(Id)});

	c->fingerprint = hash_pair(c->fingerprint, hash_pair(e.source, hash));
	ARRAY_PUSH(*entries, e);
	if (entries == &c->train)
		count_words(c, e);
	return true;
}

static void read_into(Corpus *c, char *const *paths, Entries *entries)
{
	StreamReader *in = stream_open(paths, &c->words, take_opening, c);
	size_t skipped = 0, blank = 0;

	for (Record record; stream_record(in, &record);) {
		const bool is_blank = record.offsets[0] == record.offsets[record.fields];

		blank += is_blank;
		if (!is_blank)
			check_fields(c, in, record.fields);
		if (!is_blank && entries == &c->train)
			c->inner_gaps = blank;
		note_new_words(c);
		skipped += !take_record(c, record, entries);
	}
	note_new_words(c);
	if (!entries->count)
		fail("%s: no text: every record is empty", stream_name(in));
	if (entries == &c->train)
		c->skipped = skipped;
	else if (skipped)
		warning("%s: skipped %zu empty record%s", stream_name(in), skipped, skipped == 1 ? "" : "s");
	c->fingerprint = hash_pair(c->fingerprint, hash_span(buffer_span(&c->words.words.keys)) ^ c->embedder.checksum);
	stream_close(in);
}

Corpus *corpus_read(char *const *paths, const char *valid_path)
{
	Corpus *c = NEW(Corpus, 1);

	if (valid_path && strcmp(valid_path, "-") != 0 && access(valid_path, R_OK) != 0)
		fail_errno(valid_path);
	c->pieces_per_word = 1;
	c->spool = spool_open();
	c->vector_spool = spool_open();
	read_into(c, paths, &c->train);
	if (valid_path)
		read_into(c, (char *const[]){(char *)valid_path, NULL}, &c->held_out);
	return c;
}

void corpus_free(Corpus *c)
{
	fclose(c->spool);
	fclose(c->vector_spool);
	vocab_free(&c->words);
	free(c->train.at);
	free(c->held_out.at);
	free(c->counts.at);
	free(c->unlearnt);
	free(c->embedder.path);
	free(c->scratch.at);
	free(c);
}

static const Id *read_ids(Corpus *c, uint64_t offset, uint32_t count)
{
	ARRAY_RESERVE(c->scratch, count);
	spool_read(c->spool, offset * sizeof(Id), c->scratch.at, count * sizeof(Id));
	c->scratch.count = count;
	return c->scratch.at;
}

const Id *corpus_ids(Corpus *c, Entry entry)
{
	return read_ids(c, entry.offset, entry.source + entry.target);
}

void corpus_set_record(Corpus *c, Entry *entry, const Id *ids, uint32_t source, uint32_t target)
{
	spool_ids(c, entry, ids, (size_t)source + target);
	entry->source = source;
	entry->target = target;
}

void corpus_set_target(Corpus *c, Entry *entry, IdList target)
{
	read_ids(c, entry->offset, entry->source);
	for (size_t i = 0; i < target.count; i++)
		ARRAY_PUSH(c->scratch, target.at[i]);
	corpus_set_record(c, entry, c->scratch.at, entry->source, (uint32_t)target.count);
}

static Span joined(const Corpus *c, const Id *ids, uint32_t count, Buffer *text)
{
	text->count = 0;
	for (uint32_t i = 0; i < count; i++)
		if (ids[i] != ID_EOS)
			buffer_add_word(text, bare_word(vocab_word(&c->words, ids[i])));
	return buffer_span(text);
}

/* A model that is taught an unknown piece would write that in place of the character. */
static void refuse_unspellable(const Tokenizer *t, Span target, const char *kind, ptrdiff_t number)
{
	const Span character = t->unspellable ? t->unspellable(t, target) : span_of("");

	if (character.size)
		fail("%s record %td: the model's tokenizer cannot spell '%.*s' in its target: leave such records out, "
		     "as baleen-pretrained(7) shows, or start from a model of bytes, such as BART",
		     kind, number, SPAN_SHOWN(character));
}

/* The ids that example_begin gives are not kept. */
static void encode_records(Corpus *c, const Network *n, Entries records, const char *kind)
{
	const Processor *p = &n->processor;
	Example e = {0};
	Buffer text = {0}, filled = {0};

	for (Entry *entry = records.at; entry != records.at + records.count; entry++) {
		const Id *ids = corpus_ids(c, *entry);
		const ptrdiff_t number = entry - records.at + 1;

		example_begin(&e, p);
		const size_t source_start = e.source.ids.count, target_start = e.target.ids.count;

		if (entry->source)
			example_add_source(
				&e, template_fill(&filled, p->source_template, joined(c, ids, entry->source, &text)));
		const size_t source = e.source.ids.count - source_start, prompt = e.target.ids.count - target_start;

		example_add_target(&e, joined(c, ids + entry->source, entry->target, &text));
		const size_t count = e.target.ids.count - target_start;

		if (p->task == TASK_SEQ2SEQ)
			refuse_unspellable(p->target_tokenizer, buffer_span(&text), kind, number);
		if (p->task == TASK_SEQ2SEQ && example_is_too_long(&e))
			fail("%s record %td has a field of %zu pieces, and the limit is %zu (tok --max-tokens shortens "
			     "fields)",
			     kind, number, MAX(source, count), (size_t)p->max_words - source_start);
		if (entry->source && count >= (size_t)n->context)
			fail("%s record %td has %zu pieces, and the limit for a pair is %d (tok --max-tokens shortens "
			     "fields)",
			     kind, number, count, n->context - 1);
		c->scratch.count = 0;
		for (size_t i = 0; i < source + count; i++)
			ARRAY_PUSH(c->scratch, i < source ? e.source.ids.at[source_start + i]
			                                  : e.target.ids.at[target_start + i - source]);
		spool_ids(c, entry, c->scratch.at, c->scratch.count);
		entry->source = (uint32_t)(source + prompt);
		entry->target = (uint32_t)(count - prompt);
	}
	example_free(&e);
	free(text.at);
	free(filled.at);
}

void corpus_encode(Corpus *c, const Network *n)
{
	encode_records(c, n, c->train, "training");
	encode_records(c, n, c->held_out, "held-out");
	c->encoded = true;
}

/* Appends `count` spooled vectors to the example's; or, without `first`, that many of zeros, for markers. */
static void add_vectors(const Corpus *c, const uint64_t *first, size_t count, Example *e)
{
	const size_t width = (size_t)vector_width(c->embedder.layout), floats = count * width;

	ARRAY_RESERVE(e->vectors, e->vectors.count + floats);
	if (first)
		spool_read(c->vector_spool, *first * width * sizeof(float), e->vectors.at + e->vectors.count,
		           floats * sizeof(float));
	else
		memset(e->vectors.at + e->vectors.count, 0, floats * sizeof(float));
	e->vectors.count += floats;
}

static void add_source(Corpus *c, Entry entry, Example *e)
{
	const Id *ids = read_ids(c, entry.offset, entry.source);

	for (uint32_t start = 0, end = 0; start < entry.source; start = ++end) {
		for (; end < entry.source && ids[end] != ID_EOS; end++)
			example_add_source(e, vocab_word(&c->words, ids[end]));
		const bool has_eos = end == entry.source || example_end_sentence(e);

		if (c->embedder.path && !c->embedder.pooling) {
			add_vectors(c, &(uint64_t){entry.first_vector + start}, end - start, e);
			add_vectors(c, NULL, has_eos, e);
		}
	}
	if (c->embedder.pooling)
		add_vectors(c, &entry.first_vector, 1, e);
}

Sequence corpus_sequence(Corpus *c, const Processor *processor, Entry entry, Stretch part, Example *e)
{
	const uint32_t count = MIN(part.to, entry.target) - part.from, prompt = c->encoded ? entry.source : 0;
	const uint32_t first = part.reversed ? entry.target - part.from - count : part.from;

	example_begin(e, processor);
	if (processor->task == TASK_PROMPTED)
		e->prompt = (int)prompt;
	if (!c->encoded)
		add_source(c, entry, e);
	/* A pair is never taken from its middle, so an encoded source lies straight before `first`. */
	const Id *ids = read_ids(c, entry.offset + entry.source - prompt + first, prompt + count);

	for (uint32_t i = 0; i < prompt + count; i++)
		if (c->encoded)
			encoding_add_id(i < prompt && processor->task == TASK_SEQ2SEQ ? &e->source : &e->target,
			                ids[i]);
		else
			example_add_target(e, vocab_word(&c->words, ids[part.reversed ? count - 1 - i : i]));
	if (part.to > entry.target)
		example_end_target(e);
	if (c->embedder.path && !entry.source) {
		add_vectors(c, NULL, 1, e);
		add_vectors(c, &(uint64_t){entry.first_vector + first}, count, e);
	}
	Sequence sequence = example_sequence(e, 1);

	sequence.reversed = part.reversed;
	return sequence;
}
