#!/usr/bin/env bats
# gen on documents: a folder's settings, templates, long texts, and files of prose.
load common
load checkpoints

MARK=$'\xe2\x80\xa9'

# settings FOLDER 'NAME...' [OPTION]...
settings() {
	local name
	gen "$1" --show-config "${@:3}" >shown
	for name in $2; do awk -F '\t' -v name="$name" '$1 == name { print $2 }' shown; done | paste -s -d ' '
}

# amend FOLDER MEMBERS: adds to its config.json.
amend() {
	sed -i "1s|^{|{$2, |" "$1/config.json"
}

@test "a folder's settings apply unless the options overrule them" {
	tiny_checkpoint bart m
	amend m '"num_beams": 3, "length_penalty": 0, "min_length": 6, "max_length": 12, "no_repeat_ngram_size": 2'
	amend m '"forced_eos_token_id": 2, "early_stopping": true'
	same "$(settings m 'beam length-penalty min-tokens max-tokens no-repeat loop-penalty early-stopping')" '3 0 4 9 2 0 true'
	same "$(settings m 'beam length-penalty max-tokens' --beam 2 --length-penalty 2 --max-tokens 5)" '2 2 5'
	same "$(settings m beam -n 2) $(settings m beam -n 5) $(settings m beam --top-k 4) $(settings m beam --temperature 0)" '3 5 1 1'
	echo '{"decoder_start_token_id": 2, "do_sample": true, "temperature": 0.5, "max_new_tokens": 7}' >m/generation_config.json
	same "$(settings m 'beam temperature top-k max-tokens no-repeat') $(settings m temperature --beam 1)" '1 0.5 50 7 0 0'
}

@test "a language model's max_length counts its prompt" {
	tiny_checkpoint llama m
	echo '{"max_length": 9, "min_length": 9}' >m/generation_config.json
	same "$(gen m -p '?!?')" "$(gen m -p '?!?' --min-tokens 5 --max-tokens 5)"
}

@test "a setting that gen does not follow is refused by name, and stops no other program" {
	tiny_checkpoint t5 m
	for setting in '"bad_words_ids": [[5]]' '"num_beam_groups": 2' '"num_beams": 0' '"num_beams": "4"' '"max_length": 2.5' \
		'"length_penalty": -1' '"early_stopping": "soon"' '"forced_eos_token_id": 7' '"typical_p": 0.5, "do_sample": true'; do
		echo "{$setting, \"decoder_start_token_id\": 0}" >m/generation_config.json
		refuses 1 "generation_config.json: $(cut -d '"' -f 2 <<<"$setting") .* is not supported" gen m -p a
	done
	score --model m -m loss <<<$'a\tb'
}

@test "a task is offered until a template or the text names one, and the template brings its settings" {
	tiny_checkpoint t5 m
	amend m '"task_specific_params": {"a": {"prefix": "sum: ", "num_beams": 2, "max_length": 5}, "b": {"prefix": "say: "}}'
	short=(--min-tokens 3 --max-tokens 3)
	refuses 0 "give --template 'sum: \\{\\}' or 'say: \\{\\}'" gen m "${short[@]}" -p tea -p milk
	same "$(gen m "${short[@]}" --template 'say: {}' -p tea -p '' --log-probs 2>&1)" \
		"$(gen m "${short[@]}" -p 'say: tea' -p '' --log-probs 2>&1)"
	same "$(settings m 'beam max-tokens' --template 'sum: {}') $(settings m beam --template 'sum: {} now')" '2 4 1'
	refuses 2 'one \{\}' gen m --template 'sum: ' -p tea
	refuses 2 'one \{\}' gen m --template '{} {}' -p tea
}

@test "a fine-tuned model and its export keep the template, for gen, score and further training" {
	tiny_checkpoint t5 m
	printf 'tea %s\tyes\n' a b c d >pairs
	tune=(--epochs 1 --hold-out 0 --threads 1)
	embed pairs | train --init m "${tune[@]}" --template 'say: {} !' -o kept --export out >/dev/null
	sed 's/^/say: /; s/\t/ !\t/' pairs >typed
	embed typed | train --init m "${tune[@]}" -o plain >/dev/null
	expected=$(score --model plain --tokens typed)
	same "$(score --model kept --tokens pairs)" "$expected"
	same "$(score --model out --tokens pairs)" "$expected"
	same "$(score --model plain --template 'say: {} !' --tokens pairs)" "$expected"
	same "$(gen kept --max-tokens 2 --log-probs pairs 2>&1)" "$(gen plain --max-tokens 2 --log-probs typed 2>&1)"
	embed pairs | train --init kept "${tune[@]}" -o again >/dev/null
	same "$(settings again template)" 'say: {} !'
	refuses 1 'plain: .* the same template' gen kept --ensemble plain -p tea
	embed pairs >stream
	refuses 2 'only to fine-tuning' train --template 'say: {}' -o words stream
}

@test "embed puts the first field in its template" {
	tiny_checkpoint bert m
	same "$(embed --model m --pool mean --dump --template 'query : {}' <<<$'tea\tx')" \
		"$(embed --model m --pool mean --dump <<<$'query : tea\tx')"
}

# No two of these sentences fit in a tiny model's 32 positions, and the first is a heading.
SENTENCES=('Zug quiz, 1947-52' 'Jinx 88 by 3 vows.' 'Why 705 qux, Kip?' 'Fuzzy 66 jump-up.')

marked() {
	printf '%s\n' "$@" | paste -s | sed "s/\t/ $MARK /g"
}

@test "a long text is read in parts that end with sentences, and their summaries are summarised" {
	tiny_checkpoint bart m
	brief=(--template 'x: {}' --min-tokens 2 --max-tokens 2 --no-repeat 1)
	summaries=$(printf '%s\n' "${SENTENCES[@]}" | sed '1s/$/./' | gen m "${brief[@]}" | paste -s -d ' ')
	refuses 0 '1 text was longer than the 32 tokens .* in parts' \
		gen m "${brief[@]}" --log-probs -p "$(marked "${SENTENCES[@]}")"$'\tlater'
	same "$output" "$(gen m "${brief[@]}" --log-probs -p "$summaries"$'\tlater')"
}

@test "translations, and outputs that are not short, are joined" {
	tiny_checkpoint t5 m
	amend m '"task_specific_params": {"a": {"prefix": "translate: "}}'
	while read -r template tokens; do
		options=(--min-tokens "$tokens" --max-tokens "$tokens" --log-probs --context 36)
		printf '%s\n' "${SENTENCES[@]:1}" | gen m "${options[@]}" --template "$template {}" >each
		gen m "${options[@]}" --template "$template {}" -p a -p "$(marked "${SENTENCES[@]:1}")" -p a >whole 2>/dev/null
		same "$(sed -n 2p whole | cut -f 1)" "$(cut -f 1 each | grep . | paste -s -d ' ')"
		near "$(sed -n 2p whole | cut -f 2)" "$(cut -f 2 each | paste -s -d +)" 1e-4
		same "$(sed -n 3p whole)" "$(sed -n 1p whole)"
	done <<<$'xyzzy-xyz: 20\ntranslate: 1'
	same "$(gen m "${options[@]}" -p "translate: ${SENTENCES[*]:1}" 2>/dev/null)" "$(sed -n 2p whole)"
}

@test "a text with no spaces or stops is divided, unless the template leaves no room" {
	tiny_checkpoint t5 m
	fixed=(--min-tokens 20 --max-tokens 20 --log-probs)
	half=$(printf 'qz%.0s' {1..12})
	near "$(gen m "${fixed[@]}" -p "$half$half" 2>/dev/null | cut -f 2)" "2 * $(gen m "${fixed[@]}" -p "$half" | cut -f 2)" 1e-3
	same "$(gen m "${fixed[@]}" -n 2 -p "$half$half" 2>/dev/null | wc -l)" 2
	refuses 1 'no room' gen m --template "$half$half {}" -p a
}

@test "a language model says when it reads only a prompt's end, and with a template reads it all" {
	tiny_checkpoint llama m
	text=$(printf 'Go %s. ' {10..30})
	refuses 0 'only the end of 1 prompt' gen m --min-tokens 1 --max-tokens 1 -p "$text"
	refuses 0 'in parts' gen m --min-tokens 1 --max-tokens 1 --template $'{}\nSo:' -p "$text"
	[[ $output != *'Go 10'* ]]
}

@test "lead and textrank say what to type for a document, and pass over its headings" {
	printf '%s\n\n' '# Tea prices' 'Prices fell. Growers were *sad*.' 'Buyers were glad.' 'Nobody knows why.' >report.md
	tail -n +3 report.md >report.txt
	printf 'The harvest of this year was smaller than the one that\n%s\n' 'came before it, and the growers say that it was the' \
		'rain.' | sed '3s/The/and/' >wrapped.txt
	for file in report.md report.txt wrapped.txt; do
		refuses 2 'tok --whole FILE \| gen' gen textrank "$file"
	done
	refuses 0 'tok --whole FILE \| gen' gen lead <report.txt
	printf 'Line %s is short.\n' {1..6} >lines.txt
	refuses 0 'tok --whole FILE \| gen' gen lead lines.txt
	same "$(tok --whole report.md | gen lead --sentences 2 2>&1)" "Prices fell. $MARK Growers were sad."
	same "$(gen lead --sentences 1 2>&1 <<<"tea prices $MARK prices fell . $MARK all wept .")" 'tea prices'
}

@test "textrank by an encoder is PageRank over the cosines of embed's vectors" {
	tiny_checkpoint bert m
	printf '%s\n' 'the cat sat.' 'a dog ran off.' 'why?' 'the cat ran.' >sentences
	embed --model m --pool mean --npy sentences | tail -c $((4 * 16 * 4)) | od -A n -v -t f4 -w64 >vectors
	mapfile -t expected < <(awk '{ for (k = 1; k <= NF; k++) { v[NR, k] = $k; norm[NR] += $k * $k }; score[NR] = 1 }
		END { for (i = 1; i <= NR; i++) for (j = 1; j <= NR; j++) {
				dot = 0; for (k = 1; k <= 16; k++) dot += v[i, k] * v[j, k]
				total[i] += edge[i, j] = i != j && dot > 0 ? dot / sqrt(norm[i] * norm[j]) : 0 }
			for (round = 0; round < 200; round++) for (j = 1; j <= NR; j++) {
				score[j] = 0.15; for (i = 1; i <= NR; i++) if (edge[i, j]) score[j] += 0.85 * score[i] * edge[i, j] / total[i] }
			for (j = 1; j <= NR; j++) print score[j] }' vectors)
	read -r -a scores < <(paste -s sentences | sed "s/\t/ $MARK /g" | gen textrank --encoder m --scores)
	for i in 0 1 2 3; do near "${scores[i]}" "${expected[i]}" 2e-5; done
	refuses 2 'only to textrank' gen lead --encoder m sentences
}
