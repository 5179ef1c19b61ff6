#!/usr/bin/env bats
# Hard-wrapped prose. The right sentences are those of the same text with each paragraph on one line.
# shellcheck disable=SC1111,SC1112 # curly quotes are the text under test
load common

english() {
	cat <<-'END'
		The ferry left the island at six, long before anyone on the quay had thought of breakfast. Mrs. Dunn counted the crates twice and found that one of them was missing. She said nothing to the captain, who had troubles of his own.

		"Did you see it go?" she asked the boy who coiled the ropes. He shook his head and looked at the water, which was grey and quite still. By noon they had reached Port Ellen, where Dr. Reid stood waiting with a cart.
	END
}

german() {
	cat <<-'END'
		Die Fähre verließ die Insel am 3. Mai, lange bevor jemand am Kai an das Frühstück dachte. Frau Dorn zählte die Kisten zweimal und fand, dass eine davon fehlte. Dem Kapitän, der eigene Sorgen hatte, sagte sie nichts davon.

		„Hast du sie gesehen?“, fragte sie den Jungen, der die Taue aufschoss. Er schüttelte den Kopf und sah auf das Wasser, das grau und ganz still war.
	END
}

hindi() {
	echo 'नाव सुबह छह बजे द्वीप से चली और दोपहर तक बंदरगाह पहुँच गई। वहाँ एक आदमी गाड़ी लेकर खड़ा था और सबका इंतज़ार कर रहा था। उसने सारे बक्से दो बार गिने और पाया कि एक बक्सा कम है।'
}

# wrap COLUMNS: fills lines greedily, counting characters.
wrap() {
	perl -CS -MText::Wrap -ne "BEGIN { \$Text::Wrap::columns = $1; \$Text::Wrap::unexpand = 0 } print /./ ? wrap('', '', \$_) : \$_"
}

# sentences ARGUMENT...: those of stdin, with bars between them.
sentences() {
	tok -sk --style space "$@" | paste -sd '|'
}

@test "wrapped prose has the sentences of its paragraphs, at any width and in any language" {
	for text in english german; do
		for width in 30 45 60 72 100; do
			same "$($text | wrap $width | sentences)" "$($text | sentences --from text)"
			same "$($text | fmt -w $width | sentences)" "$($text | sentences --from text)"
		done
	done
	same "$(english | wrap 60 | tok -s | wc -l)" 6
	same "$(hindi | wrap 36 | sentences)" "$(hindi | sentences --from text)"
	same "$(english | tr '[:upper:]' '[:lower:]' | wrap 50 | sentences)" "$(english | tr '[:upper:]' '[:lower:]' | sentences)"
}

@test "Chinese lines are joined without a space" {
	same "$(printf '%s\n' 渡船在六点离开了小岛码头上 的人还没有吃早饭。她把箱子 数了两遍，发现其中少了一只 木箱。 | sentences)" \
		'渡船在六点离开了小岛码头上的人还没有吃早饭。|她把箱子数了两遍，发现其中少了一只木箱。'
}

@test "CRLF, indents, gzip, a slow pipe and missing blank lines change nothing" {
	expected=$(english | sentences --from text)
	english | wrap 56 >book.txt
	gzip -k book.txt
	same "$(sentences book.txt.gz)" "$expected"
	same "$(sed 's/$/\r/' book.txt | sentences)" "$expected"
	same "$(sed 's/^/\t/' book.txt | sentences)" "$expected"
	same "$(grep . book.txt | sentences)" "$expected"
	same "$({ head -n 1 book.txt && sleep 0.2 && tail -n +2 book.txt; } | sentences)" "$expected"
}

@test "headings, contents and items stay apart, however long the front matter" {
	{
		seq -f 'Chapter %g' 150
		printf '%40s\n' 'THE FERRY' 'A Tale in Two Crossings'
		english | wrap 60
		printf '%s\n' 'What was found' '- a rope' '- two oars'
	} >book.txt
	same "$(sentences book.txt)" "$(seq -f 'Chapter %g' 150 | tr '\n' '|')THE FERRY|A Tale in Two Crossings|$(
		english | sentences --from text
	)|What was found|- a rope|- two oars"
}

@test "a hyphen at a line's end stays, unless the text is hyphenated throughout" {
	same "$(printf '%s\n' 'The keeper of the light was a well-' 'known man in the port.' | sentences)" \
		'The keeper of the light was a well-known man in the port.'
	same "$(printf '%s\n' 'The keeper of the light was con-' 'sidered by all to be a most re-' 'liable man.' | sentences)" \
		'The keeper of the light was considered by all to be a most reliable man.'
}

@test "a file with one text a line is still cut line by line" {
	local texts=('the ferry left the island at six in N' 'mrs. dunn counted the <unk> twice'
		'she said nothing to the captain who had troubles of his own' 'by noon they had reached the port')
	for _ in {1..40}; do printf ' %s \n' "${texts[@]}"; done >lower.txt
	sed 's/^ ./\U&/' lower.txt >titles.txt
	sed '0~3 G' lower.txt >spaced.txt
	sed '0~2 s/ $/./' titles.txt >mixed.txt
	for _ in {1..40}; do english | grep . | cut -c 1-120; done >truncated.txt
	for file in lower titles spaced mixed truncated; do
		same "$(sentences $file.txt)" "$(sentences --from text $file.txt)"
	done
	same "$(tok -s spaced.txt | wc -l)" 160
}

@test "long lines that follow a book are not joined to each other" {
	for _ in {1..20}; do english | wrap 40 && echo; done >book.txt
	for _ in {1..150}; do echo 'she said nothing to the captain who had troubles of his own that day'; done >lines.txt
	same "$(cat book.txt lines.txt | tok -s | wc -l)" $((20 * 6 + 150))
}

@test "--from settles it, and without -s a line gives a line" {
	english | wrap 60 >book.txt
	same "$(tok book.txt | wc -l)" "$(wc -l <book.txt)"
	holds "$(tok -s --from text book.txt | wc -l) > 8"
	same "$(tok --from paragraphs book.txt)" "$(english | grep . | tok)"
	same "$(printf '\none\nTwo\n \n\nthree\n' | sentences --from paragraphs)" 'one Two|three'
}

@test "with -s a finished sentence is answered before the next line comes" {
	coproc tok -s
	local input=${COPROC[1]} process=$COPROC_PID
	echo 'The ferry left the island before the morning.' >&"$input"
	read -r -t 60 answer <&"${COPROC[0]}"
	same "$answer" 'the ferry left the island before the morning .'
	exec {input}>&-
	wait "$process"
}

@test "memory does not grow with a book that has no blank line" {
	[[ -z ${SANITIZED:-} ]] || skip 'the sanitizers reserve more than the cap'
	awk 'BEGIN { while (n++ < 250000) print "The ferry left the island long before the\nmorning. She counted the crates again." }' >book.txt
	same "$(ulimit -d 16000 && tok -s book.txt | wc -l)" 500000
}
