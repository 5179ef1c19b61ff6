#!/usr/bin/env bash
# Usage: score-labels.sh accuracy|entity-f1 <PAIRS
# Scores a tagger's labels against the right ones, in the second field. An entity is a run of one label other than O,
# and counts only if both ends and the label are right.
set -euo pipefail
source "$(dirname "$0")/../../pipelines/environment.bash"

case $1 in
accuracy)
	awk -F '\t' '{
		n = split($1, ours, " "); split($2, right, " "); words += n
		for (i = 1; i <= n; i++) hits += ours[i] == right[i]
	} END { printf "%.6f\n", hits / words }'
	;;
entity-f1)
	awk -F '\t' '{
		for (side = 1; side <= 2; side++) {
			n = split($side, label, " "); start = 1
			for (i = 1; i <= n; i++) if (label[i] != label[i + 1]) {
				if (label[i] != "O") { entities++; hits += seen[NR, start, i, label[i]]++ }
				start = i + 1
			}
		}
	} END { printf "%.6f\n", 2 * hits / entities }'
	;;
esac
