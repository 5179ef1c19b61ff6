#!/usr/bin/env bash
# Usage: without.sh FILE
# Copies stdin, less the lines that have an empty field, or whose first field is that of an earlier line or one in FILE.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

awk -F '\t' '!copying { seen[$1]; next } !/(^|\t)(\t|$)/ && !($1 in seen) { seen[$1]; print }' "$1" copying=1 -
