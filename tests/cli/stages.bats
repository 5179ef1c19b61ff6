#!/usr/bin/env bats
# The runner, on a recipe of three stages.
# shellcheck disable=SC2016 # the dollars are the recipe's
load common

setup() {
	begin_test
	export RUNNER=$BATS_TEST_DIRNAME/../../pipelines/runner/runner.bash MAKEFLAGS='' RAN=$PWD/ran N=3 THEN=''
	seq 9 >input
	recipe <<-'END'
		stage top input "echo top >>\$RAN; head -n $N input >top; $THEN"
		stage sum top 'echo sum >>$RAN; paste -sd + top >sum; echo beside >sum.note'
		stage other input 'echo other >>$RAN; tac input >other'
	END
}

# Makes recipe.sh of the stages on stdin.
recipe() {
	{ printf '%s\n' '#!/usr/bin/env bash' 'set -euo pipefail' 'source "$RUNNER"' 'enter .' && cat; } >recipe.sh
	chmod +x recipe.sh
}

# ran [SETTING=VALUE...]: runs the recipe, and prints the targets whose commands ran.
ran() {
	: >"$RAN"
	env "$@" ./recipe.sh >/dev/null
	paste -sd ' ' "$RAN"
}

@test "a stage runs again only for another command, other contents or a missing output" {
	same "$(ran)" 'top sum other'
	same "$(ran)" ''
	touch input
	same "$(ran)" ''
	same "$(ran N=2) $(<sum)" 'top sum 1+2'
	echo 10 >>input
	same "$(ran N=2)" 'top other'
	rm sum.note
	same "$(ran N=2)" sum
}

@test "a stage runs again for another version of the programs, or of a script that it names" {
	mkdir newer
	printf '#!/bin/sh\necho train 99\n' >newer/train
	echo 'true' >helper.sh
	chmod +x newer/train
	same "$(ran THEN=': helper.sh')" 'top sum other'
	echo 'false' >helper.sh
	same "$(ran THEN=': helper.sh')" top
	same "$(ran THEN=': helper.sh' PATH="$PWD/newer:$PATH")" 'top sum other'
}

@test "the record has the command, the version and the checksums, and runs as a script" {
	ran
	grep -Fx "# version: $(train --version)" records/sum
	grep -Fx "# input: $(sha256sum top)" records/sum
	grep "^# cpu seconds: [0-9]" records/sum
	rm sum
	bash records/sum
	same "$(<sum)" 1+2+3
}

@test "a stage that fails anywhere in a pipeline, reads an unlisted file or is killed leaves no output" {
	for failure in 'false | cat' 'cat recipe.sh' 'kill -KILL 0'; do
		ran
		run ! env N=4 THEN="$failure" setsid --wait ./recipe.sh
		[[ ! -e top && ! -e records/top ]]
	done
	same "$(ran N=4) $(<sum)" 'top sum 1+2+3+4'
}

@test "a record that is run as a script also fails with any part of a pipeline" {
	ran THEN='test ! -e broken | cat'
	touch broken
	run -1 bash records/top
}

@test "two runs in one folder make a shared target once" {
	for _ in 1 2; do
		THEN='until [[ -e $RAN.go ]] || ((SECONDS > 60)); do sleep 0.02; done' ./recipe.sh 3>&- &
		runs+=($!)
		eventually test -s ran
	done
	touch ran.go
	wait "${runs[0]}"
	wait "${runs[1]}"
	same "$(paste -sd ' ' ran)" 'top sum other'
}

@test "each runs as many calls at once as make's -j allows, with a thread for each" {
	recipe <<-'END'
		job() {
			stage "$1" input "
				echo start >>\$RAN
				until ((\$(wc -l <\$RAN) >= 2 || SECONDS > 60)); do sleep 0.02; done
				echo end >>\$RAN; echo \$OMP_NUM_THREADS >$1"
		}
		each job 'a b c d'
	END
	printf 'all: ; +./recipe.sh\n' | env -u OMP_NUM_THREADS make -j 2 -f -
	same "$(awk '{ now += /start/ ? 1 : -1; if (now > most) most = now } END { print most }' ran)" 2
	same "$(cat a b c d | paste -sd ' ')" '1 1 1 1'
}

@test "a call of each that fails ends the recipe" {
	recipe <<-'END'
		job() { [[ $1 != b ]]; echo "$1" >>"$RAN"; }
		each job 'a b c'
		echo after >>"$RAN"
	END
	run ! ./recipe.sh
	same "$(<ran)" a
}
