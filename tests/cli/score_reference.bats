#!/usr/bin/env bats
# Values of sacreBLEU 2.6.0, mteval-v13a, jiwer 4.0.0, seqeval 1.2.2, and pycocoevalcap 1.2 with its tokenizer.
# shellcheck disable=SC2154 # bats sets stderr
load common

# A hypothesis and two references on each line.
corpus() {
	tr '|' '\t' <<-'END'
		At dawn, we fed the goats (all 0 of them).|We fed the goats (all 0 of them) at dawn.|The goats were fed at dawn, all 0 of them.
		Émile sold the red barn to a neighbour for £20.|To a neighbour émile sold the old red barn for £25.|Émile's barn went to a neighbour.
		It rained.|Then it rained all day.|It rained.
		the hens the hens laid eggs|The hens laid six eggs, didn't they?|Six eggs were laid by Mrs. Hill's hens.
	END
}

# rows LINE...: fields are separated by |.
rows() {
	printf '%s\n' "$@" | tr '|' '\t'
}

# gives 'VALUE...' OPTION...: the second column of the report on stdin's lines, to 1e-9.
gives() {
	local expected actual i
	read -r -a expected <<<"$1"
	mapfile -t actual < <(score --digits 12 "${@:2}" 2>/dev/null | tail -n +2 | cut -f 2)
	same "${#actual[@]}" "${#expected[@]}"
	for i in "${!expected[@]}"; do
		near "${actual[i]}" "${expected[i]}" 1e-9
	done
}

numbers() {
	seq "$@" | paste -s -d ' '
}

@test "chrF++ is sacreBLEU's" {
	corpus | gives 0.610628292668 -m chrf++
	corpus | cut -f 1,2 | gives 0.543527543585 -m chrf++
	corpus | gives 0.683845484616 -m chrf++ --lowercase
}

@test "TER is sacreBLEU's, with the nearest reference's edits over the mean length" {
	corpus | gives 0.406779661017 -m ter
	corpus | gives '0.4 0.352941176471 0 0.666666666667' -m ter --lines
	corpus | cut -f 1,2 | gives 0.484848484848 -m ter
	corpus | gives 0.610169491525 -m ter --keep-case
	rows '|a b' 'a b|' '|' | gives '1 1 0' -m ter --lines
}

@test "TER keeps tercom's limits on a phrase's length, its move, the beam and the tries" {
	rows "$(numbers 12 39) $(numbers 0 11)|$(numbers 0 39)" "$(numbers 55 59) $(numbers 0 54)|$(numbers 0 59)" \
		"7 150|$(numbers 0 199)" "$(seq 0 39 | awk '{ print $1 ^ 2 % 5 }' | xargs)|$(seq 0 39 | awk '{ print $1 ^ 3 % 7 }' | xargs)" |
		gives '0.05 1/6 0.995 0.575' -m ter --lines
}

@test "NIST is mteval's, which lower-cases only A to Z and does not count a blank reference" {
	corpus | gives 5.128883214601 -m nist
	corpus | sed 's/$/\t/' | gives 5.128883214601 -m nist
	corpus | cut -f 1,2 | gives 4.067445163323 -m nist
	corpus | gives 4.615430674382 -m nist --keep-case
	same "$(corpus | score -m nist1,nist2,nist3,nist4 --digits 4 | column value | xargs)" '4.3953 4.8804 5.0321 5.0770'
	rows '|' | gives 0 -m nist
}

@test "the word error rate is jiwer's, and takes the best of several references" {
	corpus | cut -f 1,2 | gives 0.787878787879 -m wer
	corpus | cut -f 1,2 | gives '0.6 9/11 1 6/7' -m wer --lines
	rows 'a b c|x|a b d e' 'a b c|' '|' | gives '0.5 3 0' -m wer --lines
	rows '我们喂了山羊|我们喂山羊' | gives 0.2 -m wer
}

@test "an exact match has the words of any reference" {
	rows ' a  b|x|a b' 'a b|a b c' 'A b|a b' 'ab|a b' | gives '1 0 0 0' -m exact --lines
	rows 'A b|a b' 'a|b' | gives 0.5 -m exact --lowercase
}

@test "a perfect score in errors draws no warning" {
	same "$(rows 'a b|a b' | score -m ter,wer 2>&1 | cut -f 2 | xargs)" 'value 0.000000 0.000000'
}

@test "entities are seqeval's, in IOB2, IOB1 and IOBES" {
	local options=(-m 'entity-f1,label-accuracy' --details)
	rows 'B-PER I-PER O B-LOC B-LOC|B-PER I-PER O B-LOC I-LOC' 'O I-ORG I-ORG B-PER|O B-ORG I-ORG B-LOC' 'O O|O B-MISC' |
		gives '0.4 0.4 0.4 5 5 7/11' "${options[@]}"
	rows 'I-PER I-PER B-PER O I-LOC|I-PER I-PER B-PER O I-ORG' 'I-LOC I-ORG|I-LOC I-LOC' 'I-LOC|I-LOC' |
		gives '6/11 0.5 0.6 6 5 0.75' "${options[@]}"
	rows 'S-PER B-LOC E-LOC I-LOC E-LOC|S-PER B-LOC E-LOC S-LOC S-LOC' | gives '4/7 2/3 0.5 3 4 0.6' "${options[@]}"
}

@test "labels may be in BILOU, bare, in lower case or in Chinese" {
	rows 'U-PER B-LOC L-LOC I-LOC L-LOC|U-PER B-LOC L-LOC U-LOC U-LOC' | gives 4/7 -m entity-f1
	rows 'PER PER O|PER PER O' 'O LOC O|O LOC LOC' | gives '0.5 5/6' -m entity-f1,label-accuracy
	rows 'b-per i-per o b-loc|b-per i-per o o' | gives 2/3 -m entity-f1
	rows 'B-人名 I-人名 B-地名|B-人名 I-人名 O' | gives 2/3 -m entity-f1
}

@test "labels that do not pair off, and CoNLL's columns, are refused" {
	rows 'O|O' 'O B-PER|O B-PER O' >short
	rows 'O|O|O' >three
	rows 'Ann B-PER' 'Lee I-PER' '' 'ran O' >columns
	rows B-PER I-PER O '' O >column
	refuses 1 "short:2: entity-f1 needs a label for each of the reference's 3, and found 2" score -m entity-f1 --hyp short
	refuses 1 'three:1: label-accuracy takes one reference, not 2' score -m label-accuracy --hyp three
	refuses 1 "columns: 'Ann' is not a label" score -m entity-f1 --hyp columns columns
	refuses 1 "'Bo' is not a label" score -m entity-f1 <<<$'Bo ran\tB-PER O'
	refuses 1 'column has a label on each line' score -m entity-f1 --hyp column column
	[[ $(rows 'DET NOUN|DET VERB' | score -m entity-f1 2>&1) == *'no label is O'* ]]
	same "$(rows 'O O O|O O B-X' 'O O O|O B-X O' 'O O O|B-X O O' '|' | { score -m entity-f1 >/dev/null; } 2>&1)" ''
}

@test "--coco gives the figures of COCO's whole pipeline" {
	corpus | gives '3.706879316387 0.819913126259 0.518443302790 0.767640968461' --coco \
		-m cider-d,coco-bleu1,coco-bleu4,coco-rougeL
	[[ $(corpus | score -m cider-d 2>&1) == *'cider-d takes punctuation for part of a word'*--coco* ]]
	refuses 2 'coco applies only to' score --coco
}

# coco_words TEXT WORD...: the text has as many words, and those that are plain are the same, in the same order.
coco_words() {
	rows "$1|$(numbers $(($# - 1)))" | score -m coco-bleu1 --coco --details | column value | sed -n 4p | grep -x 1.000000
	rows "$1|${*:2}" | gives 1 -m coco-rougeL --coco
}

@test "--coco cuts words as Stanford's tokenizer does" {
	coco_words "Dr. Ng's U.S. shop isn't on 5th Ave.; it costs \$3.50, or €3 (approx.)..." \
		dr. ng "'s" u.s. shop is "n't" on 5th ave. it costs '$' 3.50 or '$' 3 -lrb- approx -rrb-
	coco_words "She said \"we cannot\" -- and/or 'maybe' - at 10:30, o'clock?! See No. 5, no. Ok" \
		she said we can not and/or maybe at 10:30 "o'clock" '?!' see no. 5 no ok
	coco_words "A well-lit café [big] 1/2 sign 😀 for the dogs' plan B. The end." \
		a well-lit café -lsb- big -rsb- 1/2 sign for the dogs plan b the end
}

@test "BLEU's details are sacreBLEU's" {
	same "$(corpus | score --details --percent | cut -f 1,2 | tail -n +2 | xargs)" \
		'bleu 40.94 bleu.p1 79.41 bleu.p2 53.33 bleu.p3 34.62 bleu.p4 27.27 bleu.bp 0.9155 bleu.ratio 0.9189 bleu.hyp_len 34 bleu.ref_len 37'
}
