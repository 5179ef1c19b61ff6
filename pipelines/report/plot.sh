#!/usr/bin/env bash
# Usage: plot.sh bars|lines|steps TITLE <TABLE >SVG
# Draws each later column of a TSV table against its first. steps draws the second as points, and the third as steps.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

table=$(mktemp)
trap 'rm -f "$table"' EXIT
awk -F '\t' -v OFS='\t' '
	NR == 1 { gsub(/_/, " ") }
	{ gsub(/["\\]/, ""); for (i = 2; i <= NF; i++) if ($i == "") $i = "NaN"; print }' >"$table"

# The title and the file's name reach gnuplot as values, never as part of its script. Its labels are UTF-8.
LC_ALL=C.UTF-8 STYLE=$1 TITLE=$2 TABLE=$table gnuplot "$PIPELINES/report/plot.gp"
