# Tiny folders that differ from the usual ones in a setting. Each function makes the folder that has its own name.
# tests/peers/test_folders.py runs transformers and sentence-transformers on them.

# with FILE MEMBERS: adds these to the JSON object in the file, where they overrule any of the same name.
with() {
	sed -i '$ s/} *$//' "$1"
	printf ', %s}\n' "$2" >>"$1"
}

gpt2_own_ends() {
	tiny_checkpoint gpt2 gpt2_own_ends
	sed -i 's/ĊĊ/<\/s>/; s/<|endoftext|>/<s>/' gpt2_own_ends/vocab.json
	sed -i '$ d' gpt2_own_ends/merges.txt
	with gpt2_own_ends/config.json '"bos_token_id": 272, "eos_token_id": 271'
}

gpt2_own_start() {
	tiny_checkpoint gpt2 gpt2_own_start
	with gpt2_own_start/config.json '"bos_token_id": 0'
}

gpt2_heads_by_alias() {
	tiny_checkpoint gpt2 gpt2_heads_by_alias
	with gpt2_heads_by_alias/config.json '"num_attention_heads": 4'
}

gpt2_own_head() {
	tiny_checkpoint gpt2 gpt2_own_head F32 resaved own-head
}

gpt2_head_alone() {
	tiny_checkpoint gpt2 gpt2_head_alone F32 resaved own-head -wte
}

gpt2_sharded() {
	tiny_checkpoint gpt2 gpt2_sharded F32 resaved own-head sharded
}

bert_untied() {
	tiny_checkpoint bert bert_untied F32 published own-head own-bias
	with bert_untied/config.json '"tie_word_embeddings": false'
}

bert_own_head() {
	tiny_checkpoint bert bert_own_head F32 published own-head
}

bert_own_bias() {
	tiny_checkpoint bert bert_own_bias F32 published own-bias
}

bert_own_names() {
	tiny_checkpoint bert bert_own_names
	sed -i 's/^\[CLS\]/<s>/; s/^\[UNK\]/<unk>/; s/^\[unused0\]/<mask>/' bert_own_names/vocab.txt
	echo '{"cls_token": "<s>", "unk_token": {"content": "<unk>"}, "mask_token": "<mask>"}' >bert_own_names/special_tokens_map.json
}

refused_bert() {
	tiny_checkpoint bert refused_bert
	with refused_bert/config.json '"tokenizer_class": "BertJapaneseTokenizer"'
	with refused_bert/tokenizer_config.json '"added_tokens_decoder": {"500": {"content": "goats"}}'
}

# sentence_encoder DIR POOLING [MODULE]...: POOLING is the members of that module's config.json.
sentence_encoder() {
	local module modules='' number=0 path=''
	tiny_checkpoint bert "$1" F32 resaved -cls.
	for module in Transformer Pooling "${@:3}"; do
		((number == 0)) || path=${number}_$module
		modules+=", {\"idx\": $number, \"name\": \"$number\", \"path\": \"$path\", \"type\": \"sentence_transformers.models.$module\"}"
		if [[ $module == Dense ]]; then
			tiny_checkpoint dense "$1/$path"
			echo '{"in_features": 16, "out_features": 8, "bias": true}' >"$1/$path/config.json"
		fi
		number=$((number + 1))
	done
	echo "[${modules#, }]" >"$1/modules.json"
	mkdir "$1/1_Pooling"
	echo "{\"word_embedding_dimension\": 16, $2}" >"$1/1_Pooling/config.json"
}

encoder_mean() {
	sentence_encoder encoder_mean '"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true' Normalize
	echo '{"max_seq_length": 12, "do_lower_case": false}' >encoder_mean/sentence_bert_config.json
}

encoder_dense() {
	sentence_encoder encoder_dense '"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false' Dense Normalize
}

encoder_older_modes() {
	sentence_encoder encoder_older_modes '"pooling_mode_lasttoken": true, "pooling_mode_mean_tokens": true, "pooling_mode_max_tokens": true'
}

encoder_listed_modes() {
	sentence_encoder encoder_listed_modes '"pooling_mode": ["weightedmean", "mean_sqrt_len_tokens", "cls"]'
}

encoder_prompted() {
	sentence_encoder encoder_prompted '"pooling_mode": "mean"' Normalize Dense
	with encoder_prompted/3_Dense/config.json '"activation_function": "torch.nn.modules.linear.Identity"'
	with encoder_prompted/tokenizer_config.json '"do_lower_case": false'
	echo '{"do_lower_case": true}' >encoder_prompted/sentence_bert_config.json
	echo '{"prompts": {"query": "Ask: "}, "default_prompt_name": "query", "truncate_dim": 5}' >encoder_prompted/config_sentence_transformers.json
}

encoder_nested() {
	sentence_encoder encoder_nested '"pooling_mode": "max"'
	mkdir encoder_nested/0_Transformer
	mv encoder_nested/{config.json,model.safetensors,tokenizer*,0_Transformer}
	sed -i 's/"path": ""/"path": "0_Transformer"/' encoder_nested/modules.json
}
