#!/usr/bin/awk -f
# Usage: text_faults.awk -v fault=NAME FILE...
# Prints, as a report of score's, the share of the outputs that have a fault which the metrics do not mind.
#   commonest  the output is the one that is written most often
#   praise     it starts by praising a review of one or two stars; field 2 has the stars
#   invented   it has a word that no target in the first file has, in any case, nor its reference or source (fields 2, 3)
#   copied     the same, but its source has the word
BEGIN { FS = "\t" }

function add_words(text, set, i, words) {
	for (i = split(tolower(text), words, " "); i > 0; i--) set[words[i]]
}

fault ~ /invented|copied/ && NR == FNR {
	add_words($2, known)
	next
}

fault == "commonest" && ++times[$1] > faults { faults++ }
fault == "praise" && $2 > 2 { next }
fault == "praise" { faults += tolower($1) ~ /^(great|good|best|love|delicious|excellent|yum)/ }

fault ~ /invented|copied/ {
	split("", written); split("", reference); split("", source)
	add_words($1, written); add_words($2, reference); add_words($3, source)
	for (word in written)
		if (!(word in known) && !(word in reference) && (word in source) == (fault == "copied")) {
			faults++
			break
		}
}

{ all++ }

END { printf "metric\tvalue\n%s\t%.6f\n", fault, faults / all }
