#!/usr/bin/env bash
# Usage: conala.sh [RUN]
# CoNaLa: language models of its intents, and a Python snippet from an intent.
set -euo pipefail
source "$(dirname "$0")/experiment.bash"
export SYSTEMS=${SYSTEMS-seq2seq} PAIR_METRICS=${PAIR_METRICS-conala-bleu}

data_set conala
link_to archive download.sh conala

stage all-train.txt archive 'import-conala.sh archive train text >all-train.txt'
stage all-test.txt archive 'import-conala.sh archive test text >all-test.txt'
if (($#)); then
	one_language_model "$1"
	exit
fi

stage all-train.pairs archive 'import-conala.sh archive train pairs >all-train.pairs'
stage all-test.pairs archive 'import-conala.sh archive test pairs >all-test.pairs'
together compare_language_models compare_pair_systems
