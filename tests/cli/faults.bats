#!/usr/bin/env bats
# What the machine and the other stages of a pipeline can do to a program. woa_log.bats has the same for woa.
# shellcheck disable=SC2086 # the commands are split into words
load common
load models

STORED=$BATS_TEST_DIRNAME/../stored

setup() {
	begin_test
	cp "$STORED/rnn.safetensors" model
	# Each reads text on stdin, and writes a line or more for each line.
	FILTERS=(tok 'ngram -n 2' 'ngram --arpa' 'ngram --phrases' 'ngram --prefixes' embed 'gen model --max-tokens 1' 'gen lead'
		'score --lines -m distinct1' 'score --model model --tokens')
}

# full_after BLOCKS COMMAND...: no file may grow beyond this size.
full_after() (
	trap '' XFSZ
	ulimit -f "$1"
	"${@:2}"
)

@test "kill -9 at 50 random moments leaves a checkpoint that opens, and does not change the model" {
	mkdir run
	facts 40 | embed >t
	run=(train "${SMALL[@]}" --epochs 120 --patience 0 --batch 8 t)
	start=$(date +%s%6N)
	"${run[@]}" -o whole >whole.tsv
	span=$((($(date +%s%6N) - start) / 60 + 1)) # of two epochs, much of which goes on writing the checkpoint
	# A snapshot into a pipe that nobody reads keeps the run from ending, however fast the machine is.
	mkfifo run/m.e120
	RANDOM=7
	for round in {1..50}; do
		rm -f report
		"${run[@]}" --resume --snapshot 120 -o run/m >report 2>errors 3>&- &
		eventually has_lines $((round == 1 ? 3 : 1)) report || true
		sleep "$(((RANDOM << 15 | RANDOM) % span))e-6"
		kill -9 $! || true
		status=0
		wait $! 2>/dev/null || status=$?
		same "round $round: status $status, errors: $(grep -v 'starting afresh' errors)" "round $round: status 137, errors: "
		gen run/m.ckpt --max-tokens 1 -p ann
	done
	same "$(echo run/*)" 'run/m.ckpt run/m.e120'
	"${run[@]}" --resume -o run/m >report
	cmp run/m whole
	diff <(cut -f 1-5 report) <(cut -f 1-5 whole.tsv)
}

@test "a file that was being written is not left behind by kill -9" {
	mkdir out
	echo old >out/weights
	cp "$STORED/canblwo.safetensors" model
	coproc gen model --max-tokens 1 --attention out/weights 3>&-
	local pid=$COPROC_PID
	echo ann >&"${COPROC[1]}"
	read -r -t 60 <&"${COPROC[0]}"
	kill -9 "$pid"
	wait "$pid" || same $? 137
	same "$(cat out/*)" old
	[[ $(stat -f -c %T .) =~ ^(ext|xfs|btrfs|tmpfs) ]] || skip 'this file system may lack files without a name'
	same "$(ls -A out)" weights
}

@test "a file that is replaced keeps its permissions, and a link may lead to a new one" {
	mkdir far
	echo old >private
	chmod 640 private
	ln -s ../new far/link
	for name in private far/link; do
		(umask 002 && small_train --epochs 0 -o $name)
	done
	cmp private new
	same "$(stat -c %a private new | xargs) $(readlink far/link)" '640 664 ../new'
	refuses 1 'absent/: Is a directory' train -o absent/ </dev/null
}

@test "an output never replaces an input" {
	cp "$STORED/pairs.tensors" t
	refuses 2 't is an input' train -o t ./t
	refuses 2 't is an input' train -o t <"$PWD/t"
	refuses 2 't is an input' train -o t --valid t "$STORED/pairs.tensors"
	refuses 2 'stdout carries the report' train -o /dev/stdout t
	refuses 2 'model is an input' gen model --attention model -p a
}

@test "a full disk leaves the old model and nothing else" {
	mkdir out
	echo old >out/m
	facts 50 | embed >t
	refuses 1 'out/m.ckpt: File too large' full_after 8 train "${SMALL[@]}" --epochs 1 -o out/m t
	refuses 1 'out/m: File too large' full_after 8 train "${SMALL[@]}" --epochs 0 -o out/m t
	same "$(ls -A out) $(<out/m)" 'm old'
}

@test "output that cannot be written is a failure of every filter" {
	noise 300 9 300 1 >text
	for filter in "${FILTERS[@]}"; do
		status=0
		$filter <text >/dev/full 2>errors || status=$?
		same "$filter: $status $(tail -n 1 errors | grep -c 'No space left')" "$filter: 1 1"
	done
}

@test "the report does not go into another file when stdout is closed" {
	refuses 1 'stdout: Bad file descriptor' bash -c 'woa -p x=1 --log log -- echo {x} >&-'
	same "$(grep -cv '^{' log)" 0
	refuses 1 'stdout: Bad file descriptor' bash -c 'train --min-count 1 --hold-out 0 -o m >&-' <"$STORED/pairs.tensors"
}

@test "a closed pipe ends every filter quietly" {
	noise 30000 4 30000 1 >text
	for filter in "${FILTERS[@]}"; do
		status=0
		env --default-signal=PIPE $filter <text 2>errors | head -c 1 >/dev/null || status=$?
		same "$filter: $status $(grep -v discounts errors)" "$filter: 141 "
	done
}

@test "a stage that fails late fails every filter after it, and those after them" {
	{ noise 300 9 300 1 && printf 'caf\xe9\n'; } >text
	for filter in "${FILTERS[@]}"; do
		tok text 2>/dev/null | $filter 2>errors | tail -c 1 >last || true
		same "$filter: $(<errors)" "$filter: ${filter%% *}: stdin:301: an earlier stage failed"
		same "$filter: $(tr -d '\0' <last | wc -c)" "$filter: 0"
	done
}

@test "a file of output that a failure cut short is refused later, but a log stays text" {
	{ noise 3000 9 300 1 && printf 'caf\xe9\n'; } >text
	run -1 bash -c 'tok text >part'
	refuses 1 'part:3001: an earlier stage failed' ngram part
	run -1 full_after 8 bash -c 'tok text >part'
	refuses 1 'part:[0-9]+: an earlier stage failed' ngram part
	run -1 bash -c 'tok text >log 2>&1; tok text >>log'
	same "$(tr -cd '\0' <log | wc -c) $(wc -l <log)" '0 6001'
}

@test "tensors, and lines that end in CR alone, are named by every filter" {
	printf 'ann is\ra poet\r' >mac
	for filter in "${FILTERS[@]}"; do
		refuses 1 'expected text, found tensors' $filter <"$STORED/pairs.tensors"
		refuses 1 'stdin:1: .* CR alone' $filter <mac
	done
	same "$(tok --whole --style nltk mac)" 'ann is a poet'
	same "$(printf '[\r"a",\r"b"\r]\r' | tok --from json)" $'a\nb'
}
