#!/usr/bin/env bash
# Usage: demo.sh FOLDER. Takes WordNet's biographies through all seven programs, showing each pipeline as it runs.
set -euo pipefail
source "$(dirname "$0")/environment.bash"

trials=${TRIALS:-6}
epochs=${EPOCHS:-12}
lines=${LINES_KEPT:-4000}

mkdir -p "$1"
cd "$1"

say() {
	printf '\n# %s\n' "$*"
}

# Shows a pipeline, given on stdin, and runs it.
show() {
	local pipeline
	pipeline=$(cat)
	printf '$ %s\n' "$pipeline"
	bash -euo pipefail -c "$pipeline" </dev/null
}

say 'Make one-line biographies, and keep every tenth for the test.'
show <<END
wordnet-biographies.sh | sed -n 1,${lines}p | tok --from text >all.txt
END
show <<'END'
awk 'NR % 10' all.txt >train.txt; awk 'NR % 10 == 0' all.txt >test.txt; embed train.txt >train.tensors
END

say 'Tune with a short whale search, on a small model. train holds some text out to judge by.'
show <<END
woa -p lr=2e-3:2e-2:log -p kernel=2,3,5 --start lr=0.006 --start kernel=3 --trials $trials --jobs 2 --best \\
    -- 'train --lr {lr} --kernel {kernel} --embedding 64 --hidden 64 --filters 32 --backward 16 --epochs 2 -o /dev/null train.tensors' |
    tee best.txt
END

say 'Train CANBLWO, and a trigram model to compare it with.'
show <<END
train $(cat best.txt) --epochs $epochs -o bio.safetensors train.tensors
END
show <<'END'
ngram -n 3 --arpa train.txt >trigram.arpa
END

say 'A prompt is an unseen biography up to the second word after "was"; the rest is its reference.'
show <<'END'
sed -E 's/( was [^ ]+ [^ ]+) /\1\t/' test.txt >prompts.tsv
END

for model in bio.safetensors trigram.arpa; do
	say "What $model writes, and how near it comes."
	show <<END
cut -f1 prompts.tsv | awk 'NR % 60 == 5' | gen $model | tok -d
END
	show <<END
gen $model --no-prompt prompts.tsv | score -m bleu2,rougeL,meteor | cut -f1,2
END
	show <<END
score --model $model -m accuracy <test.txt | cut -f1,2
END
done
