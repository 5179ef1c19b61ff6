# make compare PAIRS=FILE: the source-to-target systems on a user's pairs, with a tenth of them as the test.
SET := pairs
SYSTEMS ?= first-words first-sentence oracle seq2seq
PAIR_METRICS ?= bleu,rouge1,rouge2,rougeL
TOK_OPTIONS ?= --fields 1,2
include stage.mk pairs.mk

all-train.pairs: own-file
	tok --mark-sentences $(TOK_OPTIONS) "$$(realpath $<)" | without.sh /dev/null >tmp.pairs
	hold-out.sh 10 tmp.pairs $@ all-test.pairs

all-test.pairs: all-train.pairs ;
