#!/usr/bin/env bats
# The pieces of pretrained models. tests/peers compares the published vocabularies, and the tiny ones, with transformers.
# shellcheck disable=SC2016 # dollars are the text under test
load common
load checkpoints
load tokenizers

# cuts DIR TEXT EXPECTED [OPTION...]
cuts() {
	same "$(printf '%s\n' "$2" | tok --model "$1" "${@:4}")" "$3"
}

# edited DIR FILE SCRIPT: opens e, a copy of DIR in which sed has changed the file.
edited() {
	rm -rf e && cp -r "$1" e && sed -i "$3" "e/$2" && tok --model e </dev/null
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

@test "RoBERTa's and BART's special pieces are never text, whichever file names the class" {
	tiny_tokenizer roberta m
	cuts m 'in the <mask> 12' 'in Ġthe Ġ < m a s k > Ġ12'
	cuts m '<s> in <mask> Ġthe <unk> </s> <pad>' 'in the' -d
	edited m tokenizer.json 's/"added_tokens":[^]]*]/"added_tokens":[]/'
	rm e/tokenizer_config.json
	for type in bart roberta; do
		echo "{\"model_type\": \"$type\"}" >e/config.json
		cuts e '<s> in <mask> Ġthe <unk> </s> <pad>' 'in the' -d
	done
}

@test "add_prefix_space is the class's setting, or the file's if the class is generic" {
	tiny_tokenizer roberta m
	edited m tokenizer_config.json 's/{/{"add_prefix_space":true,/'
	cuts e $'the in\n\n the' $'Ġthe Ġin\n\nĠthe'
	edited m tokenizer.json 's/"add_prefix_space":false/"add_prefix_space":true/g'
	cuts e the 't he'
	sed -i s/RobertaTokenizer/PreTrainedTokenizerFast/ e/tokenizer_config.json
	cuts e the Ġthe
}

@test "SmolLM2 takes each digit alone, and drops a byte that has no piece" {
	tiny_tokenizer smollm m
	cuts m 'a  12 ½' 'a ĠĠ 1 2 Ġ Â ½'
	cuts m $'a\x04\x04.\x04' 'a .'
	cuts m '<|im_start|> a ĠĠ 1 <|endoftext|>' 'a  1' -d
	refuses 1 'individual_digits false is not supported' edited m tokenizer.json 's/digits":true/digits":false/'
	refuses 1 'pre_tokenizer.type "Split" is not supported' edited m tokenizer.json s/Digits/Split/
	refuses 1 'unk_token "a" is not supported where' edited m tokenizer.json 's/"model":{/&"unk_token":"a",/'
}

@test "Unigram takes the likeliest pieces, not the longest" {
	tiny_tokenizer t5 m
	cuts m '  the goating abc abcd ' '▁the ▁goat ing ▁ab c ▁a bcd'
	cuts m '-xxx' '▁ - x xx'
	cuts m '▁▁the▁in' '▁ ▁the ▁in'
	cuts m 'a{}b {川山川} </s>' '▁a <unk> b ▁ <unk> 川山 <unk> ▁ <unk> / s >'
	same "$(head -c 1000001 /dev/zero | tr '\0' x | tok --model m | wc -w)" 500001
}

@test "Unigram normalises first, and joins its pieces again" {
	tiny_tokenizer t5 m
	cuts m $'Ａ… e\xcc\x81\xe2\x80\x8bth\x01e' '▁A . . . ▁ é ▁the'
	cuts m "<pad> ▁the ▁goat s ▁ <unk> ▁ . <extra_id_0> </s>" 'the goats <unk> .' -d
	edited m tokenizer_config.json 's/{/{"clean_up_tokenization_spaces":true,/'
	cuts e "▁I ▁ ' m ▁in ▁ , ▁a ▁ ' ▁b ▁ ." "I'm in, a'b." -d
}

@test "a Unigram that would give other ids is refused by name" {
	tiny_tokenizer t5 m
	refuses 1 'normalizer.type "Lowercase" is not' edited m tokenizer.json s/Precompiled/Lowercase/
	refuses 1 'byte_fallback true is not' edited m tokenizer.json 's/"model":{/&"byte_fallback":true,/'
	refuses 1 'unk_id 0.* is not' edited m tokenizer.json 's/"unk_id":2/"unk_id":0/'
	refuses 1 'add_prefix_space false is not' edited m tokenizer.json 's/space":true/space":false/g'
	refuses 1 'piece 3 is not a spelling and a score' edited m tokenizer.json 's/"▁the",-3/"▁the"/'
	refuses 1 "the piece '▁in' has two ids" edited m tokenizer.json 's/"▁the"/"▁in"/'
	for damage in 's/charsmap":"/&?/' 's/charsmap":"..../charsmap":"AAAB/' 's/....","type":"Precompiled/","type":"Precompiled/'; do
		refuses 1 'precompiled_charsmap is damaged' edited m tokenizer.json "$damage"
	done
	edited m tokenizer_config.json s/T5Tokenizer/PreTrainedTokenizerFast/
	cuts e the ▁the
	mv e generic
	refuses 1 'WhitespaceSplit.type null is not' edited generic tokenizer.json 's/{"type":"WhitespaceSplit"},//'
	refuses 1 'post_processor null is not' edited generic tokenizer.json s/post_processor/other/
	mv m/tokenizer.json m/spiece.model
	refuses 1 'T5Tokenizer" is not supported without a tokenizer.json' tok --model m /dev/null
	rm m/tokenizer_config.json
	refuses 1 'spiece.model is not supported' tok --model m /dev/null
}

@test "fields are cut one by one" {
	tiny_checkpoint bert m
	cuts m $'Text,Title\nThe goats,Cafe\nin,' $'cafe\tthe goat ##s' -f Title,Text --drop-missing
}

@test "other tokenizers and damaged files are refused by name" {
	tiny_checkpoint gpt2 g F32 resaved
	refuses 1 'model.type "Unigram" is not supported' edited g tokenizer.json s/BPE/Unigram/
	refuses 1 'pre_tokenizer.type "Metaspace" is not supported' edited g tokenizer.json s/ByteLevel/Metaspace/
	refuses 1 'use_regex false is not supported' edited g tokenizer.json s/add_prefix_space/use_regex/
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
