#!/usr/bin/env bash
# Usage: recut.sh [--join] CORPUS... <TEXT
# Cuts what a pretrained model wrote into words like those of CORPUS, which is tokenised, so that the two compare.
#
# A word that CORPUS has is kept, since tok would cut some of its words again, such as "##.#" or "u.s.". Any other is
# cut by tok, and lower-cased unless CORPUS has capitals. So a line of CORPUS comes out as it went in.
#
# BERT writes a space on each side of every punctuation mark. --join first closes up "- lrb -" or "n ' t" wherever
# CORPUS has the word more often than it has the parts side by side.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

join=0 cased=0 options=(--from text)
[[ $1 != --join ]] || { join=1 && shift; }
if grep -q '[A-Z]' "$@"; then
	cased=1 options+=(--keep-case)
fi
words=$(mktemp)
trap 'rm -f "$words"' EXIT

# This writes a word a line, after its line's number: in field 2 if it is to be kept, and in field 3 if it is to be cut.
awk -v join=$join -v cased=$cased '
	function last_part(first,    last, i, word, apart, pair) {
		word = $(last = first)
		for (i = first + 1; i <= NF && ($(i - 1) ~ /[[:punct:]]$/ || $i ~ /^[[:punct:]]/); i++) {
			word = word $i; pair = pairs[$(i - 1), $i] + 0
			if (i == first + 1 || pair < apart) apart = pair
			if (word in count && count[word] > apart) last = i
		}
		return last
	}
	!text { for (i = 1; i <= NF; i++) { count[$i]++; if (join && i > 1) pairs[$(i - 1), $i]++ }; next }
	!NF { print FNR "\t\t" }
	{
		for (at = 1; at <= NF;) {
			word = ""
			for (last = join ? last_part(at) : at; at <= last; at++) word = word $at
			if (!cased) word = tolower(word)
			print FNR "\t" (word in count ? word "\t" : "\t" word)
		}
	}' "$@" text=1 - >"$words"

cut -f 3 "$words" | tok "${options[@]}" | paste "$words" - | awk -F '\t' '
	NR > 1 { printf "%s", $1 == line ? " " : "\n" }
	{ printf "%s", $2 $4; line = $1 }
	END { if (NR) print "" }'
