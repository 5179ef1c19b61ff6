# What the tests of workers, on one machine and under MPI, have in common.
load common
load models

# A run of some hundred steps whose embedding is sparse: most of its rows are in no step's shortlist.
# shellcheck disable=SC2034 # the tests use it
RUN=(--embedding 64 --hidden 16 --filters 8 --backward 8 --heads 2 --sample 16 --batch 12 --average 1 --epochs 2)

make_text() {
	{ noise 300 6 400 1 && facts 300; } | embed >text
}

# figures: a report on stdin without its times.
figures() {
	cut -f 1-5
}

# setting NAME MODEL: an entry of its metadata.
setting() {
	grep -ao "\"$1\":\"[^\"]*" "$2" | cut -d '"' -f 4
}

# stall PID...: stops the processes, so that their run cannot end before the test has dealt with it.
stall() {
	kill -STOP "$@"
}

is_gone() {
	[[ $(ps -o state= -p "$1") != [^Z] ]]
}
