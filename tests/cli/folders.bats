#!/usr/bin/env bats
# A folder's settings are followed or refused by name. The figures are those of transformers and sentence-transformers,
# which `pytest -s tests/peers/test_folders.py` prints.
load common
load checkpoints
load folders

TEXT='The goats ate in the café, ß'

# The loss of the text's pieces, without its end.
loss() {
	score --model "$1" --tokens --digits 8 <<<"$TEXT" | column log_probability | sed '$ d' | awk '{ sum -= $1 } END { printf "%f", sum }'
}

# follows FOLDER LOSS: so does a model that starts from it, and the folder which that exports.
follows() {
	"$1"
	embed <<<"$TEXT" | train --init "$1" --epochs 0 --hold-out 0 -o "$1.model" --export "$1.out" >report
	for model in "$1" "$1.model" "$1.out"; do
		near "$(loss "$model")" "$2" 1e-3
	done
}

# encodes FOLDER WIDTH SUM: the sum weighs the vector's first number by 1, the second by 2, and so on.
encodes() {
	local width sum
	"$1"
	read -r width sum < <(printf 'another\n\n%s\n' "$TEXT" | embed --model "$1" --pool mean --dump | column vector |
		awk 'NR == 3 { for (i = 1; i <= NF; i++) sum += i * $i; printf "%d %f\n", NF, sum }')
	same "$width" "$2"
	near "$sum" "$3" 2e-3
}

# changed FOLDER FILE MEMBERS: a copy named `copy`, with these members in that file.
changed() {
	rm -rf copy
	cp -r "$1" copy
	if [[ -e copy/$2 ]]; then with "copy/$2" "$3"; else echo "{$3}" >"copy/$2"; fi
}

pooled() {
	embed --model "$1" --pool "${2:-mean}" --dump <<<"$TEXT"
}

@test "a sentence encoder's modules are followed" {
	encodes encoder_mean 16 -9.9663
	encodes encoder_dense 8 4.3388
	encodes encoder_older_modes 48 -165.6165
	encodes encoder_listed_modes 48 -507.3163
	encodes encoder_prompted 5 -0.2885
	encodes encoder_nested 16 27.7153
}

@test "texts that a sentence encoder cuts short are counted" {
	encoder_mean
	printf '%s\n' "$TEXT" short "$TEXT" | embed --model encoder_mean --pool mean 2>errors >tensors
	grep -q 'only the first 10 pieces of 2 texts' errors
	same "$(embed --model encoder_mean --pool mean <<<short 2>&1 >tensors)" ''
}

@test "--pool words is the mean of the words' vectors, as --pool mean is without modules" {
	encoder_dense
	words=$(pooled encoder_dense words)
	rm encoder_dense/modules.json
	same "$(pooled encoder_dense)" "$words"
	near "$(column vector <<<"$words" | cut -d ' ' -f 1)" \
		"$(embed --model encoder_dense --dump <<<"$TEXT" | column vector | awk '{ sum += $1 } END { printf "%f", sum / NR }')" 1e-5
}

@test "a model finds its sentence encoder, and notices a change in the modules" {
	encoder_dense
	printf 'a b\tX Y\nb a\tY X\n%.0s' {1..20} | embed --model encoder_dense --pool mean | train -m tagger --hold-out 0 -o tagger >report
	same "$(gen tagger -p 'b a')" 'Y X'
	with encoder_dense/1_Pooling/config.json '"pooling_mode": "max"'
	refuses 1 'missing or has changed' gen tagger -p 'b a'
}

@test "a module or its setting that is not followed is refused by name" {
	encoder_dense
	refused() {
		changed encoder_dense "$1" "$2"
		refuses 1 "$1: $(cut -d '"' -f 2 <<<"$2") .* is not supported" pooled copy
	}
	refused 1_Pooling/config.json '"pooling_mode": ["mean", "median"]'
	refused 1_Pooling/config.json '"pooling_mode_max_tokens": "yes"'
	refused 2_Dense/config.json '"activation_function": "torch.nn.modules.activation.Softmax"'
	refused 2_Dense/config.json '"use_residual": true'
	refused sentence_bert_config.json '"transformer_task": "fill-mask"'
	refused sentence_bert_config.json '"max_seq_length": 0'
	refused tokenizer_config.json '"truncation_side": "left"'
	refused config_sentence_transformers.json '"default_prompt_name": "absent"'
	sed -i 's/models.Normalize/models.LSTM/' encoder_dense/modules.json
	refuses 1 "module 3, 'sentence_transformers.models.LSTM', is not supported" pooled encoder_dense
	pooled encoder_dense words >report
	refuses 1 'without its language-model head' gen encoder_dense -p a
}

@test "GPT-2's own first and last tokens are followed" {
	follows gpt2_own_ends 154.0850
	printf 'the cat\n%.0s' {1..8} | embed |
		train --init gpt2_own_ends --lr 0.02 --dropout 0 --epochs 40 --hold-out 0 -o tuned --export out >report
	same "$(gen out -p '')" 'the cat'
	same "$(embed --dump tuned | grep -P '^setting\t[be]os\t' | cut -f 4 | xargs)" '272 271'
	grep -q '"bos_token_id":272,"eos_token_id":271' out/generation_config.json
	same "$(tok -d --model out <<<'<s> a </s>')" a
}

@test "generation_config.json overrules config.json, and transformers' default id yields to the tokenizer" {
	gpt2_own_ends
	expected=$(loss gpt2_own_ends)
	changed gpt2_own_ends config.json '"bos_token_id": 0'
	[[ $(loss copy) != "$expected" ]]
	echo '{"bos_token_id": 272}' >copy/generation_config.json
	same "$(loss copy)" "$expected"
	changed gpt2_own_ends config.json '"bos_token_id": 50256, "eos_token_id": 50256'
	refuses 1 'no eos_token_id names another piece' gen copy -p a
	with copy/tokenizer_config.json '"bos_token": "<s>", "eos_token": {"content": "</s>"}'
	same "$(loss copy)" "$expected"
	changed gpt2_own_ends config.json '"eos_token_id": 273'
	refuses 1 'eos_token_id 273.* is not supported' gen copy -p a
}

@test "each id in a list of ends stops the output, and one that is text stays text" {
	tiny_checkpoint gpt2 gpt2
	printf 'the cat, no\n%.0s' {1..8} | embed |
		train --init gpt2 --lr 0.02 --dropout 0 --epochs 60 --hold-out 0 -o /dev/null --export out >report
	same "$(gen out -p the)" 'the cat, no'
	comma=$(tok --model out --ids <<<,)
	for ends in "[272, $comma]" "$comma"; do
		changed out generation_config.json "\"eos_token_id\": $ends"
		same "$(gen copy -p the)" 'the cat'
		same "$(tok --model copy <<<a,b | tok -d --model copy)" a,b
		embed <<<a | train --init copy --epochs 0 --hold-out 0 -o stored >report
		same "$(gen stored -p the)" 'the cat'
	done
}

@test "aliases in config.json and the names of BERT's special tokens are followed" {
	follows gpt2_heads_by_alias 154.9499
	follows bert_own_names 56.3187
	same "$(tok --model bert_own_names.out <<<ß)" '<unk>'
}

@test "a setting of the model that is not followed is refused by name" {
	tiny_checkpoint gpt2 gpt2
	for member in '"auto_map": {"AutoModel": "own.Model"}' '"quantization_config": {}' '"is_causal": false' \
		'"pruned_heads": {"0": [1]}' '"transformers_weights": "other"' '"tie_word_embeddings": "false"' '"layer_norm_epsilon": "1"'; do
		changed gpt2 config.json "$member"
		refuses 1 "config.json: $(cut -d '"' -f 2 <<<"$member") .* is not supported" gen copy -p a
	done
	changed gpt2 adapter_config.json ''
	refuses 1 'adapter_config.json is not supported' gen copy -p a
}

@test "a tokenizer's class is followed or refused, wherever it is named" {
	for layout in published resaved; do
		tiny_checkpoint bert $layout F32 $layout
		for file in config.json tokenizer_config.json; do
			changed $layout $file '"tokenizer_class": "BertJapaneseTokenizer"'
			refuses 1 "/$file: tokenizer_class .BertJapaneseTokenizer. is not supported" tok --model copy /dev/null
			changed $layout $file '"tokenizer_class": "ElectraTokenizerFast"'
			same "$(tok --model copy <<<Goats)" 'goat ##s'
		done
	done
	changed resaved tokenizer_config.json '"tokenizer_class": "PreTrainedTokenizerFast", "do_lower_case": false'
	refuses 1 'post_processor null is not supported' tok --model copy /dev/null
	with copy/tokenizer.json '"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 3], "sep": ["[SEP]", 4]}'
	same "$(tok --model copy <<<Goats)" 'goat ##s'
	changed resaved tokenizer_config.json '"do_lower_case": "no"'
	refuses 1 'do_lower_case "no" is not supported' tok --model copy /dev/null
}

@test "added tokens are read from every file that may hold them" {
	tiny_checkpoint bert bert F32 published -cls.
	next=$(wc -l <bert/vocab.txt)
	changed bert added_tokens.json ''
	same "$(pooled copy)" "$(pooled bert)"
	changed bert added_tokens.json "\"goats\": $next"
	refuses 1 "the added token 'goats' is not supported" tok --model copy /dev/null
	echo '{"additional_special_tokens": ["goats"]}' >copy/special_tokens_map.json
	same "$(tok -d --ids --model copy <<<"$next 6")" '!'
	changed bert tokenizer_config.json "\"added_tokens_decoder\": {\"$next\": {\"content\": \"goats\", \"special\": false}}"
	refuses 1 "the added token 'goats' is not supported" tok --model copy /dev/null
	changed bert tokenizer_config.json '"added_tokens_decoder": {"0": {"content": "[PAD]", "special": true}}'
	same "$(pooled copy)" "$(pooled bert)"
}

@test "an output layer or a bias of its own is used, whatever config.json says" {
	follows gpt2_own_head 134.0180
	follows gpt2_head_alone 146.5124
	follows bert_untied 64.8545
	follows bert_own_head 65.3836
	follows bert_own_bias 55.6454
}

@test "an output layer that equals the embedding stays tied to it" {
	tiny_checkpoint gpt2 gpt2 F16 resaved
	embed <<<a | train --init gpt2 --epochs 0 --hold-out 0 -o model >report
	same "$(embed --dump model | cut -f 2 | grep -x 'lm_head.weight\|wte.weight' | uniq)" wte.weight
}

@test "shards are read, and never exported over" {
	follows gpt2_sharded 134.0180
	refuses 2 'is an input' train --init gpt2_sharded --export gpt2_sharded --hold-out 0 -o model <(embed <<<a)
	rm gpt2_sharded/model-00002*
	refuses 1 'model-00002-of-00002.safetensors: No such file' gen gpt2_sharded -p a
	sed -i 's|"model-|"../model-|' gpt2_sharded/*.index.json
	refuses 1 'is not a file of this folder' gen gpt2_sharded -p a
}

@test "a folder with only a pickle is told how to convert it" {
	tiny_checkpoint gpt2 gpt2
	mv gpt2/model.safetensors gpt2/pytorch_model.bin
	refuses 1 "only pytorch_model.bin; .*python3 -c .*GPT2LMHeadModel.from_pretrained" gen gpt2 -p a
	with gpt2/config.json "\"architectures\": [\"a'; b\"]"
	refuses 1 't.GPT2LMHeadModel.from_pretrained' gen gpt2 -p a
	rm gpt2/pytorch_model.bin
	refuses 1 'found no model.safetensors' gen gpt2 -p a
}

@test "files as an editor saves them are the same folder" {
	for family in gpt2 bert; do
		tiny_checkpoint $family $family
		expected=$(loss $family)
		for file in "$family"/*.{json,txt}; do
			printf '\xef\xbb\xbf%s\r\n\r\n' "$(sed 's/$/ /; $! s/$/\r/' "$file")" >saved
			mv saved "$file"
		done
		same "$(loss $family)" "$expected"
	done
	: >gpt2/merges.txt
	refuses 1 'merges.txt: the file is empty' gen gpt2 -p a
}

@test "vectors that release 0.1 named keep their meaning" {
	stored=$BATS_TEST_DIRNAME/../stored
	for name in encoder_mean gpt2_own_start refused_bert; do
		$name
		cp "$stored/folders/$name.safetensors" first
		train --init first --epochs 0 --hold-out 0 -o second "$stored/folders/$name.tensors" >report
		for model in first second; do
			paste "$stored/folders/$name.expected" <(score --tokens --model $model "$stored/pairs.tsv") |
				awk -F '\t' 'NR > 1 && ($3 - $(NF / 2 + 3)) ^ 2 > 1e-6 { print; bad = 1 } END { exit bad || NR < 2 }'
		done
	done
	tune() {
		embed --model "$@" "$stored/pairs.tsv" >tensors 2>errors
		train --init "$stored/folders/$1.safetensors" --epochs 1 --hold-out 0 -o tuned tensors
	}
	tune encoder_mean --pool words >report
	refuses 1 'same embed options' tune encoder_mean --pool mean
	refuses 1 'same embed options' tune gpt2_own_start
}

@test "a BERT that has not learnt to continue a text says so" {
	tiny_checkpoint bert bert
	gen bert -p a --max-tokens 1 2>errors >output
	grep -q 'fine-tune it with train --init' errors
	embed <<<'a b' | train --init bert --epochs 1 --hold-out 0 -o tuned --export out >report 2>errors
	score --model out <<<a >report 2>>errors
	embed --model bert <<<a >tensors 2>>errors
	same "$(grep -c fine-tune errors)" 0
}

@test "the manual's filter keeps just the pairs whose targets T5 can spell" {
	tiny_checkpoint t5 t5-small
	printf 'x = {}\ta dict\na\t<unk> wins\nb\tgood \xf0\x9f\x91\x8d\nc\td\n' >pairs.tsv
	sed -n '/^cut -f 2 pairs.tsv/,/^\.Ed/ { /^\./d; s/\\e/\\/g; p }' "$BATS_TEST_DIRNAME/../../man/baleen-pretrained.7" | bash
	same "$(<spellable.tsv)" $'x = {}\ta dict\nc\td'
	embed spellable.tsv | train --init t5-small --epochs 1 --hold-out 0 -o tuned
}
