#!/usr/bin/env bash
# Usage: section.sh TITLE FILE... >HTML
# Prints a section of the report: each FILE is a TSV table or an SVG figure, with its words from captions.tsv.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

caption() {
	local pattern words
	while IFS=$'\t' read -r pattern words; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ $1 != $pattern ]] || break
	done <"$PIPELINES/report/captions.tsv"
	escape.sh <<<"$words"
}

# Columns named GROUP_NAME get a second row of headings. Figures are rounded to three places, and perplexities to one.
rows() {
	escape.sh | awk -F '\t' '
		function group(column) { return sub(/_[^_]*$/, "", column) ? column : "" }
		function edge(i) { return i > 1 && groups[i] != groups[i - 1] ? " class=\"edge\"" : "" }
		function number(v, i) { return v !~ /\.[0-9][0-9][0-9]/ ? v : sprintf(coarse[i] ? "%.1f" : "%.3f", v) }
		NR == 1 {
			for (i = 1; i <= NF; i++) { groups[i] = group($i); gsub(/_/, " ", groups[i]); coarse[i] = $i ~ /perplexity/ }
			for (i = 1; i <= NF && /_/; i += span) {
				for (span = 1; i + span <= NF && groups[i + span] == groups[i]; span++);
				printf "%s<th colspan=\"%d\"%s>%s</th>", i == 1 ? "<tr class=\"groups\">" : "", span, edge(i), groups[i]
			}
			prose = $NF == "text"
		}
		{
			printf "<tr%s>", prose ? " class=\"prose" ($1 == "input" ? " first\"" : "\"") : ""
			for (i = 1; i <= NF; i++)
				if (NR == 1) { sub(/.*_/, "", $i); printf "<th%s>%s</th>", edge(i), $i }
				else printf "<td%s>%s</td>", edge(i), $i ~ /^[0-9.]+$/ && !prose ? number($i, i) : $i
			print ""
		}'
}

echo "<h2>$(escape.sh <<<"$1")</h2>"
for file in "${@:2}"; do
	words=$(caption "$file")
	if [[ $file == *.svg ]]; then
		echo "<figure><img alt=\"$words\" src=\"data:image/svg+xml;base64,$(base64 -w 0 "$file")\">"
		echo "<figcaption>$words</figcaption></figure>"
	else
		echo "<p>$words</p><div class=\"wide\"><table>"
		rows <"$file"
		echo '</table></div>'
	fi
done
