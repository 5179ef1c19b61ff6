#!/usr/bin/env bash
# Prints a one-line biography for each named person in WordNet: "Anna Pavlova was a Russian ballerina (1882-1931)."
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

nouns=${WNSEARCHDIR:-/usr/share/wordnet}/data.noun
[[ -r $nouns ]] || {
	echo "$nouns is missing: install wordnet-base (make setup)" >&2
	exit 1
}

# wndb(5): field 2 is the topic (18 is people), names are fields 5, 7... and "@i" marks an individual.
awk '$2 == 18 && / @i / {
	name = $5
	for (i = 5; $i !~ /^[0-9][0-9][0-9]$/; i += 2)
		if (name !~ /_/ && $i ~ /_/)
			name = $i
	gsub(/_/, " ", name)
	gloss = substr($0, index($0, "| ") + 2)
	sub(/; *".*/, "", gloss)
	sub(/ +$/, "", gloss)
	article = gloss ~ /^(([Aa]n?|[Tt]he) |[(])/ ? "" : gloss ~ /^[AEIOaeiou]/ ? "an " : "a "
	print name " was " article gloss "."
}' "$nouns"
