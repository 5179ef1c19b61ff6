#!/usr/bin/env bats
# Ranges in other tools' forms, and logs whose files have changed.
# shellcheck disable=SC2016,SC2154 # commands are quoted for woa's shell; bats sets stderr
load woa

@test "a range in another tool's form is refused with the right one" {
	while IFS='|' read -r wrong right; do
		refuses 2 "write x=$right\$" woa -p "x=$wrong" -- 'echo {x}'
	done <<-'END'
		3e-5-3e-2|3e-5:3e-2:log
		-5--1|-5:-1:int
		2..12|2:12:int
		0.1 to 0.9|0.1:0.9
		{2..12}|2:12:int
		uniform(0, 1)|0:1
		2,4,...,12|2:12:2
		0..1..0.25|0:1:0.25
		range(16, 64, 8)|16:64:8
		2-12:int|2:12:int
		0.5,8,log|0.5:8:log
		0,1:0,5|0.1:0.5
		[8,16,32]|8,16,32
		[adam,sgd]|adam,sgd
		8;16;32|8,16,32
	END
	for choices in 1-3,4-6 2027-01 1.2.3 '(1\,2),(3\,4)' '[a-z],[0-9]' 4:3,16:9 ../a1,../a2; do
		woa -n 1 -p "x=$choices" -- ': {x}; echo 1'
	done
}

@test "a log is refused once a file that the command reads has changed" {
	mkdir folder
	export PLACE=folder
	for named in 'plain|<plain' "a b|'a b'" 'joined|--in=joined' 'folder/one|"$PLACE/one"' 'folder/two|folder' \
		'set-q.txt|set-{x}.txt' 'wild.csv|*.csv'; do
		rm -f log
		file=${named%|*} command=": {x} ${named#*|}; echo 1"
		echo 12 >"$file"
		woa -p x=p,q -n 1 -l log -- "$command"
		touch -d tomorrow "$file"
		same "$(woa -p x=p,q -n 1 -l log -- "$command" 2>&1 >/dev/null)" ''
		echo 21 >"$file"
		refuses 1 "^woa: $file has changed since the trials in log" woa -p x=p,q -n 1 -l log --best -- "$command"
	done
	woa -p x=p,q -n 2 -l log --allow-changed -- "$command"
	woa -p x=p,q -n 2 -l log -- "$command"
}

@test "a file that the trials write does not spoil the log" {
	echo old >model
	echo old >later
	tune() { woa -p x=0:1 -l log "$@" -- 'echo {x} >model; (({trial} < 2)) || echo {x} >later; cat model'; }
	[[ $(tune -n 2 2>&1 >/dev/null) == 'woa: later has changed during the search'* ]]
	echo new | tee model >later
	same "$(tune -n 3 2>&1 >/dev/null)" ''
}

@test "a log without checksums warns of a newer file" {
	echo 1 >data
	woa -p x=0:1 -n 1 -l log -- 'cat data; : {x}'
	sed -i 's/, "inputs".*/}/' log
	touch -d '2 days ago' data
	touch -d yesterday log
	same "$(woa -p x=0:1 -n 1 -l log -- 'cat data; : {x}' 2>&1 >/dev/null)" ''
	touch -d '1 hour ago' data
	[[ $(woa -p x=0:1 -n 1 -l log -- 'cat data; : {x}' 2>&1) == *'data is newer than the trials in log'* ]]
}

@test "a log of thousands of trials resumes near its best" {
	woa -p x=0:1 -p y=0:1 -n 1 -l log -- ': {x} {y}; echo 9'
	awk 'BEGIN { for (n = 2; n <= 3000; n++) {
		x = n * 0.7548777 % 1; y = n * 0.5698403 % 1
		printf "{\"trial\": %d, \"status\": \"ok\", \"value\": %f, \"settings\": {\"x\": %f, \"y\": %f}, \"seconds\": 1}\n",
			n, (x - 0.3)^2 + (y - 0.6)^2, x, y } }' >>log
	woa -p x=0:1 -p y=0:1 -n 3001 -l log -- ': {x} {y}; echo 9' >report
	near "$(column x <report | tail -1)" 0.3 0.1
	near "$(column y <report | tail -1)" 0.6 0.1
}
