#!/usr/bin/env bash
# Usage: kneser-ney.sh FILE [TRAIN-OPTION...]
# Prints a Kneser-Ney 5-gram model with the vocabulary that train would take from FILE, so that perplexities compare.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

outline=$(mktemp)
trap 'rm -f "$outline"' EXIT
embed "$1" | train -m rnn --preset paper --embedding 1 --hidden 1 --epochs 0 "${@:2}" -o "$outline" >/dev/null

# The other words are counted as one stand-in, which has a line of its own in case there are none. It then becomes the
# model's unknown word, in place of the one that has no counts.
embed --dump "$outline" | awk '
	!text { if ($1 == "word") known[$NF]; next }
	{ for (i = 1; i <= NF; i++) if (!($i in known)) $i = "<RARE>"; print }
	END { print "<RARE>" }' - text=1 "$1" |
	ngram -n 5 --arpa | sed -E 's/\t<unk>(\t|$)/\t<UNUSED>\1/; s/<RARE>/<unk>/g'
