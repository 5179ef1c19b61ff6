#!/usr/bin/env bats
# The recipe of `make quality`, on a few lines in the layouts of its corpora.
load common
load archives

BENCH=$BATS_TEST_DIRNAME/../bench

# small_train OPTION...: the train on PATH then makes small models, with these options too.
small_train() {
	mkdir -p small
	cat >small/train <<-END
		#!/usr/bin/env bash
		[[ \$* == *--init* ]] || set -- "\$@" --embedding 8 --hidden 8 $*
		exec $(printf %q "$(command -v train)") "\$@"
	END
	chmod +x small/train
}

quality() {
	MAKEFLAGS='' OMP_NUM_THREADS=1 PATH=$PWD/small:$PATH "$BENCH/quality.sh" "$PWD/data" runs "$@"
}

@test "the quality figures are made once for a build, and again for another" {
	mkdir -p data/ptb
	for part in train:1 valid:2 test:3; do
		prose 40 "${part#*:}" | gzip >"data/ptb/ptb.${part%:*}.txt.gz"
	done
	small_train --epochs 1
	quality ptb >first
	same "$(awk -F '\t' '/kneser-ney/ { print $4 }' first)" \
		"$(prose 40 3 | score --model <(prose 40 1 | ngram -n 5 --arpa) -m perplexity | column value)"
	grep -P '^ptb\tptb.default\tperplexity with, without mix\t[0-9.]+\t[0-9.]+$' first
	quality ptb 2>commands | cmp - first
	same "$(<commands)" ''
	small_train --epochs 2
	[[ $(quality ptb | grep 'without mix') != "$(grep 'without mix' first)" ]]
	refuses 2 'no experiment named row' quality row
}
