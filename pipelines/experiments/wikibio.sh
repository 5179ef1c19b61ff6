#!/usr/bin/env bash
# Usage: wikibio.sh [RUN]
# Wiki-Bio: language models of its sentences, and an article's first sentence from its infobox.
set -euo pipefail
source "$(dirname "$0")/experiment.bash"
export SYSTEMS=${SYSTEMS-seq2seq} PAIR_METRICS=${PAIR_METRICS-bleu,rouge1,rouge2,rougeL}

data_set wikibio
link_to archive download.sh wikibio

stage all-train.txt archive 'import-wikibio.sh archive train text >all-train.txt'
stage all-test.txt archive 'import-wikibio.sh archive test text >all-test.txt'
if (($#)); then
	one_language_model "$1"
	exit
fi

stage all-train.pairs archive 'import-wikibio.sh archive train pairs >all-train.pairs'
stage all-test.pairs archive 'import-wikibio.sh archive test pairs >all-test.pairs'
together compare_language_models compare_pair_systems
