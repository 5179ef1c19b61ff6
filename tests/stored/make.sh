#!/usr/bin/env bash
# Makes the models, streams and results of this folder that are missing, with the programs on PATH.
# Every later release must read these files with the same results, so one that is here is never made again.
set -euo pipefail

stored=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cp -r "$stored/." "$scratch" # a model records the path of its embedder
cd "$scratch"

# keep FILE COMMAND...: what the command prints.
keep() {
	[[ -e $1 ]] || "${@:2}" | tee "$1" >"$stored/$1"
}

# model NAME TEXT TENSORS OPTION...: a tiny model, and what it makes of the text.
model() {
	if [[ ! -e $1.safetensors ]]; then
		train --hold-out 0 --epochs 40 --lr 0.03 "${shape[@]}" "${@:4}" -o "$1.safetensors" "$3" >/dev/null
		cp "$1.safetensors" "$stored"
	fi
	if [[ $1 == extract ]]; then
		keep "$1.expected" gen --scores "$1.safetensors" "$2"
	else
		keep "$1.expected" score --tokens --model "$1.safetensors" "$2"
	fi
}

keep trigram.arpa ngram --arpa text.txt
keep trigram.expected score --tokens --model trigram.arpa text.txt
keep pairs.tensors embed pairs.tsv
keep pairs.expected embed --dump pairs.tensors
keep vectors.tensors embed --vectors glove.txt text.txt
keep vectors.expected embed --dump vectors.tensors

shape=(--embedding 4 --hidden 4 --min-count 1)
model canblwo text.txt <(embed text.txt) --backward 2 --filters 2 --heads 2 --mix 3
model paper text.txt <(embed text.txt) --preset paper --backward 2 --filters 2
model rnn text.txt <(embed text.txt) -m rnn
model lstm text.txt vectors.tensors -m lstm --layers 2
model bilstm text.txt <(embed text.txt) -m bilstm --backward 2
model bilstm-attention text.txt <(embed text.txt) -m bilstm-attention --backward 2
model bilm text.txt <(embed text.txt) -m bilm --spelling 2
model seq2seq pairs.tsv pairs.tensors --features 4
model titles pairs.tsv pairs.tensors --features 4 --case title
keep titled.expected gen --precision 32 --min-tokens 3 --no-repeat 1 titles.safetensors pairs.tsv
model contextual pairs.tsv <(embed --model bilm.safetensors pairs.tsv) --features 4
model extract pairs.tsv pairs.tensors -m extract --features 4
model tagger labels.tsv <(embed labels.tsv) -m tagger --filters 2 --spelling 2
model subwords cased.txt <(embed cased.txt) --subwords 30 --case exact --backward 2 --filters 2 --heads 2 --mix 3
model subword-pairs pairs.tsv pairs.tensors --subwords 24 --features 0 --spelling 2
model lexicon cased.txt <(embed cased.txt) --subwords 30 --case learnt --backward 2 --filters 2 --heads 2 --mix 3
if [[ ! -e fitted.safetensors ]]; then
	embed herd.tsv >herd.tensors
	train --embedding 4 --hidden 4 --subwords 40 --epochs 20 --lr 0.03 --hold-out 0 -o fitted.safetensors herd.tensors >/dev/null
	train --init fitted.safetensors --epochs 0 --valid herd.tensors -o fitted.safetensors herd.tensors >/dev/null
	cp fitted.safetensors "$stored"
fi
keep fitted.expected gen --precision 32 --beam 3 --coverage 1 --novel-penalty 2 --log-probs fitted.safetensors short_pairs.tsv

shape=()
BATS_TEST_DIRNAME=$stored/../cli BATS_FILE_TMPDIR=$scratch
# shellcheck source=tests/cli/checkpoints.bash
source "$BATS_TEST_DIRNAME/checkpoints.bash"
for family in gpt2 bert llama roberta distilbert; do
	tiny_checkpoint $family $family
	model $family text.txt <(embed text.txt) --init $family --epochs 5
done
for family in bart t5 flan-t5; do
	tiny_checkpoint $family $family
	model $family short_pairs.tsv <(embed short_pairs.tsv) --init $family --epochs 5
done

# A checkpoint after 3 of 8 epochs. The snapshot into a pipe that nobody reads holds the run in its fourth.
if [[ ! -e stopped.ckpt ]]; then
	run=(train --embedding 4 --hidden 4 --backward 2 --filters 2 --heads 2 --average 1 --precision 32 --hold-out 0.2 --epochs 8)
	embed diary.txt | tee diary.tensors >"$stored/diary.tensors"
	keep stopped.expected "${run[@]}" -o whole.safetensors diary.tensors
	mkfifo stopped.e4 report
	"${run[@]}" --snapshot 4 -o stopped diary.tensors >report &
	head -n 5 report >/dev/null
	kill -9 $!
	cp stopped.ckpt "$stored"
fi

# Checkpoints after 1 of 3 epochs, whose vocabulary and training settings are the defaults of the release that made them.
for text in herd.txt herd.tsv; do
	[[ ! -e $text.ckpt ]] || continue
	run=(train --embedding 2 --hidden 2 --precision 32 --epochs 3)
	[[ $text == *.tsv ]] && run+=(--spelling 2) || run+=(--backward 2 --filters 2 --heads 0)
	embed $text >herd.tensors
	keep $text.expected "${run[@]}" -o whole.safetensors herd.tensors
	mkfifo $text.model.e2 $text.report
	"${run[@]}" --snapshot 2 -o $text.model herd.tensors >$text.report &
	head -n 3 $text.report >/dev/null
	kill -9 $!
	cp $text.model.ckpt "$stored/$text.ckpt"
done
