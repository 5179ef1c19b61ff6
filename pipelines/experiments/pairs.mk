# Source to target, on the all-train.pairs and all-test.pairs of the including fragment, which also lists its SYSTEMS.

# The test set keeps its repeats, so that published figures compare; training has none of its sources.
test.pairs: all-test.pairs
	spread.sh $(TEST_PAIRS) lines $< >$@

train.pairs: all-train.pairs all-test.pairs
	without.sh all-test.pairs <$< >tmp.pairs
	spread.sh $(TRAINING_PAIRS) lines tmp.pairs >$@

seq2seq.model extract.model: %.model: train.pairs
	embed $< | train $(strip -m $* $(PAIR_OPTIONS)) --seed $(SEED) -o $@ >$*.log

# SYSTEM.out has its answers beside the references.
seq2seq.out extract.out: %.out: %.model test.pairs
	gen $^ >$@

# As many words as the mean training target has.
first-words.out: test.pairs train.pairs
	gen lead --words "$$(cut -f 2 train.pairs | wc -lw | awk '{ printf "%.0f", $$2 / $$1 }')" $< >$@

first-sentence.out: test.pairs
	gen lead --sentences 1 $< >$@

oracle.out: test.pairs
	oracle.sh $< >$@

PAIR_METRICS ?= rouge1,rouge2,rougeL
comma := ,
pair_metrics = $(subst $(comma), ,$(PAIR_METRICS))
learner = $(filter seq2seq extract,$*)

%.overlap: %.out $$(if $$(learner),train.pairs)
	score -m $(PAIR_METRICS) $(if $(findstring rouge,$(PAIR_METRICS)),--stem) --digits 4 <$< |
		row.sh $* tested "$$(wc -l <$<)" $(if $(learner),pairs "$$(wc -l <train.pairs)") >$@

systems.tsv: $(SYSTEMS:=.overlap) $(OTHER_ROWS)
	published.sh published-pairs.tsv $(SET) >tmp.published
	table.sh 'system pairs tested $(pair_metrics)' $^ tmp.published >$@

answers.tsv: test.pairs $(SYSTEMS:=.out) $(OTHER_ROWS:.tsv=.out)
	samples.sh $^ >$@

copying.svg: seq2seq.model test.pairs
	head -n 1 test.pairs | gen $< --min-tokens 4 --max-tokens 30 --attention tmp.attention >/dev/null
	plot-attention.sh tmp.attention >$@

pairs.html: systems.tsv $(if $(filter seq2seq,$(SYSTEMS)),seq2seq.svg copying.svg) answers.tsv
	section.sh '$(SET): source to target' $^ >$@

all: pairs.html
