#!/usr/bin/env bash
# Usage: gigaword.sh [RUN]
# Gigaword: language models of its articles' first sentences, and a headline from each.
set -euo pipefail
source "$(dirname "$0")/experiment.bash"
export SYSTEMS=${SYSTEMS-first-words seq2seq} PAIR_METRICS=${PAIR_METRICS-rouge1,rouge2,rougeL}

data_set gigaword
link_to archive download.sh gigaword

stage all-train.txt archive 'import-gigaword.sh archive train text >all-train.txt'
stage all-test.txt archive 'import-gigaword.sh archive test text >all-test.txt'
if (($#)); then
	one_language_model "$1"
	exit
fi

stage all-train.pairs archive 'import-gigaword.sh archive train pairs >all-train.pairs'
stage all-test.pairs archive 'import-gigaword.sh archive test pairs >all-test.pairs'
together compare_language_models compare_pair_systems
