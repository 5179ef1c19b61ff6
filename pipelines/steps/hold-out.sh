#!/usr/bin/env bash
# Usage: hold-out.sh N FILE KEPT HELD
# Writes about one line in N of FILE to HELD, and the others to KEPT. Neighbouring lines are often alike, so the held
# ones are taken in up to ten evenly spaced runs.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

lines=$(wc -l <"$2")
if ((lines < $1)); then
	echo "hold-out.sh: $lines distinct lines are too few to hold out one in $1" >&2
	exit 1
fi
awk -v every="$1" -v run=$((lines / $1 / 10 + 1)) -v kept="$3" -v held="$4" \
	'{ print >(int((NR - 1) / run) % every == every - 1 ? held : kept) }' "$2"
