#!/usr/bin/env bats
# A language model's default vocabulary: words or pieces, and the case that it learns.
load common
load models

export LC_ALL=C.UTF-8

# diary N: sentences with names in capitals, a word that starts some of them, and a made-up word that occurs once.
diary() {
	facts "$1" | sed -E 's/rome/Rome/; s/oslo/OSLO/; 1~2s/^/then /; s/^./\u&/' | paste -d ' ' - <(seq 100 $(($1 + 99)) | tr 0-9 a-j | sed 's/^/zu/')
}

setting() {
	embed --dump "$2" | awk -F '\t' -v name="$1" '$1 == "setting" && $2 == name { print $NF }'
}

# form ARGUMENT...: the --subwords and --case of a model of stdin.
form() {
	embed | train --embedding 4 --hidden 4 --epochs 0 -o form "$@" >/dev/null 2>&1
	echo "$(setting subwords form) $(setting case form)"
}

@test "a text that keeps bringing new words gets pieces, and a closed one words" {
	same "$(diary 100 | form)" '16000 learnt'
	same "$(diary 100 | form -m lstm --case exact)" '16000 exact'
	same "$(facts 200 | form)" '0 exact'
	same "$(diary 20 | form)" '0 exact'
	same "$(diary 20 | form --case learnt)" '16000 learnt'
	same "$(paste <(diary 100) <(diary 100) | form)" '0 exact'
}

@test "options that speak of words keep them whole" {
	for options in '--subwords 0' '--min-count 2' '--vocab-size 500' '--preset paper' '--span 0' '--window 0'; do
		# shellcheck disable=SC2086 # an option and its value
		same "$options: $(diary 100 | form $options)" "$options: 0 exact"
	done
}

@test "the default model has one piece for a word in any case, and writes the right case" {
	diary 300 | embed | train "${SMALL[@]}" --epochs 6 --lr 0.02 -o m >/dev/null
	same "$(embed --dump m | awk '$1 == "piece" && tolower($NF) ~ /^▁(ann|rome|oslo)$/ { print $NF }' | sort | xargs)" '▁ann ▁oslo ▁rome'
	same "$(gen m -p 'Ann, a' | cut -d ' ' -f 1-9)" 'Ann , a poet , lives in Rome at'
	same "$(gen m -p 'Then bob' | cut -d ' ' -f 1-10)" 'Then bob , a chef , lives in OSLO at'
	same "$(gen m -p 'Ann , a poet , lives in' --max-tokens 1 --no-prompt)" Rome
	echo 'Ann , a McPoet , lives in Zürich .' >fresh
	near "$(value unknown --model m fresh)" 0
	holds "$(diary 1 | value loss --model m) < $(diary 1 | sed s/Rome/rome/ | value loss --model m)"
}

@test "seq2seq with --case learnt copies a new word into another case" {
	pairs() {
		seq "$@" | awk '{ print $1 * 37 % 1000 + 1000 }' | tr 0-9 a-j | sed -E 's/.*/i like & a lot\tGreat \u&/'
	}
	pairs 1 600 | embed | train --case learnt --subwords 40 --embedding 24 --hidden 32 --dropout 0 --input-dropout 0 \
		--average 0 --epochs 5 --lr 0.01 -o m >/dev/null
	holds "$(pairs 601 640 | gen m | value exact) >= 0.9"
}

@test "a case that the model cannot have is refused" {
	facts 9 | embed >t
	refuses 2 'case is exact or learnt for canblwo' train --case title -o m t
	refuses 2 'case learnt needs pieces' train --case learnt --subwords 0 -o m t
	refuses 2 'case learnt does not go with --vocab-size' train --case learnt --vocab-size 9 -o m t
}

# strangers TEXT...: the words of stdin that these texts do not have, in any case.
strangers() {
	awk '{ for (i = 1; i <= NF; i++) if (FILENAME != "-") known[tolower($i)]; else if (!(tolower($i) in known)) print tolower($i) }' "$@" - |
		sort -u
}

@test "gen spells only words of the training text or the prompt, unless it is allowed others" {
	diary 100 >old
	diary 100 | tr z q >new
	embed old | train "${SMALL[@]}" --epochs 1 -o m >/dev/null
	local sample=(-n 100 --temperature 1.5 --max-tokens 40)
	same "$(gen m -p Ann "${sample[@]}" | strangers old)" ''
	[[ -n $(gen m -p Ann "${sample[@]}" --allow-unknown | strangers old) ]]
	same "$(gen m -p 'zuzu zuzu zuzu zuzu' --no-prompt "${sample[@]}" --loop-penalty 0 | strangers old)" zuzu
	same "$(gen m -p Ann "${sample[@]}" --no-repeat 2 | strangers old)" ''
	embed new | train --init m --epochs 0 -o both >/dev/null
	gen both -p Ann "${sample[@]}" >text
	same "$(strangers old new <text)" ''
	grep -q ' zu' text
	grep -q ' qu' text
}

@test "gen's limits count the words of a language model of pieces" {
	diary 100 | embed | train "${SMALL[@]}" --epochs 1 -o m >/dev/null
	for search in '--temperature 2' '--beam 6'; do
		# shellcheck disable=SC2086 # an option and its value
		gen m -p Ann --no-prompt -n 6 --min-tokens 5 --max-tokens 5 $search >text
		same "$(awk '{ print NF }' text | uniq) $(sort -u text | wc -l)" '5 6'
	done
	gen m -p Ann --no-prompt --max-tokens 3 --log-probs 2>errors >text
	grep -q '1 of 1 outputs reached the limit' errors
	near "$(cut -f 2 text)" "$(echo "Ann $(cut -f 1 text)" | score --model m --tokens | awk 'NR > 2 && NR < 6 { sum += $3 } END { print sum }')" 1e-3
}

@test "a script without spaces that has been cut into words has those as pieces" {
	seq 300 | sed 's/.*/山羊 吃 了 & 棵 草/' | embed | train --embedding 4 --hidden 4 --epochs 0 -o m >/dev/null
	embed --dump m | grep -P '^piece\t.*\t▁山羊$'
}

@test "--init gives no lexicon to a model that wrote without one" {
	seq 150 | sed 's/.*/山羊在第&天吃了草，然后回家睡觉。/' | embed | train "${SMALL[@]}" --epochs 4 --lr 0.02 -o old >/dev/null
	diary 100 | embed | train --init old --epochs 0 --mix 0 -o new >/dev/null
	[[ $(gen new -p 山羊在第3天吃了) == *草，然后* ]]
}

@test "a damaged lexicon is refused" {
	echo 'a b' | embed | train --embedding 2 --hidden 2 --subwords 9 --hold-out 0 --epochs 0 -o whole >/dev/null
	# Each word is a word's start, 259, its letter's byte and the end, 2. The second word's ids are replaced.
	for ids in '259 99 2' '259 9999 2' '259 101 101' '2 101 2'; do
		IDS=$ids perl -0777 -pe '$old = pack "V*", 259, 101, 2; s/\Q$old/pack "V*", split " ", $ENV{IDS}/e or die' whole | head -c -4 >m
		gzip <m | tail -c 8 | head -c 4 >checksum
		cat checksum >>m
		refuses 1 'damaged: the lexicon' gen m -p a
	done
}
