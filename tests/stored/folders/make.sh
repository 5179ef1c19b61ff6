#!/usr/bin/env bash
# Makes the files of this folder that are missing, with the programs of release 0.1 on PATH.
# They hold or name vectors from folders with settings that 0.1 ignored, and must keep the meaning that they had.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
BATS_TEST_DIRNAME=$here/../../cli BATS_FILE_TMPDIR=$(mktemp -d)
trap 'rm -r "$BATS_FILE_TMPDIR"' EXIT
cd "$BATS_FILE_TMPDIR"
# shellcheck source=tests/cli/checkpoints.bash
source "$BATS_TEST_DIRNAME/checkpoints.bash"
# shellcheck source=tests/cli/folders.bash
source "$BATS_TEST_DIRNAME/folders.bash"

# model FOLDER OPTION...: a model of the vectors that embed gives with these options, and what it makes of the pairs.
model() {
	[[ ! -e $here/$1.safetensors ]] || return 0
	"$1"
	embed --model "$@" "$here/../pairs.tsv" >"$here/$1.tensors"
	train --hold-out 0 --epochs 40 --lr 0.03 --embedding 4 --hidden 4 --min-count 1 --features 4 \
		-o "$here/$1.safetensors" "$here/$1.tensors" >/dev/null
	score --tokens --model "$here/$1.safetensors" "$here/../pairs.tsv" >"$here/$1.expected"
}

model encoder_mean --pool mean
model gpt2_own_start
model refused_bert
