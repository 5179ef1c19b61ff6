#!/usr/bin/env bash
# Usage: ceiling.sh FILE
# Prints the highest next-word accuracy that any model can have on FILE: after each beginning of a line, it names the
# commonest next word or end. The second figure leaves each line's first word out, as training on prefixes does.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

ngram --prefixes --pad "$1" | sort | uniq -c | awk -F '\t' '
	function close_context() {
		hits += most; tokens += sum
		if (context != "<s>") { later_hits += most; later_tokens += sum }
		most = sum = 0
	}
	{ count = $1 + 0; sub(/^ *[0-9]+ /, "") }
	$1 != context { close_context(); context = $1 }
	{ sum += count; if (count > most) most = count }
	END {
		close_context()
		printf "ceiling\t%.4f\ngiven-first-word\t%.4f\n", hits / tokens, later_hits / later_tokens
	}'
