#!/usr/bin/env bash
# Usage: imdb.sh [RUN]
# IMDB: language models of its reviews' sentences.
set -euo pipefail
source "$(dirname "$0")/experiment.bash"

data_set imdb
link_to archive download.sh imdb

stage all-train.txt archive 'import-imdb.sh archive train text >all-train.txt'
stage all-test.txt archive 'import-imdb.sh archive test text >all-test.txt'
if (($#)); then
	one_language_model "$1"
else
	compare_language_models
fi
