#!/usr/bin/env bats
# Objectives in other programs' output, two objectives, and successive halving.
# shellcheck disable=SC2016,SC2154 # commands are quoted for woa's shell; bats sets stderr
load woa

@test "a pattern or a key finds the objective, over a stepped range" {
	same "$(woa -p x=0.1:0.3:0.1 -j 3 -e 'val loss' -- 'echo "train loss: 9, val loss: {x}"; echo done' |
		column value | sort | xargs)" '0.1 0.2 0.3'
	same "$(woa -p n=8:32:2:log -j 3 -k test.f1 --maximise -b -- 'echo "{\"test\": {\"f1\": 0.{n}}}"')" '--n 8'
	refuses 1 "pattern 'loss' finds several numbers in the line: loss 1, val_loss 2" \
		woa -p x=0:1 -e loss -- ': {x}; echo loss 1, val_loss 2'
	refuses 1 'add 2>&1' woa -p x=0:1 -n 1 -e loss -- 'echo loss {x} >&2'
	refuses 2 'missing closing parenthesis' woa -p x=0:1 -e 'loss (' -- 'touch ran {x}'
	refuses 2 'only one of' woa -p x=0:1 -e a -k b -- 'touch ran {x}'
	refuses 2 'whole number of steps' woa -p x=1:2:9 -- 'touch ran {x}'
	[[ ! -e ran ]]
}

@test "JSON lines by epoch are a curve, on which a poor trial is stopped" {
	same "$(woa -p x=0:1 -n 2 -k loss -- ': {x}; for e in 1 2 3 4; do
		echo "{\"epoch\": $e, \"loss\": {trial}.$((5 - e))}"; done' | column status | xargs)" 'ok stopped'
}

@test "two objectives give the trade-off front" {
	search=(woa -p 'k=1,2,3,4' -j 4 -l log -c size --and-maximise speed)
	command='size=(0 10 20 30 40) speed=(0 5 4 9 9); printf "size\tspeed\n${size[{k}]}\t${speed[{k}]}\n"'
	run --separate-stderr -0 "${search[@]}" -- "$command"
	[[ $stderr == 'woa: the trade-off front is trials '?', '?';'* ]]
	same "$("${search[@]}" -b -- "$command" | cut -f 3-5 | xargs)" 'value value2 k 10 5 1 30 9 3'
	same "$(woa -l log -b | column k | xargs)" '1 3'
	refuses 1 'different "second"' woa -p k=1,2,3,4 -l log -c size -- "$command"
}

@test "seconds are the trial's own, unless it prints them" {
	woa -p x=0.3 --and-minimise seconds -b -- 'sleep {x}; echo 1' >report
	holds "$(column value2 <report) >= 0.3"
	same "$(woa -p x=77 -k a --and-minimise seconds -b -- 'echo "{\"a\": 1, \"seconds\": {x}}"' | column value2)" 77
	refuses 1 'second objective: .*JSON' woa -p x=1 -n 1 -k a --and-minimise b -- 'echo "{\"a\": {x}}"'
}

@test "a budget starts low, promotes the best, and the winner ran at full length" {
	# Short trials give lower values here, so a winner chosen across budgets would be a short one.
	search=(woa -p x=1:99:int --budget epochs=2:18 -l log -n 10)
	"${search[@]}" -- 'echo $(({epochs} * 100 + {x}))' >report
	same "$(column epochs <report | sed -n '1,3p;$p' | xargs) / $(column epochs <report | sort -nu | xargs)" '2 2 2 18 / 2 6 18'
	same "$(sed -n 5p report | cut -f 4,5)" "$(column x <report | head -n 3 | sort -n | head -n 1)"$'\t6'
	same "$(woa -l log -b)" "--x $(awk '$5 == 18 { print $4 }' report | sort -n | head -n 1) --epochs 18"
	head -n 7 log >part && mv part log
	"${search[@]}" -- 'echo $(({epochs} * 100 + {x}))' | untimed | diff - <(untimed <report)
	head -n 4 log >short
	refuses 1 'no trial has succeeded at full length' woa -l short -b
}

@test "the start, and a last trial when time is up, run at full length" {
	same "$(woa -p x=0:1 -s x=0.5 --budget share=0.1:1 -n 1 -b -- 'echo {x}; : {share}')" '--x 0.5 --share 1'
	woa -p x=0:1 --budget n=1,2,50 --time 1 -- 'sleep 1; echo {x}; : {n}' >report
	same "$(column n <report | tail -n 1) $(column x <report | uniq | wc -l)" '50 1'
	for bad in 0:9 9,3 a,b 5; do
		refuses 2 'rising numbers' woa -p x=0:1 --budget "n=$bad" -- 'echo {x} {n}'
	done
	refuses 2 'cannot go with a second' woa -p x=0:1 --budget n=1:9 --and-minimise seconds -- 'echo {x} {n}'
}

@test "score's error rates are not maximised, nor NIST minimised, but a word that holds their names may be" {
	search() {
		woa -p x=1:3:1 --best --column "$1" "${@:2}" -- "printf 'epoch\\t$1\\n1\\t0.{x}\\n'"
	}
	run -1 search valid_wer --maximise
	[[ $output == *'lower valid_wer is better'* ]]
	run -1 search valid_nist
	[[ $output == *'higher valid_nist is better'* ]]
	same "$(search power --maximise)" '--x 3'
}
