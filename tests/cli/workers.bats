#!/usr/bin/env bats
# train --workers on one machine.
load workers
load checkpoints

EXACT=(--dropout 0 --input-dropout 0 --weight-dropout 0 --word-dropout 0 --precision 32 --epochs 2 --batch 12)

# same_losses ARGUMENT...: three workers learn what one does, when nothing is drawn at random.
same_losses() {
	train "$@" --workers 1 -o /dev/null >one
	train "$@" --workers 3 -o /dev/null >three
	for name in train_loss valid_loss; do
		near "$(column $name <three | tail -n 1)" "$(column $name <one | tail -n 1)" 2e-4
	done
}

@test "workers add up to one worker's gradient and held-out loss, for every kind of task" {
	facts 100 | embed >lines
	facts 100 | awk '{ print $0 "\t" $4 " of " $8 }' | embed >pairs
	facts 100 | awk '{ print $1 " " $4 " " $8 "\tname job town" }' | embed >tags
	small=(--embedding 16 --hidden 16 "${EXACT[@]}")
	same_losses "${small[@]}" --sample 0 lines
	same_losses "${small[@]}" -m bilm --sample 0 --spelling 8 lines
	same_losses "${small[@]}" --sample 0 --min-count 1 pairs
	same_losses "${small[@]}" -m tagger tags
	same_losses "${small[@]}" -m lstm --sample 0 --optimiser sgd --lr 0.5 --loss record lines
	tiny_checkpoint gpt2 gpt2
	same_losses --init gpt2 --dropout 0 --precision 32 --epochs 1 --batch 12 --freeze 1 lines
}

@test "a sparse embedding loses no row, and a worker may have no record" {
	noise 200 6 400 1 | embed >t
	same_losses -m lstm --embedding 96 --hidden 16 --tie off --sample 0 "${EXACT[@]}" t
	facts 40 | embed >t
	same_losses -m lstm --embedding 16 --hidden 16 --sample 0 "${EXACT[@]}" --batch 2 t
}

@test "a number of workers fixes the bytes, from a pipe too and on any threads, and is recorded" {
	make_text
	train "${RUN[@]}" --workers 3 -o a text >report
	train "${RUN[@]}" --workers 3 --threads 2 -o b < <(cat text) | figures | diff - <(figures <report)
	cmp a b
	same "$(setting workers a) $(wc -l <report)" '3 3'
	train "${RUN[@]}" --workers 1 -o one text >/dev/null
	run ! cmp -s a one
}

@test "by default a long text gets workers, unless the threads are given" {
	(($(env -u OMP_NUM_THREADS nproc) > 1)) || skip 'needs two cores'
	noise 5500 20 20 1 | embed >long
	facts 100 | embed >short
	tiny=(-m rnn --embedding 2 --hidden 2 --epochs 1 --hold-out 0 --batch 512)
	env -u OMP_NUM_THREADS train "${tiny[@]}" -o several long >/dev/null
	env -u OMP_NUM_THREADS train "${tiny[@]}" --threads 2 -o by-option long >/dev/null
	OMP_NUM_THREADS=2 train "${tiny[@]}" -o by-variable long >/dev/null
	env -u OMP_NUM_THREADS train "${tiny[@]}" -o by-length short >/dev/null
	same "$(grep -la '"workers"' by-* | xargs)" ''
	[[ -n $(setting workers several) ]] || skip 'a quota leaves one core'
	train "${tiny[@]}" --workers "$(setting workers several)" -o again long >/dev/null
	cmp several again
}

# Starts a run of three workers that writes m, and holds it at the end of its first epoch.
start_run() {
	mkfifo m.e1
	env --default-signal train "${RUN[@]}" --workers 3 --checkpoint-seconds 0.001 --snapshot 1 -o m text >report 2>errors 3>&- &
	leader=$!
	hold m.e1
	mapfile -t others < <(pgrep -P $leader)
	same ${#others[@]} 2
}

@test "a worker that dies ends the run, which resumes to the same bytes" {
	make_text
	train "${RUN[@]}" --workers 3 -o whole text >/dev/null
	start_run
	kill -KILL "${others[0]}"
	release m.e1
	wait $leader || same $? 1
	grep -q '^train: worker 2 of 3 died (Killed); --resume' errors
	is_gone "${others[1]}"
	train "${RUN[@]}" --workers 3 --resume -o m text >/dev/null
	cmp m whole
}

@test "workers die with their leader, and another number of them resumes" {
	make_text
	train "${RUN[@]}" --workers 3 -o /dev/null text >whole
	start_run
	kill -KILL $leader
	eventually is_gone "${others[0]}"
	eventually is_gone "${others[1]}"
	train "${RUN[@]}" --workers 2 --resume -o m text >report
	same "$(setting workers m) $(column epoch <report | xargs)" '2 1 2'
	near "$(column valid_loss <report | tail -n 1)" "$(column valid_loss <whole | tail -n 1)" 0.05
}

@test "a signal to any worker stops the run with a checkpoint" {
	make_text
	start_run
	kill -TERM "${others[0]}"
	release m.e1
	wait $leader || same $? 143
	same "$(cat errors)" 'train: stopped; the same command with --resume carries on from m.ckpt'
}

@test "a checkpoint of another template is refused" {
	tiny_checkpoint t5 t5
	facts 8 | awk '{ print $1 "\t" $4 }' | embed >pairs
	tune=(train --init t5 --epochs 2 --hold-out 0 --snapshot 2 -o m pairs)
	mkdir m.e2 # which cannot be written, so the run leaves the first epoch's checkpoint
	run ! "${tune[@]}" --template 'a {}'
	refuses 1 'that run had another --template' "${tune[@]}" --template 'b {}' --resume
}

@test "a run that diverges says so once" {
	make_text
	refuses 1 'not finite' train "${RUN[@]}" --workers 3 --lr 1e30 -o m text
}

@test "a batch too small to share grows, if the run has steps to spare" {
	noise 240 2 5 1 | embed >t
	# A checkpoint holds the steps so far, and a snapshot that cannot be written leaves that of the first epoch.
	steps() {
		mkdir -p m.e2
		run train -m rnn --embedding 2 --hidden 2 --hold-out 0 --epochs 20 --snapshot 2 -o m "$@" t
		perl -0777 -ne '/"run\.step":.*?"data_offsets":\[(\d+)/s; print unpack "Q<", substr $_, 8 + unpack("Q<") + $1' m.ckpt
		rm m.ckpt
	}
	same "$(steps --batch 4 --workers 2) $(steps --batch 4 --workers 3) $(steps --batch 12 --workers 3)" '60 40 20'
}

@test "the recipes' workers give the same model here and under mpirun" {
	command -v mpirun.mpich >/dev/null || skip 'needs mpirun.mpich (.ci/setup mpi)'
	facts 120 | awk '{ print NR " " $0 "\t" $4 " of " $8 }' >own.tsv
	for hosts in '' localhost:2; do
		ASAN_OPTIONS=detect_leaks=0 MAKEFLAGS='' make -f "$BATS_TEST_DIRNAME/../../pipelines/experiments.mk" compare SCALE=tiny \
			PAIRS=own.tsv RUNS="$PWD/runs${hosts:+-across}" WORKERS=2 HOSTS=$hosts MPIRUN=mpirun.mpich >/dev/null
	done
	same "$(setting workers runs/*/seq2seq.model)" 2
	grep -q 'train-on-hosts.sh 2' runs-across/*/records/seq2seq.model
	cmp runs/*/seq2seq.model runs-across/*/seq2seq.model
}
