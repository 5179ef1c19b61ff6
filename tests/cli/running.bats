#!/usr/bin/env bats
# Running text: score --running and --after.
load common
load models

STORED=$BATS_TEST_DIRNAME/../stored

# last_line_cost ARGUMENT...: the nats of the last line of stdin.
last_line_cost() {
	score --tokens "$@" | awk -F '\t' '$1 != line { line = $1; nats = 0 } { nats -= $3 } END { print nats }'
}

@test "the next token's probabilities sum to 1, so no token has a say in its own" {
	noise 80 6 5 1 >text
	embed text | train "${SMALL[@]}" --epochs 1 -o network >/dev/null
	ngram -n 2 --arpa text >arpa 2>/dev/null
	for model in network arpa; do
		for next in w{0..4} unknown ''; do
			{ noise 20 6 5 2 && noise 3 6 5 1 && echo "w1 w2 $next"; } |
				score --model $model --after text --tokens --digits 8 | awk -F '\t' '$1 == 24 && ++token == 3 { print $3 }'
		done >logarithms
		near "$(awk '{ total += exp($1) } END { print total }' logarithms)" 1 5e-3 # a network gives bos a little
	done
}

@test "a line's score depends on no later line, and not on the threads" {
	small_train --epochs 1 -o m >/dev/null
	facts 300 | tac >text
	score --model m --running --lines -m loss,accuracy text >whole
	head -n 140 text | score --model m --running --lines -m loss,accuracy --threads 2 | cmp - <(head -n 141 whole)
}

@test "a line gains from the lines before it only on request" {
	noise 300 8 60 1 | embed | train "${SMALL[@]}" --epochs 1 -o m >/dev/null
	for _ in 1 2 3 4 5 6; do noise 10 8 60 2; done >text
	local alone
	alone=$(tail -n 1 text | last_line_cost --model m)
	near "$(last_line_cost --model m <text)" "$alone" 1e-3
	holds "$(last_line_cost --model m --running <text) < 0.2 * $alone"
	holds "$(value accuracy --model m --running text) > 0.7"
	score --model m --running -m loss text | grep -F '|model:m|text:running|'
}

@test "a text with nothing to learn from costs about what its lines do" {
	noise 300 8 60 1 | ngram -n 1 --arpa >m 2>/dev/null
	noise 300 8 60 2 >text
	holds "$(value loss --model m --running text) < 1.01 * $(value loss --model m text)"
}

@test "--after follows an earlier draft through changes of every third word" {
	noise 400 12 300 1 >draft
	ngram -n 1 --arpa draft >m 2>/dev/null
	sed -n 100,200p draft | awk '{ $3 = "w1"; $6 = $6 " w2"; $9 = ""; print }' >text
	holds "$(value loss --model m --after draft text) < 0.6 * $(value loss --model m --running text)"
	score --model m --after draft -m loss text | grep -F '|model:m|after:draft|'
}

@test "a closed vocabulary still leaves its unknown words out" {
	facts 50 | ngram -n 2 --arpa 2>/dev/null | awk '/<unk>/ { next } sub(/^ngram 1=/, "") { $0 = "ngram 1=" $0 - 1 } 1' >m
	printf 'ann , a zebra\n%.0s' {1..9} | score --model m --running --tokens | awk '$2 == "zebra" { print $3 }' | uniq >costs
	same "$(<costs)" -inf
}

@test "running text is refused where it means nothing" {
	echo a >text
	refuses 2 'running needs --model' score --running <text
	refuses 2 'after needs --model' score --after earlier <text
	refuses 2 'needs a language model' score --model "$STORED/seq2seq.safetensors" --running text
	refuses 2 'tok --whole' score --model "$STORED/gpt2.safetensors" --running text
	refuses 2 'both be stdin' score --model "$STORED/canblwo.safetensors" --after - <text
	refuses 1 'missing' score --model "$STORED/canblwo.safetensors" --after missing text
	printf 'a\nb\tc\n' >fields
	refuses 1 'fields:2: too many fields' score --model "$STORED/canblwo.safetensors" --after fields text
}
