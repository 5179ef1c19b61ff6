#include "model/pretrained.h"

#include "layer/transformer.h"

#define PAIRS_KEY "baleen_pairs"

enum { MOST_LAYERS = 1024, MOST_UNITS = 1 << 16, MOST_ROWS = 1 << 24, FEWEST_POSITIONS = 8 };

typedef struct {
	const json_t *config;
	const char *origin;
} Config;

/* `otherwise` stands for a missing or null value, unless it is 0. */
static int size_at(Config c, const char *key, int lowest, int highest, int otherwise)
{
	const json_t *value = json_object_get(c.config, key);

	if (otherwise && (!value || json_is_null(value)))
		return otherwise;
	if (json_integer_value(value) < lowest || json_integer_value(value) > highest)
		fail("%s: config.json: %s must be a whole number from %d to %d", c.origin, key, lowest, highest);
	return (int)json_integer_value(value);
}

static Activation activation_at(Config c, const char *key, Activation otherwise)
{
	static const struct {
		const char *name;
		Activation function;
	} known[] = {{"gelu", EXACT_GELU},
	             {"gelu_new", GELU},
	             {"gelu_fast", GELU},
	             {"gelu_pytorch_tanh", GELU},
	             {"relu", RELU}};
	const char *name = json_string_value(json_object_get(c.config, key));

	if (!name)
		return otherwise;
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (strcmp(name, known[i].name) == 0)
			return known[i].function;
	fail("%s: the activation '%.*s' is not supported", c.origin, SPAN_SHOWN(span_of(name)));
}

/* Options of transformers that change the arithmetic, with the one value of each that is supported. */
static void refuse_variants(Config c)
{
	json_t *usual =
		json_pack("{sb sb sb sb ss}", "scale_attn_weights", true, "scale_attn_by_inverse_layer_idx", false,
	                  "add_cross_attention", false, "is_decoder", false, "position_embedding_type", "absolute");

	for (void *entry = json_object_iter(usual); entry; entry = json_object_iter_next(usual, entry)) {
		const json_t *given = json_object_get(c.config, json_object_iter_key(entry));

		if (given && !json_equal(given, json_object_iter_value(entry)))
			fail("%s: config.json: this value of %s is not supported", c.origin,
			     json_object_iter_key(entry));
	}
	json_decref(usual);
}

const Family *pretrained_family(const json_t *config, const char *origin)
{
	const char *name = json_string_value(json_object_get(config, "model_type"));
	const Span type = span_of(name ? name : "");

	if (!span_is(type, "gpt2") && !span_is(type, "bert"))
		fail("%s: the architecture '%.*s' is not supported, only bert and gpt2", origin, SPAN_SHOWN(type));
	return span_is(type, "gpt2") ? &gpt2_family : &bert_family;
}

static void read_shape(Pretrained *p, Config c)
{
	const ConfigKeys keys = p->family->keys;
	const json_t *epsilon = json_object_get(c.config, keys.epsilon);

	refuse_variants(c);
	p->layers = size_at(c, keys.layers, 1, MOST_LAYERS, 0);
	p->width = size_at(c, keys.width, 1, MOST_UNITS, 0);
	p->heads = size_at(c, keys.heads, 1, p->width, 0);
	p->inner = size_at(c, keys.inner, 1, 4 * MOST_UNITS, 4 * p->width);
	p->positions = size_at(c, keys.positions, FEWEST_POSITIONS, MOST_UNITS, 0);
	p->rows = size_at(c, "vocab_size", 1, MOST_ROWS, 0);
	p->types = size_at(c, "type_vocab_size", 1, MOST_UNITS, 2);
	p->activation = activation_at(c, keys.activation, p->family->activation);
	p->epsilon = json_is_number(epsilon) ? (float)json_number_value(epsilon) : p->family->epsilon;
	p->tied = !json_is_false(json_object_get(c.config, "tie_word_embeddings"));
	p->pairs = p->family->causal && json_is_true(json_object_get(c.config, PAIRS_KEY));
	if (p->width % p->heads)
		fail("%s: config.json: %s does not divide %s", c.origin, keys.heads, keys.width);
}

Pretrained *pretrained_new(json_t *config, SubwordTokenizer *pieces, const char *origin)
{
	Pretrained *p = NEW(Pretrained, 1);

	*p = (Pretrained){.family = pretrained_family(config, origin), .config = config, .pieces = pieces};
	read_shape(p, (Config){config, origin});
	if (subword_count(pieces) > p->rows || (subword_special_ids(pieces).mask < 0) != p->family->causal)
		fail("%s: the tokenizer does not fit the model", origin);
	for (int row = 0; row < p->rows; row++)
		if (row >= subword_count(pieces) || subword_special(pieces, row))
			ARRAY_PUSH(p->silent, (Id)row + ID_FIRST_WORD);
		else if (subword_ends_line(pieces, row))
			ARRAY_PUSH(p->line_ends, (Id)row + ID_FIRST_WORD);
	return p;
}

void pretrained_set_pairs(Pretrained *p, bool pairs)
{
	p->pairs = pairs;
	json_object_set_new(p->config, PAIRS_KEY, json_boolean(pairs));
}

void pretrained_free(Pretrained *p)
{
	if (!p)
		return;
	json_decref(p->config);
	subword_free(p->pieces);
	free(p->silent.at);
	free(p->line_ends.at);
	free(p);
}

int pretrained_row(const Pretrained *p, Id id)
{
	if (id >= ID_FIRST_WORD)
		return (int)id - ID_FIRST_WORD;
	const SpecialIds marks = subword_special_ids(p->pieces);

	return id == ID_BOS ? marks.start : id == ID_EOS ? marks.end : marks.unknown;
}

Id pretrained_id(const Pretrained *p, int row)
{
	return row == subword_special_ids(p->pieces).unknown ? ID_UNK : (Id)row + ID_FIRST_WORD;
}

Span pretrained_spelling(const Pretrained *p, Id id)
{
	return subword_spelling(p->pieces, pretrained_row(p, id));
}

static Span without_marks(Span text, Buffer *room)
{
	if (!memmem(text.data, text.size, SENTENCE_MARK, strlen(SENTENCE_MARK)))
		return text;
	for (Span word; span_token(&text, &word);)
		buffer_add_word(room, word);
	return buffer_span(room);
}

/* A piece that starts in the spaces before a word belongs to that word. */
static void number_words(Span text, int *offsets, size_t count)
{
	Span rest = text, word;
	bool more = span_token(&rest, &word);
	int number = 0;

	for (size_t i = 0; i < count; i++) {
		for (; more && text.data + offsets[i] >= word.data + word.size; number++)
			more = span_token(&rest, &word);
		offsets[i] = number;
	}
}

void pretrained_cut(const Pretrained *p, Span text, IdList *ids, PieceList *words)
{
	Buffer room = {0};
	PieceList rows = {0};

	text = without_marks(text, &room);
	subword_encode(p->pieces, text, &rows, words);
	for (size_t i = 0; i < rows.count; i++)
		ARRAY_PUSH(*ids, pretrained_id(p, rows.at[i]));
	if (words && rows.count)
		number_words(text, words->at + words->count - rows.count, rows.count);
	free(rows.at);
	free(room.at);
}

void pretrained_join(const Pretrained *p, const Id *ids, size_t count, Buffer *text)
{
	int *rows = NEW(int, count);

	for (size_t i = 0; i < count; i++)
		rows[i] = pretrained_row(p, ids[i]);
	subword_decode(p->pieces, rows, (int)count, text);
	free(rows);
}
