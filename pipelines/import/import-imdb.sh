#!/usr/bin/env bash
# Usage: import-imdb.sh ARCHIVE train|test text
# Prints the sentences of a split's labelled IMDB reviews, in the order of their file names.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"
source "$PIPELINES/import/importer.bash"

unpack "$1" "aclImdb/$2/"{neg,pos}
# A review is one line, without its line feed.
find "aclImdb/$2" -name '*.txt' -print0 | sort -z | xargs -0 awk 1 | tok --from text --strip-html -s
