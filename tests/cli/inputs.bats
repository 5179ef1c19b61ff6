#!/usr/bin/env bats
# What every program does with the files that it is given.
load common

STORED=$BATS_TEST_DIRNAME/../stored

@test "compressed files are read by their content, in members and with padding" {
	seq 30000 >numbers
	for packer in gzip bzip2 xz zstd; do
		{ head -7 numbers | $packer && head -c 512 /dev/zero && $packer </dev/null &&
			tail -n +8 numbers | $packer && head -c 70000 /dev/zero; } >packed
		tok packed | cmp - numbers
		$packer <numbers >packed
		refuses 1 'data is cut off' bash -c 'head -c -5 packed | tok >/dev/null'
		refuses 1 'data is damaged' bash -c 'cat packed numbers | tok >/dev/null'
	done
	seq 30000 | zstd --long=31 | tok | cmp - numbers
	same "$(tok <<<'BZh9 is text')" 'bzh9 is text'
}

@test "compression hides neither a format's extension, nor a model, nor a stream" {
	printf '["One", "Two"]' | zstd >a.JSON.zst
	same "$(tok a.JSON.zst)" $'one\ntwo'
	xz <"$STORED/trigram.arpa" >model.xz
	same "$(score --model model.xz <(bzip2 <"$STORED/text.txt") | column value)" \
		"$(score --model "$STORED/trigram.arpa" "$STORED/text.txt" | column value)"
	same "$(zstd <"$STORED/pairs.tensors" | embed --dump)" "$(embed --dump "$STORED/pairs.tensors")"
}

@test "a binary file is named, with the way on" {
	printf 'mmap lm http://kheafield.com/code format version 5\n\0\0\0\0\0\0\0\0\0\x80\x3f' >model.klm
	refuses 1 'model.klm: this is a KenLM binary model.*ARPA' score --model model.klm <<<a
	refuses 1 'KenLM binary model' gen model.klm -p a
	printf 'PK\3\4\x14\0\0\0\x08\0' >a.csv
	for program in tok ngram embed; do
		refuses 1 'a.csv: this is a zip archive' "$program" a.csv
	done
	refuses 1 'tok --encoding UTF-16' ngram < <(iconv -t UTF-16 <<<'some text')
	refuses 1 'expected 2 fields, found 3' tok -f b <<<$'%PDF-,b\n1,2,3'
}

@test "no filter reads the file that it writes" {
	printf 'a b\ta b\n' | tee text copy >other
	local model=$STORED/trigram.arpa command
	for command in 'tok text' 'tok other text' 'tok <text' 'tok --paste other text' 'tok --stop-words text other' \
		'ngram text' 'embed text' "gen $model text" 'score text' 'score --hyp text other' "score --model $model text"; do
		refuses 2 'both an input and the output' bash -c "ulimit -f 100; $command >>text"
		cmp text copy
	done
	ln text link
	refuses 2 'link is both' bash -c 'ulimit -f 100; tok link >>text'
	tok /dev/null >/dev/null
}

@test "a no-break space stays inside a word, with one warning" {
	local model=$BATS_TEST_DIRNAME/../stored/trigram.arpa
	printf 'ann is \xe2\x80\xa9 a poet \xe2\x80\x94\nann\xc2\xa0is\na\xe3\x80\x80poet\n' >text
	same "$(ngram -n 1 text 2>/dev/null | grep -c $'ann\xc2\xa0is')" 1
	for command in ngram embed "score --model $model"; do
		same "$($command text 2>&1 >/dev/null | grep -o 'text:.*U+....')" 'text:2: to a model of words, the space U+00A0'
	done
	same "$(tok text | ngram 2>&1 >/dev/null)" ''
	same "$(sed -n 2p text | gen "$model" --max-tokens 1)" "$(gen "$model" --max-tokens 1 -p 'ann is')"
}
