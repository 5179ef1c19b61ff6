#!/usr/bin/env bash
# Usage: own-corpus.sh FILE
# The language models on a user's text, with a tenth of its sentences as the test.
set -euo pipefail
source "$(dirname "$0")/experiment.bash"

data_set corpus
link_to own-file realpath -e -- "$1"

# tok is given the file's real name, from which it takes the format. It joins the lines of hard-wrapped prose, unless
# TOK_OPTIONS has --from text.
stage all-train.txt own-file "
	tok -s --unique ${TOK_OPTIONS-} \"\$(realpath own-file)\" >tmp.txt
	hold-out.sh 10 tmp.txt all-train.txt all-test.txt"
compare_language_models
