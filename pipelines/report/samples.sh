#!/usr/bin/env bash
# Usage: samples.sh PAIRS OUTPUT...
# Prints a table of the first three inputs in PAIRS, each with its reference and its line of every system's OUTPUT.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

printf 'from\ttext\n'
awk -F '\t' '
	FNR > 3 { next }
	NR == FNR { rows[lines = FNR] = "input\t" $1 "\nreference\t" $2; next }
	{ name = FILENAME; sub(/\..*/, "", name); rows[FNR] = rows[FNR] "\n" name "\t" $1 }
	END { for (i = 1; i <= lines; i++) print rows[i] }' "$@"
