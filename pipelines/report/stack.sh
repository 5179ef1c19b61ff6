#!/usr/bin/env bash
# Usage: stack.sh COLUMN FOLDER/TABLE...
# Prints tables that have the same columns as one, with a new first COLUMN that names each row's folder.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

awk -v column="$1" '
	NR == 1 { print column "\t" $0 }
	FNR > 1 { folder = FILENAME; sub("/.*", "", folder); print folder "\t" $0 }' "${@:2}"
