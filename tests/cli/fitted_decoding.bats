#!/usr/bin/env bats
# The decoding that train fits for seq2seq: coverage, minimum risk and the penalty for novel words.
load common
load models

QUICK=(--embedding 24 --hidden 32 --dropout 0 --input-dropout 0 --word-dropout 0 --lr 0.01 --epochs 8)

# listings N SEED: facts and a sentence, which has the fact about dogs only two times in five.
listings() {
	awk -v n="$1" -v x="$2" 'function draw(k) { x = x * 48271 % 2147483647; return x % k }
	BEGIN {
		for (i = 0; i < n; i++) {
			name = "inn" draw(40); town = "town" draw(40); dogs = draw(2); is_told = draw(5) < 2
			print name, town, (dogs ? "pets" : "quiet") "\t" name " lies in " town (dogs && is_told ? " and takes dogs" : "") " ."
		}
	}'
}

# phrases N SEED: a made-up language. A common word has its translation, a rare one has nothing to go by, and a name is kept.
phrases() {
	awk -v n="$1" -v x="$2" 'function draw(k) { x = x * 48271 % 2147483647; return x % k }
	function word(letters, text, i) { for (i = 0; i < 5; i++) text = text substr(letters, 1 + draw(length(letters)), 1); return text }
	BEGIN {
		split("hund katze vogel fisch", de); split("dog cat bird fish", en)
		for (i = 0; i < n; i++) {
			k = 1 + draw(4); name = "Z" word("aeiklmnost"); kind = draw(18)
			print de[k] " sieht " (kind < 2 ? name : word("aeiklmnost")) "\t" en[k] " sees " (kind < 2 ? name : word("aeiklmnost"))
		}
	}'
}

setting() {
	gen "$1" --show-config | awk -F '\t' -v name="$2" '$1 == name { print $2 }'
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	listings 3000 1 | embed >listings.tensors
	train "${QUICK[@]}" -o inns listings.tensors >/dev/null
}

@test "coverage brings in a fact that the model would leave out, and only where the source has it" {
	listings 40 2 | cut -f 1 >sources
	gen "$BATS_FILE_TMPDIR/inns" --beam 6 --length-penalty 0 --minimum-risk off --coverage 0 sources >plain
	gen "$BATS_FILE_TMPDIR/inns" --beam 6 --length-penalty 0 --minimum-risk off --coverage 4 sources >covered
	holds "$(grep -c dogs plain) < $(grep -c pets sources) / 2"
	same "$(grep -n dogs covered | cut -d: -f1)" "$(grep -n pets sources | cut -d: -f1)"
}

@test "minimum risk chooses the output that score's chrF says it should" {
	search=(--beam 4 --length-penalty 0 --no-repeat 0 --precision 32)
	train "${QUICK[@]}" --epochs 1 --lr 0.003 -o m "$BATS_FILE_TMPDIR/listings.tensors" >/dev/null
	changed=0
	for source in 'inn1 town2 pets' 'inn3 pets' 'town4' 'pets' 'quiet pets' 'inn5 inn6 town7' 'town1 town2 pets'; do
		gen m "${search[@]}" --minimum-risk off -n 4 --log-probs -p "$source" >beam
		awk -F '\t' '{ text[NR] = $1 } END { for (i = 1; i <= 4; i++) for (j = 1; j <= 4; j++) print text[i] "\t" text[j] }' beam |
			score -m chrf --lines --digits 8 2>/dev/null | column chrf >likeness
		expected=$(awk -F '\t' 'NR == FNR { text[NR] = $1; weight[NR] = exp($2 / 2); next } { chrf[FNR] = $1 }
			END { for (i = 1; i <= 4; i++) { sum = 0; for (j = 1; j <= 4; j++) sum += weight[j] * (chrf[4 * i + j - 4] + chrf[4 * j + i - 4])
				if (sum > best) { best = sum; at = i } }; print text[at] }' beam likeness)
		same "$(gen m "${search[@]}" --minimum-risk on -p "$source")" "$expected"
		[[ $expected == "$(head -n 1 beam | cut -f 1)" ]] || changed=$((changed + 1))
	done
	holds "$changed > 0"
}

@test "a translation gets pieces, invents no word, copies names, and reports the model's own probability" {
	phrases 2000 1 >pairs
	embed pairs | train "${QUICK[@]}" -o m >/dev/null
	embed --dump m | grep -c '▁'
	phrases 120 2 | cut -f 1 >sources
	novel() { awk 'NR == FNR { seen[$NF]; next } $NF !~ /^Z/ && !($NF in seen)' pairs - | wc -l; }
	holds "$(gen m --beam 1 --novel-penalty 0 sources | novel) > 20"
	same "$(gen m --beam 1 --novel-penalty 10 sources | novel)" 0
	holds "$(gen m sources | novel) < 3"
	grep Z sources | paste - <(grep Z sources | gen m) | awk '{ kept += $3 == $6 } END { exit kept < 0.8 * NR }'
	paste <(gen m --beam 1 --novel-penalty 0 --log-probs sources) <(gen m --beam 1 --novel-penalty 0.02 --log-probs sources) |
		awk -F '\t' '$1 == $3 { alike++; wrong += ($2 - $4) ^ 2 > 1e-8 } END { exit wrong || alike < NR / 2 }'
}

@test "the penalty for novel words is left off where new words are the task" {
	phrases 2000 1 | awk '{ print $3 "\t" $3 "ed" }' | embed | train "${QUICK[@]}" -o m >/dev/null
	same "$(setting m novel-penalty)" 0
	same "$(gen m -p kalmo)" kalmoed
}

@test "brackets close in order if the targets' do" {
	# The source does not say how deep the target nests, nor in which brackets.
	noise 2000 6 50 1 | awk '{ text = $1; for (i = 2; i <= 6; i++) if ($i ~ /[0-5]$/) text = $i ~ /[0-2]$/ ? "( " text " )" : "[ " text " ]"; print $1, "n" NR % 97 "\t" text }' >pairs
	embed pairs | train "${QUICK[@]}" --epochs 6 --hidden 4 -o m >/dev/null
	unpaired() { head -n 300 pairs | cut -f 1 | gen m --top-k 4 "$@" | tr -cd '][()\n' | sed -E ':again; s/\(\)|\[\]//; t again' | grep -c . || :; }
	holds "$(unpaired --loop-penalty 0) > 30"
	holds "$(unpaired --loop-penalty 20) < 3"
}

@test "a little more training keeps the fitted decoding, and may write its new words" {
	printf 'inn1 town1 boats\tinn1 hires boats .\n%.0s' {1..60} | embed | train --init "$BATS_FILE_TMPDIR/inns" --hold-out 0 --lr 0.02 -o m >/dev/null
	for name in beam coverage novel-penalty; do
		same "$(setting m $name)" "$(setting "$BATS_FILE_TMPDIR/inns" $name)"
	done
	same "$(gen m --beam 1 --novel-penalty 50 -p 'inn1 town1 boats')" 'inn1 hires boats .'
}

@test "a model with no fit is greedy, refuses what needs one, and can be fitted later" {
	train "${QUICK[@]}" --fit-decoding off -o m "$BATS_FILE_TMPDIR/listings.tensors" >/dev/null
	same "$(setting m beam) $(setting m coverage) $(setting m novel-penalty)" '1 0 0'
	refuses 2 '--coverage needs a seq2seq model whose decoding' gen m --beam 2 --coverage 1 -p inn1
	refuses 2 '--novel-penalty needs a seq2seq model' gen m --novel-penalty 1 -p inn1
	refuses 2 '--coverage needs a beam' gen "$BATS_FILE_TMPDIR/inns" --beam 1 --coverage 1 -p inn1
	train --init m --epochs 0 --fit-decoding on -o later "$BATS_FILE_TMPDIR/listings.tensors" >/dev/null
	same "$(setting later novel-penalty)" 10
}

@test "label smoothing leaves a certain word the probability that it asks for" {
	printf 'a\tb c d e f g\n%.0s' {1..200} | embed >tensors
	train "${QUICK[@]}" --epochs 30 --weight-decay 0 --pointer off --hold-out 0 --label-smoothing 0.3 -o m tensors >/dev/null
	# Ten ids share the 0.3, and the target is one of them.
	near "$(value loss --model m <<<$'a\tb c d e f g')" "$(awk 'BEGIN { print -log(0.7 + 0.3 / 10) }')" 0.01
}
