#!/usr/bin/env bats
# The learning-rate schedule and the weight average, on one record, so that an epoch is one step of plain SGD.
load common
load models

setup() {
	begin_test
	echo 'one two two three' | embed >t
	PLAIN=(--optimiser sgd --min-count 1 --hold-out 0 --precision 32 --sample 0 --clip 0 --weight-decay 0 --patience 0
		--dropout 0 --input-dropout 0 --weight-dropout 0 --word-dropout 0 t)
	FRESH=(train -m lstm --embedding 4 --hidden 4 "${PLAIN[@]}")
}

# bias MODEL: the first value of its output bias, read from the file itself.
bias() {
	local offset
	offset=$(grep -aoP '"output\.bias":\{[^}]*"data_offsets":\[\K[0-9]+' "$1")
	od -An -t f4 -N 4 -j $((8 + $(od -An -t u8 -N 8 "$1") + offset)) "$1" | xargs
}

@test "the rate rises over the first 1% of a run, and falls to 0 over its cooldown" {
	"${FRESH[@]}" --lr 0.4 --cooldown 0.5 --epochs 400 --snapshot 1 -o rising >/dev/null
	"${FRESH[@]}" --lr 0.1 --cooldown 0 --epochs 1 -o quarter
	near "$(bias rising.e1)" "$(bias quarter)"

	"${FRESH[@]}" --lr 0.4 --cooldown 0.5 --epochs 8 -o falling
	"${FRESH[@]}" --epochs 0 --cooldown 0 -o stepped
	for rate in 0.4 0.4 0.4 0.4 0.4 0.3 0.2 0.1; do
		train --init stepped --lr $rate --epochs 1 -o stepped "${PLAIN[@]}"
	done
	near "$(bias falling)" "$(bias stepped)"
	holds "($(bias falling) - $(bias quarter)) ^ 2 > 0.01 ^ 2"
}

@test "the model that is written is the moving average of the weights" {
	"${FRESH[@]}" --lr 0.2 --cooldown 0 --epochs 40 --snapshot={1..40} -o plain >/dev/null
	"${FRESH[@]}" --lr 0.2 --cooldown 0 --epochs 40 --average 4 -o averaged >/dev/null
	# Each step takes a quarter, or early in the run 8 over the number of steps.
	expected=$(for epoch in {1..40}; do bias "plain.e$epoch"; done |
		awk '{ share = NR <= 8 ? 1 : NR <= 32 ? 8 / NR : 1 / 4; mean += share * ($1 - mean) } END { printf "%.8f", mean }')
	near "$(bias averaged)" "$expected" 1e-5
	holds "($expected - $(bias plain)) ^ 2 > 0.001 ^ 2"
}
