#!/usr/bin/env bats
# The forms of score's report, the paired bootstrap, and BERTScore's rescaling.
# shellcheck disable=SC2154 # bats sets stderr
load common
load checkpoints

# Of 10 lines, `first` has 2 right and `second` 8.
systems() {
	printf '%s\n' a a a a a a a a a a >ref
	printf '%s\n' a x x x x x x x a x >first
	printf '%s\n' x a a a a a a a a x >second
}

@test "--percent scales shares and their intervals, and no other figure" {
	systems
	same "$(score -m exact,wer --percent --hyp first ref | column value | xargs)" '20.00 80.00'
	same "$(score -m exact --percent --digits 0 -l --hyp first ref | sed -n 2p)" $'1\t100'
	same "$(score -m exact --percent -c --hyp first ref | tail -1 | cut -f 4,5)" $'0.00\t50.00'
	[[ $(score -m exact --percent --hyp first --hyp second ref | column p_value | tail -1) == 0.0[67][0-9][0-9] ]]
	printf 'a b\ta b\nc d\tc d\n' >pairs
	same "$(score -m nist,cider-d --percent <pairs | column value | xargs)" '2.00 5.00'
	ngram -n 2 --arpa first >model.arpa 2>/dev/null
	same "$(score --model model.arpa -m loss,perplexity,bits-per-byte --percent ref)" \
		"$(score --model model.arpa -m loss,perplexity,bits-per-byte --digits 2 ref)"
}

@test "--by-system has the same figures, in a row for each system, and signatures on stderr" {
	systems
	score -m exact,bleu1 -c --details --hyp first --hyp second ref >long
	score -m exact,bleu1 -c --details --hyp first --hyp second ref --by-system >wide 2>signatures
	same "$(head -1 wide | xargs)" "system exact exact.low exact.high exact.p_value bleu1 bleu1.low bleu1.high bleu1.p_value \
bleu1.p1 bleu1.bp bleu1.ratio bleu1.hyp_len bleu1.ref_len"
	same "$(tail -1 wide | xargs)" "second $(grep second long | cut -f 2,4,5,7 | xargs)"
	same "$(cut -d ' ' -f 3 signatures)" "$(column signature <long | head -2)"
	refuses 2 'by-system and --lines exclude' score --by-system --lines
}

@test "--json writes each row as an object, whatever a file is called" {
	systems
	cp first $'a"\\\t\xff'
	same "$(score -m exact --json --digits 1 --hyp first ref | sed 's/|.*"/"/')" '{"metric":"exact","value":0.2,"signature":"whole-line"}'
	same "$(score -m exact --json --digits 1 --by-system --hyp $'a"\\\t\xff' --hyp ref ref | sed 's/,"exact.sig.*//' | head -1)" \
		'{"system":"a\"\\\t�","exact":0.2,"exact.p_value":null'
	same "$(score -m exact,wer --json -l --digits 0 --hyp first ref | tok --from jsonl -f line,wer | sed -n 2p)" $'2\t1'
	ngram -n 2 --arpa first >model.arpa 2>/dev/null
	[[ $(echo '"' | score --model model.arpa --tokens --json) == '{"line":1,"token":"\"","log_probability":-'*',"unknown":1}'* ]]
}

# With 2 wins and 1 loss among 10 lines, a resampling's wins less losses are a sum of 10 steps of 1, -1 or 0.
@test "the paired bootstrap is a trinomial's tail, and a system does not differ from itself" {
	local tail
	systems
	printf '%s\n' x a a x x x x x a x >better
	tail=$(awk 'BEGIN {
		p[0, 0] = 1
		for (n = 1; n <= 10; n++)
			for (d = -n; d <= n; d++) p[n, d] = 0.2 * p[n - 1, d - 1] + 0.1 * p[n - 1, d + 1] + 0.7 * p[n - 1, d]
		for (d = 1; d <= 10; d++) mean += d * (p[10, d] + p[10, -d])
		for (d = 1; d <= 10; d++) if (d - mean >= 1) tail += p[10, d] + p[10, -d]
		print tail
	}')
	score -m exact --paired-bootstrap --resamples 100000 --hyp first --hyp better --hyp first ref >report
	near "$(column p_value <report | sed -n 2p)" "$tail" 0.004
	same "$(column p_value <report | sed -n 3p)" 1.000000
	grep -q '|test:bootstrap|' report
	refuses 2 'needs two --hyp' score --paired-bootstrap --hyp first ref
}

# 130 lines fill two of the test's 64-bit words and start a third. Only 8, spread over all three, differ.
@test "randomisation swaps every line of a longer file" {
	seq 130 | sed 's/.*/a/' >ref
	sed '1s/a/x/; 9s/a/x/; 64s/a/x/; 65s/a/x/; 100s/a/x/; 128s/a/x/; 130s/a/x/' ref >first
	sed '129s/a/x/' ref >second
	near "$(score -m bleu1 --resamples 100000 --hyp first --hyp second ref | column p_value | tail -1)" '2 * 9 / 256' 0.003
}

@test "--rescale maps the layer's baseline for the measure to 0, and keeps 1" {
	tiny_checkpoint bert bert
	printf 'the cat sat\tthe cat sat\nthe cat\ta mat\n' >pairs
	printf '%s\n' LAYER,P,R,F 0,0.1,0.2,0.3 1,0.25,0.5,0.75 >baseline
	local run=(score -m bertscore --model bert --layer 1 --hyp pairs) plain measure
	for measure in precision:0.25 recall:0.5 f:0.75; do
		plain=$("${run[@]}" --measure "${measure%:*}" | column value)
		near "$("${run[@]}" --measure "${measure%:*}" --rescale baseline | column value)" "($plain - ${measure#*:}) / (1 - ${measure#*:})" 1e-5
	done
	[[ $("${run[@]}" --rescale baseline) == *'|layer:1|baseline:0.75|'* ]]
	refuses 1 'has no baseline for layer 1' "${run[@]}" --rescale <(head -2 baseline)
	refuses 1 'pairs is not one of bert-score' "${run[@]}" --rescale pairs
	refuses 1 ':3: expected a layer and three baselines' "${run[@]}" --rescale <(sed 's/0.75/1/' baseline)
	refuses 2 'rescale applies only to BERTScore' score --rescale baseline
}
