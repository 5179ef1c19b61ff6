#!/usr/bin/env bash
# Usage: plot-attention.sh FILE [LINE] >SVG
# Draws one line, by default the first, of the report of gen --attention: a row for each word written, and a column
# for each word attended to.
set -euo pipefail
source "$(dirname "$0")/environment.bash"

escape.sh <"$1" | awk -F '\t' -v line="${2:-1}" '
	function x(position) { return margin + (position - first) * cell }
	function y(step) { return margin + (step - 1) * cell }
	NR > 1 && $1 == line {
		if (!steps || $4 < first) first = $4
		if ($4 > last) last = $4
		written[steps = $2] = $3; attended[$4] = $5; weight[$2, $4] = $6
	}
	END {
		cell = 18; margin = 110
		printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n",
			(x(last + 2) > 640 ? x(last + 2) : 640), y(steps + 2)
		print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
		for (p = first; p <= last; p++)
			printf "<text transform=\"translate(%d %d) rotate(-90)\">%s</text>\n", x(p) + 13, margin - 5, attended[p]
		for (s = 1; s <= steps; s++) {
			printf "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", margin - 5, y(s) + 13, written[s]
			for (p = first; p <= last; p++)
				if ((s, p) in weight)
					printf "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#0072b2\" fill-opacity=\"%s\" stroke=\"#eee\"/>\n",
						x(p), y(s), cell, cell, weight[s, p]
		}
		print "</svg>"
	}'
