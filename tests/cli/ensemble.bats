#!/usr/bin/env bats
# gen --ensemble against the mean of the probabilities that score gives for each model.
load common
load models

# pairs N: a name and a rare number, and a target that copies the number.
pairs() {
	facts "$1" | awk '{ print $1 " n" NR "\t" $4 " " $8 " n" NR }'
}

# mean_log_probability TEXT MODEL...: of its one line, from token number FIRST on.
mean_log_probability() {
	for model in "${@:2}"; do
		score --tokens --digits 8 --model "$model" "$1" | tail -n +$((${FIRST:-1} + 1)) | cut -f3 | cat -n
	done | awk -v n=$(($# - 1)) '{ p[$1] += exp($2) / n } END { for (i in p) sum += log(p[i]); printf "%.6f", sum }'
}

@test "an ensemble of three language models averages their probabilities, under a beam too" {
	for seed in 1 2 3; do
		small_train --epochs $((3 * seed)) --seed $seed -o m$seed >/dev/null
	done
	gen m1 --ensemble m2 --ensemble m3 --precision 32 --beam 3 --log-probs -p 'bob , a' >out
	cut -f1 out >text
	near "$(cut -f2 out)" "$(FIRST=4 mean_log_probability text m1 m2 m3)" 1e-3
	holds "($(cut -f2 out) - $(FIRST=4 mean_log_probability text m1)) ^ 2 > 0.01"
}

@test "an ensemble copies unknown words, and its members may differ in shape" {
	pairs 200 | embed >tensors
	train --embedding 16 --hidden 16 --epochs 12 -o a tensors >/dev/null
	train --embedding 16 --hidden 24 --spelling 8 --epochs 12 --seed 2 -o b tensors >/dev/null
	gen a --ensemble b --precision 32 --log-probs -p 'cy n999' >out
	same "$(cut -f1 out)" 'pilot lima n999'
	printf 'cy n999\tpilot lima n999\n' >text
	near "$(cut -f2 out)" "$(mean_log_probability text a b)" 1e-3
}

@test "models whose ids differ make no ensemble" {
	small_train --epochs 0 -o m >/dev/null
	noise 100 5 20 1 | embed | train "${SMALL[@]}" --epochs 0 -o other >/dev/null
	pairs 100 | embed | train --epochs 0 -o pair >/dev/null
	refuses 1 'other: .* the same vocabulary' gen m --ensemble other -p a
	refuses 1 'pair: .* the same task' gen m --ensemble pair -p a
	refuses 2 'needs a model' gen lead --ensemble m -p a
}
