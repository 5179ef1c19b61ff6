#!/usr/bin/env bats
# shellcheck disable=SC2016 # commands are quoted for woa's shell
load woa

# The search of woa-version-1.log, which every release must read. Never write that file again.
stored() {
	woa -p x=-5:5 -p n=1:64:int:log -p 'k=a b,é' -s x=0.25 --maximise -c score --log log "$@" -- \
		'case {trial} in 2) echo broken >&2; exit 1;; 3) sleep 60;; esac; : {x} {n} {k}
		printf "epoch\tscore\n1\tnan\n2\t-{trial}.5\n3\t-{trial}.25\n4\t-{trial}\n"'
}

@test "a log of version 1 gives the same report and goes on" {
	cp "$BATS_TEST_DIRNAME/woa-version-1.log" log
	stored -n 6 | diff - "$BATS_TEST_DIRNAME/woa-version-1.tsv"
	cmp log "$BATS_TEST_DIRNAME/woa-version-1.log"
	same "$(stored -n 7 | column trial | xargs)" '1 2 3 4 5 6 7'
	same "$(wc -l <log)" 8
}

@test "a log that is cut short keeps its whole lines" {
	whole=$BATS_TEST_DIRNAME/woa-version-1.log
	head -c -20 "$whole" >log
	stored -n 5 | diff - <(head -n 6 "$BATS_TEST_DIRNAME/woa-version-1.tsv")
	cmp log <(head -n 6 "$whole")
	head -c -1 "$whole" >log
	stored -n 6
	cmp log "$whole"
	head -c 9 "$whole" >log
	stored -n 1
	same "$(head -n 1 log)" "$(head -n 1 "$whole")"
}

@test "what is not this search's log is refused and left alone" {
	whole=$BATS_TEST_DIRNAME/woa-version-1.log
	while IFS='|' read -r edit message; do
		sed "$edit" "$whole" | tee before >log
		refuses 1 "$message" stored
		cmp log before
	done <<-'END'
		1s/"version": 1/"version": 3/|log:1: .*up to version 2
		1s/broken/mended/|log:1: .*different "command"
		1s/"maximise": true/"maximise": false/|log:1: .*different "maximise"
		1s/"n": {/"m": {/|log:1: .*different "parameters"
		3s/}$//|log:3: not a trial
		3p|log:4: trial 2 is there twice
		2s/"x": 0.25/"x": 6/|log:2: x is missing or out of its range
		3s/"failed"/"ok"/|log:3: the status
	END
	tr '\n' '\r' <"$whole" >log
	refuses 1 'not a woa log' stored
	printf 'my notes' >log
	refuses 1 'not a woa log' stored
	same "$(cat log)" 'my notes'
	woa -p x=0:1 --log busy -- 'touch started; sleep 60{x}' 3>&- &
	eventually test -e started
	refuses 1 'busy: another woa' woa -p x=0:1 --log busy -- echo '{x}'
	kill $!
	refuses 1 'absent/log: No such file' woa -p x=0:1 --log absent/log -- 'touch ran; echo {x}'
	[[ ! -e ran ]]
}

@test "a log that cannot grow is an error, and resumes later" {
	limited() (
		trap '' XFSZ
		ulimit -f 64
		"$@"
	)
	search=(woa -p x=0:1 -n 2 --log log -- echo '{x}')
	printf '%65500s\n' '' >log
	refuses 1 'log: File too large' limited "${search[@]}"
	same "$("${search[@]}" | column status | xargs)" 'ok ok'
}

@test "kill -9 at 50 random moments loses no trial and does not change the search" {
	search=(woa -p x=-5:5 -p 'k=1,2,3' -j 2 -n 1000 --log log -- 'awk "BEGIN { print ({x} - {k})^2 + {k} }"')
	woa -p x=1 -- echo '{x}' # so that parallel has written its notes
	# The moments span a trial and a half. Every tenth counts from a new line in the log, so that the search advances
	# on any machine, and the two after it fall while woa starts its first jobs.
	span=$(woa -p x=1,2 -j 2 -- echo '{x}' | column seconds | awk 'END { print int(1500 * $1) + 1 }')
	RANDOM=7
	touch log errors
	for round in {0..49}; do
		logged=$(wc -l <log)
		"${search[@]}" >>shown 2>>errors 3>&- &
		((round % 10)) || eventually has_lines $((logged + 1)) log || true
		sleep "$((RANDOM % (round % 10 == 1 || round % 10 == 2 ? 8 : span)))e-3"
		kill -9 $! || true
		status=0
		wait $! 2>/dev/null || status=$?
		same "round $round: status $status, errors: $(<errors)" "round $round: status 137, errors: "
	done
	trials=$(($(grep -o '"trial": [0-9]*' log | cut -d ' ' -f 2 | sort -n | tail -n 1) + 1))
	((trials > 2))
	# The budget sets the size of steps, so both keep it and are cut off by head.
	{ "${search[@]}" || true; } | head -n $((trials + 1)) >resumed
	rm log
	{ "${search[@]}" || true; } | head -n $((trials + 1)) >whole
	diff <(untimed <resumed) <(untimed <whole)
	same "$(wc -l <resumed)" $((trials + 1))
	# A trial that had been run again would show other seconds.
	same "$(grep -vxFf resumed shown)" ''
	eventually is_empty scratch
}
