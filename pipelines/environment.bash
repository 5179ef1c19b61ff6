# Every script of the pipelines sources this file. So can a shell into which their commands are to be pasted.

# A stage that fails must fail its pipeline, or train would learn from a part of the text.
set -o pipefail

# awk, sort, sed and wc then read bytes and decimal points, whatever the user's locale and whichever awk is installed.
export LC_ALL=C

PIPELINES=$(CDPATH='' cd -- "${BASH_SOURCE[0]%environment.bash}." && pwd)
[[ $PATH == "$PIPELINES":* ]] || PATH=$PIPELINES:$PIPELINES/import:$PIPELINES/steps:$PIPELINES/report:$PATH
export PIPELINES PATH
