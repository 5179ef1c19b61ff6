#!/usr/bin/env bats
# What score makes of other scripts, and of tables that are laid out wrongly.
# shellcheck disable=SC2154 # bats sets stderr
load common

# scored HYP REF OPTION...: the tokenizer and value of each metric, and any warning.
scored() {
	printf '%s\t%s\n' "$1" "$2" | score "${@:3}" 2>&1 | sed -E '/^metric/d; s/^[^\t]*\t([^\t]*)\t.*tok:([^|]*).*/\2 \1/' | xargs -d '\n'
}

# rows FORMAT: eight rows, in which %1 is a hypothesis, %2 and %3 are references and %n is the row's number.
rows() {
	local n=0 row animal
	for animal in goats hens ducks cows pigs geese lambs bees; do
		row=${1//%1/we fed the $animal}
		row=${row//%2/we fed the $animal at dawn and went home}
		row=${row//%3/the $animal were fed before we went home}
		printf '%b\n' "${row//%n/$((++n))}"
	done
}

# The values are sacreBLEU's, with the tokenizer that is shown.
@test "BLEU's tokenizer follows the references' script" {
	same "$(scored '我们在中午喂了山羊。' '我们在早上喂了山羊。')" 'zh 0.525382'
	same "$(scored '请在GitHub上提交“补丁”。' '请在 GitHub 上提交补丁。')" 'zh 0.534826'
	same "$(scored '昼にヤギに餌をやりました。' '朝にヤギに餌をあげました。')" 'char 0.578357'
	same "$(scored 'เราให้อาหารแพะตอนเที่ยง' 'เราให้อาหารแพะตอนเช้า')" 'char 0.766714'
	same "$(scored '우리는 낮에 염소에게 먹이를 주었다.' '우리는 아침에 염소에게 먹이를 주었다.')" '13a 0.537285'
	[[ $(scored 'we fed the goats' '我们在早上喂了山羊。') == 'zh 0.000000' ]]
}

@test "--tokenize gives each of sacreBLEU's tokenizers" {
	for expected in '13a 0.299822' 'intl 0.425028' 'zh 0.539059' 'char 0.867013' 'none 0.114175'; do
		same "$(scored '«Yes», he paid 3,50€ for 山羊 milk in 2020.' '«Yes» he paid 3,50 € for 山羊奶 milk in 2020 .' \
			--tokenize "${expected% *}" | grep -o '[^ ]* [^ ]*$')" "$expected"
	done
}

@test "word metrics take unspaced characters for words, unless the text is segmented" {
	metrics=meteor,coco-bleu2,coco-rougeL,distinct1,repetition1
	same "$(scored '山羊吃草山羊' '山羊吃青草' -m $metrics | sed 's/+char//g')" "$(scored 'k q x z k q' 'k q x j z' -m $metrics)"
	same "$(scored '山羊 吃 草' '山羊 吃 青草' -m coco-bleu1)" 'space 0.666667'
	same "$(scored '山羊吃草' '山羊 吃 青草' -m coco-rougeL | cut -d ' ' -f 1)" 'space+char'
	same "$(scored '山羊 吃 草' '山羊 吃 青草' -m rouge1,bleu1 --tokenize none)" 'unicode-words 0.666667 none 0.666667'
}

@test "a file of mixed scripts asks for --tokenize" {
	{ rows '%1\t%2' && printf '%s\t%s\n' 山羊在吃草{1,2,3,4}{,}; } | sed 's/山羊/&&&/g' >mixed
	[[ $(score <mixed 2>&1) == *'script without spaces'*--tokenize*tok:13a* ]]
	same "$(score --tokenize 13a <mixed 2>&1 >/dev/null)" ''
}

@test "accents match however they are composed" {
	same "$(scored $'un cafe\xcc\x81 tre\xcc\x80s fort' 'un café très fort' -m bleu,chrf)" '13a 1.000000 char 1.000000'
	same "$(scored 'мой' $'мои\xcc\x86' -m chrf)" 'char 1.000000'
	[[ $(printf 'é\te\xcc\x81\n' | score -m chrf) == *'|accents:nfc|'* ]]
}

@test "a column of ids, scores or labels is refused, as are quoted fields and a header" {
	refuses 1 "column 3 holds ids .* '8'" score < <(rows '%1\t%2\t%n')
	refuses 1 'column 2 holds ids' score < <(rows '%1\tdoc-%n\t%2\t%3')
	refuses 1 'column 1 holds ids' score < <(rows '%n\t%1\t%2')
	refuses 1 'column 4 holds ids' score -m chrf --lines < <(rows '%1\t%2\t%3\t0.%n5' | head -n 1)
	refuses 1 'column 3 holds ids or labels' score < <(rows '%1\t%2\tnews')
	refuses 1 'column 3 holds ids' score < <(printf '山羊吃草\t山羊在吃青草\t31\n')
	refuses 1 'all in quote marks' score < <(rows '"%1"\t"%2"')
	refuses 1 'stdin:1: this is a header' score < <(printf 'Hypothesis\tReference 1\n' && rows '%1\t%2')
}

@test "short answers and further references are not taken for ids" {
	for format in '%1\t%2\t%3' '%n\t%n\tnumber%n' 'it was in 190%n\t190%n\tin the year 190%n' 'no\t%2\t%3'; do
		same "$(rows "$format" | score -m chrf 2>&1 >/dev/null)" ''
	done
}

@test "a reference that is unlike the others is pointed out" {
	[[ $(rows '%1\t%2\twir haben sie am Morgen gefüttert' | score 2>&1) == *'column 3 has little in common'* ]]
	rows %2 >ref
	rows %n >ids
	[[ $(rows %1 | score ref ids 2>&1) == *'ids has little in common'* ]]
}

@test "rows that repeat a hypothesis for each reference are pointed out" {
	[[ $(rows '%1\t%2\n%1\t%3' | score 2>&1) == *'8 of the first 16 lines repeat'*'tok --group'* ]]
	[[ $({ rows '%1\t%2' && rows '%1\t%3'; } | score 2>&1) == *'tok --group'* ]]
	same "$(rows '%1\t%2\n%1\t%2' | score 2>&1 >/dev/null)" ''
}

@test "files that a wildcard after --hyp makes references are named" {
	rows %1 >out.a
	rows %3 >out.b
	rows %2 >ref
	[[ $(score --hyp out.* ref 2>&1) == *'taking as references: out.b ref '* ]]
	[[ $(score ref --hyp out.* 2>&1) == *'taking as references: ref out.b '* ]]
	same "$(score --hyp out.a -- out.b ref 2>&1 >/dev/null)$(score --hyp out.a ref 2>&1 >/dev/null)" ''
}

@test "a test takes 10,000 draws" {
	rows %1 >poor
	rows %2 >ref
	for _ in 1 2 3 4; do cat poor >>hyps && cat ref >>refs; done
	score --hyp hyps --hyp refs refs >report
	grep -q '|resamples:10000|' report
	near "$(column p_value <report | tail -1)" '1 / 10001'
}

@test "lines past those that are read ahead are scored, and named when refused" {
	seq 6000 | awk '{ print "a", $1 "\ta", ($1 > 5400 ? "b" : $1) }' >pairs
	same "$(score -m rouge2 <pairs | column value)" 0.900000
	refuses 1 'stdin:6001: expected a hypothesis' score < <(cat pairs && echo alone)
}

@test "IRSTLM's own formats are not read as ARPA" {
	echo 'we fed goats' | ngram -n 2 --arpa >model 2>/dev/null
	refuses 1 'iARPA.*compile-lm' score --model <(printf '\niARPA\r\n' && cat model) /dev/null
	refuses 1 qARPA gen <(echo 'qARPA 2 256 256' && cat model) -p we
}
