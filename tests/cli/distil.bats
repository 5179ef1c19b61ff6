#!/usr/bin/env bats
# make distil, with a tiny teacher.
# shellcheck disable=SC2016 # the dollars are meant as text
load common
load checkpoints

distil() {
	MAKEFLAGS=--no-print-directory OMP_NUM_THREADS=1 make -f "$BATS_TEST_DIRNAME/../../pipelines/experiments.mk" distil \
		SCALE=tiny RUNS=runs TEACHER=teacher TEACHER_OPTIONS='--min-tokens 4 --max-tokens 4' CORPUS='my texts' "$@"
}

@test "a student learns from the teacher's answers, and is compared with it and with a student alone" {
	tiny_checkpoint bart teacher
	printf 'Tea %s is hot.\n' {1..30} >'my texts'
	printf 'Tea %s is hot.\tHot tea\n' {21..40} >pairs.tsv
	distil PAIRS=pairs.tsv TEMPLATE='$(x) `y`: {}'
	cd runs/distil
	same "$(cut -f 1,2 students.tsv | xargs)" 'system pairs teacher student 36 alone 10'
	same "$(cut -f 2 labelled.prose)" "$(gen teacher --min-tokens 4 --max-tokens 4 --template '$(x) `y`: {}' unlabelled.texts)"
	same "$(cut -f 2 labelled.prose | grep -c .)" 26
	same "$(cut -f 1 student.pairs | grep -c -x -F -f <(cut -f 1 test.pairs))" 0
	near "$(column rouge1 <students.tsv | tail -n 1)" "$(gen alone.model test.pairs | score -m rouge1 --stem | column value)" 1e-4
	holds "$(column speed <students.tsv | head -n 1) > 0"
	grep -q 'distil: a teacher and its student' ../report.html
}

@test "without pairs, the student is tested on the teacher's answers" {
	tiny_checkpoint bart teacher
	printf 'Tea %s is hot.\n' {1..30} >'my texts'
	distil
	cd runs/distil
	same "$(cut -f 1-3 students.tsv | xargs)" 'system pairs tested teacher student 27 3'
	same "$(cut -f 2 test.pairs)" "$(cut -f 1 teacher.out)"
}
