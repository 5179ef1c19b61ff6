#!/usr/bin/env bats
# Every recipe, at the tiny scale. The tests share one run, in the folder "first".
# shellcheck disable=SC2016 # the dollars are meant as text
load common
load archives
load checkpoints
load locales

EXPERIMENTS=$BATS_TEST_DIRNAME/../../pipelines/experiments.mk
FEW=(LANGUAGE_MODELS=kneser-ney PRETRAINED=)

experiment() {
	make -f "$EXPERIMENTS" SCALE=tiny "$@"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export DATA=$PWD/data MODELS=$PWD/models RUNS=$PWD/first HOME=$PWD MAKEFLAGS=--no-print-directory OMP_NUM_THREADS=1 DOWNLOADS=$PWD/list
	# The real names, with no address to download from.
	awk -F '\t' -v OFS='\t' '$2 == "archive" || $3 == "config.json" { $5 = "file:///none"; print }' \
		"$BATS_TEST_DIRNAME/../../data/downloads.tsv" >list
	make_archives "$DATA"
	tiny_checkpoint gpt2 models/gpt2
	tiny_checkpoint bert models/bert-base-uncased
	experiment wikibio amazon
	experiment conala imdb gigaword report "${FEW[@]}"
}

# cell ROW COLUMN FILE
cell() {
	awk -F '\t' -v row="$1" 'NR == 1 || $1 == row' "$3" | column "$2"
}

@test "the language tables have every model's own figures beside the paper's" {
	cd "$RUNS/wikibio"
	same "$(column test_accuracy <prediction.tsv | grep -c '^[01]\.')" 11
	same "$(column training_cider-d <continuation.tsv | grep -c '^[0-9]')" 11
	same "$(cell canblwo paper_accuracy prediction.tsv)" 0.97
	near "$(cell lstm test_loss prediction.tsv)" "$(score --model lstm.model -m loss test.txt | column value)" 1e-4
	same "$(cut -f 2 lstm.test.continued)" "$(cut -d ' ' -f 4-9 test.txt)"
}

@test "no line is in two splits" {
	cd "$RUNS"
	for set in wikibio conala imdb gigaword; do
		same "$(sort "$set"/{train,valid,test}.txt | uniq -d)" ''
	done
	for set in wikibio conala gigaword amazon; do
		same "$(sort -u <(cut -f 1 "$set/test.pairs") | sort - <(cut -f 1 "$set/train.pairs") | uniq -d)" ''
	done
}

@test "the summariser's rows are snapshots of one run on 70% of the reviews" {
	cd "$RUNS/amazon"
	same "$(cell 50-e1 pairs unpadded.tsv) $(cell 50-e1 tested systems.tsv)" '35 15'
	for epoch in 1 2; do
		near "$(cell 50-e$epoch valid_loss unpadded.tsv)" "$(cell $epoch valid_loss paper-50.log)" 1e-3
	done
	holds "$(cell oracle rouge1 systems.tsv) > $(cell first-sentence rouge1 systems.tsv)"
}

@test "the report has every section, and needs no other file" {
	same "$(grep -c '^<h2' "$RUNS/report.html")" 10
	same "$(grep -o -E '(src|href)="[^#][a-z]*' "$RUNS/report.html" | sort -u)" 'src="data'
}

@test "a rerun does nothing, and a changed setting redoes only what depends on it" {
	same "$(experiment wikibio amazon report)" ''
	cp -a "$RUNS" copy
	experiment wikibio RUNS=copy ATTENTION_UNITS=5 >out
	same "$(grep -o -e '-o [a-z-]*\.model' out)" '-o bilstm-attention.model'
}

@test "a target names one run" {
	cp -a "$RUNS" copy
	experiment conala-lstm-e3 amazon-30-e1 report RUNS=copy >out
	same "$(grep $'^epochs\t' out | cut -f 2 | paste -s)" $'3\t1'
	grep 'conala: lstm-e3' copy/report.html
	run -2 experiment conala-gru RUNS=copy
	[[ $output == *'no model named gru'* ]]
}

@test "a run that does not exist is refused, and make -n runs nothing" {
	cp -a "$RUNS" copy
	run -2 experiment amazon-30-e7 RUNS=copy
	[[ $output == *'no summariser named 30-e7'* ]]
	experiment -n imdb RUNS=dry
	[[ ! -e dry ]]
}

@test "a pretrained model that writes the references as prose gets full marks" {
	cp -a "$RUNS" copy
	rm copy/wikibio/{gpt2,bert}.*.written
	mkdir stand-in
	printf '%s\n' '#!/bin/bash' 'cut -f 2 "${!#}" | sed "s/ [.]$/./; s/./\U&/"' >stand-in/gen
	chmod +x stand-in/gen
	PATH=$PWD/stand-in:$PATH experiment wikibio-{gpt2,bert} RUNS=copy
	for model in gpt2 bert; do
		grep -q '^[A-Z].*[a-z]\.$' copy/wikibio/$model.sample.written
		same "$(cell $model test_bleu4 copy/wikibio/$model.tsv) $(cell $model training_rougeL copy/wikibio/$model.tsv)" '1.0000 1.0000'
	done
}

@test "another locale and another awk give the same tables" {
	make_german_locale || skip 'needs the package locales'
	for awk in mawk gawk; do
		command -v $awk || skip "needs $awk"
		LC_ALL=de_DE.UTF-8 with_awk $awk experiment gigaword amazon-50-remedy RUNS=$awk "${FEW[@]}"
		for file in "$awk"/*/*.tsv "$awk"/gigaword/*.html; do
			cmp "$file" "$RUNS/${file#*/}"
		done
	done
}

@test "a second run, with -j and over parallel's --sshlogin, gives the same tables" {
	# Like sshd, it sets SHELL. Without that, parallel's remote half runs nothing and reports success.
	printf '#!/bin/bash\nshift\n[[ $1 != -- ]] || shift\nSHELL=$BASH exec bash -c "$*"\n' >login
	chmod +x login
	parallel --sshlogin "2/$PWD/login host" --workdir "$PWD" -q make -j 2 -f "$EXPERIMENTS" SCALE=tiny RUNS=second ::: \
		amazon wikibio-{canblwo-bilm,canblwo-tuned,gpt2}
	for file in second/{amazon/*,wikibio/{canblwo-bilm,canblwo-tuned,gpt2}}.tsv; do
		cmp "$file" "$RUNS/${file#second/}"
	done
}

@test "a user's own corpus and pairs get the comparison and the report" {
	name='my $(shell touch x) "file'\''s" `touch x`'
	prose 200 1 | sed 's/the/<b>the/' >"$name.txt"
	{ echo Text,Summary && paste -d , <(prose 60 2) <(prose 60 2 | headlines); } >"$name.csv"
	experiment compare RUNS='my runs' CORPUS="$name.txt" "${FEW[@]}"
	experiment compare RUNS='my runs' PAIRS="$name.csv" TOK_OPTIONS='--fields Text,Summary'
	same "$(sed -n 's/^<h2[^>]*>\([a-z]*\):.*/\1/p' 'my runs/report.html' | paste -s)" $'corpus\tpairs'
	same "$(find . -name x)" ''
}
