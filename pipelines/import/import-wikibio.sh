#!/usr/bin/env bash
# Usage: import-wikibio.sh ARCHIVE train|valid|test text|pairs
# Prints a split of Wiki-Bio, which comes tokenised: its sentences, or each infobox with its article's first sentence.
set -euo pipefail
archive=$1 split=$2
source "$(dirname "$0")/../environment.bash"
source "$PIPELINES/import/importer.bash"

unpack "$archive" "*/$split/$split."{box,nb,sent}
cd ./*/"$split"
[[ $3 == pairs ]] || { cat "$split.sent" && exit; }

# An item of an infobox is FIELD_POSITION:WORD. The field and the position become the word's features.
awk -F '\t' '{
	box = ""
	for (i = 1; i <= NF; i++) {
		colon = index($i, ":")
		field = substr($i, 1, colon - 1)
		word = substr($i, colon + 1)
		if (word != "<none>" && word != "" && match(field, /_[0-9]+$/))
			box = box " " word "\037" substr(field, 1, RSTART - 1) "\037" substr(field, RSTART + 1)
	}
	print substr(box, 2)
}' "$split.box" >infoboxes

# The .nb file has the number of each article's sentences.
awk 'NR == FNR { first[sentences + 1]; sentences += $1; next } FNR in first' "$split.nb" "$split.sent" >first-sentences
pair infoboxes first-sentences
