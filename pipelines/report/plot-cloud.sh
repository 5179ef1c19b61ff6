#!/usr/bin/env bash
# Usage: ngram -n 1 --sort FILE | plot-cloud.sh >SVG
# Draws the commonest words that start with a letter, each with an area that follows its count.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

# In a monospaced font a character is 0.6 of its size wide. A word takes the first free place on a spiral.
escape.sh | awk -F '\t' '
	function abs(v) { return v < 0 ? -v : v }
	function is_free(x, y, w, h,    i) {
		if (abs(x) + w / 2 > 315 || abs(y) + h / 2 > 195) return 0
		for (i = 1; i <= placed; i++)
			if (abs(x - X[i]) < (w + W[i]) / 2 + 4 && abs(y - Y[i]) < (h + H[i]) / 2) return 0
		return 1
	}
	BEGIN {
		split("#0072b2 #d55e00 #009e73 #555555 #cc79a7", colours, " ")
		print "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-320 -200 640 400\" font-family=\"monospace\" text-anchor=\"middle\">"
		print "<rect x=\"-320\" y=\"-200\" width=\"640\" height=\"400\" fill=\"white\"/>"
	}
	NR > 1 && /^[a-zA-Z\303-\337\340\341\343-\364]/ && ++tried <= 120 {
		if (!most) most = $2
		h = 56 * sqrt($2 / most)
		letters = $1
		w = 0.6 * h * gsub(/&[a-z]+;|[^\200-\277]/, "", letters)
		for (turn = 0; turn < 200; turn += 0.1) {
			x = 1.6 * turn * cos(turn); y = turn * sin(turn)
			if (!is_free(x, y, w, h)) continue
			X[++placed] = x; Y[placed] = y; W[placed] = w; H[placed] = h
			printf "<text x=\"%.0f\" y=\"%.0f\" font-size=\"%.0f\" fill=\"%s\">%s</text>\n",
				x, y + 0.3 * h, h, colours[(placed - 1) % 5 + 1], $1
			break
		}
	}
	END { print "</svg>" }'
