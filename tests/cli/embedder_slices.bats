#!/usr/bin/env bats
load common
load models

@test "a model on a biLM's vectors scores a long line alike, however its neighbours slice it" {
	facts 100 | embed | train -m bilm --embedding 12 --hidden 12 --spelling 8 --epochs 2 --batch 8 --lr 0.02 -o bilm >/dev/null
	facts 100 | embed --model bilm | train "${SMALL[@]}" --epochs 2 --batch 4 --lr 0.01 -o m >/dev/null
	facts 40 | sed 's/lives/dwells/' | paste -sd ' ' >line # an unknown word is read by its bytes alone
	for _ in {1..16}; do cat line; done >lines
	near "$(value loss --model m --precision 32 <lines)" "$(value loss --model m --precision 32 <line)" 1e-4
}
