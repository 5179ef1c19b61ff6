#!/usr/bin/env bats
# Pretrained models at 8 bits.

load common
load checkpoints

TEXT='the cat sat on a mat'

@test "every family stays close to 32 bits at 8" {
	for family in gpt2 llama bart t5 flan-t5 bert roberta distilbert; do
		tiny_checkpoint $family $family
		record=$TEXT
		[[ $family != *t5 && $family != bart ]] || record+=$'\ta cat sat'
		for bits in 32 8; do
			score --model $family -m loss --digits 6 --precision "$bits" <<<"$record" 2>/dev/null | column value >"loss$bits"
		done
		near "$(<loss8)" "$(<loss32)" 0.2
	done
}

# The prompts are longer than their share of a pass, and the model's context is made long enough for them.
@test "a line's output at 8 bits depends neither on its batch nor on the threads" {
	[[ $(uname -m) == x86_64 ]] && grep -q avx2 /proc/cpuinfo || skip 'needs AVX2'
	tiny_checkpoint llama llama
	sed -i 's/"max_position_embeddings": 32/"max_position_embeddings": 999/' llama/config.json
	for first in {1..9}; do
		seq -s ' ' "$first" 140
	done >prompts
	run=(gen llama --precision 8 --no-prompt --min-tokens 5 --max-tokens 5 --log-probs)
	"${run[@]}" --threads 2 prompts >together
	while read -r prompt; do
		"${run[@]}" --threads 1 -p "$prompt"
	done <prompts | cmp - together
}
