#!/usr/bin/env bats
# Runs of train that could lose work, or end well with a useless model.
load common
load models

@test "a network that ends worse than guessing is a failed run, though the mix hides it" {
	noise 150 9 200 1 | embed >t
	echo old >m
	refuses 1 'worse than guessing.*lower --lr' train "${SMALL[@]}" --epochs 1 --lr 3 -o m t
	refuses 1 'worse than guessing' train -m lstm --embedding 16 --hidden 16 --epochs 1 --hold-out 0 --cooldown 0 --weight-decay 0 --lr 3 -o m t
	same "$(cat m) $(echo m*)" 'old m'
}

@test "with --init the starting model is epoch 0, and is kept if nothing beats it" {
	small_train --epochs 8 --lr 0.02 --mix 0 -o old >/dev/null
	facts 30 >fresh
	facts 100 | awk '{ for (i = NF; i; i--) printf "%s ", $i; print "" }' | embed >backwards
	train --init old --lr 0.02 --patience 2 --valid <(embed fresh) -o new backwards >report 2>errors
	same "$(column epoch <report | xargs)" '0 1 2'
	near "$(column valid_loss <report | sed -n 1p)" "$(value loss --model old <fresh)" 1e-5
	same "$(value loss --model new <fresh)" "$(value loss --model old <fresh)"
	grep -q 'no epoch beat the starting model' errors
}

@test "fine-tuning takes a rate that suits the amount of text and of new words, and does not lower it again" {
	rate() {
		grep -ao '"lr":"[^"]*' "$1" | cut -d '"' -f 4
	}
	small_train --epochs 0 -o first
	facts 100 | embed | train --init first --epochs 0 -o second
	facts 100 | embed | train --init second -o third
	facts 4000 | embed | train --init first -o larger --epochs 0
	facts 100 | sed 's/lives in/dwells near/' | embed | train --init first -o foreign --epochs 0
	near "$(rate second)" "$(rate first) / 10" 1e-9
	same "$(rate foreign)" "$(rate first)"
	same "$(rate third)" "$(rate second)"
	holds "$(rate larger) > 2 * $(rate second) && $(rate larger) < $(rate first) / 2"
}

@test "inside an epoch a checkpoint is written as time passes, and on SIGHUP" {
	noise 6000 10 20 1 | embed >t
	run=(train -m lstm --embedding 16 --hidden 16 --epochs 1 --batch 1 --precision 32 t)
	"${run[@]}" -o whole >/dev/null
	for signal in KILL HUP; do
		# A hard link shows whether the checkpoint has been replaced since.
		rm -f seen
		[[ ! -e m.ckpt ]] || ln m.ckpt seen
		env --default-signal=HUP "${run[@]}" --checkpoint-seconds 0.001 --resume -o m >report 2>errors 3>&- &
		eventually test -e m.ckpt -a ! m.ckpt -ef seen
		kill -$signal $!
		wait $! || same $? $((128 + $(kill -l $signal)))
		same "$(wc -l <report)" 1
		gen m.ckpt --max-tokens 1 -p w1
	done
	grep -q 'stopped; the same command with --resume' errors
	"${run[@]}" --resume -o m >/dev/null
	cmp m whole
}

@test "a model or a checkpoint that is replaced is kept, and named" {
	small_train --epochs 1 -o m >/dev/null
	cp m good
	cp m m.ckpt
	facts 30 | embed | train "${SMALL[@]}" --epochs 2 -o m >/dev/null 2>errors
	cmp good m.prev
	cmp good m.ckpt.prev
	run ! cmp -s good m
	grep -q 'the earlier m is now m.prev' errors
	grep -q 'the earlier m.ckpt is now m.ckpt.prev' errors
	refuses 2 'm.prev is an input' train --init m.prev -o m </dev/null
}

@test "two runs cannot write one model, by any name, and a killed run leaves no lock" {
	mkdir out
	ln -s out/m link
	facts 50 | embed >t
	mkfifo pipe
	train -o out/m pipe 3>&- &
	exec {writer}>pipe # returns once the run has claimed its output and is reading
	for name in out/m ./out/../out/m link; do
		refuses 1 "$name: another run is writing" train -o $name t
	done
	train "${SMALL[@]}" --epochs 0 -o out/other t
	kill -9 $!
	wait $! || true
	exec {writer}>&-
	train "${SMALL[@]}" --epochs 0 -o out/m t
	same "$(find out -type f | sort | xargs)" 'out/m out/other'
}

@test "text without spaces is refused for a model of words, with a command that mends it" {
	for alphabet in '山 川 羊 草 雨 天 人 家' 'あ め や ま か わ ね こ' 'ก ข ค ง จ ช ด ต'; do
		noise 60 12 8 1 | awk -v list="$alphabet" 'BEGIN { split(list, c) } { for (i = 1; i <= NF; i++) printf "%s", c[substr($i, 2) + 1]; print "" }' >text
		refuses 1 'no spaces between its words' train --subwords 0 -o m < <(paste text <(noise 60 8 9 1) | embed)
		refuses 1 'no spaces between its words' train -m bilm --min-count 1 -o m < <(tok text | embed)
		# shellcheck disable=SC2154
		tok --replace "$(cut -d "'" -f 2 <<<"$stderr")" text | embed | train "${SMALL[@]}" --epochs 1 -o m >/dev/null
		same "$(gen m -p '' --min-tokens 3 --max-tokens 3 | wc -w)" 3
	done
}

@test "a text that is mostly unknown words gets a warning" {
	seq 400 | awk '{ print "gene", "acgt" $1, "tgca" $1, "ggcc" $1 }' | embed >t
	train "${SMALL[@]}" --epochs 0 --subwords 0 -o /dev/null t 2>errors
	grep -q 'can never write 75% of the text' errors
	train "${SMALL[@]}" --epochs 0 --min-count 1 -o /dev/null t 2>errors
	same "$(<errors)" ''
}

@test "a word on each line is named as CoNLL" {
	printf 'Kiwis\tNOUN\nhide\tVERB\n\nRain\tNOUN\nfell\tVERB\nhard\tADV\n' >words
	refuses 1 'CoNLL: tok --from conll' train -m tagger --min-count 1 -o m < <(embed words)
	embed words | train --min-count 1 --epochs 0 -o /dev/null 2>errors
	grep -q CoNLL errors
	tok --from conll -f 1,2 words | embed | train -m tagger --min-count 1 --epochs 0 -o m
	grep . words | embed | train -m tagger --min-count 1 --epochs 0 -o m 2>errors
	grep -q 'learns no context' errors
}

@test "parallel files that were joined end to end get a warning, and other texts none" {
	noise 80 16 40 1 | awk '{ NF = 3 + substr($1, 2) % 13; print }' >one
	sed 's/w/x/g' one >two
	cat one two | embed | train "${SMALL[@]}" --epochs 0 -o /dev/null 2>errors
	grep -q 'tok --paste' errors
	for second in 'cat one' 'sort two'; do
		cat one <($second) | embed | train "${SMALL[@]}" --epochs 0 -o /dev/null 2>errors
		same "$(<errors)" ''
	done
}
