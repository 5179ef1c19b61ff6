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

# hold PIPE: waits until a run has begun to write its snapshot to this named pipe, where it stays until `release`.
hold() {
	exec {HELD}<>"$1"
	timeout 120 head -c 1 <&"$HELD" >/dev/null
}

# release PIPE
release() {
	cat {HELD}>&- >/dev/null <&4 &
	exec {HELD}>&-
} 4<"$1"

is_gone() {
	[[ $(ps -o state= -p "$1") != [^Z] ]]
}
