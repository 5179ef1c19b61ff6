#!/usr/bin/env bats
# score's reading, report, warnings and statistics. score_metrics.bats has the values.
# shellcheck disable=SC2154 # bats sets stderr
load common

S='we fed the goats at dawn'

# lines FILE LINE...
lines() {
	printf '%s\n' "${@:2}" >"$1"
}

# warning HYP REF OPTION...: what score says about this pair.
warning() {
	printf '%s\t%s\n' "$1" "$2" | { score "${@:3}" >/dev/null; } 2>&1
}

@test "the report names each metric's variant, settings and references" {
	lines hyp "$S"
	run score -m bleu,rougeL --stem --ascii --digits 2 --hyp hyp hyp hyp
	same "${output//baleen:[0-9].[0-9].[0-9]/baleen}" "metric	value	signature
bleu	1.00	sacrebleu|order:4|smooth:exp|tok:13a|case:mixed|refs:2|baleen
rougeL	1.00	rouge-score|lcs:text|measure:f|tok:ascii|case:lower|stem:porter|refs:2|baleen"
}

@test "references come from files or fields alike, and fields may vary in number" {
	lines hyp 'we fed the goats' 'it rained'
	lines one "$S" 'then it rained'
	lines two 'we fed the hens' 'it snowed'
	gzip -k two
	same "$(paste hyp one two | score -m bleu,chrf,meteor)" "$(score -m bleu,chrf,meteor --hyp hyp one two.gz)"
	same "$(score --hyp hyp - two <one)" "$(score one two <hyp)"
	[[ $(printf 'a\tb\na\tb\tc\td\n' | score) == *'|refs:1-3|'* ]]
}

@test "only LF ends a line, and CRLF, a BOM and a missing last LF change nothing" {
	lines ref "$S"
	for hyp in 'we fed\rthe goats at dawn\n' 'we fed\xe2\x80\xa8the\xc2\xa0goats at\xe2\x80\xa9dawn\n' \
		"$S\r\n" "$S" "\xef\xbb\xbf$S\n"; do
		same "$(printf '%b' "$hyp" | score -m bleu,chrf,rouge2,coco-rougeL,conala-bleu ref | column value | uniq)" 1.000000
	done
}

@test "files that are empty, unequal, not UTF-8 or cut off upstream are refused" {
	lines one "$S"
	lines three a b c
	: >empty
	printf 'a\nb\xff\nc\n' >latin
	printf 'a\nb\n\0' >failed
	refuses 1 'one has 1 line, but three has 3$' score --hyp one three
	refuses 1 'three has 3 lines, but one has 1$' score --hyp three three one
	refuses 1 'one has 1 line, but empty has 0$' score --hyp one empty
	refuses 1 'empty is empty' score --hyp empty empty
	refuses 1 'latin:2: .*not UTF-8' score --hyp three latin
	refuses 1 'failed:3: an earlier stage failed' score --hyp failed three
	refuses 1 'missing: No such file' score --hyp one missing
}

@test "fields that could be misread are refused" {
	lines plain a b
	lines tabbed $'a\tx' b
	lines other $'a\ty' b
	refuses 1 'tabbed:2: expected a hypothesis, a tab and a reference' score --hyp tabbed
	refuses 1 'tabbed:1: found a tab' score --hyp tabbed plain
	refuses 1 'tabbed:1: found a tab' score --hyp plain tabbed
	refuses 1 'other:1: the references differ from those in tabbed' score --hyp tabbed --hyp other
}

@test "bad usage is refused before anything is read" {
	refuses 2 "unknown metric 'rouge'; there are: bleu .* rougeL " score -m bleu,rouge
	refuses 2 'named twice' score -m rougeL,rougel
	refuses 2 'exclude one another' score --lines --confidence
	refuses 2 'perplexity needs --model' score -m bleu,perplexity
	refuses 2 'tokens needs --model' score --tokens
	refuses 2 'bleu scores text, not a model' score --model none -m bleu
	refuses 2 'without --hyp' score --model none --hyp text
	refuses 2 'take no references' score -m distinct2 text
	refuses 2 'stdin can be only one' score - </dev/null
}

@test "it does not wait on a terminal" {
	run timeout 60 script -qec score /dev/null
	same "$status" 2
	[[ $output == *'on stdin or with --hyp'* ]]
}

@test "missing or mismatched WordNet files are an error" {
	lines pair $'quick\tfast'
	refuses 1 'nowhere/index.noun: No such file.*wordnet-base' score -m meteor --wordnet nowhere --hyp pair
	mkdir mixed
	ln -s /usr/share/wordnet/{index.*,data.*,*.exc} mixed
	ln -sf /usr/share/wordnet/data.verb mixed/data.adj
	refuses 1 'damaged, or come from different copies' score -m meteor --wordnet mixed --hyp pair
}

@test "--lines gives a row for each line, blank ones too, and for each system" {
	lines hyp "$S" '' 'it rained'
	lines ref "$S" 'no rain' 'then it rained'
	same "$(score --lines --digits 1 -m rouge1,bleu1 ref <hyp)" $'line\trouge1\tbleu1\n1\t1.0\t1.0\n2\t0.0\t0.0\n3\t0.8\t0.6'
	for metrics in rouge1 rouge1,cider-d; do
		same "$(score --lines --digits 1 -m $metrics --hyp hyp --hyp ref ref | awk 'NR > 5 { print $1, $2, $NF }')" \
			$'3 0.8 hyp\n3 1.0 ref'
	done
}

@test "--lines answers a line before the next one comes" {
	coproc score --lines -m rouge1 3>&-
	local scorer=$COPROC_PID to=${COPROC[1]} row
	printf 'a b\ta c\n' >&"$to"
	read -r -t 60 row <&"${COPROC[0]}"
	read -r -t 60 row <&"${COPROC[0]}"
	exec {to}>&-
	wait "$scorer"
	same "$row" $'1\t0.500000'
}

@test "it warns when one side alone is lower-cased or tokenised" {
	[[ $(warning 'we fed them.' 'We fed them.') == *'only the hypotheses look lower-cased'* ]]
	[[ $(warning 'We fed them.' 'we fed them.' -m chrf) == *'only the references look lower-cased'* ]]
	[[ $(warning 'We fed them .' 'We fed them.') == *'only the hypotheses look tokenised'* ]]
	[[ $(warning 'Yes, we did' 'Yes , we did' -m rouge1) == *'only the references look tokenised'* ]]
	same "$(warning 'we fed them.' 'We fed them.' --lowercase)" ''
	same "$(warning 'we fed them.' 'We fed them.' -m rouge1,meteor)" ''
	same "$(warning 'f ( a , b )' 'f(a, b)' -m conala-bleu)" ''
	same "$(warning 'we fed them .' 'yes , we did')" ''
}

@test "text scored against itself is never a silent 0" {
	[[ $(warning 'добрый вечер' 'добрый вечер' -m rouge1 --ascii) == *'rouge1 is 0 although line 1'*--ascii* ]]
	[[ $(warning 'good night' 'good night') == *'bleu is 0 although line 1'* ]]
	[[ $(warning 'добрый вечер' 'добрый вечер' -m rouge1 --ascii --lines) == *'rouge1 is 0 although line 1'* ]]
	same "$(warning 'fine day' 'fine day' --lines)" ''
	[[ $(warning "$S" "$S" -m cider-d) == *'a single line scores 0'* ]]
	same "$(warning '今天天气很好' '今天天气很好' -m bleu,chrf,rouge2)" ''
}

@test "it warns of a blank reference, and of lines ended by CR alone" {
	[[ $(warning a $'b\rc\td') == *'scored as one line'* ]]
	[[ $(warning "$S" "$S"$'\t ') == *'line 1 has a blank reference'* ]]
}

@test "the interval of a mean of coin tosses is the binomial's" {
	awk 'BEGIN { for (i = 0; i < 400; i++) print i % 2 ? "a\ta" : "a\tb" }' >pairs
	score -m rouge1,distinct1 --confidence --resamples 5000 <pairs >report
	near "$(column low <report | head -1)" '0.5 - 1.96 * 0.025' 0.004
	near "$(column high <report | head -1)" '0.5 + 1.96 * 0.025' 0.004
	same "$(tail -1 report | cut -f 4,5)" $'\t'
}

@test "the interval of sorted, rare matches is the binomial's, for odd and even numbers of lines" {
	local lines
	for lines in 255 1024 3001; do
		awk -v n="$lines" 'BEGIN { for (i = 0; i < n; i++) print i < 10 ? "a\ta" : "a\tb" }' >pairs
		score -m exact --confidence --resamples 25000 --digits 8 <pairs >report
		near "$(column low <report) * $lines" 4.5 0.51 # 2.7% to 2.9% of resamplings have 4 matches or fewer
		near "$(column high <report) * $lines" 16.5 0.51 # 2.5% to 2.7% have 17 or more
	done
}

@test "a seed fixes an interval, whatever else is scored" {
	seq 100 | awk '{ print "a b " $1 % 7 " c\ta " $1 % 3 " b " $1 % 5 }' >pairs
	same "$(score -m chrf -c --seed 0 <pairs | tail -1)" "$(score -m rougeL,chrf -c --seed 0 <pairs | tail -1)"
	[[ $(score -m chrf -c --seed 0 <pairs | column low) != "$(score -m chrf -c <pairs | column low)" ]]
}

@test "the paired test of wins and losses is the sign test, and a system does not differ from itself" {
	lines ref a a a a a a a a a a
	lines first a x x x x x x x a x
	lines second x a a a a a a a a x
	score -m rouge1 --resamples 100000 --hyp first --hyp second --hyp first ref >report
	same "$(column system <report | xargs)" 'first second first'
	mapfile -t p < <(column p_value <report)
	same "${p[0]}" ''
	near "${p[1]}" '2 * 9 / 256' 0.003 # 7 or more of 8 tosses fall alike
	same "${p[2]}" 1.000000
}

@test "a line too long for a subsequence is refused, while n-grams take it" {
	seq 400000 | paste -s -d ' ' >long
	refuses 1 'long:1: too long for rougeL: .* 1e\+11' score -m rougeL --hyp long long
	refuses 1 'too long for rougeW' score -m rougeW --hyp long long
	same "$(score -m bleu,chrf,rouge2,meteor --hyp long long | column value | uniq)" 1.000000
}

@test "scores stay right, in bounded memory, while new words keep coming" {
	[[ -n ${SANITIZED:-} ]] || ulimit -d 100000
	awk 'BEGIN { for (i = 0; i < 400000; i++) printf "quick %dcats x%d v%d\tfast %dcat y%d v%d\n", i, i, i, i, i, i }' |
		score -m rouge1,meteor --stem | column value >values
	near "$(head -1 values)" 0.5
	near "$(tail -1 values)" '0.75 * (1 - 0.5 * (2 / 3) ^ 3)'
}

# The values are those of KenLM's query, as natural logarithms.
@test "a model's perplexity counts line ends, with and without unknown words" {
	printf '%s\n' 'we fed the goats' 'we fed the hens' 'the goats ran' | ngram -n 2 --arpa >k.arpa 2>/dev/null
	lines text 'we fed the ducks'
	mapfile -t values < <(score --model k.arpa text | column value)
	near "${values[0]}" '3.0775578 * log(10) / 5' 1e-5
	near "${values[1]}" 4.125832 1e-5
	same "${values[2]} ${values[3]}" '0.800000 0.250000' # only "ducks" is missed
	near "${values[4]}" 2.472304 1e-5
	near "$(lines /dev/stdout a '' | score --model k.arpa --lines | column loss | tail -1)" '0.9736711 * log(10)' 1e-5
	score --model k.arpa --tokens text text >tokens
	same "$(tail -5 tokens | cut -f 1,2,4 | xargs)" '2 we 0 2 fed 0 2 the 0 2 ducks 1 2 </s> 0'
	near "$(column log_probability <tokens | paste -s -d +)" '2 * -3.0775578 * log(10)' 1e-4
	refuses 1 'is empty' score --model k.arpa /dev/null
}

@test "a neural model's loss and accuracy are those that training reported" {
	seq 200 | awk '{ print "we fed", $1 % 5, "goats at", $1 % 2 }' >text
	lines held 'we fed 3 goats at 4' 'we fed 1 goats'
	embed held >held.tensors
	embed text | train --epochs 1 --hidden 16 --threads 1 --valid held.tensors -o model >report
	score --model model --threads 1 -m loss,accuracy held | column value >values
	near "$(head -1 values)" "$(column valid_loss <report)" 1e-3
	near "$(tail -1 values)" "$(column valid_accuracy <report)" 1e-3
}

@test "the manual's examples run" {
	examples_of score.1 >examples
	bash -euo pipefail examples >report
	grep -q p_value report
}
