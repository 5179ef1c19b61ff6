#!/usr/bin/env bash
# Usage: oracle.sh PAIRS
# Replaces each source by its sentence with the highest stemmed ROUGE-1 plus ROUGE-2 against the target.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

candidates=$(mktemp)
trap 'rm -f "$candidates"' EXIT
awk -F '\t' -v OFS='\t' '{
	count = split($1, sentences, " \342\200\251 ")
	for (i = 1; i <= count; i++) print NR, sentences[i], $2
}' "$1" >"$candidates"

cut -f 2,3 "$candidates" | score -m rouge1,rouge2 --stem --lines | tail -n +2 | paste "$candidates" - | awk -F '\t' '
	$1 != record { if (record) print best; record = $1; most = -1 }
	$5 + $6 > most { most = $5 + $6; best = $2 "\t" $3 }
	END { print best }'
