#!/usr/bin/env bats
# BART, T5, Llama, RoBERTa and DistilBERT, as tiny folders with random weights. tests/peers has the real ones.

load common
load checkpoints

export OMP_NUM_THREADS=1
TEXT=$'the cat sat on a mat\nNo, it did not.\na\nin 12 hats, then 3 more'
PAIRS=$(paste <(echo "$TEXT") <(tail -n +2 <<<"$TEXT" && head -n 1 <<<"$TEXT"))
LONG='a line that has far more pieces than the thirty-two positions of the context can hold, and then some more'
PAIRED=(bart t5 flan-t5)
KINDS=("${PAIRED[@]}" llama roberta distilbert)

records_for() {
	if [[ $1 == bart || $1 == *t5 ]]; then echo "$PAIRS"; else echo "$TEXT"; fi
}

# loss MODEL OPTION...: of stdin.
loss() {
	score -m loss --model "$@" 2>/dev/null | column value
}

# tune FOLDER OPTION...: on stdin, into the file `tuned`.
tune() {
	embed | train --init "$1" --dropout 0 --hold-out 0 --precision 32 -o tuned "${@:2}" >report
}

# set_key FOLDER KEY VALUE: the last of two keys in config.json counts.
set_key() {
	sed -i "\$s/}\$/, \"$2\": $3}/" "$1/config.json"
}

@test "each architecture gives the loss that transformers 5.27 gives, in every type and layout" {
	for expected in bart:6.39787 t5:5.89253 flan-t5:6.38900 llama:6.23890 roberta:6.40080 distilbert:5.45552; do
		kind=${expected%:*}
		tiny_checkpoint "$kind" "$kind"
		tiny_checkpoint "$kind" "$kind.other" BF16 resaved sharded
		near "$(records_for "$kind" | loss "$kind")" "${expected#*:}" 1e-4
		near "$(records_for "$kind" | BALEEN_KERNEL=blas loss "$kind.other" --threads 3)" "${expected#*:}" 1e-4
		near "$(records_for "$kind" | loss "$kind" --precision 16)" "${expected#*:}" 0.01
	done
}

@test "an encoder-decoder learns pairs, and beams on shared sources score what score does" {
	printf 'a b\tone two\nb a b a b a b a b a\tthree\nb\tfour five\n' >pairs
	for rate in bart:0.006 t5:0.01 flan-t5:0.006; do
		kind=${rate%:*}
		tiny_checkpoint "$kind" "$kind"
		tune "$kind" --lr "${rate#*:}" --epochs 400 --export "$kind.out" <pairs
		same "$(cut -f 1 pairs | gen tuned)" "$(cut -f 2 pairs)"
		same "$(cut -f 1 pairs | gen "$kind.out" --beam 3 --length-penalty 0 --threads 3)" "$(cut -f 2 pairs)"
		found=$(cut -f 1 pairs | gen tuned --beam 3 --length-penalty 0 --log-probs | awk -F '\t' '{ sum += $2 } END { print sum }')
		near "$found" "$(score --model tuned --tokens pairs | column log_probability | paste -sd +)" 1e-4
	done
}

@test "a source gets the same answer alone as among others, also past the decoder's context" {
	for kind in "${PAIRED[@]}"; do
		tiny_checkpoint "$kind" "$kind"
		run=(gen "$kind" --beam 3 --no-repeat 2 --min-tokens 40 --max-tokens 40)
		same "$("${run[@]}" <<<"$TEXT")" "$(while read -r line; do "${run[@]}" -p "$line"; done <<<"$TEXT")"
	done
}

@test "Llama decodes as it scores, past its context too, and learns pairs" {
	digits=$(printf '123456789%.0s' {1..5}) # text that has only one cut into pieces
	tiny_checkpoint llama llama
	tune llama --lr 0.02 --epochs 60 <<<"$digits"
	IFS=$'\t' read -r text found < <(gen tuned -p "$digits" --no-repeat 0 --min-tokens 40 --max-tokens 40 --log-probs)
	near "$found" "$(score --model tuned --tokens <<<"$text" | column log_probability | tail -n 41 | head -n 40 | paste -sd +)" 1e-3
	printf 'a\tone\nb\ttwo\n' | tune llama --lr 0.02 --epochs 100 --export out
	same "$(gen out -p b -p a)" $'two\none'
}

@test "a step's loss is the exact one in any number of passes, and the export is the same model" {
	for kind in "${KINDS[@]}"; do
		tiny_checkpoint "$kind" "$kind"
		for _ in {1..16}; do records_for "$kind"; done >records
		tune "$kind" --batch 64 --epochs 1 --lr 0.01 --export "$kind.out" <records
		near "$(column train_loss <report)" "$(loss "$kind" <records)" 1e-4
		holds "$(loss tuned <records) < $(loss "$kind" <records)"
		near "$(loss "$kind.out" <records)" "$(loss tuned <records)" 1e-5
	done
}

@test "the gradient of T5's position bias does not depend on the threads" {
	tiny_checkpoint t5 t5
	tune t5 --dropout 0.1 --threads 1 <<<"$PAIRS"
	mv tuned alone
	tune t5 --dropout 0.1 --threads 3 <<<"$PAIRS"
	cmp alone tuned
}

# learnt FOLDER OPTION...: the first three parts of the name of each weight that fine-tuning on $PAIRS changes.
learnt() {
	tune "$1" --epochs 0 <<<"$PAIRS"
	embed --dump tuned >before
	tune "$@" --lr 0.01 <<<"$PAIRS"
	embed --dump tuned | grep -vxFf before | grep ^weight | cut -f 2 | cut -d . -f 1-3 | uniq | xargs
}

@test "frozen layers count up through the encoder into the decoder, and BART's output bias never learns" {
	tiny_checkpoint bart bart
	tiny_checkpoint flan-t5 flan-t5
	[[ $(learnt bart) == 'shared.weight encoder.embed_positions.weight '*' decoder.layers.2' ]]
	same "$(learnt bart --freeze 3)" 'decoder.layers.1 decoder.layers.2'
	same "$(learnt flan-t5 --freeze 4)" 'decoder.block.2 decoder.final_layer_norm.gain lm_head.weight'
	[[ $(learnt flan-t5 --freeze 1) == 'encoder.block.1 encoder.final_layer_norm.gain decoder.block.0 '* ]]
	refuses 2 'the model has 5 layers' tune bart --freeze 6 <<<"$PAIRS"
}

@test "fine-tuning refuses a target that cannot be spelt, and a field that cannot be read" {
	tiny_checkpoint t5 t5
	tiny_checkpoint bart bart
	refuses 1 "training record 2: .* cannot spell '\{' in its target" tune t5 <<<$'a\tb\nan empty dict\tx = {}'
	[[ ! -e tuned ]]
	refuses 1 'held-out record 1: .* cannot spell' tune t5 --valid <(embed <<<$'a\tb < c') <<<$'a\tb'
	tune t5 --epochs 1 <<<$'x = {}\tan empty dict'
	tune t5 --epochs 1 <<<"$LONG"$'\ta'
	tune bart --epochs 1 <<<$'an empty dict\tx = {}'
	fits=$(printf 'x%.0s' {1..30})
	tune bart --epochs 1 <<<"$fits"$'\t'"$fits"
	refuses 1 'a field of 31 pieces, and the limit is 30' tune bart <<<"${fits}x"$'\ta'
	refuses 1 'a field of 31 pieces, and the limit is 30' tune bart <<<$'a\t'"${fits}x"
	refuses 1 'reads at most' score --model bart <<<"${fits}x"$'\ta'
	refuses 1 'bart learns from a source and its target' tune bart <<<"$TEXT"
}

@test "every word of a long text gets a vector, from the encoder if there are two stacks" {
	for kind in "${KINDS[@]}"; do
		tiny_checkpoint "$kind" "$kind" F32 published -decoder.layers -decoder.block -lm_head -vocab_
		embed --model "$kind" --dump <<<"$LONG" | column vector >vectors
		same "$(sort -u vectors | awk 'NF == 16 && $1 != 0' | wc -l)" "$(wc -w <<<"$LONG")"
		[[ $(embed --model "$kind" --layer 1 --dump <<<"$LONG" | column vector) != "$(<vectors)" ]]
		refuses 2 'the model has 2 layers' embed --model "$kind" --layer 3 --dump /dev/null
	done
}

@test "BERTScore reads RoBERTa, DistilBERT and BART up to their last position" {
	for kind in roberta distilbert bart; do
		tiny_checkpoint $kind $kind
		printf 'the cat\tthe cat\nthe cat\ta dog\n%s\t%s\n' "$LONG" "$LONG again" |
			score -m bertscore --model $kind --lines --digits 3 2>warning | column bertscore | xargs >scores
		[[ $(<scores) == '1.000 0.'???' 1.000' ]]
		grep -q 'only the first 30 pieces of 2 texts' warning
	done
	tiny_checkpoint t5 t5
	refuses 1 'BERTScore needs' score -m bertscore --model t5 <<<$'a\tb'
}

@test "generation_config.json says how a decoder starts, and an export keeps it" {
	tiny_checkpoint bart bart
	tiny_checkpoint bart plain
	set_key plain forced_bos_token_id null
	expected=$(loss plain <<<"$PAIRS")
	[[ $(loss bart <<<"$PAIRS") != "$expected" ]]
	echo '{"decoder_start_token_id": 2}' >bart/generation_config.json
	same "$(loss bart <<<"$PAIRS")" "$expected"
	echo '{"decoder_start_token_id": 1, "forced_bos_token_id": 7}' >bart/generation_config.json
	tune bart --epochs 0 --export out <<<"$PAIRS"
	near "$(loss out <<<"$PAIRS")" "$(loss bart <<<"$PAIRS")"
	near "$(loss tuned <<<"$PAIRS")" "$(loss bart <<<"$PAIRS")"
}

@test "a setting that cannot be followed is refused by name" {
	while IFS='|' read -r kind key value message; do
		rm -rf folder
		tiny_checkpoint "$kind" folder
		set_key folder "$key" "$value"
		refuses 1 "${message:-$key}" score --model folder /dev/null
	done <<-'EOF'
		llama|rope_scaling|{"type": "linear", "factor": 2}
		llama|rope_parameters|{"rope_type": "llama3"}|rope_parameters.rope_type
		llama|rope_interleaved|true
		llama|rope_theta|0
		llama|num_key_value_heads|3
		llama|head_dim|5|RoPE needs heads of even width
		llama|hidden_act|"mish"|activation 'mish'
		llama|attention_bias|true|q_proj.bias is missing
		llama|mlp_bias|true|gate_proj.bias is missing
		bart|normalize_before|true
		bart|decoder_attention_heads|3
		bart|forced_bos_token_id|299
		bart|decoder_start_token_id|[2, 0]
		t5|feed_forward_proj|"gated-tanh"|activation 'tanh'
		t5|relative_attention_max_distance|4
		t5|decoder_start_token_id|null
		t5|tie_word_embeddings|false|lm_head.weight is missing
		roberta|pad_token_id|30
		roberta|position_embedding_type|"relative_key"
		distilbert|n_heads|3
	EOF
	tiny_checkpoint bart bart F32 published own-embedding
	refuses 1 'only one embedding for encoder and decoder' score --model bart /dev/null
}
