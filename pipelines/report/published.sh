#!/usr/bin/env bash
# Usage: published.sh TABLE SET [ROW...]
# Prints a data set's rows, or just those named, from a table of published figures in data/.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

awk -F '\t' -v set="$2" -v rows="${*:3}" 'NR == 1 || ($1 == set && (rows == "" || index(" " rows " ", " " $2 " ")))' \
	"$PIPELINES/../data/$1" | cut -f 2-
