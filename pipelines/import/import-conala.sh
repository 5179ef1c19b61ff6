#!/usr/bin/env bash
# Usage: import-conala.sh ARCHIVE train|test text|pairs
# Prints a split of CoNaLa's curated part: its intents, or each intent with its snippet, both cut as code.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

intent='rewritten_intent|intent'
options=(--fields "$intent")
[[ $3 == text ]] || options=(--fields "$intent,snippet" --style code)
bsdtar -xqOf "$1" "*/conala-$2.json" | tok --from json "${options[@]}"
