#!/usr/bin/env bash
# Usage: own-pairs.sh FILE
# The source-to-target systems on a user's pairs, with a tenth of them as the test.
set -euo pipefail
source "$(dirname "$0")/experiment.bash"
export SYSTEMS=${SYSTEMS-first-words first-sentence oracle seq2seq} PAIR_METRICS=${PAIR_METRICS-bleu,rouge1,rouge2,rougeL}

data_set pairs
link_to own-file realpath -e -- "$1"

# tok is given the file's real name, from which it takes the format.
stage all-train.pairs own-file "
	tok --mark-sentences ${TOK_OPTIONS---fields 1,2} \"\$(realpath own-file)\" | without.sh /dev/null >tmp.pairs
	hold-out.sh 10 tmp.pairs all-train.pairs all-test.pairs"
compare_pair_systems
