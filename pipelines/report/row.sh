#!/usr/bin/env bash
# Usage: row.sh NAME [COLUMN VALUE]...
# Prints a table of one row, with a column for each pair of arguments and each metric in score's reports on stdin.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

{ printf '%s\t%s\n' name "$@" && cat; } | awk -F '\t' '
	$1 != "metric" { sub(/^word-/, ""); header = header "\t" $1; row = row "\t" $2 }
	END { print substr(header, 2) "\n" substr(row, 2) }'
