#!/usr/bin/env bats
# shellcheck disable=SC2016 # the dollars are make's
load common

setup() {
	begin_test
	export PIPELINES=$BATS_TEST_DIRNAME/../../pipelines MAKEFLAGS='' RAN=$PWD/ran
	PATH=$PIPELINES/runner:$PATH
	seq 9 >input
	cat >test.mk <<-'END'
		include stage.mk
		all: sum other
		top: input ; echo $@ >>$$RAN; head -n $(N) $< >$@; $(THEN)
		sum: top ; echo $@ >>$$RAN; paste -sd + $< >$@; echo beside >$@.note
		other: input ; echo $@ >>$$RAN; tac $< >$@
	END
}

# ran ARGUMENT...: runs make, and prints the targets whose recipes ran.
ran() {
	: >"$RAN"
	make -I "$PIPELINES/runner" -I "$PIPELINES/experiments" -f test.mk "$@" >/dev/null
	paste -sd ' ' "$RAN"
}

@test "a stage runs again only for another recipe, other contents or a missing output" {
	same "$(ran N=3)" 'top sum other'
	same "$(ran N=3)" ''
	touch input
	same "$(ran N=3)" ''
	same "$(ran N=2) $(<sum)" 'top sum 1+2'
	echo 10 >>input
	same "$(ran N=2)" 'top other'
	rm sum.note
	same "$(ran N=2)" sum
}

@test "the record has the command, the version and the checksums, and runs as a script" {
	ran N=3
	grep -Fx "# version: $(train --version)" records/sum
	grep -Fx "# input: $(sha256sum top)" records/sum
	grep "^# cpu seconds: [0-9]" records/sum
	rm sum
	bash records/sum
	same "$(<sum)" 1+2+3
}

@test "a stage that fails, or is killed, leaves no output" {
	ran N=3
	run ! make -I "$PIPELINES/runner" -I "$PIPELINES/experiments" -f test.mk N=4 THEN=false
	[[ ! -e top && ! -e records/top ]]
	run ! setsid --wait make -I "$PIPELINES/runner" -I "$PIPELINES/experiments" -f test.mk N=4 THEN='kill -KILL 0'
	[[ ! -e top && ! -e records/top ]]
	same "$(ran N=4) $(<sum)" 'top sum 1+2+3+4'
}

@test "two runs in one folder make a shared target once" {
	wait='until [[ -e $$RAN.go ]] || ((SECONDS > 60)); do sleep 0.02; done'
	for _ in 1 2; do
		make -I "$PIPELINES/runner" -I "$PIPELINES/experiments" -f test.mk N=3 THEN="$wait" sum 3>&- &
		runs+=($!)
		eventually test -s ran
	done
	touch ran.go
	wait "${runs[0]}"
	wait "${runs[1]}"
	same "$(paste -sd ' ' ran)" 'top sum'
}
