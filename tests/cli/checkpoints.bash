# Tiny Hugging Face folders, so that no test needs a download.

# shellcheck source=tests/cli/tokenizers.bash
source "$(dirname "${BASH_SOURCE[0]}")/tokenizers.bash"

# tiny_checkpoint gpt2|bert|roberta|distilbert|llama|bart|t5|flan-t5 DIR [F32|F16|BF16] [published|resaved] [CHANGE]...
#
# 2 layers of width 16, 2 heads, 32 positions, and a vocabulary that covers any ASCII text, mostly a character a piece.
# The weights are random, but exactly the same in every type and layout, so all must give the same results.
#
#              published                                       resaved
# both below   unaligned data; no tokenizer.json               tokenizer.json
# gpt2         no prefix; h.N.attn.bias masks                  transformer.; lm_head.weight
# bert         bert.; gamma and beta; two unused heads         no prefix; decoder.weight; I64 position_ids
#
# The other kinds lose their prefix when resaved. Wherever two of their sizes may differ, they do: see tiny_config.
#
# A change is `sharded`, for two files and an index; `own-head`, for an output layer that is not the embedding;
# `own-bias`, for a decoder.bias that is not cls.predictions.bias; `own-embedding`, for a BART whose encoder has
# another than its decoder; or -NAME, to leave out the tensors that start so.
# The kind `dense` is only the weights of a sentence encoder's Dense module, from 16 numbers to 8.
tiny_checkpoint() {
	local program=$BATS_FILE_TMPDIR/tiny_checkpoint
	[[ -x $program ]] || cc -D_GNU_SOURCE -o "$program" "$BATS_TEST_DIRNAME/tiny_checkpoint.c"
	mkdir -p "$2"
	"$program" "$1" "$2" "${3:-F32}" "${4:-published}" "${@:5}"
	case $1 in
	roberta | bart) tiny_tokenizer roberta "$2" ;;
	llama) tiny_tokenizer smollm "$2" ;;
	t5 | flan-t5) tiny_tokenizer t5 "$2" ;;
	distilbert) ;;
	*) return ;;
	esac
	echo "{$(tiny_config "$1")}" >"$2/config.json"
}

# tiny_config KIND: the members of its config.json.
tiny_config() {
	local t5='"model_type": "t5", "d_model": 16, "num_layers": 2, "num_heads": 2, "d_kv": 6, "d_ff": 24, "n_positions": 32,
		"relative_attention_num_buckets": 8, "relative_attention_max_distance": 20, "decoder_start_token_id": 0,
		"eos_token_id": 1, "pad_token_id": 0, "vocab_size": 300'
	case $1 in
	roberta)
		echo '"model_type": "roberta", "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2,
		"intermediate_size": 64, "max_position_embeddings": 34, "type_vocab_size": 1, "layer_norm_eps": 1e-05,
		"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2, "vocab_size": 300'
		;;
	distilbert)
		echo '"model_type": "distilbert", "dim": 16, "n_layers": 2, "n_heads": 2, "hidden_dim": 64,
		"max_position_embeddings": 32, "vocab_size": 117'
		;;
	llama)
		echo '"model_type": "llama", "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4,
		"num_key_value_heads": 2, "head_dim": 6, "intermediate_size": 24, "max_position_embeddings": 32, "rope_theta": 100,
		"rope_scaling": null, "tie_word_embeddings": true, "bos_token_id": 0, "eos_token_id": 0, "vocab_size": 300'
		;;
	bart)
		echo '"model_type": "bart", "d_model": 16, "encoder_layers": 2, "encoder_attention_heads": 2, "encoder_ffn_dim": 64,
		"decoder_layers": 3, "decoder_attention_heads": 4, "decoder_ffn_dim": 24, "max_position_embeddings": 32,
		"scale_embedding": false, "decoder_start_token_id": 2, "forced_bos_token_id": 0, "bos_token_id": 0,
		"pad_token_id": 1, "eos_token_id": 2, "vocab_size": 299'
		;;
	t5) echo "$t5" ;;
	flan-t5) echo "$t5"', "num_decoder_layers": 3, "feed_forward_proj": "gated-gelu", "tie_word_embeddings": false' ;;
	esac
}
