#!/usr/bin/env bats
# train under mpirun: on this machine, and on three hosts in network namespaces.
load workers

# Neither library frees all that it allocates.
export ASAN_OPTIONS=detect_leaks=0
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

needs() {
	command -v "$1" >/dev/null || skip "needs $1 (.ci/setup mpi)"
}

ranks_equal_workers() {
	needs "$1"
	make_text
	train "${RUN[@]}" --workers 3 -o workers text >report
	"$1" -n 3 train "${RUN[@]}" -o ranks text </dev/null | figures | diff - <(figures <report)
	cmp workers ranks
}

@test "three ranks of Open MPI give the report and the bytes of three workers" {
	ranks_equal_workers mpirun.openmpi
}

@test "three ranks of MPICH give the report and the bytes of three workers" {
	ranks_equal_workers mpirun.mpich
}

@test "ranks with other text or settings are refused" {
	needs mpirun.mpich
	facts 50 | embed >a
	facts 51 | embed >b
	second_rank() {
		run ! mpirun.mpich -n 1 train "${SMALL[@]}" -o m a : -n 1 train "${SMALL[@]}" -o m "$@" </dev/null
		grep '^train:' <<<"$output" | cut -d : -f 2
	}
	same "$(second_rank b)" ' rank 1 has other text than rank 0'
	same "$(second_rank --lr 0.1 a)" ' rank 1 has another --lr than rank 0'
	[[ ! -e m ]]
}

@test "a launcher's mistakes get one line, and --workers 1 needs no MPI" {
	facts 50 | embed >t
	refuses 2 'stdin to one rank alone' env PMI_SIZE=2 train -o m <t
	refuses 2 'workers 3 does not match the 2 ranks' env OMPI_COMM_WORLD_SIZE=2 train --workers 3 -o m t
	refuses 2 'srun started 2 tasks without MPI' env SLURM_STEP_NUM_TASKS=2 train -o m t
	LD_DEBUG=files SLURM_STEP_NUM_TASKS=2 train "${SMALL[@]}" --epochs 1 --workers 1 -o m t >/dev/null 2>loaded
	grep -q 'file=libc\.' loaded
	run ! grep -q libmpi loaded
}

# Each host has a folder of its own, with the text, so nothing passes between them but through the network.
@test "three hosts equal three workers, and when one is killed the run resumes to the same bytes" {
	needs mpirun.openmpi
	needs ip
	hosts=$BATS_TEST_DIRNAME/three_hosts.sh
	"$hosts" true 2>/dev/null || skip 'cannot make network namespaces here'
	make_text
	train "${RUN[@]}" --workers 3 -o whole text >/dev/null
	for host in one two three; do
		mkdir $host
		cp text $host
	done
	# shellcheck disable=SC2016 # each host's shell expands it
	across=("$hosts" mpirun.openmpi -n 3 --host 'one,two,three' sh -c 'cd "$(hostname)" && echo $$ >pid && exec "$@"' -
		"$(command -v train)" "${RUN[@]}" -o m text)
	"${across[@]}" </dev/null >/dev/null
	cmp one/m whole
	rm one/m

	mkfifo one/m.e1
	"${across[@]}" --checkpoint-seconds 0.001 --snapshot 1 </dev/null >/dev/null 2>&1 3>&- &
	hold one/m.e1
	kill -KILL "$(<three/pid)"
	wait $! || failed=yes
	same "${failed-}" yes
	eventually is_gone "$(<one/pid)"
	eventually is_gone "$(<two/pid)"
	[[ ! -e one/m ]]

	"${across[@]}" --resume </dev/null >/dev/null 2>errors
	run ! grep afresh errors
	cmp one/m whole
	same "$(echo two/* three/*)" 'two/pid two/text three/pid three/text'
}
