#!/usr/bin/env bats
load common
load models

@test "every architecture learns, by default and as in the paper" {
	facts 200 | embed >t
	for preset in '' --preset=paper; do
		for model in rnn lstm 'bilstm --backward 8' 'bilstm-attention --backward 8' 'canblwo --backward 8 --filters 8'; do
			# shellcheck disable=SC2086
			train -m $model $preset --embedding 16 --hidden 24 --epochs 12 --batch 4 --lr 0.01 --dropout 0 --input-dropout 0 --weight-dropout 0 --weight-decay 0 -o m t >/dev/null
			same "$model $preset: $(gen m -p 'bob , a' --max-tokens 5)" "$model $preset: bob , a chef , lives in oslo"
		done
	done
}

@test "on uniformly random words, held-out perplexity stays at the vocabulary's size" {
	noise 100 100 20 1 | embed >t
	noise 20 100 20 2 >fresh
	for preset in '' --preset=paper; do
		train $preset "${SMALL[@]}" --window 4 --epochs 3 --lr 0.005 -o m t >/dev/null
		# 100 words at 1/20 each, and an end that costs between nothing and ln 101 + 1 nats
		perplexity=$(value perplexity --model m <fresh)
		holds "$perplexity > 19.4 && $perplexity < 21.5"
	done
}

@test "the seed alone fixes the model, byte for byte" {
	for run in a b; do
		facts 200 | embed | train --epochs 1 --hidden 64 --sample 8 --threads 2 -o $run >/dev/null
	done
	cmp a b
	small_train --epochs 1 --seed 0 -o a >/dev/null
	small_train --epochs 1 --seed 2 -o b >/dev/null
	run ! cmp -s <(embed --dump a | grep ^weight) <(embed --dump b | grep ^weight)
}

@test "it stops early and keeps the best epoch, whose figures score confirms" {
	noise 60 8 30 1 | embed >t
	noise 40 8 30 2 >fresh
	train "${SMALL[@]}" --valid <(embed fresh) --dropout 0 --input-dropout 0 --lr 0.03 --batch 8 --epochs 200 --patience 3 -o m t >report
	read -r epoch loss accuracy < <(tail -n +2 report | sort -s -g -k4,4 | cut -f1,4,5)
	same "$(column epoch <report | tail -1)" $((epoch + 3))
	near "$(value loss --model m <fresh)" "$loss" 1e-5
	near "$(value accuracy --model m <fresh)" "$accuracy" 1e-5
	[[ ! -e m.ckpt ]]
}

@test "the paper preset runs every epoch, holds nothing out, and keeps the last" {
	small_train --preset paper --epochs 3 --snapshot 2 --snapshot 3 -o m >report
	same "$(column valid_loss <report | tr '\n' ,)" ,,,
	cmp m m.e3
	run ! cmp -s m m.e2
	gen m.e2 -p ann
}

@test "a text that repeats is never held out against itself" {
	for ((i = 0; i < 100; i++)); do echo 'a b c'; done | embed >t
	train "${SMALL[@]}" --epochs 1 -o m t >report 2>errors
	grep -q 'too little distinct text' errors
	same "$(column valid_loss <report)" ''
}

@test "a run stopped by signals resumes to the same bytes and the same report" {
	facts 600 | embed >t
	run=(train "${SMALL[@]}" --epochs 12 --batch 2 --sample 8 --average 1 --patience 0)
	"${run[@]}" -o whole t >whole.tsv
	epoch=0
	for signal in TERM INT KILL; do
		# A snapshot into a pipe holds the run until the signal is sent, however fast the machine is.
		epoch=$((epoch + 3))
		mkfifo m.e$epoch
		env --default-signal=INT "${run[@]}" --snapshot $epoch --resume -o m t >report 2>errors 3>&- &
		eventually has_lines $((epoch + 1)) report
		kill -$signal $!
		[[ $signal == KILL ]] || cat m.e$epoch >/dev/null
		status=0
		wait $! || status=$?
		same $status $((128 + $(kill -l $signal)))
		[[ ! -e m ]]
		gen m.ckpt -p ann
	done
	refuses 1 'cannot resume: that run had another --lr' "${run[@]}" --lr 0.123 --resume -o m t
	refuses 1 'cannot resume: that run had other text' "${run[@]}" --resume -o m < <(facts 601 | embed)
	"${run[@]}" --resume -o m t >report
	cmp m whole
	diff <(cut -f1-5 report) <(cut -f1-5 whole.tsv)
}

@test "a time budget ends the run with a model" {
	start=$(date +%s.%N)
	small_train --epochs 1000000 --patience 0 --seconds 0.3 -o m >report
	holds "$(date +%s.%N) - $start >= 0.3"
	gen m -p ann
}

@test "--init keeps what was learnt and grows the vocabulary" {
	small_train --epochs 20 --batch 4 --lr 0.02 --mix 0 -o old >/dev/null
	facts 100 | sed 's/oslo/quito/' >new.txt
	embed new.txt | train --init old --epochs 0 -o same >/dev/null
	same "$(gen same -p 'ann , a' --max-tokens 5)" 'ann , a poet , lives in rome'
	embed new.txt | train --init old -o new >/dev/null
	same "$(gen new -p 'bob , a' --max-tokens 5)" 'bob , a chef , lives in quito'
	diff <(embed --dump old | grep ^word) <(embed --dump new | grep ^word | head -n -1)
	refuses 2 'cannot change the shape' train --init old --hidden 8 -o new < <(embed new.txt)
}

@test "a line of 10,000 words is learnt to its end; unbounded settings refuse it" {
	{ noise 1 9700 10 1 | tr '\n' ' ' && seq 100 | sed 's/.*/only the end/' | paste -s -d ' '; } >long
	embed long | train "${SMALL[@]}" --hold-out 0 --mix 0 --pointer off --batch 2 --epochs 8 --lr 0.02 -o m >/dev/null
	same "$(gen m -p 'w1 only the end only' --max-tokens 4 --no-prompt)" 'the end only the'
	same "$(gen m --no-prompt --min-tokens 2 --max-tokens 2 long)" 'only the'
	holds "$(value perplexity --model m <long) < 11"
	refuses 1 'a text has 10000 words, .* the limit is 256' train --preset paper -o m < <(embed long)
}

@test "a loss that is not finite stops the run and leaves the model as it was" {
	echo old >m
	refuses 1 'not finite in epoch' small_train --lr 1e30 --clip 0 --optimiser sgd -o m
	same "$(cat m)" old
}

@test "whale search is kept only if it lowers the held-out loss" {
	facts 40 >fresh
	for epochs in 1 12; do
		small_train --valid <(embed fresh) --mix 0 --epochs $epochs --refine output.bias --refine forward.0.bias --refine-trials 30 -o m >report 2>errors
		read -r before after verdict < <(sed -nE 's/.* from (.*) to (.*): /\1 \2 /p' errors)
		near "$before" "$(column valid_loss <report | sort -g | sed -n 1p)"
		[[ $verdict == kept ]] || after=$before
		holds "$after <= $before"
		near "$(value loss --model m <fresh)" "$after" 1e-5
		verdicts+="$verdict;"
	done
	[[ $verdicts == kept* ]]
	refuses 2 "no weight is named 'x'; there are embedding" small_train --refine x -o m
}

@test "bad input gives one line and leaves an existing model as it was" {
	echo old >m
	facts 50 | embed >t
	refuses 1 'no input' train -o m </dev/null
	refuses 1 'every record is empty' train -o m < <(printf '\n\n' | embed)
	refuses 1 'cut off' train -o m < <(head -c -20 t)
	refuses 1 'pipe text through embed' train -o m < <(facts 5)
	refuses 1 'records have 3 fields' train -o m < <(printf 'a\tb\tc\n' | embed)
	refuses 1 'no word occurs 2 times' train -o m < <(echo 'a b' | embed)
	refuses 1 'expected a model, found baleen stream' train --init t -o m t
	refuses 1 'missing: No such file' train --valid missing -o m t
	refuses 2 '--lr takes a number' train --lr fast -o m t
	refuses 2 '--kernel does not apply to lstm' train -m lstm --kernel 3 -o m t
	refuses 2 'name the model with -o' train t
	same "$(cat m) $(echo m*)" 'old m'
}

@test "a tok that fails late never yields a model" {
	{ facts 20000 && printf 'caf\xe9\n'; } >text
	run --separate-stderr bash -c 'tok text | embed | train -o m'
	same "$status" 1
	# shellcheck disable=SC2154
	[[ ${stderr_lines[0]} == 'tok: text:20001: '* && ${stderr_lines[2]} == 'train: '*'earlier stage failed'* && ! -e m ]]
}

@test "an unwritable path is found before training, and a full disk is a failure" {
	refuses 1 'no/such/m: No such file' train -o no/such/m </dev/null
	refuses 1 'Is a directory' train -o . </dev/null
	refuses 1 '/dev/full: No space' small_train --epochs 1 -o /dev/full
}

@test "a device, a pipe or a link is written through, never replaced" {
	small_train --epochs 1 -o /dev/null >/dev/null
	[[ -c /dev/null && ! -e /dev/null.ckpt ]]
	mkfifo pipe
	cat pipe >piped &
	small_train --epochs 1 -o pipe >/dev/null
	wait $!
	touch target
	ln -s target link
	small_train --epochs 1 -o link >/dev/null
	[[ -p pipe && -L link ]]
	cmp piped target
}

@test "empty records are skipped and counted" {
	{ facts 50 && echo && echo; } | embed | train "${SMALL[@]}" --epochs 1 -o m 2>errors >/dev/null
	grep -q 'skipped 2 empty records' errors
}
