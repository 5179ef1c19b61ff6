#!/usr/bin/env bats
# The limits that baleen-formats(5) states, and input whose cost could grow faster than its size. The caps on processor
# time are hundreds of times what the work takes, and a small share of what quadratic work would.
load common

STORED=$BATS_TEST_DIRNAME/../stored
export OMP_NUM_THREADS=1

# capped MEGABYTES COMMAND...: the sanitizers reserve more memory than any cap.
capped() (
	[[ -n ${SANITIZED:-} ]] || ulimit -d $(($1 * 1024))
	ulimit -t 120
	"${@:2}"
)

# repeat N TEXT
repeat() {
	TEXT=$2 awk -v n="$1" 'BEGIN { while (n--) printf "%s", ENVIRON["TEXT"] }'
}

# frame JSON: a frame's length and header, with none of its data.
frame() {
	printf '%b\0\0\0\0\0\0%s' "\\x$(printf %x $((${#1} % 256)))\\x$(printf %x $((${#1} / 256)))" "$1"
}

@test "memory that runs out is a failure in one line" {
	[[ -z ${SANITIZED:-} ]] || skip 'the sanitizers reserve more than the cap'
	refuses 1 'out of memory' capped 30 tok < <(tr '\0' a </dev/zero)
	refuses 1 'out of memory' capped 200 train -m lstm --hidden 8192 --min-count 1 -o m < <(embed "$STORED/text.txt")
}

@test "sizes that a file only claims cost nothing" {
	start='{"__metadata__":{"format":"baleen stream","version":"1"},"checksum":{"data_offsets":'
	refuses 1 'found text or other data' capped 100 train -o m < <(printf '\1\0\0\1\0\0\0\0{')
	refuses 1 'cut off' capped 100 train -o m < <(frame "${start}[1000000000000,1000000000004]}}")
	refuses 1 'not JSON' capped 100 train -o m < <(frame "$(repeat 60000 '[')")
	sed 's/^ngram 2=.*/ngram 2=4000000000/' "$STORED/trigram.arpa" >model
	refuses 1 'the header gives 4000000000 2-grams, but' capped 100 gen model -p a
	refuses 1 'promises 4000000000000 words' capped 100 embed --vectors <(printf '4000000000000 1\na 1\n') <<<a
}

@test "orders, widths and numbers beyond their limits are refused" {
	refuses 1 'above the limit of 16' gen <(printf '\\data\\\n' && seq 17 | sed 's/.*/ngram &=1/') -p a
	refuses 1 'from 1 to 65536 numbers' embed --vectors <(echo "a$(repeat 65537 ' 1')") <<<a
	same "$(embed --vectors <(echo "a$(repeat 65536 ' 1')") --dump <<<a | column vector | wc -w)" 65536
	sed "s/^0\t<s>/-$(repeat 500 1)\t<s>/" "$STORED/trigram.arpa" >model
	refuses 1 'is not the log10 of a probability' gen model -p a
}

@test "a long run of any one thing takes time in step with its length" {
	for piece in a '"' "'a" '. ' '<a ' '<!--' '&a' $'\xcc\x81\xcc\xa3' '( ' 1/ 'Σ.' '<script>'; do
		echo "x$(repeat 250000 "$piece")" >line
		same "$piece $(capped 200 tok -m --strip-html --dates line | capped 200 tok -d | wc -l)" "$piece 1"
		same "$piece $(capped 200 score -m rouge1 --hyp line line | column value)" "$piece 1.000000"
	done
}

@test "one very long pair takes the time and memory that the job needs" {
	awk 'BEGIN {
		for (i = 0; i < 27000; i++) printf "w%d %s", i * i % 9973, i % 10 == 9 ? "\342\200\251 " : ""
		printf "end\t"
		for (i = 0; i < 27000; i++) if (i % 30 < 10) printf "w%d ", i * i % 9973
		print "end"
	}' | embed >document
	capped 200 train -m extract --min-count 1 --epochs 0 -o m document
	near "$(embed --dump m | awk '$2 == "sentences" { print $3 }')" 900 1 # a third of them are the summary
	paste <(seq 4000 | xargs) <(seq 4000 | xargs) | embed >pair
	capped 500 train --embedding 4 --hidden 4 --min-count 2 --vocab-size 4 --hold-out 0 --epochs 1 -o m pair <(printf '1\t1\n' | embed)
}

@test "a long target is learnt in pieces with the loss of the whole" {
	paste <(seq 2500 | xargs) <(seq 1800 | xargs) >pair
	embed pair | train --embedding 4 --hidden 4 --min-count 1 --hold-out 0 --sample 0 --precision 32 --dropout 0 --input-dropout 0 \
		--weight-dropout 0 --word-dropout 0 --cooldown 0 --average 0 --lr 0.1 --epochs 6 --snapshot 5 -o m >report
	near "$(column train_loss <report | tail -1)" "$(score --model m.e5 -m loss pair | column value)" 1e-3
}
