#!/usr/bin/env bats
# Cutting and joining. Expected tokens were recorded from NLTK 3.10.3 and Keras-Preprocessing 1.1.2.
# shellcheck disable=SC1111,SC1112,SC2016 # curly quotes, backticks and dollars are the text under test
load common

# cuts TEXT EXPECTED [OPTION...]: lines of the output are joined by |, and a sentence mark is shown as ¶.
cuts() {
	same "$(printf '%s\n' "$1" | tok "${@:3}" | sed 's/\xe2\x80\xa9/¶/g' | paste -sd '|')" "$2"
}

@test "words are NLTK's, in lower case unless it is kept" {
	cuts "We cannot go; they're gonna wait." "we can not go ; they 're gon na wait ."
	cuts 'She said "no" (twice), didn'\''t she?' "She said \`\` no '' ( twice ) , did n't she ?" -k
	cuts 'isn’t bo@example.org $4,100.50, at 3:30' 'isn ’ t bo @ example.org $ 4,100.50 , at 3:30'
	cuts "'maybe' north—south, well--no... the hens' eggs" "' maybe ' north — south , well -- no ... the hens ' eggs"
	cuts '“Go home.” They went.' '“ Go home . ” They went .' -k
	cuts 'It rained. We left.' 'it rained . we left .'
}

@test "other scripts keep their vowel signs, and their stops end sentences" {
	cuts 'यह किताब है। वह पढ़ती है।' 'यह किताब है।|वह पढ़ती है।' -s
	cuts 'আমি ভাত খাই, தமிழ் மொழி.' 'আমি ভাত খাই , தமிழ் மொழி .'
	cuts '下雨了。我们走了。' '下雨了。|我们走了。' -s
	cuts 'ΟΔΟΣ İ ДОМ' $'οδος i\xcc\x87 дом'
}

@test "accents are composed" {
	cuts $'Cre\xcc\x80me bru\xcc\x82le\xcc\x81e' 'crème brûlée'
	cuts $'\xe1\x84\x92\xe1\x85\xa1\xe1\x86\xab' '한'
	same "$(printf '\xe0\xa5\x9b\n' | tok)" "$(printf '\xe0\xa4\x9c\xe0\xa4\xbc\n' | tok)"
}

@test "characters that are canonically equal become one" {
	cuts $'\xe1\xbd\xb9 \xe2\x84\xab \xe2\x84\xa6 \xef\xa4\x80' $'\xcf\x8c \xc3\x85 \xce\xa9 \xe8\xb1\x88' -k
	cuts "$(printf '\xe1\xbd\xb1%.0s' {1..40})"$'\xcd\x85' "$(printf '\xce\xac%.0s' {1..39})"$'\xe1\xbe\xb4'
	cuts 'ﬁ ² Ａ' 'ﬁ ² Ａ' -k
}

@test "the built-in rules tell abbreviations from the ends of sentences" {
	cuts 'Dr. J. Ito left the U.S. in May. See fig. 3, e.g. the top.' \
		'Dr. J. Ito left the U.S. in May .|See fig. 3 , e.g. the top .' -sk
	cuts 'He left at 5 p.m. Then it rained... and rained... We stayed.' \
		'He left at 5 p.m .|Then it rained ... and rained ...|We stayed .' -sk
	cuts '"Why?" she asked. Fine! :) It ended.We left.' \
		'"Why?" she asked.|Fine! :)|It ended.|We left.' -sk --style space
	cuts "he said \`\` go . '' we went ." "he said \`\` go . ''|we went ." -s --style space
}

# splits TEXT: its sentences are the parts between the bars.
splits() {
	cuts "${1//|/ }" "$1" -sk --style space
}

@test "a footnote mark stays with the sentence before it" {
	splits 'The dam fell in 1911.[12]|It was "rebuilt."[a][note 2]|Few came.[citation needed]|Some left.²|None stayed.'
	splits 'Read rows.[0]x as it is, e.g.[3] in Perl.'
	cuts 'The dam fell.[12] It rose.' 'The dam fell . [ 12 ]|It rose .' -sk
	cuts '坝塌了。[1]人走了。' '坝塌了。[1]|人走了。' -s --style space
}

@test "a quotation stays with who said it, in any language's quotes" {
	splits 'Elle rit.|« Tu viens ? » demanda-t-elle.|« Non, je reste. »|Il partit.'
	cuts $'«\xc2\xa0Pars\xc2\xa0!\xc2\xa0» cria-t-il.' '« Pars ! » cria-t-il .' -sk
	splits '„Wer da?“ fragte sie.|„Ich.“|»Geh!«, rief er.|»Nein.«|Das war’s.|Ende.'
	splits '«Стой!» — крикнул он.|— Кто там? — спросила она.|— Я.'
	splits '—¿Vienes? —preguntó.|¡Claro!|"Oh dear! that is bad," said he.'
	cuts '「帰る。」と言った。雨だ。' '「帰る。」と言った。|雨だ。' -s
}

@test "other languages' abbreviations and ordinals end no sentence" {
	splits 'Wir fahren am 12. Oktober bzw. zum 2. Advent, ggf. mit Nr. 7.|Es kostet 3 Mio. Euro usw.|Dann ist Ruhe.'
	splits 'Karl IV. starb 1378.|Prag trauerte.|Hun kom 17. mai.'
	splits 'Он жил на просп. Мира, д. 4, см. рис. 2.|Это было в 1980 г.|Потом он уехал.'
	splits 'La Sra. Vega leyó la pág. 4.|Příklad viz kupř. níže.'
	splits 'I am 41.|Tom is 12.|Sue came 3.|Ann won.'
}

@test "Punkt reads a folder of parameters" {
	mkdir punkt
	echo approx >punkt/abbrev_types.txt
	echo however >punkt/sent_starters.txt
	printf '##number##\tjuni\n' >punkt/collocations.tab
	printf 'then\t34\nbach\t4' >punkt/ortho_context.tab
	cuts 'Ten approx. Bach came. Ten approx. Then Dr. Ito. Ten approx. However no.' \
		'Ten approx. Bach came .|Ten approx .|Then Dr .|Ito .|Ten approx .|However no .' -sk --punkt punkt
	cuts 'Am 3. Juni kam J. Bach. (Gut.) Am 4. Mai.' \
		'Am 3. Juni kam J. Bach .|( Gut . )|Am 4 .|Mai .' -sk --punkt punkt
	echo 'then 34' >punkt/ortho_context.tab
	refuses 1 'ortho_context.tab:1: expected a word' tok --punkt punkt /dev/null
	refuses 1 'nowhere/abbrev_types.txt: No such file' tok --punkt nowhere /dev/null
}

@test "NLTK's parameters give NLTK's mistakes" {
	needs_data punkt
	cuts 'Bring tools, e.g. a saw.' 'Bring tools , e.g .|a saw .' -sk --punkt "$DATA/punkt"
	cuts 'He left at 5 p.m. Then it rained.' 'He left at 5 p.m. Then it rained .' -sk --punkt "$DATA/punkt"
}

@test "sentences are marked when a record has to stay on its line" {
	cuts 'It rained. We left.' 'it rained . ¶ we left .' -m
	cuts $'It rained. We left.\tWet. Cold.' $'it rained . ¶ we left .\twet . ¶ cold .' -s --from tsv
	cuts $'A title\n \nIt rained\nall day. We left.' 'a title ¶ it rained all day . ¶ we left .' -s --whole
	cuts $'one\xe2\x80\xa9two\n\nthree' 'one|two|three' -s
}

@test "the keras style splits on the space alone" {
	cuts "Don't re-use 3.5 ÉCLAIRS—ok? <start>" "don't re use 3 5 éclairs—ok start" --style keras
	cuts $'a\rb\xc2\xa0c\td' $'a\rb\xc2\xa0c d' --style keras --from text
	cuts 'It rained. ?! We left.' 'it rained|we left' --style keras -s
}

@test "-d gives prose back" {
	while IFS= read -r text; do
		same "$(tok -mk <<<"$text" | tok -d)" "$text"
	done <<-'END'
		"We cannot go," she said (twice); they're gonna wait... Won't they?
		It costs $4,100.50, or 5% more: ask bo@example.org at AT&T.
		The hens' eggs were 'fresh' in the '90s, weren't they?
		“It isn’t far”—see http://example.org/map for 1990–95.
	END
	cuts $'do n\'t .\ta , b\n\nok !' $'don\'t.\ta, b||ok!' -d
	cuts $'a , b \xe2\x80\xa9 C' 'a , b C' -d --style space
}

@test "-d gives back the prose of other languages, and signs that are not punctuation" {
	while IFS= read -r text; do
		same "$(tok -k <<<"$text" | tok -d)" "$text"
	done <<-'END'
		The shed is 12' by 9' and its door 30" x 78"; he is 6' 2" tall.
		"'Not yet,' said he, 'but wait'--and left." It's rock 'n' roll.
		Er las „Die Zeit“ und sagte: „Sie rief ‚nein‘ dazu.“ Das „Faust“-Zitat war’s.
		»Geh!«, rief er, »und bleib fort.«
		Elle demande : « Pourquoi n’est-il pas là ? » Je ne sais pas !
		Он сказал: «Иди домой» — и ушёл.
		—¿Vienes? —preguntó. Dijo «no» y se fue.
		Han sa ”nej” och gick. Powiedział „tak” i wyszedł.
		他说：“走吧。”我们走了。
		F# and C# beat #2 for US$40; ask your friend(s) if x < 5 or f(x) >= 2 :)
		Run `make all` *now*, and mail <al@example.net>.
		Try http://example.net/s?q=a%20b&page=3#end, or www.example.net/x?y=1. Seen http://example.net/z? Yes.
		The dam fell.[12][13] It was "rebuilt."[a]
	END
}

@test "-d reads other tools' tokens" {
	cuts "They call it '' the Ark '' -LRB- or '' Boat '' -RRB- -lsb- sic -rsb- ." 'They call it "the Ark" (or "Boat") [sic].' -d
	cuts 'Ann ’s hens do n’t lay , we ’re told' 'Ann’s hens don’t lay, we’re told' -d
	cuts '&quot; We don &apos;t &quot; : 1 @,@ 200 well @-@ fed hens' "\"We don't\": 1,200 well-fed hens" -d
	cuts "l' eau qu' il boit" "l'eau qu'il boit" -d
	cuts '我们 走 了 。' '我们走了。' -d
}

@test "-d closes a quotation that an earlier line opened" {
	cuts "It is late , '' said he , \`\` and dark ." 'It is late," said he, "and dark.' -d
	cuts 'Es ist spät ! “ rief er .' 'Es ist spät!“ rief er.' -d
}

@test "the code style keeps case, spacing and line breaks" {
	cuts $'if not X:\n\tprint("a\\n",  b_1)' 'if not X : \n \t print ( " a \ n " , \s\s b_1 )' --style code --whole
	printf '  def f(é):\n\n\treturn "\\s \\u00a0"\xc2\xa0\r+ 1 \n' >code.py
	tok --style code --whole code.py | tok -d --style code | cmp - code.py
	same "$(printf 'a \\n b\nc\n' | tok -dz --style code | tr '\n\0' '/|')" 'a/b|c|'
}

@test "each field may have its own style" {
	cuts $'Sort X.\tsorted(X)\tID 7,b' $'sort x .\tsorted ( X )\tID 7,b' --style nltk,code,raw
	cuts $'sort x .\tsorted ( X )\tID 7 ,b' $'sort x.\tsorted(X)\tID 7 ,b' -d --style nltk,code,raw
	refuses 1 'stdin:1: 2 styles for 3 fields' tok --style nltk,code <<<$'a\tb\tc'
}

@test "--strip-html removes markup and nothing else" {
	cuts 'Good<br /><br />Very <b>fresh</b> <a href="x>y">tea</a>' 'good|very fresh tea' --strip-html -s
	cuts '<!DOCTYPE html><script>if (a<b) x</script><!-- <p> -->Text<STYLE>p {}</STYLE>' text --strip-html
	cuts 'caf&eacute; R&amp;D &#x41;&#146;s &amp;lt; &nosuch; a&b &#0;' 'café R&D A’s &lt; &nosuch; a&b �' \
		--strip-html -k --style space
	cuts 'a <b and c> d <3 <bo@example.org> <!-- x' \
		'a <b and c> d <3 <bo@example.org> <!-- x' --strip-html --style space
}

@test "--replace applies expressions in turn" {
	cuts 'a1 b22 a3' 'a# b# a#' --replace 's/\d+/#/g' --style space
	cuts 'Éa/b éa' 'éa-b x' --replace 's/\//-/' --replace 's|É(a)$|x|i'
	cuts 'ab' "$(printf 'ba%.0s' {1..50})" --replace "s/(a)(b)/$(printf '$2$1%.0s' {1..50})/"
	refuses 2 'missing closing parenthesis' tok --replace 's/(/x/' /dev/null
	refuses 2 'expected s/PATTERN/TEXT/' tok --replace 's/a/b' /dev/null
	refuses 1 'unknown substring' tok --replace 's/a/$2/' <<<a
}

@test "--dates gives one spelling, and does not guess" {
	cuts 'January 2, 2027; 2nd of Jan. 2027; 02-Jan-2027; 2027/1/2; jan 2 , 2027' \
		'2027-01-02 ; 2027-01-02 ; 2027-01-02 ; 2027-01-02 ; 2027-01-02' --dates
	cuts '13/02/2027 2/13/2027 01/02/2027 29.2.2027 1.2.2027.5' \
		'2027-02-13 2027-02-13 01/02/2027 29.2.2027 1.2.2027.5' --dates
	cuts '01/02/2027' 2027-02-01 --date-order dmy
	cuts '01/02/2027' 2027-01-02 --date-order mdy
}

@test "stop words and the length cap" {
	printf 'GOATS\r\nhens\n' >list
	cuts "The Goats didn't eat it. It is. Hens did" 'Goats eat .|.|Hens' --stop-words english -sk
	cuts 'The Goats ate the hens' 'ate' --stop-words english --stop-words list
	cuts 'One two three. Four five. Six.' 'one two three . ¶ four' --max-tokens 5 -m
	cuts 'One two three. Four five six.' 'one two|four five' --max-tokens 2 -s
	cuts 'f(x)' 'f (' --max-tokens 2 --style code
}

@test "repeated and incomplete records are dropped on request" {
	cuts $'A b.\na  b .\nc\nA b.' 'a b .|c' -u
	cuts 'Yes. No. Yes.' 'yes .|no .' -us
	cuts $'a\tb\n\tb\n\na\t \nc\td' $'a\tb|c\td' --from tsv --drop-missing
}

@test "a line is answered before the next one comes" {
	coproc tok
	echo 'First, this.' >&"${COPROC[1]}"
	read -r -t 60 answer <&"${COPROC[0]}"
	same "$answer" 'first , this .'
	local input=${COPROC[1]} process=$COPROC_PID
	exec {input}>&-
	wait "$process"
}

@test "memory does not grow with the input" {
	[[ -z ${SANITIZED:-} ]] || skip 'the sanitizers reserve more than the cap'
	capped() (ulimit -d 16000 && tok "$@" | wc -l)
	rows() {
		echo "$1"
		awk -v row="$2" 'BEGIN { while (n++ < 500000) print row }'
		echo "$3"
	}
	same "$(rows a 'We fed the goats at dawn. Then it rained.' b | capped -s)" 1000002
	same "$(rows a,b '\"We fed the goats at dawn, and went home.\",1' c,d | capped -f a)" 500001
	same "$(rows [ '{\"a\": \"We fed the goats at dawn, and left.\"},' '{}]' | capped --from json -f a)" 500001
}

@test "options that contradict each other are refused" {
	refuses 2 'does not go with --detokenise' tok -d -s /dev/null
	refuses 2 'needs --detokenise' tok -z /dev/null
	refuses 2 'has no fields' tok --whole -f a /dev/null
	refuses 2 "not 'nltk3'" tok --style nltk3 /dev/null
	refuses 2 'names or numbers' tok -f a,,b /dev/null
}

@test "the manual's examples print what it shows" {
	examples_of tok.1 >examples
	same "$(sed -n 's/^\$ //p' examples | bash -e)" "$(grep -v '^\$ ' examples)"
}
