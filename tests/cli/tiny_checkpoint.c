/* tiny_checkpoint KIND DIR TYPE LAYOUT [CHANGE]...: writes a Hugging Face folder with random weights.
 *
 * checkpoints.bash describes it. It shares no code with the programs, whose reading of such folders it tests.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define WORDS "embeddings.word_embeddings"
#define SHARD "model-0000%d-of-00002.safetensors"

enum { LAYERS = 2, WIDTH = 16, HEADS = 2, INNER = 4 * WIDTH, POSITIONS = 32, MAX_PIECES = 512, MAX_NAME = 128 };

enum { DECODER_LAYERS = 3, NARROW = 24, SHARED_PIECES = 300 /* in the tokenizers of tokenizers.bash */ };

static const char *dtype, *prefix;
static bool resaved;
static char pieces[MAX_PIECES][16];
static int piece_count;
static char **changes;
static FILE *header, *data, *weight_map;
static int shard, tensors; /* the shard being written, 1 or 2, or 0 for a single file; the tensors so far */

static bool asked(const char *change)
{
	for (char **given = changes; *given; given++)
		if (strcmp(*given, change) == 0)
			return true;
	return false;
}

static bool is_left_out(const char *name)
{
	for (char **given = changes; *given; given++)
		if (**given == '-' && strstr(name, *given + 1) == name)
			return true;
	return shard && ++tensors % 2 != shard % 2;
}

static bool starts(const char *name, const char *start)
{
	return strncmp(name, start, strlen(start)) == 0;
}

static FILE *create(const char *name)
{
	FILE *out = fopen(name, "wb");

	if (!out) {
		perror(name);
		exit(1);
	}
	return out;
}

/* Every weight is a multiple of 1/128 with at most 8 bits, so that it is exact in all three types. */
static void put_number(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof bits);
	if (strcmp(dtype, "F32") == 0) {
		fwrite(&bits, sizeof bits, 1, data);
		return;
	}
	const uint32_t half = value == 0 ? 0 : (bits >> 16 & 0x8000) | ((bits & 0x7fffffff) - (112U << 23)) >> 13;

	fwrite(&(uint16_t){(uint16_t)(strcmp(dtype, "F16") == 0 ? half : bits >> 16)}, sizeof(uint16_t), 1, data);
}

/* Describes what was written since `start`, or takes it back if this file is not to have it. */
static void describe(const char *name, const char *type, const char *shape, long start)
{
	const bool is_head = starts(name, "cls.") || starts(name, "lm_head.") || starts(name, "vocab_") ||
	                     starts(name, "final_logits_bias");

	if (is_left_out(name)) {
		fseek(data, start, SEEK_SET);
		return;
	}
	if (shard)
		fprintf(weight_map, "%s\"%s%s\": \"" SHARD "\"", shard == 1 && tensors == 1 ? "" : ",\n",
		        is_head ? "" : prefix, name, shard);
	fprintf(header, ",\"%s%s\":{\"dtype\":\"%s\",\"shape\":[%s],\"data_offsets\":[%ld,%ld]}", is_head ? "" : prefix,
	        name, type, shape, start, ftell(data));
}

/* A matrix, or with 0 columns a vector, of values within 1/2 of `centre`. They depend on `key` alone. */
static void put_tensor(const char *name, const char *key, int rows, int cols, float centre)
{
	const long start = ftell(data);
	uint64_t state = 0;
	char shape[32];

	for (; *key; key++)
		state = state * 131 + (unsigned char)*key;
	for (int i = 0; i < rows * (cols ? cols : 1); i++) {
		state = (state ^ state >> 29) * 6364136223846793005U + 1442695040888963407U;
		put_number(centre + (float)((int)(state >> 57) - 64) / 128);
	}
	snprintf(shape, sizeof shape, cols ? "%d,%d" : "%d", rows, cols);
	describe(name, dtype, shape, start);
}

/* Valid until the next call. */
static const char *dotted(const char *module, const char *part)
{
	static char name[2 * MAX_NAME];

	snprintf(name, sizeof name, "%.*s.%s", MAX_NAME, module, part);
	return name;
}

static void put_weight(const char *module, int rows, int cols)
{
	put_tensor(dotted(module, "weight"), module, rows, cols, 0);
}

static void put_linear(const char *module, int rows, int cols, int outputs)
{
	put_weight(module, rows, cols);
	const char *bias = dotted(module, "bias");

	put_tensor(bias, bias, outputs, 0, 0);
}

static void put_norm(const char *module)
{
	const bool old_names = !resaved && strstr(module, "LayerNorm");

	put_tensor(dotted(module, old_names ? "gamma" : "weight"), module, WIDTH, 0, 1);
	put_tensor(dotted(module, old_names ? "beta" : "bias"), module + 1, WIDTH, 0, 0);
}

/* Valid until the next call. */
static const char *in_layer(const char *stack, int layer, const char *module)
{
	static char name[3 * MAX_NAME];

	snprintf(name, sizeof name, "%s.%d.%s", stack, layer, module);
	return name;
}

static void put_causal_mask(const char *name)
{
	const long start = ftell(data);

	for (int i = 0; i < POSITIONS * POSITIONS; i++)
		put_number(i % POSITIONS <= i / POSITIONS ? 1 : 0);
	describe(name, dtype, "1,1,32,32", start);
}

/* Its matrices are [in, out]. */
static void put_gpt2(void)
{
	put_weight("wte", piece_count, WIDTH);
	put_weight("wpe", POSITIONS, WIDTH);
	for (int l = 0; l < LAYERS; l++) {
		put_norm(in_layer("h", l, "ln_1"));
		if (!resaved)
			put_causal_mask(in_layer("h", l, "attn.bias"));
		put_linear(in_layer("h", l, "attn.c_attn"), WIDTH, 3 * WIDTH, 3 * WIDTH);
		put_linear(in_layer("h", l, "attn.c_proj"), WIDTH, WIDTH, WIDTH);
		put_norm(in_layer("h", l, "ln_2"));
		put_linear(in_layer("h", l, "mlp.c_fc"), WIDTH, INNER, INNER);
		put_linear(in_layer("h", l, "mlp.c_proj"), INNER, WIDTH, WIDTH);
	}
	put_norm("ln_f");
	if (resaved || asked("own-head"))
		put_tensor("lm_head.weight", asked("own-head") ? "head" : "wte", piece_count, WIDTH, 0);
}

static void put_position_ids(void)
{
	const long start = ftell(data);

	for (int64_t i = 0; i < POSITIONS; i++)
		fwrite(&i, sizeof i, 1, data);
	describe("embeddings.position_ids", "I64", "1,32", start);
}

/* From here on, matrices are [out, in]. */
static void put_bert_body(int positions, int token_types)
{
	static const char *const squares[] = {"attention.self.query", "attention.self.key", "attention.self.value",
	                                      "attention.output.dense"};
	const char *stack = "encoder.layer";

	put_weight(WORDS, piece_count, WIDTH);
	put_weight("embeddings.position_embeddings", positions, WIDTH);
	put_weight("embeddings.token_type_embeddings", token_types, WIDTH);
	put_norm("embeddings.LayerNorm");
	for (int l = 0; l < LAYERS; l++) {
		for (size_t i = 0; i < COUNT_OF(squares); i++)
			put_linear(in_layer(stack, l, squares[i]), WIDTH, WIDTH, WIDTH);
		put_norm(in_layer(stack, l, "attention.output.LayerNorm"));
		put_linear(in_layer(stack, l, "intermediate.dense"), INNER, WIDTH, INNER);
		put_linear(in_layer(stack, l, "output.dense"), WIDTH, INNER, WIDTH);
		put_norm(in_layer(stack, l, "output.LayerNorm"));
	}
}

static void put_bert(void)
{
	put_bert_body(POSITIONS, 2);
	put_linear("cls.predictions.transform.dense", WIDTH, WIDTH, WIDTH);
	put_norm("cls.predictions.transform.LayerNorm");
	put_tensor("cls.predictions.bias", "bias", piece_count, 0, 0);
	if (asked("own-bias"))
		put_tensor("cls.predictions.decoder.bias", "own bias", piece_count, 0, 0);
	if (resaved || asked("own-head"))
		put_tensor("cls.predictions.decoder.weight", asked("own-head") ? "head" : WORDS, piece_count, WIDTH, 0);
	if (resaved) {
		put_position_ids();
	} else {
		put_linear("pooler.dense", WIDTH, WIDTH, WIDTH);
		put_linear("cls.seq_relationship", 2, WIDTH, 2);
	}
}

static void put_roberta(void)
{
	put_bert_body(POSITIONS + 2, 1);
	put_linear("lm_head.dense", WIDTH, WIDTH, WIDTH);
	put_norm("lm_head.layer_norm");
	put_tensor("lm_head.bias", "bias", piece_count, 0, 0);
}

static void put_distilbert(void)
{
	static const char *const squares[] = {"attention.q_lin", "attention.k_lin", "attention.v_lin",
	                                      "attention.out_lin"};
	const char *stack = "transformer.layer";

	put_weight(WORDS, piece_count, WIDTH);
	put_weight("embeddings.position_embeddings", POSITIONS, WIDTH);
	put_norm("embeddings.LayerNorm");
	for (int l = 0; l < LAYERS; l++) {
		for (size_t i = 0; i < COUNT_OF(squares); i++)
			put_linear(in_layer(stack, l, squares[i]), WIDTH, WIDTH, WIDTH);
		put_norm(in_layer(stack, l, "sa_layer_norm"));
		put_linear(in_layer(stack, l, "ffn.lin1"), INNER, WIDTH, INNER);
		put_linear(in_layer(stack, l, "ffn.lin2"), WIDTH, INNER, WIDTH);
		put_norm(in_layer(stack, l, "output_layer_norm"));
	}
	put_linear("vocab_transform", WIDTH, WIDTH, WIDTH);
	put_norm("vocab_layer_norm");
	put_tensor("vocab_projector.bias", "bias", piece_count, 0, 0);
}

static void put_rms_norm(const char *module)
{
	put_tensor(dotted(module, "weight"), module, WIDTH, 0, 1);
}

/* Its 4 heads of width 6 share 2 key-value heads. */
static void put_llama(void)
{
	put_weight("embed_tokens", piece_count, WIDTH);
	for (int l = 0; l < LAYERS; l++) {
		put_rms_norm(in_layer("layers", l, "input_layernorm"));
		put_weight(in_layer("layers", l, "self_attn.q_proj"), 24, WIDTH);
		put_weight(in_layer("layers", l, "self_attn.k_proj"), 12, WIDTH);
		put_weight(in_layer("layers", l, "self_attn.v_proj"), 12, WIDTH);
		put_weight(in_layer("layers", l, "self_attn.o_proj"), WIDTH, 24);
		put_rms_norm(in_layer("layers", l, "post_attention_layernorm"));
		put_weight(in_layer("layers", l, "mlp.gate_proj"), NARROW, WIDTH);
		put_weight(in_layer("layers", l, "mlp.up_proj"), NARROW, WIDTH);
		put_weight(in_layer("layers", l, "mlp.down_proj"), WIDTH, NARROW);
	}
	put_rms_norm("norm");
}

static void put_bart_attention(const char *stack, int layer, const char *module)
{
	static const char *const squares[] = {"q_proj", "k_proj", "v_proj", "out_proj"};
	char name[MAX_NAME];

	for (size_t i = 0; i < COUNT_OF(squares); i++)
		put_linear(in_layer(stack, layer, dotted(module, squares[i])), WIDTH, WIDTH, WIDTH);
	snprintf(name, sizeof name, "%s_layer_norm", module);
	put_norm(in_layer(stack, layer, name));
}

static void put_bart_layers(const char *stack, int layers, int inner)
{
	for (int l = 0; l < layers; l++) {
		put_bart_attention(stack, l, "self_attn");
		if (starts(stack, "decoder"))
			put_bart_attention(stack, l, "encoder_attn");
		put_linear(in_layer(stack, l, "fc1"), inner, WIDTH, inner);
		put_linear(in_layer(stack, l, "fc2"), WIDTH, inner, WIDTH);
		put_norm(in_layer(stack, l, "final_layer_norm"));
	}
}

/* As in bart-large-cnn, the embedding has the decoder's name, and no row for the mask token. */
static void put_bart(void)
{
	piece_count = SHARED_PIECES - 1;
	put_weight("decoder.embed_tokens", piece_count, WIDTH);
	if (asked("own-embedding"))
		put_weight("encoder.embed_tokens", piece_count, WIDTH);
	put_weight("encoder.embed_positions", POSITIONS + 2, WIDTH);
	put_norm("encoder.layernorm_embedding");
	put_bart_layers("encoder.layers", LAYERS, INNER);
	put_weight("decoder.embed_positions", POSITIONS + 2, WIDTH);
	put_norm("decoder.layernorm_embedding");
	put_bart_layers("decoder.layers", DECODER_LAYERS, NARROW);
	put_tensor("final_logits_bias", "bias", 1, piece_count, 0);
	if (asked("own-head")) {
		put_tensor("shared.weight", "decoder.embed_tokens", piece_count, WIDTH, 0);
		put_weight("lm_head", piece_count, WIDTH);
	}
}

/* Its 2 heads are of width 6. */
static void put_t5_attention(const char *stack, int layer, const char *part, const char *module)
{
	char name[MAX_NAME];

	for (const char *map = "qkvo"; *map; map++) {
		snprintf(name, sizeof name, "%s.%s.%c", part, module, *map);
		put_weight(in_layer(stack, layer, name), *map == 'o' ? WIDTH : 12, *map == 'o' ? 12 : WIDTH);
	}
	put_rms_norm(in_layer(stack, layer, dotted(part, "layer_norm")));
}

static void put_t5_blocks(const char *stack, int layers, bool gated)
{
	const bool is_decoder = starts(stack, "decoder");
	const char *last = is_decoder ? "layer.2" : "layer.1";

	put_weight(in_layer(stack, 0, "layer.0.SelfAttention.relative_attention_bias"), 8, HEADS);
	for (int l = 0; l < layers; l++) {
		put_t5_attention(stack, l, "layer.0", "SelfAttention");
		if (is_decoder)
			put_t5_attention(stack, l, "layer.1", "EncDecAttention");
		put_weight(in_layer(stack, l, dotted(last, gated ? "DenseReluDense.wi_0" : "DenseReluDense.wi")),
		           NARROW, WIDTH);
		if (gated)
			put_weight(in_layer(stack, l, dotted(last, "DenseReluDense.wi_1")), NARROW, WIDTH);
		put_weight(in_layer(stack, l, dotted(last, "DenseReluDense.wo")), WIDTH, NARROW);
		put_rms_norm(in_layer(stack, l, dotted(last, "layer_norm")));
	}
}

static void put_t5_body(int decoder_layers, bool gated)
{
	put_weight("shared", piece_count, WIDTH);
	put_t5_blocks("encoder.block", LAYERS, gated);
	put_rms_norm("encoder.final_layer_norm");
	put_t5_blocks("decoder.block", decoder_layers, gated);
	put_rms_norm("decoder.final_layer_norm");
}

static void put_t5(void)
{
	put_t5_body(LAYERS, false);
}

static void put_flan_t5(void)
{
	put_t5_body(DECODER_LAYERS, true);
	put_weight("lm_head", piece_count, WIDTH);
}

static void put_dense(void)
{
	put_linear("linear", WIDTH / 2, WIDTH, WIDTH / 2);
}

static void write_weights(const char *file, void (*put_all)(void))
{
	char *text, *bytes;
	size_t text_size, size;

	header = open_memstream(&text, &text_size);
	data = open_memstream(&bytes, &size);
	fputs("{\"__metadata__\":{\"format\":\"pt\"}", header);
	put_all();
	fputc('}', header);
	while (ftell(header) % 8 != (resaved ? 0 : 3))
		fputc(' ', header);
	fclose(header);
	fclose(data);
	FILE *out = create(file);

	fwrite(&(uint64_t){text_size}, sizeof(uint64_t), 1, out);
	fwrite(text, 1, text_size, out);
	fwrite(bytes, 1, size, out);
	fclose(out);
	free(text);
	free(bytes);
}

static void write_shards(void (*put_all)(void))
{
	char file[MAX_NAME];

	weight_map = create("model.safetensors.index.json");
	fputs("{\"metadata\": {}, \"weight_map\": {\n", weight_map);
	for (shard = 1; shard <= 2; shard++, tensors = 0) {
		snprintf(file, sizeof file, SHARD, shard);
		write_weights(file, put_all);
	}
	fputs("}}\n", weight_map);
	fclose(weight_map);
}

static void add_piece(const char *before, int length, const char *text)
{
	snprintf(pieces[piece_count++], sizeof *pieces, "%s%.*s", before, length, text);
}

static void add_pieces(const char *list)
{
	for (int length; (length = (int)strcspn(list, " ")); list += length + 1)
		add_piece("", length, list);
}

static void put_vocabulary(FILE *out)
{
	for (int id = 0; id < piece_count; id++) {
		fputs(id ? ",\"" : "{\"", out);
		for (const char *c = pieces[id]; *c; c++)
			fprintf(out, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
		fprintf(out, "\":%d", id);
	}
	fputc('}', out);
}

static void write_gpt2_pieces(void)
{
	static const char *const merges[][2] = {
		{"b", "c"}, {"a", "b"},  {"ab", "c"}, {"Ġ", "t"},  {"h", "e"}, {"Ġt", "he"}, {"Ġ", "a"}, {"i", "n"},
		{"l", "l"}, {"'", "ll"}, {"L", "L"},  {"'", "LL"}, {"Ġ", "Ġ"}, {"Ġ", "I"},   {"Ã", "©"}, {"Ċ", "Ċ"}};

	for (int c = '!'; c <= 0x143; c++) { /* the 256 bytes */
		const char utf8[] = {(char)(c < 0x80 ? c : 0xc0 | c >> 6), (char)(0x80 | (c & 0x3f))};

		if (c < 0x7f || (c > 0xa0 && c != 0xad))
			add_piece("", c < 0x80 ? 1 : 2, utf8);
	}
	for (size_t i = 0; i < COUNT_OF(merges); i++)
		add_piece(merges[i][0], (int)strlen(merges[i][1]), merges[i][1]);
	add_pieces("<|endoftext|> ");
	FILE *out = create(resaved ? "tokenizer.json" : "vocab.json");

	if (resaved)
		fputs("{\"version\":\"1.0\",\"added_tokens\":[],\"pre_tokenizer\":{\"type\":\"ByteLevel\","
		      "\"add_prefix_space\":false,\"trim_offsets\":true},\"model\":{\"type\":\"BPE\",\"vocab\":",
		      out);
	put_vocabulary(out);
	if (!resaved) {
		fclose(out);
		out = create("merges.txt");
	}
	fputs(resaved ? ",\"merges\":[" : "#version: 0.2\n", out);
	for (size_t i = 0; i < COUNT_OF(merges); i++)
		fprintf(out, resaved ? "[\"%s\",\"%s\"]%s" : "%s %s\n", merges[i][0], merges[i][1],
		        i + 1 < COUNT_OF(merges) ? "," : "]}}");
	fclose(out);
}

static void write_bert_pieces(void)
{
	add_pieces("[PAD] [unused0] [UNK] [CLS] [SEP] [MASK] ");
	for (int c = '!'; c <= '~'; c++) {
		if (c < 'A' || c > 'Z')
			add_piece("", 1, &(char){(char)c});
		if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'))
			add_piece("##", 1, &(char){(char)c});
	}
	add_pieces("the in cafe goat ##ed ##ing 山 ");
	FILE *out = create(resaved ? "tokenizer.json" : "vocab.txt");

	if (resaved) {
		fputs("{\"version\":\"1.0\",\"added_tokens\":[],\"normalizer\":{\"type\":\"BertNormalizer\",\"clean_"
		      "text\":true,"
		      "\"handle_chinese_chars\":true,\"lowercase\":true},\"pre_tokenizer\":{\"type\":"
		      "\"BertPreTokenizer\"},"
		      "\"model\":{\"type\":\"WordPiece\",\"unk_token\":\"[UNK]\",\"continuing_subword_prefix\":\"##\","
		      "\"max_input_chars_per_word\":100,\"vocab\":",
		      out);
		put_vocabulary(out);
		fputs("}}", out);
	}
	for (int id = 0; !resaved && id < piece_count; id++)
		fprintf(out, "%s\n", pieces[id]);
	fclose(out);
}

static void write_settings(bool is_bert)
{
	FILE *out = create("config.json");

	if (is_bert)
		fprintf(out,
		        "{\"architectures\": [\"BertForMaskedLM\"], \"model_type\": \"bert\", \"hidden_act\": "
		        "\"gelu\",\n"
		        " \"layer_norm_eps\": 1e-12, \"type_vocab_size\": 2, \"pad_token_id\": 0, "
		        "\"num_hidden_layers\": %d,\n"
		        " \"hidden_size\": %d, \"num_attention_heads\": %d, \"intermediate_size\": %d,\n"
		        " \"max_position_embeddings\": %d, \"vocab_size\": %d}\n",
		        LAYERS, WIDTH, HEADS, INNER, POSITIONS, piece_count);
	else
		fprintf(out,
		        "{\"architectures\": [\"GPT2LMHeadModel\"], \"model_type\": \"gpt2\", \"activation_function\": "
		        "\"gelu_new\",\n"
		        " \"layer_norm_epsilon\": 1e-05, \"n_layer\": %d, \"n_embd\": %d, \"n_head\": %d, "
		        "\"n_positions\": %d,\n"
		        " \"bos_token_id\": %d, \"eos_token_id\": %d, \"vocab_size\": %d}\n",
		        LAYERS, WIDTH, HEADS, POSITIONS, piece_count - 1, piece_count - 1, piece_count);
	fclose(out);
	out = create("tokenizer_config.json");
	fprintf(out, "{%s\"model_max_length\": %d}\n", is_bert ? "\"do_lower_case\": true, " : "", POSITIONS);
	fclose(out);
}

static void write_bert_files(void)
{
	write_bert_pieces();
	write_settings(true);
}

static void write_gpt2_files(void)
{
	write_gpt2_pieces();
	write_settings(false);
}

typedef struct {
	const char *name;
	const char *prefixes[2];   /* as published, and as resaved */
	void (*write_files)(void); /* NULL if checkpoints.bash writes all but the weights */
	void (*put_all)(void);
} Kind;

static const Kind kinds[] = {
	{"gpt2", {"", "transformer."}, write_gpt2_files, put_gpt2},
	{"bert", {"bert.", ""}, write_bert_files, put_bert},
	{"distilbert", {"distilbert.", ""}, write_bert_files, put_distilbert},
	{"roberta", {"roberta.", ""}, NULL, put_roberta},
	{"llama", {"model.", ""}, NULL, put_llama},
	{"bart", {"model.", ""}, NULL, put_bart},
	{"t5", {"", ""}, NULL, put_t5},
	{"flan-t5", {"", ""}, NULL, put_flan_t5},
	{"dense", {"", "transformer."}, NULL, put_dense},
};

int main(int argc, char **argv)
{
	const Kind *kind = kinds;

	while (argc >= 5 && kind < kinds + COUNT_OF(kinds) && strcmp(kind->name, argv[1]) != 0)
		kind++;
	if (argc < 5 || kind == kinds + COUNT_OF(kinds) || chdir(argv[2]) != 0) {
		fputs("usage: tiny_checkpoint KIND DIR F32|F16|BF16 published|resaved [CHANGE]...\n", stderr);
		return 2;
	}
	dtype = argv[3];
	resaved = strcmp(argv[4], "resaved") == 0;
	prefix = kind->prefixes[resaved];
	changes = argv + 5;
	if (kind->write_files)
		kind->write_files();
	else
		piece_count = SHARED_PIECES;
	if (asked("sharded"))
		write_shards(kind->put_all);
	else
		write_weights("model.safetensors", kind->put_all);
	return 0;
}
