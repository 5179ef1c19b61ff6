# Tiny Hugging Face folders, so that no test needs a download.

# tiny_checkpoint gpt2|bert DIR [F32|F16|BF16] [published|resaved] [CHANGE]...
#
# 2 layers of width 16, 2 heads, 32 positions, and a vocabulary that covers any ASCII text, mostly a character a piece.
# The weights are random, but exactly the same in every type and layout, so all must give the same results.
#
#              published                                       resaved
# both         unaligned data; no tokenizer.json               tokenizer.json
# gpt2         no prefix; h.N.attn.bias masks                  transformer.; lm_head.weight
# bert         bert.; gamma and beta; two unused heads         no prefix; decoder.weight; I64 position_ids
#
# A change is `sharded`, for two files and an index; `own-head`, for an output layer that is not the embedding;
# `own-bias`, for a decoder.bias that is not cls.predictions.bias; or -NAME, to leave out the tensors that start so.
# The kind `dense` is only the weights of a sentence encoder's Dense module, from 16 numbers to 8.
tiny_checkpoint() {
	local program=$BATS_FILE_TMPDIR/tiny_checkpoint
	[[ -x $program ]] || cc -D_GNU_SOURCE -o "$program" "$BATS_TEST_DIRNAME/tiny_checkpoint.c"
	mkdir -p "$2"
	"$program" "$1" "$2" "${3:-F32}" "${4:-published}" "${@:5}"
}
