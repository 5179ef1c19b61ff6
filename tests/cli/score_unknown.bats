#!/usr/bin/env bats
# How score treats the words that a model lacks, and bits per byte.
# shellcheck disable=SC2154 # bats sets stderr
load common

# arpa LINE...: a bigram model of "hens" and "lay", with any further 1-grams.
arpa() {
	printf '%s\n' "\\data\\" "ngram 1=$((4 + $#))" 'ngram 2=2' '\1-grams:' '-99 <s> -0.25' '-0.7 </s>' \
		'-0.4 hens -0.5' '-0.9 lay' "$@" '\2-grams:' '-0.1 <s> hens' '-0.2 hens lay' "\\end\\"
}

# value TEXT MODEL METRIC
value() {
	echo "$1" | score --model "$2" -m "$3" 2>/dev/null | column value
}

# said TEXT MODEL
said() {
	echo "$1" | { score --model "$2" -m perplexity >/dev/null; } 2>&1
}

# The cost in nats of spelling "ab", by the manual's rule: its first letter, its second, and its end.
AB='-log(6 / 7 * 0.45 / 26) - log(6 / 7 * (0.8 + 0.2 * 0.45) / 26) - log(1 / 7)'

@test "a model without <unk> leaves unknown words out, and says how many" {
	arpa >closed
	arpa '-99 <unk>' >zero
	for model in closed zero; do
		near "$(value 'hens ab lay' $model perplexity)" '10 ^ ((0.1 + 0.9 + 0.7) / 3)' 1e-5
		near "$(value 'hens ab lay' $model word-loss)" 'log(10) * (0.1 + 0.9 + 0.7) / 3' 1e-5
		[[ $(said 'hens ab lay' $model) == *'1 of 3 words are unknown, and left out'* ]]
	done
	same "$(said 'hens lay' closed)" ''
	[[ $(echo ab | score --model closed -m loss) == *'|unknown:left-out|'* ]]
	same "$(echo ab | score --model closed --tokens | column log_probability | head -1)" -inf
}

@test "bits per byte is the model's code with the spelling of unknown words" {
	arpa '-1.5 <unk>' >open
	arpa >closed
	near "$(value 'hens lay' open bits-per-byte)" 'log(10) * (0.1 + 0.2 + 0.7) / log(2) / 9' 1e-5
	near "$(value 'hens ab' open bits-per-byte)" "(log(10) * (0.1 + 0.5 + 1.5 + 0.7) + $AB) / log(2) / 8" 1e-5
	# The flags known, unknown and known have the chances 1/2, 1/4 and 1/2.
	near "$(value 'hens ab' closed bits-per-byte)" "((log(10) * (0.1 + 0.7) + $AB) / log(2) + 4) / 8" 1e-5
}

@test "text that a model cannot read is named, and costs more bits" {
	arpa '-0.01 <unk>' >model
	sed 's/hens/HENS/; s/lay/LAY/' model >capitals
	text='lay lay hens hens'
	holds "$(value "${text^^}" model perplexity) < $(value "$text" model perplexity)"
	holds "$(value "${text^^}" model bits-per-byte) > 2 * $(value "$text" model bits-per-byte)"
	[[ $(said "${text^^}" model) == *'4 of 4 words are unknown'*'another case'*bits-per-byte* ]]
	[[ $(said "$text" capitals) == *'another case'* ]]
	[[ $(said "$text $text $text $text lay." model) == *'1 of 17 words'*punctuation* ]]
	[[ $(said 'куры несутся' model) == *'2 of 2 words are unknown; loss'* ]]
	same "$(said "$text $text $text $text eggs" model)" ''
}

@test "a model that ignores case pays for capitals" {
	bert=$BATS_TEST_DIRNAME/../stored/bert.safetensors
	same "$(value 'The tHE' "$bert" loss)" "$(value 'the the' "$bert" loss)"
	# Two flags cost the same whether both are set or neither. "The" then takes 1 bit, and "tHE" 4.
	near "$(value 'The tHE' "$bert" bits-per-byte)" "$(value 'the the' "$bert" bits-per-byte) + 5 / 8" 1e-5
}
