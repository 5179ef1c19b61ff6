#!/usr/bin/env bats
# What a log gives by itself, and after its ranges have changed.
# shellcheck disable=SC2016,SC2154 # commands are quoted for woa's shell; bats sets stderr
load woa

# log_of EXPRESSION: a log of 40 trials, whose values awk computes from x, y and z in [0, 1].
log_of() {
	woa -p x=0:1 -p y=0:1 -p z=0:1 -n 1 -l first -- ': {x} {y} {z}; echo 9' >/dev/null
	head -n 1 first
	awk 'BEGIN { srand(1); for (n = 1; n <= 40; n++) {
		x = n * 0.8191725 % 1; y = n * 0.6710436 % 1; z = n * 0.5497005 % 1
		printf "{\"trial\": %d, \"status\": \"ok\", \"value\": %f, \"seconds\": 1, ", n, '"$1"'
		printf "\"settings\": {\"x\": %f, \"y\": %f, \"z\": %f}}\n", x, y, z } }'
}

# Every release must read these logs. Never write them again.
@test "stored logs give their reports and results with nothing else" {
	cd "$BATS_TEST_DIRNAME"
	for name in woa-version-1 woa-version-2-budget woa-version-2-front; do
		woa --log $name.log | diff - $name.tsv
	done
	same "$(woa --log woa-version-1.log --best)" "--x 0.25 --n 6 --k 'a b'"
	same "$(woa --log woa-version-2-budget.log --best)" '--x 0.5 --n 9'
	same "$(woa --log woa-version-2-front.log --best | column k | xargs)" '1 3'
}

@test "a stored log with a budget and widened ranges goes on" {
	cp "$BATS_TEST_DIRNAME/woa-version-2-budget.log" log
	woa -p x=0:4:0.25 --budget n=1:9 -e cost -n 11 -l log -- 'echo "cost: {x}{n}"' >report
	head -n 11 report | diff - "$BATS_TEST_DIRNAME/woa-version-2-budget.tsv"
	same "$(tail -n 1 report | cut -f 1,2,5)" $'11\tok\t9'
}

@test "reading a log runs nothing, changes nothing and works beside a search" {
	echo 1 >data
	woa -p x=0:1 -l log -- 'cat data; echo >>ran; (({trial} < 2)) || sleep 60{x}' 3>&- &
	eventually has_lines 2 ran
	printf '{"trial": 2, "sta' >>log
	cp log before
	same "$(woa -l log | column trial)" 1
	kill $!
	echo 2 >data
	run --separate-stderr -0 woa -l log -b
	[[ $output == '--x '* && $stderr == *'data has changed since the trials in log'* ]]
	cmp log before
	same "$(wc -l <ran)" 2
	refuses 1 'absent: No such file' woa -l absent -b
	[[ ! -e absent ]]
	refuses 1 'not a woa log' woa -l data -b
	refuses 2 'maximise needs -p' woa -l log -b --maximise
	refuses 2 'only one of' woa -l log -b --plot
	refuses 2 'plot reads a log' woa -p x=0:1 -l log --plot -- 'echo {x}'
}

@test "a log serves again after its ranges are widened, but not once they leave out a trial" {
	command='echo >>ran; : {k}; echo {n}'
	woa -p n=3,4 -p k=b -s n=3 -j 2 -l log -- "$command" >before
	run --separate-stderr -0 woa -p k=a,b -p n=2:4:int -n 2 -l log -- "$command"
	[[ $stderr == *'raise --trials to search the new ranges' ]]
	woa -p n=2:4:int -p k=a,b -s n=3 -j 2 -l log -- "$command" >after
	diff before <(head -n 3 after)
	same "$(wc -l <ran) $(cut -f 4,5 after | sort -u | wc -l)" '6 7'
	woa -l log | diff - after
	refuses 1 'n is missing or out of its range' woa -p n=3,4 -p k=a,b -l log -- "$command"
}

@test "importance is each parameter's share of the variance, and noise is called noise" {
	# The variances of 2 y and x are as 4 to 1.
	log_of '2 * y + x' >log
	run --separate-stderr -0 woa -l log --importance
	same "$(column parameter <<<"$output" | xargs)|$stderr" 'y x z|'
	near "$(column importance <<<"$output" | head -n 1)" 0.8 0.05
	near "$(column importance <<<"$output" | tail -n 1)" 0 0.02
	log_of 'rand()' >log
	run --separate-stderr -0 woa -l log --importance
	[[ $stderr == *'shares mean little'* ]]
	refuses 1 'at least 6 trials' woa -l first --importance
}

@test "the plot has a panel for each parameter, and users' text stays text" {
	choices=('`touch x`' '";system("touch x");"' "'%s%n 5% @a_b^c" '<é>&$1')
	woa -p "k=$(IFS=,; echo "${choices[*]}")" -p drop_rate=1e-3:1:log -n 6 -j 3 -e '`touch x`|cost' -l log -- \
		': {k}; echo cost {drop_rate}'
	woa -l log --plot >plot.svg 2>errors
	same "$(<errors)" ''
	for text in "${choices[@]:0:3}" '&lt;é>&amp;$1' drop_rate '`touch x`|cost'; do
		grep -qF ">$text<" plot.svg
	done
	[[ ! -e x ]]
	for name in 1 2-budget 2-front; do
		woa -l "$BATS_TEST_DIRNAME/woa-version-$name.log" --plot 2>&1 >plot.svg | diff - /dev/null
		grep -q '</svg>' plot.svg
	done
	refuses 1 'needs gnuplot' env PATH=/nowhere "$(command -v woa)" -l log --plot
}
