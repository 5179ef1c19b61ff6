#!/usr/bin/env bats
# What gen does by default: where it ends, which repeats it lets pass, and what it tells the user.
load common
load models
load checkpoints

STORED=$BATS_TEST_DIRNAME/../stored
TINY=(--embedding 24 --hidden 24 --dropout 0 --input-dropout 0 --batch 8 --lr 0.01)

# bigrams: an ARPA file from lines of "word next probability", in which all else is as good as impossible.
bigrams() {
	awk '{ words[$1]; words[$2]; pairs[NR] = sprintf("%.7f\t%s %s", log($3) / log(10), $1, $2) }
		END { words["<unk>"]; for (word in words) count++
			printf "\\data\\\nngram 1=%d\nngram 2=%d\n\n\\1-grams:\n", count, NR
			for (word in words) printf "-12\t%s\t0\n", word
			print "\n\\2-grams:"; for (i = 1; i <= NR; i++) print pairs[i]; print "\n\\end\\" }'
}

loops() {
	awk -f "$BATS_TEST_DIRNAME/loops.awk" "$@"
}

# setting NAME ARGUMENT...
setting() {
	gen --show-config "${@:2}" | awk -F '\t' -v name="$1" '$1 == name { print $2 }'
}

circle() {
	bigrams <<-'END'
		<s> round 1
		round and 0.9
		round we 0.1
		and round 1
		we go 1
		go </s> 1
	END
}

@test "a loop is broken under every kind of search, and the log-probability stays the model's own" {
	circle >model
	for flags in '' '--beam 3' '--top-k 1' '--temperature 0.05'; do
		# shellcheck disable=SC2086
		same "$flags: $(gen model -p '' $flags 2>&1)" "$flags: round and round we go"
	done
	near "$(gen model -p '' --log-probs | cut -f 2)" 'log(0.9 * 0.1)' 1e-5
	# With a penalty of 1 for each word of the loop, the way out wins once that passes log(0.9 / 0.1) = 2.2.
	gen model -p '' --loop-penalty 1 --log-probs >out
	same "$(cut -f 1 out)" 'round and round and round we go'
	near "$(cut -f 2 out)" 'log(0.9 * 0.9 * 0.1)' 1e-5
}

@test "the rules can be turned off, and leave a true sample alone" {
	circle >model
	for flags in '--no-repeat 0' '--loop-penalty 0'; do
		# shellcheck disable=SC2086
		same "$(gen model -p '' $flags | wc -w)" 100
	done
	# The number of rounds is geometric, with mean 10 and deviation 9.5.
	near "$(gen model -p '' --temperature 1 -n 1000 --max-tokens 999 | grep -o round | wc -l) / 1000" 10 1
}

@test "a weak language model neither loops nor reaches the limit" {
	noise 400 9 12 5 | awk '{ for (i = 2; i <= NF; i += 2) $i = i % 4 ? "of" : "the"; print $0 " ." }' >text
	ngram --arpa -n 2 text >model 2>/dev/null
	seq 0 11 | sed 's/^/w/' >prompts
	same "$(gen model --no-repeat 0 prompts | loops | wc -l)" 12
	gen model prompts >out 2>errors
	same "$(loops out)$(<errors)" ''
	same "$(grep -c ' \.$' out)" 12
}

@test "a repeat that the prompt or the targets have is no loop" {
	circle >model
	same "$(gen model --no-prompt -p 'round and round and round' --max-tokens 4 2>/dev/null)" 'and round and round'
	for line in 'row row row your boat' 'la di da , la di da , la di da , la di da'; do
		printf "$line\\n%.0s" {1..40} | embed | train -m lstm "${TINY[@]}" --lr 0.03 --batch 4 --epochs 40 --hold-out 0 -o m >/dev/null
		same "$(gen m -p '' --loop-penalty 50)" "$line"
	done
}

# orders N: a translation word by word, of 6 to 8 different words and a stop; one in 30 has 2 words.
orders() {
	awk -v n="$1" 'BEGIN { x = 7; for (i = 0; i < n; i++) { source = target = ""; split("", used)
		for (left = i % 30 ? 6 + i % 3 : 2; left;) { x = x * 48271 % 2147483647
			if (!used[x % 20]++) { source = source "q" x % 20 " "; target = target "r" x % 20 " "; left-- } }
		print source ".\t" target "." } }'
}

@test "a translation may be shorter than the targets are, and repeats what its source repeats" {
	orders 1500 | embed | train "${TINY[@]}" --epochs 8 -o m >/dev/null
	same "$(setting min-tokens m) $(setting no-repeat m) $(setting free-repeat m) $(setting free-run m)" '0 0 3 0'
	same "$(gen m -p 'q3 q9 .')" 'r3 r9 .'
	printf '%s\n' 'q1 q2 q3 q4 q1 q2 q3 q4 .' 'q5 q6 q7 q5 q6 q7 .' >sources
	same "$(gen m --loop-penalty 50 sources)" "$(tr q r <sources)"
}

@test "text does not trail on after its stop, unless the targets or the source do" {
	for line in 'It rains .' 'It rains . and pours .'{,} {,'Go . '}{'We wait .','We wait . It pours .'{,}}; do
		printf "$line\\n%.0s" {1..10}
	done | embed | train -m lstm "${TINY[@]}" --lr 0.03 --epochs 30 --hold-out 0 -o m >/dev/null
	# No epoch changes the weights, so only what the targets have after their stops differs.
	while IFS='|' read -r rule targets expected; do
		embed <<<"$targets" | train --init m --epochs 0 --hold-out 0 -o again &>/dev/null
		same "$(setting after-stop again): $(gen again -p 'It rains' -p 'We wait' | paste -s -d /)" "$rule: $expected"
	done <<-'END'
		any|It rains . and pours .|It rains . and pours ./We wait . It pours .
		capital|It rains . It pours .|It rains ./We wait . It pours .
		end|It rains . )|It rains ./We wait .
	END
	same "$(gen again -p 'We wait' --beam 3) $(gen again -p 'We wait' --loop-penalty 0)" 'We wait . We wait . It pours .'
	same "$(gen again -p 'Go . We wait .' --no-prompt)" 'It pours .'
}

@test "a model of 0.1 loses its hard rules, and its limit follows the source" {
	model=$STORED/seq2seq.safetensors
	grep -q '"gen.min-tokens":"3","gen.no-repeat":"1"' "$model"
	same "$(setting min-tokens "$model") $(setting no-repeat "$model") $(setting max-ratio "$model")" '0 0 2'
	same "$(setting sentences "$STORED/extract.safetensors")" 1
	# Without the rules, this weak model never ends such a source.
	same "$(printf 'bob %.0s' {1..120} | gen "$model" --no-repeat 0 --min-tokens 100 2>/dev/null | wc -w)" 240
}

@test "the limit on tokens follows the targets, and outputs that it cuts are counted" {
	target=$(seq -s ' ' 130 | sed 's/[0-9]*/w&/g')
	printf "count\\t$target\\n%.0s" {1..16} | embed | train "${TINY[@]}" --lr 0.03 --batch 2 --epochs 20 --hold-out 0 -o m >/dev/null
	same "$(gen m -p count 2>&1)" "$target"
	refuses 0 '^gen: 2 of 3 outputs .* cut' gen m -p count -p '' -p count --max-tokens 120
	same "$(wc -w <<<"$output")" 240
	same "$(gen m -p count --min-tokens 3 --max-tokens 3 2>&1)" 'w1 w2 w3'
	same "$(setting max-tokens m) $(setting max-tokens m --min-tokens 300)" '260 300'
	same "$(setting max-tokens m --max-tokens 7) $(setting max-ratio m --max-tokens 7)" '7 0'
}

@test "the best output of a beam does not depend on how many are wanted" {
	bigrams >model <<-'END'
		<s> rain 1
		rain </s> 0.55
		rain fell 0.45
		fell all 1
		all night 1
		night </s> 1
	END
	for flags in '--beam 2' '--beam 40' '--beam 2 -n 2'; do
		# shellcheck disable=SC2086
		same "$(gen model -p '' $flags | sed -n 1p)" 'rain fell all night'
	done
	noise 300 6 15 3 | awk '{ NF = 1 + NR % 6; print }' | tee text | ngram --arpa -n 3 >model
	cut -d " " -f 1-2 text >prompts
	diff <(gen model --beam 4 prompts) <(gen model -n 4 prompts | sed -n "1~4p")
}

@test "a line feed and eos are one end, with the log-probability that score gives it" {
	tiny_checkpoint gpt2 gpt2
	gen gpt2 -p 'the cat' -n 300 --max-tokens 1 --length-penalty 0 --log-probs 2>/dev/null | grep -av -e -inf >out
	same "$(cut -f 1 out | sort | uniq -d)" ''
	cut -f 2 out | sort -c -g -r -s
	near "$(grep -a $'^the cat\t' out | cut -f 2)" "$(score --model gpt2 --tokens <<<'the cat' | column log_probability | tail -n 1)" 1e-4
}

@test "a name of many pieces may come twice, but pieces that loop are stopped" {
	tiny_checkpoint gpt2 gpt2
	# tune TEXT: a folder keeps no statistics, so no repeat is free on the targets' account.
	tune() {
		rm -rf tuned
		embed <<<"$1" | train --init gpt2 --lr 0.01 --dropout 0 --epochs 200 --hold-out 0 --export tuned -o /dev/null >/dev/null
	}
	tune 'x Bujwick, not Bujwick'
	same "$(gen tuned -p x --loop-penalty 50)" 'x Bujwick, not Bujwick'
	tune "$(printf 'z%.0s' {1..30})"
	[[ $(gen tuned -p z --loop-penalty 0 --min-tokens 60 --max-tokens 60) =~ z{50} ]]
	[[ ! $(gen tuned -p z --loop-penalty 50 --min-tokens 60 --max-tokens 60) =~ z{50} ]]
}

@test "white space at the end of a prompt changes nothing" {
	tiny_checkpoint gpt2 gpt2
	printf 'the cat%b\tid\n' '' ' ' '   ' '\xc2\xa0' ' \xe3\x80\x80' | gen gpt2 --max-tokens 6 --log-probs 2>/dev/null >out
	same "$(wc -l <out) $(uniq out | wc -l)" '5 1'
}

@test "a summary has no sentence twice, and copies do not vote for each other" {
	text='Click here to share. Floods closed the bridge. CLICK here, to share! The bridge opens after the floods. Click  here to share. Buses avoid the bridge.'
	same "$(gen textrank -p "$text")" 'Floods closed the bridge. The bridge opens after the floods. Buses avoid the bridge.'
	same "$(gen textrank --scores -p "$text" | cut -d ' ' -f 1,3,5)" '0.150000 0.150000 0.150000'
	same "$(gen lead -p "$text")" 'Click here to share. Floods closed the bridge. The bridge opens after the floods.'
	same "$(gen lead --words 5 -p 'Stop it. Stop it. Go on now please.')" 'Stop it. Go on now'
	same "$(gen lead -p 'Yes. Yes. Yes.' -p 'It is 1.5 m. It is 15 m.')" $'Yes.\nIt is 1.5 m. It is 15 m.'
}

# stories COVERING: two sentences tell the verdict in the same words, and one of three asides matters. A summary has
# either verdict and that aside if COVERING is 1, and both verdicts otherwise.
stories() {
	awk -v covering="$1" 'BEGIN { x = 3; print "text,summary"; for (i = 0; i < 300; i++) {
		x = x * 48271 % 2147483647; text = ""
		for (j = 0; j < 2; j++) text = text (verdict[j] = "The court has ruled v" i "x" j " w" i "x" j ".") " "
		for (j = 0; j < 3; j++) text = text (aside[j] = "Also a" i "x" j " b" i "x" j " c" i "x" j ".") " "
		print text "," (covering ? verdict[x % 2] " " aside[x % 3] : verdict[0] " " verdict[1]) } }'
}

@test "an extractor passes over a sentence that repeats a better one, only if that helps on held-out text" {
	text='The court has ruled p q. The court has ruled r s. Also a b c. Also d e f. Also g h i.'
	for case in '1 4 1' '0 0 2'; do
		read -r covering rule verdicts <<<"$case"
		stories "$covering" | tok --from csv -s -f text,summary | embed |
			train -m extract "${TINY[@]}" --epochs 2 --hold-out 0.3 -o m >/dev/null
		same "$(setting no-repeat m) $(gen m -p "$text" | grep -o court | wc -l)" "$rule $verdicts"
		same "$(gen m --no-repeat 0 -p "$text" | grep -o court | wc -l)" 2
	done
}

@test "a model among the prompts is named as one" {
	circle >model
	{ echo 'Made by hand.' && cat model; } | gzip >other.gz
	tiny_checkpoint gpt2 folder
	for second in model other.gz folder folder/model.safetensors "$STORED/rnn.safetensors"; do
		refuses 1 "$second is a model, not text" gen model "$second"
	done
	refuses 1 'stdin is a model, not text' gen lead <"$STORED/rnn.safetensors"
	refuses 2 'takes one model' gen model other.gz -p round
	same "$(printf '%s\n' "\\data\\" ngrams | gen lead | wc -l)" 2
}

@test "--show-config prints what would apply, and reads no prompts" {
	circle >model
	same "$(gen model --show-config -n 3 --no-repeat 2 <&- | xargs)" "setting value beam 3 length-penalty 1 coverage 0 \
minimum-risk off temperature 0 top-k 0 top-p 1 min-tokens 0 max-tokens 100 max-ratio 0 no-repeat 2 loop-penalty 0 \
novel-penalty 0 free-repeat 3 free-run 0 paired-brackets off after-stop any"
	same "$(gen textrank --show-config --words 9 | xargs)" 'setting value words 9 no-repeat 0'
}
