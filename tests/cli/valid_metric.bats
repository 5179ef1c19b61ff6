#!/usr/bin/env bats
# train --valid-metric against gen and score on each epoch's snapshot.
load common
load models

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	noise 300 5 12 1 | awk '{ print $0 "\t" $5, $1, $2, $3, $4 }' | embed >train.tensors
	noise 30 5 14 2 | awk '{ print $0 "\t" $5, $1, $2, $3, $4; if (NR % 3 == 0) print $0 "\t" $0 }' >valid.tsv
	embed valid.tsv >valid.tensors
}

train_by() {
	train --embedding 16 --hidden 16 --epochs 4 --valid-metric "$@" --valid "$BATS_FILE_TMPDIR/valid.tensors" "$BATS_FILE_TMPDIR/train.tensors"
}

# scored METRIC MODEL
scored() {
	tok --style raw --from tsv --group "$BATS_FILE_TMPDIR/valid.tsv" | gen --precision 32 "$2" 2>/dev/null | value "$1"
}

@test "the report has the metric that gen and score give, with a source's targets as its references" {
	train_by bleu --snapshot 1 --snapshot 4 -o m | column valid_bleu >values
	near "$(head -n 1 values)" "$(scored bleu m.e1)"
	near "$(tail -n 1 values)" "$(scored bleu m.e4)"
	holds "$(tail -n 1 values) > $(head -n 1 values) + 0.05"
}

@test "the epoch that is kept is the metric's best, not the loss's" {
	# Training teaches a rotation, and these references are copies: the loss soon rises, while ROUGE-1 ignores order.
	noise 30 5 12 3 | awk '{ print $0 "\t" $0 }' | embed >copies.tensors
	options=(--embedding 16 --hidden 16 --epochs 6 --patience 0 --valid-metric rouge1 --valid copies.tensors)
	train "${options[@]}" -o m "$BATS_FILE_TMPDIR/train.tensors" >report
	best=$(column valid_rouge1 <report | cat -n | sort -k2,2gr -k1,1nr | awk 'NR == 1 { print $1 }')
	holds "$best != $(column valid_loss <report | cat -n | sort -k2,2g | awk 'NR == 1 { print $1 }')"
	train "${options[@]}" --snapshot "$best" -o again "$BATS_FILE_TMPDIR/train.tensors" >/dev/null
	cmp m "again.e$best"
}

@test "an error rate is best when it is lowest" {
	train_by wer --snapshot 1 -o m | column valid_wer | sort -g >values
	near "$(head -n 1 values)" "$(scored wer m)"
	holds "$(scored wer m) < $(scored wer m.e1)"
}

@test "a metric that cannot judge this run is refused before it starts" {
	refuses 2 'takes one metric that compares texts' train_by perplexity -o m
	refuses 2 'takes one metric' train_by bleu,chrf -o m
	refuses 2 'needs a model that writes a target' small_train --valid-metric bleu -o m
	refuses 2 'needs held-out text' train --hold-out 0 --valid-metric bleu -o m "$BATS_FILE_TMPDIR/train.tensors"
}
