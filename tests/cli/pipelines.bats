#!/usr/bin/env bats
# The scripts that the experiments' recipes call, on cases worked out by hand.
# shellcheck disable=SC2016 # the dollars are meant as text
load common
load archives

PATH=$(printf %s: "$BATS_TEST_DIRNAME"/../../pipelines{,/import,/steps,/report})$PATH
MARK=$'\xe2\x80\xa9'

@test "Wiki-Bio's infoboxes get their fields as features, and meet their first sentences" {
	mkdir -p set/test
	printf 'birth_2nd_1:10:30\timage:<none>\tname_12:jo\nname_1:al\n' >set/test/test.box
	printf '%s\n' 2 1 >set/test/test.nb
	printf '%s\n' 'jo ran .' 'she won .' 'al sang .' >set/test/test.sent
	bsdtar -acf set.zip set
	same "$(import-wikibio.sh set.zip test pairs | tr '\037\t' '^|')" $'10:30^birth_2nd^1 jo^name^12|jo ran .\nal^name^1|al sang .'
	echo name_1:extra >>set/test/test.box
	bsdtar -acf set.zip set
	refuses 1 'differ in their number of lines' import-wikibio.sh set.zip test pairs
}

@test "Amazon's three forms give the same pairs" {
	printf 'review/profileName: A\nname spilt over\nreview/summary: Caf\xe9 "good"\nreview/text: Fresh.<br />Cheap,\ttoo\n\n' | gzip >finefoods.txt.gz
	printf 'Id,Summary,Text\n1,"Café ""good""","Fresh.<br />Cheap,\ttoo"\n' >Reviews.csv
	bsdtar -acf kaggle.zip Reviews.csv
	for file in finefoods.txt.gz Reviews.csv kaggle.zip; do
		same "$(import-amazon.sh $file --style keras)" "fresh $MARK cheap too"$'\tcafé good'
	done
}

@test "IMDB's sentences are those of the labelled reviews, whatever the archive's order" {
	make_imdb .
	find aclImdb -type f | sort -r | bsdtar -czf reversed.tar.gz -T -
	import-imdb.sh aclImdb_v1.tar.gz train text >sentences
	diff <({ prose 40 6 && prose 40 7; } | sort) <(sort sentences)
	import-imdb.sh reversed.tar.gz train text | cmp - sentences
}

@test "without.sh drops repeats, the other split's sources and empty fields" {
	printf 'b\tother\n' >test.pairs
	same "$(printf 'a\t1\nb\t2\na\t3\nc\t\n\n\td\ne\t4\n' | without.sh test.pairs)" $'a\t1\ne\t4'
}

# After nothing: a, a, b. After a: b, c. The other four steps are certain.
@test "the ceiling is the share of commonest next words" {
	printf '%s\n' 'a b' 'a c' b >text
	same "$(ceiling.sh text | cut -f 2 | paste -s)" $'0.7500\t0.8000'
}

# Two targets of 2 and 4 tokens, padded to the 6 of the longest.
@test "padding is counted as predicted" {
	printf 's\ta\ns\ta b c\n' >scored
	printf 's\ta b c d e\n' >rest
	printf 'metric\tvalue\nword-loss\t3\nword-accuracy\t0.2\n' | count-padding.sh scored scored rest >out
	same "$(tail -n 3 out | cut -f 2 | paste -s)" $'1.5000\t0.6000\t0.5000'
}

@test "the oracle takes the sentence nearest to the target" {
	printf 'it rained %s good teas %s tea is wet\tgood tea\nalone\tother\n' "$MARK" "$MARK" >pairs
	same "$(oracle.sh pairs)" $'good teas\tgood tea\nalone\tother'
}

@test "Kneser-Ney has the networks' vocabulary, and has learnt how common the unknown word is" {
	seq 50 | sed 's/.*/the w& sleeps/' >text
	kneser-ney.sh text --min-count 2 >model
	echo 'the w7 sleeps' | score --model model -m unknown,perplexity | column value >values
	near "$(head -n 1 values)" 1/3
	holds "$(tail -n 1 values) < 1.1"
}

@test "any log of train or woa is drawn, and its name stays text" {
	name='<a> `touch x` "$(touch x)".log'
	prose 60 1 | embed | train -m rnn --hidden 4 --embedding 4 --epochs 3 -o /dev/null >"$name"
	plot-log.sh "$name" >train.svg
	grep -F '&lt;a> `touch x` "$(touch x)".log' train.svg
	grep 'valid loss' train.svg
	[[ ! -e x ]]
	woa -p x=1:9 -n 3 --log log -- 'echo {x}' >report
	cmp <(plot-log.sh log search) <(plot-log.sh report search)
	refuses 1 'neither train nor woa' plot-log.sh train.svg
}

@test "words in tables and figures stay text" {
	printf 'from\ttext\ninput\t<script>a&b</script>\n' >answers.tsv
	section.sh '<i>' answers.tsv >out
	grep -F '<td>&lt;script&gt;a&amp;b&lt;/script&gt;</td>' out
	grep -F '<h2>&lt;i&gt;</h2>' out
	printf 'line\tstep\tword\tposition\tattended\tweight\n1\t1\t<w>\t0\t<s>\t0.25\n' >attention
	plot-attention.sh attention | grep -c -E '&lt;[ws]&gt;|opacity="0.25"' | grep -x 3
	echo 'a<b' | ngram -n 1 --sort | plot-cloud.sh | grep -F '>a&lt;b</text>'
}
