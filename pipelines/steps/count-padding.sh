#!/usr/bin/env bash
# Usage: count-padding.sh PAIRS ALL-PAIRS... <REPORT
# Adds to score's loss and accuracy on PAIRS what they become when every target is padded to the longest in ALL-PAIRS,
# and each pad counts as a token predicted with certainty. The floor is the accuracy of predicting nothing but pads.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

awk -F '\t' '
	part == "report" { print; value[$1] = $2; next }
	{ size = split($2, words, " ") + 1 }
	part == "scored" { lines++; tokens += size; next }
	size > width { width = size }
	END {
		real = tokens / (lines * width)
		printf "padded_loss\t%.4f\n", real * value["word-loss"]
		printf "padded_accuracy\t%.4f\nfloor\t%.4f\n", 1 - real + real * value["word-accuracy"], 1 - real
	}' "${@:2}" part=scored "$1" part=report -
