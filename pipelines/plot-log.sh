#!/usr/bin/env bash
# Usage: plot-log.sh FILE [TITLE] [--maximise] >SVG
# Draws the losses in train's report, or the trials in woa's report or log with the best so far.
set -euo pipefail
source "$(dirname "$0")/environment.bash"
title=${2:-$1}
first=$(head -n 1 -- "$1")
sign=1
[[ ${3-} != --maximise && ! $first =~ \"maximise\":\ *true ]] || sign=-1

# Takes lines of a trial's number and value.
plot_trials() {
	sort -n | awk -F '\t' -v OFS='\t' -v sign=$sign '
		BEGIN { print "trial", "value", "best so far" }
		$2 ~ /[0-9]/ { if (!seen++ || sign * $2 < sign * best) best = $2; print $1, $2, best }' | plot.sh steps "$title"
}

case $first in
epoch$'\t'*) table.sh 'epoch train_loss valid_loss' - <"$1" | plot.sh lines "$title" ;;
trial$'\t'*) tail -n +2 -- "$1" | cut -f 1,3 | plot_trials ;;
*baleen-woa-log*) tail -n +2 -- "$1" | tok --from jsonl --fields trial,value --style raw | plot_trials ;;
*)
	echo "plot-log.sh: $1 is from neither train nor woa" >&2
	exit 1
	;;
esac
