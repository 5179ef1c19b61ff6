#!/usr/bin/env bash
# Usage: spread.sh N|all lines|words FILE
# Prints evenly spaced lines of FILE: N of them, or enough for about N words.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

awk -v wanted="$1" -v unit="$2" '
	NR == FNR { total += unit == "words" ? NF : 1; next }
	wanted == "all" || int(FNR * wanted / total) > int((FNR - 1) * wanted / total)' "$3" "$3"
