#!/usr/bin/env bats
load common
load models

TINY=(--embedding 24 --hidden 24 --dropout 0.1 --input-dropout 0.1 --batch 8 --lr 0.01)

# greetings N: a rare name, in one of two places, is to be copied.
greetings() {
	awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++)
		print (i % 2 ? "today name" i " came by\thello name" i " !" : "name" i " left us today\tbye name" i " !") }'
}

@test "two fields train seq2seq, which copies unknown words under every kind of decoding" {
	greetings 200 | embed | train "${TINY[@]}" --epochs 6 -o m >/dev/null
	printf 'Today Zork came by\t7\n\nquux left us today\t9\n' >input
	for decoding in '' '--beam 4' '--top-p 0.5'; do
		# shellcheck disable=SC2086
		same "$(gen m $decoding input)" $'hello zork !\t7\n\nbye quux !\t9'
	done
	gen m -p 'today zork came by' --attention weights >/dev/null
	same "$(awk -F '\t' '$3 == "zork" && $6 > 0.5 { print $4, $5 }' weights)" '2 zork'
	holds "$(value perplexity --model m <<<$'today new came by\thello new !') < 1.3"
	refuses 1 'stdin:1: expected a source and its target' score --model m <<<'no target'
}

# case_of MODEL
case_of() {
	embed --dump "$1" | awk -F '\t' '$1 == "setting" && $2 == "case" { print $4 }'
}

@test "titles that change the case of their words still copy them" {
	greetings 200 | sed -E 's/\t(.)(\S*) (.)/\t\u\1\2 to \u\3/' | embed >tensors
	train "${TINY[@]}" --epochs 6 -o m tensors >/dev/null
	same "$(case_of m)" sentence
	train "${TINY[@]}" --epochs 6 --case title -o m tensors >/dev/null
	same "$(printf 'Today élan came by\niPod LEFT us today\n' | gen m)" $'Hello to Élan !\nBye to iPod !'
	same "$(value loss --model m <<<$'today new came by\thello to new !')" \
		"$(value loss --model m <<<$'Today new came by\tHello to New !')"
	greetings 50 | sed 's/hello/we greet NASA and/' | embed | train --init m --epochs 8 -o more >/dev/null
	same "$(gen more -p 'today zork came by')" 'We greet NASA and Zork !'
}

@test "case is folded only where that helps copying" {
	for edit in 'title s/\t(.)(\S*) (.)/\t\u\1\2 \u\3/' 'usual s/^today name/today Name/' 'exact s/name/Name/g; s/hello/Hello/'; do
		greetings 40 | sed -E "${edit#* }" | embed | train "${TINY[@]}" --epochs 0 -o m >/dev/null
		same "$(case_of m)" "${edit%% *}"
	done
	refuses 2 '--case is exact or learnt for canblwo' train --case title -o m < <(facts 9 | embed)
}

@test "a word keeps the capitals that it has inside a sentence of the source" {
	greetings 200 | sed 's/^today/so today/; s/hello/Today we greet/' | embed | train "${TINY[@]}" --epochs 6 --case usual -o m >/dev/null
	same "$(gen m -p 'so TODAY Zork came by' -p 'so today zork came by')" $'TODAY we greet Zork !\ntoday we greet zork !'
}

@test "the summariser's paper preset is plain SGD a record at a time, and copies nothing" {
	greetings 60 | embed | train --preset paper --embedding 16 --hidden 16 --epochs 5 -o m >report
	holds "$(column train_loss <report | tail -1) < 1.6"
	same "$(embed --dump m | awk -F '\t' '$2 ~ /^(pointer|optimiser|batch|lr)$/ { print $4 }' | xargs)" 'off sgd 1 0.05'
	[[ $(gen m -p 'today zork came by' --top-k 9 -n 50) != *zork* ]]
}

@test "features on source words tell them apart, and are never written" {
	awk 'BEGIN { for (i = 0; i < 300; i++) { a = "x" i "\037name\0371"; b = "y" i "\037town\0371"
		print (i % 2 ? a " " b : b " " a) "\tx" i " of y" i } }' | embed | train "${TINY[@]}" --epochs 6 -o m >/dev/null
	same "$(printf 'Rome\037town\0371 ann\037name\0371\nbo\037name\0371 lima\037town\0371\n' | gen m)" $'ann of rome\nbo of lima'
	same "$(printf 'a\037b\n' | tok) $(printf 'a\037b\n' | tok --style space)" 'a b a b'
}

@test "a tagger gives one label for each word, from its context and its spelling" {
	awk 'BEGIN { for (i = 0; i < 200; i++) print (i % 2 ? "we can w" i "ing it\tP V G P" : "a can v" i "ed\tD N E"); print "w1ed w2ing\tE G\nw3ing v4ed\tG E" }' >text
	embed text | train -m tagger "${TINY[@]}" --filters 8 --spelling 16 --epochs 8 -o m >/dev/null
	same "$(printf 'We can x9ing it\t1\n\na can y7ed\n' | gen m)" $'P V G P\t1\n\nD N E'
	same "$(seq 300 | paste -s -d ' ' | sed 's/ /, /g' | gen m --beam 2 | wc -w)" 300
	near "$(value accuracy --model m <<<$'a can y7ed\tD V E')" 0.666667
	refuses 1 'stdin:1: 2 words have 1 labels' score --model m <<<$'a can\tD'
	refuses 1 'training record 1 has 2 words but 1 labels' train -m tagger -o m < <(embed <<<$'a can\tD')
}

@test "an architecture refuses the wrong number of fields" {
	refuses 1 'lstm learns from one text a line, but the records have 2 fields' train -m lstm -o m < <(greetings 9 | embed)
	refuses 1 'seq2seq learns from a source and its target' train -m seq2seq -o m < <(facts 9 | embed)
	refuses 1 'tok -s marks them' train -m extract -o m < <(greetings 9 | embed)
}

@test "extract learns which sentence a summary comes from, and returns it as written" {
	awk 'BEGIN { print "text,summary"; for (i = 0; i < 200; i++) { text = ""
		for (j = 0; j < 4; j++) text = text (j == i % 4 ? "The verdict k" i " stands. " : "Some filler f" i j " follows. ")
		print text ",verdict k" i } }' >reviews.csv
	tok -s --fields text,summary reviews.csv | embed | train -m extract "${TINY[@]}" --epochs 4 -o m >/dev/null
	text='Some filler x follows. Some  filler y follows. The verdict,  stands. Some filler z follows.'
	same "$(gen m <<<"$text"$'\tid')" $'The verdict,  stands.\tid'
	gen m --scores -p "$text" | awk '{ exit !(NF == 4 && $3 > 0.5 && $1 + $2 + $4 < 0.5) }'
	same "$(gen m --words 6 -p "$text" | wc -w)" 6
	refuses 2 '--beam does not apply' gen m --beam 2 -p a
}

@test "lead obeys a length in sentences, words or a ratio exactly" {
	text='One is here. Two is  there! Three? Four ends it.'
	same "$(gen lead -p "$text")" 'One is here. Two is  there! Three?'
	same "$(gen lead --sentences 9 -p "$text")" "$text"
	same "$(gen lead --words 5 -p "$text")" 'One is here. Two is'
	same "$(gen lead --ratio 0.5 -p "$text" -p '' -p Alone)" $'One is here. Two is  there!\n\nAlone'
	same "$(tok -m <<<"$text" | gen lead --sentences 2)" $'one is here . \xe2\x80\xa9 two is there !'
	same "$(gen lead --sentences 2 --no-repeat 2 -p 'It is hot. So it is hot. It rains.')" 'It is hot. It rains.'
	refuses 2 'give only one of' gen lead --words 3 --sentences 1 -p a
}

@test "textrank gives the scores of a worked graph, and summarises a folder" {
	# A star: the hub has h = 0.15 + 0.85 x 2 l, a leaf l = 0.15 + 0.85 h / 2, and a sentence on its own 0.15.
	text='Goats climb. The goat meets the hens. Nothing is here. Hens sleep.'
	same "$(gen textrank --scores -p "$text")" '0.770270 1.459459 0.150000 0.770270'
	echo "$text" >a.txt
	printf 'Rain falls.\n\nRain fills rivers. Rivers flood.\n' >b.txt
	same "$(tok --whole -s --keep-case ./*.txt | gen textrank --sentences 1 | tok -d)" $'The goat meets the hens.\nRain fills rivers.'
}
