#!/usr/bin/env bash
# Usage: import-gigaword.sh ARCHIVE train|valid|test text|pairs
# Prints a split of Gigaword, which comes tokenised: its articles' first sentences, or each with its headline.
# valid is the first 1,000 of the official validation pairs, and the others are added to train.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"
source "$PIPELINES/import/importer.bash"

unpack "$1" sumdata/train sumdata/Giga
cd sumdata

validation() {
	pair train/valid.{article,title}.filter.txt | sed -n "$1p"
}

pairs() {
	case $1 in
	train) gunzip train/train.{article,title}.txt.gz && pair train/train.{article,title}.txt && validation '1001,$' ;;
	valid) validation 1,1000 ;;
	test) pair Giga/{input,task1_ref0}.txt ;;
	esac
}

if [[ $3 == pairs ]]; then
	pairs "$2"
else
	# The splits spell a rare word in two ways, and BLEU would count <unk> as three words.
	pairs "$2" | cut -f 1 | sed -E 's/<unk>|\bUNK\b/unk/g'
fi
