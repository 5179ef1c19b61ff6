#!/usr/bin/env bats
# What the recipes of baleen(7) promise beyond running, which examples.bats checks.
load common
load models

GUIDE=$BATS_TEST_DIRNAME/../../man/baleen.7

@test "the recipe for titles passes ids through unchanged" {
	printf '%s\n' Id,Text 'SKU#12,Good tea.' "\"A&B (2), 'x'\",Bad tea." >test.csv
	recipe=$(examples_of baleen.7 | grep -A 1 Text,Id)
	same "$(bash -c "${recipe/gen titles.safetensors/gen lead}")" $'Good tea.\tSKU#12\nBad tea.\t'"A&B (2), 'x'"
}

@test "the recipe for parallel files trains and scores" {
	facts 40 | tee train.de test.de | cut -d ' ' -f 1-7 | tee train.en >test.en
	sed -n '/^\.Sh TRANSLATING/,/^\.Sh /s/^\.Dl //p' "$GUIDE" |
		sed 's/train -o/train --epochs 1 --embedding 8 --hidden 8 -o/' | bash -e >out
	grep -q ^bleu out
	same "$(cut -f 2 test.tsv)" "$(cat test.en)"
}

@test "every example that pipes into train sets pipefail first" {
	same "$(awk '/^\.(Bd|Sh)/ { set = 0 } /set -o pipefail/ { set = 1 } /\| *embed|\| *train/ && !set' "$GUIDE")" ''
}
