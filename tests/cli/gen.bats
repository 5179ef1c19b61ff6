#!/usr/bin/env bats
load common
load models

setup_file() {
	export MODEL=$BATS_FILE_TMPDIR/model TRAP=$BATS_FILE_TMPDIR/trap.arpa
	{ facts 300 && seq 100 | sed 's/.*/rare& is new/'; } | embed |
		train "${SMALL[@]}" --subwords 0 --epochs 10 --batch 4 --lr 0.01 -o "$MODEL" >/dev/null
	# Greedy decoding takes a (0.6), then x (0.4); b (0.4), then y (1), is more probable.
	tr ' ' '\t' >"$TRAP" <<-'END'
		\data\
		ngram_1=8
		ngram_2=9

		\1-grams:
		-9 <unk> 0
		-99 <s> -20
		-1 </s> 0
		-1 a -20
		-1 b -20
		-1 x -20
		-1 y -20
		-1 z -20

		\2-grams:
		-0.2218487 <s>_a
		-0.39794 <s>_b
		-0.39794 a_x
		-0.455932 a_</s>
		-0.60206 a_z
		0 b_y
		0 x_</s>
		0 y_</s>
		0 z_</s>

		\end\
	END
	sed -i 's/_/ /' "$TRAP"
}

@test "a line of output for each line, with later fields copied" {
	printf 'bob , a\tid 1\tx\n\ncy , a\t\n' | gen "$MODEL" --max-tokens 2 >out
	same "$(sed -n '1p;3p' out)" $'bob , a chef ,\tid 1\tx\ncy , a pilot ,\t'
	same "$(wc -l <out) $(sed -n 2p out | wc -w)" '3 2'
	same "$(gen "$MODEL" -p 'bob , a' -p 'di , a' --max-tokens 1 --no-prompt)" $'chef\njudge'
}

@test "a prompt typed naturally continues as its tok output does" {
	for prompt in 'Bob, a' 'Mr. Zork said "it'\''s Ann", a' 'di (a Judge), lives'; do
		same "$(gen "$MODEL" -p "$prompt" --no-prompt --log-probs)" "$(tok <<<"$prompt" | gen "$MODEL" --verbatim --no-prompt --log-probs)"
	done
	same "$(gen "$MODEL" -p 'Zork, Ann' --max-tokens 1 | cut -d ' ' -f 1-3)" 'Zork , ann'
}

@test "markers are printed only when asked for" {
	seq 200 | sed 's/.*//' >empty
	gen "$MODEL" --temperature 2 --max-tokens 10 empty >out
	run ! grep -q '<' out
	gen "$MODEL" --temperature 1 --max-tokens 1 --allow-unknown empty | grep -c '<unk>'
}

@test "a beam finds what greedy decoding misses, and ranks by the length penalty" {
	same "$(gen "$TRAP" -p '')" 'a x'
	same "$(gen "$TRAP" -p '' --beam 2)" 'b y'
	gen "$TRAP" -p '' -n 4 --length-penalty 0 --log-probs >out
	same "$(awk -F '\t' '{ printf "%s=%.2f ", $1, exp($2) }' out)" 'b y=0.40 a x=0.24 a=0.21 a z=0.15 '
	same "$(gen "$TRAP" -p '' -n 4 | tr '\n' ,)" 'b y,a x,a z,a,'
}

@test "the log-probability of each beam output is the one that score gives" {
	gen "$MODEL" --precision 32 -p '' -n 5 --beam 7 --log-probs >out
	same "$(cut -f1 out | sort -u | wc -l)" 5
	while IFS=$'\t' read -r text log_probability; do
		near "$(value loss --model "$MODEL" <<<"$text") * $(($(wc -w <<<"$text") + 1))" "-($log_probability)" 1e-3
	done <out
}

@test "a batch gives what its lines give alone" {
	facts 150 | awk '{ NF = NR % 12; print }' >prompts
	gen "$MODEL" --beam 3 prompts | sed -n '1p;47p;150p' >together
	sed -n '1p;47p;150p' prompts | while IFS= read -r prompt; do gen "$MODEL" --beam 3 -p "$prompt"; done | diff - together
}

@test "samples depend on the seed and the line's number, not on other lines or threads" {
	printf 'ann\nbob\n' | gen "$MODEL" --top-p 0.99 -n 3 --seed 0 >first
	printf 'di , a\nbob\n' | gen "$MODEL" --top-p 0.99 -n 3 --seed 0 --threads 2 >second
	diff <(tail -3 first) <(tail -3 second)
	same "$(sort -u first | wc -l)" 6
	printf 'ann\nbob\n' | gen "$MODEL" --top-p 0.99 -n 3 --seed 1 >other
	run ! cmp -s first other
	for edge in '--temperature 0' '--top-k 1' '--top-p 1e-9'; do
		# shellcheck disable=SC2086
		same "$(gen "$MODEL" -p ann $edge)" "$(gen "$MODEL" -p ann)"
	done
}

@test "lengths are obeyed, and repeat blocking cannot empty the beam" {
	same "$(gen "$MODEL" -p ann --no-prompt --min-tokens 30 --max-tokens 30 | wc -w)" 30
	gen "$MODEL" -p ann --min-tokens 40 --no-repeat 2 --beam 3 >out
	holds "$(wc -w <out) > 40"
	same "$(awk '{ for (i = 1; i < NF; i++) print $i, $(i + 1) }' out | sort | uniq -d)" ''
	same "$(gen "$TRAP" -p '' --min-tokens 50 --no-repeat 1 --beam 3 | tr ' ' '\n' | sort | tr -d '\n')" abxyz
}

@test "attention weights sum to 1 for each new word, over the words before it" {
	gen "$MODEL" -p 'bob , a' --max-tokens 2 --attention weights >/dev/null
	same "$(awk -F '\t' 'NR > 1 { sum[$2] += $6; seen[$2] = seen[$2] " " $5; word[$2] = $3 }
		END { for (i = 1; i <= 2; i++) printf "%s %.3f%s;", word[i], sum[i], seen[i] }' weights)" \
		'chef 1.000 <s> bob , a;, 1.000 <s> bob , a chef;'
	refuses 2 'no attention' gen "$TRAP" -p a --attention weights
}

@test "as a co-process it answers each line at once" {
	coproc gen "$MODEL" --max-tokens 1
	local pid=$COPROC_PID into=${COPROC[1]} answer
	for name in ann:poet bob:chef; do
		echo "${name%:*} , a" >&"$into"
		read -r -t 60 answer <&"${COPROC[0]}"
		same "$answer" "${name%:*} , a ${name#*:}"
	done
	exec {into}>&-
	wait "$pid"
}

@test "a model may be gzipped or piped" {
	same "$(gzip <"$MODEL" | gen - -p 'cy , a' --max-tokens 1)" 'cy , a pilot'
}

@test "a wrong model or flag gives one line" {
	facts 3 >text
	embed text >tensors
	head -c -100 "$MODEL" >short
	refuses 1 'text.*ARPA' gen text -p a
	refuses 1 'expected a model, found baleen stream' gen tensors -p a
	refuses 1 'cut off' gen short -p a
	refuses 1 'missing: No such file' gen missing -p a
	refuses 1 '/dev/null' gen /dev/null -p a
	refuses 1 'expected text, found tensors' gen "$MODEL" tensors
	refuses 2 'name a model' gen
	refuses 2 'cannot be combined with sampling' gen "$MODEL" --beam 2 --top-k 3
	refuses 2 'one line of UTF-8' gen "$MODEL" -p $'a\nb'
}
