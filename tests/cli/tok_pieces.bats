#!/usr/bin/env bats
# The pieces of GPT-2 and BERT. tests/peers compares the published vocabularies with the tokenizers library.
# shellcheck disable=SC2016 # dollars are the text under test
load common
load checkpoints

# cuts DIR TEXT EXPECTED [OPTION...]
cuts() {
	same "$(printf '%s\n' "$2" | tok --model "$1" "${@:4}")" "$3"
}

@test "BPE merges by rank, and cuts words as GPT-2 does" {
	for layout in published resaved; do
		tiny_checkpoint gpt2 $layout F32 $layout
		cuts $layout 'abc ab' 'a bc Ġ ab'
		cuts $layout "I'll go,  I'LL in the" "I 'll Ġ g o , Ġ ĠI ' LL Ġ in Ġthe"
		cuts $layout 'é   a  ' 'Ã© ĠĠ Ġa ĠĠ'
		cuts $layout '!"abc' '0 1 64 256' --ids
	done
}

@test "escapes in a vocabulary are decoded, surrogate pairs too" {
	tiny_checkpoint gpt2 m
	sed -i 's/Ġ/\\u0120/g; s/}$/,"\\ud83d\\ude00":273}/' m/vocab.json
	cuts m 'in the' 'in Ġthe'
	cuts m '😀 Ġthe' ' the' -d
}

@test "joining BPE pieces restores any text" {
	tiny_checkpoint gpt2 m
	printf '%s\n' " I'll  pay \$3.50 for the café " '' '下雨了 😀‍🙂 ΟΔΟΣ' >text
	tok --model m text | tok -d --model m | cmp - text
	tok --model m --ids text | tok -d --model m --ids | cmp - text
}

@test "joined pieces are one field of valid text, even if they end inside a character" {
	tiny_checkpoint gpt2 m
	cuts m 'a Ã b ĊĊ c ĉ d Ā e č © © f â Ĥ' 'a�b  c d e �f�' -d
	cuts m $'a <|endoftext|> b\tc' $'ab\tc' -d
}

@test "a long word is cut as a whole" {
	tiny_checkpoint gpt2 m
	for start in '' x xx; do
		same "$({ printf %s "$start" && yes abc | head -n 50000 | tr -d '\n'; } | tok --model m | tr -d x | xargs -n 2000 |
			sed 's/a bc/./g' | tr -d ' \n' | tr -s .)" .
	done
	tiny_checkpoint bert b
	same "$(head -c 1000000 /dev/zero | tr '\0' a | tok --model b)" '[UNK]'
}

@test "WordPiece strips accents and format characters, and isolates punctuation and ideographs" {
	for layout in published resaved; do
		tiny_checkpoint bert $layout F32 $layout
		cuts $layout "Café's goats goatß" "cafe ' s goat ##s [UNK]"
		cuts $layout $'go\xe2\x80\x8bat\x01ing $5 a€5 a山川—in' 'goat ##ing $ 5 [UNK] a 山 [UNK] [UNK] in'
		cuts $layout 'goat ##s [UNK] [SEP] .' 'goats [UNK] .' -d
	done
	same "$(printf '%0100d\n' 0 | tok --model published | wc -w)" 100
	cuts published "$(printf '%0101d' 0)" '[UNK]'
}

@test "a cased vocabulary keeps case and accents" {
	tiny_checkpoint bert m
	printf '%s\n' Café goat >>m/vocab.txt # a repeated line takes the later id
	echo '{"do_lower_case": false, "model_max_length": 1000000000000000019884624838656}' >m/tokenizer_config.json
	cuts m 'Café cafe Goat' 'Café cafe [UNK]'
	cuts m goat "$(($(wc -l <m/vocab.txt) - 1))" --ids
}

@test "text that spells a special piece stays text" {
	tiny_checkpoint gpt2 g
	cuts g '<|endoftext|>' '< | e n d o f t e x t | >'
	tiny_checkpoint bert b
	cuts b '[MASK]' '[ m ##a ##s ##k ]'
}

@test "fields are cut one by one" {
	tiny_checkpoint bert m
	cuts m $'Text,Title\nThe goats,Cafe\nin,' $'cafe\tthe goat ##s' -f Title,Text --drop-missing
}

@test "other tokenizers and damaged files are refused by name" {
	tiny_checkpoint gpt2 g F32 resaved
	edited() {
		rm -rf e && cp -r "$1" e && sed -i "$3" "e/$2" && tok --model e </dev/null
	}
	refuses 1 'model.type "Unigram" is not supported' edited g tokenizer.json s/BPE/Unigram/
	refuses 1 'pre_tokenizer.type "Metaspace" is not supported' edited g tokenizer.json s/ByteLevel/Metaspace/
	refuses 1 'add_prefix_space true is not supported' edited g tokenizer.json s/false/true/
	refuses 1 "added token 'new' is not supported" edited g tokenizer.json 's/\[\]/[{"id":273,"content":"new"}]/'
	refuses 1 'no piece for the byte 0x7a' edited g tokenizer.json 's/"z"/"zz"/'
	refuses 1 'merge 1 is not two pieces' edited g tokenizer.json 's/\["b","c"\]/["b","cd"]/'
	refuses 1 "merge 1 makes 'bd'" edited g tokenizer.json 's/\["b","c"\]/["b","d"]/'
	refuses 1 'two pieces have the id 1$' edited g tokenizer.json 's/"!":0/"!":1/'
	refuses 1 'has no valid id' edited g tokenizer.json 's/"!":0/"!":-1/'
	refuses 1 'tokenizer.json: not a JSON object' edited g tokenizer.json 's/}}$//'
	tiny_checkpoint bert b
	refuses 1 BertJapaneseTokenizer edited b tokenizer_config.json 's/{/{"tokenizer_class":"BertJapaneseTokenizer",/'
	refuses 1 'found no tokenizer.json' tok --model . /dev/null
	refuses 1 'absent: No such file' tok --model absent /dev/null
}

@test "bad pieces and options are refused" {
	tiny_checkpoint bert m
	refuses 1 ":1: 'goatz' is not a piece" tok -d --model m <<<goatz
	refuses 1 ":1: '9999' is not an id" tok -d --model m --ids <<<9999
	refuses 2 '--sentences does not go with --model' tok -s --model m
	refuses 2 '--ids needs --model' tok --ids
}
