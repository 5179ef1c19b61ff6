# The second paper: its summariser on 1,000 to 5,000 Amazon Fine Food reviews.
SET := amazon
include stage.mk

most := $(lastword $(REVIEWS))
last := $(lastword $(REVIEW_EPOCHS))

reviews.pairs: archive
	import-amazon.sh $< --style keras | without.sh /dev/null >$@

# Of every ten reviews the last three are for validation, so a review has the same role at every size.
%-train.pairs: reviews.pairs
	awk 'NR <= $* && (NR - 1) % 10 < 7' $< >$@

%-valid.pairs: reviews.pairs
	awk 'NR <= $* && (NR - 1) % 10 >= 7' $< >$@

# The paper's model reads a review without its stop words.
%.bare: %.pairs
	cut -f 1 $< | tok --style space --stop-words english | paste - <(cut -f 2 $<) >$@

reviews.bilm: $(most)-train.bare
	cut -f 1 $< | embed | train -m bilm $(BILM_OPTIONS) --seed $(SEED) -o $@ >/dev/null

summariser = train -m seq2seq --preset paper $(SUMMARISER_OPTIONS) --epochs $(last) --seed $(SEED)

paper-%.model: %-train.bare %-valid.bare reviews.bilm
	embed --model reviews.bilm $*-valid.bare >tmp.valid
	embed --model reviews.bilm $< |
		$(summariser) $(addprefix --snapshot ,$(REVIEW_EPOCHS)) --valid tmp.valid -o $@ >paper-$*.log

# It stops early on a part of its training reviews, so the validation reviews choose nothing.
remedy-%.model: %-train.bare reviews.bilm
	embed --model reviews.bilm $< | $(summariser) $(REMEDY) -o $@ >remedy-$*.log

# A run is SIZE-eN, a snapshot of the paper's model, or SIZE-remedy.
runs = $(foreach epoch,$(REVIEW_EPOCHS),$(REVIEWS:=-e$(epoch)))
size = $(firstword $(subst -, ,$*))
snapshot = $(filter-out remedy,$(lastword $(subst -, ,$(basename $*))))
trained = $(if $(snapshot),paper,remedy)-$(size)
model = $(trained).model$(addprefix .,$(snapshot))

$(addprefix paper-%.model.e,$(REVIEW_EPOCHS)): paper-%.model ;

%.out: $$(model) $$(size)-valid.bare reviews.bilm
	gen $< $(size)-valid.bare >$@

# RUN.train.scores and RUN.valid.scores.
scored = $(size)-$(subst .,,$(suffix $*)).bare

%.scores: $$(model) $$(size)-train.bare $$(size)-valid.bare reviews.bilm
	score --model $< -m word-loss,word-accuracy --digits 4 $(scored) |
		count-padding.sh $(scored) $(size)-{train,valid}.bare | row.sh $(basename $*) >$@

# Tables.
both = $(foreach part,valid training,$1$(part)$2_loss $1$(part)$2_accuracy)
columns = run reviews pairs epochs $(call both) $(call both,,_padded) valid_floor training_floor tested $(pair_metrics)

# The remedy keeps the epoch with the lowest held-out loss.
%.tsv: %.train.scores %.valid.scores %.overlap $$(trained).log $$(size)-train.bare
	epochs=$(or $(snapshot:e%=%),$$(tail -n +2 $(trained).log | sort -g -k 4,4 | sed -n '1s/\t.*//p'))
	row.sh $* reviews $(size) pairs "$$(wc -l <$(size)-train.bare)" epochs "$$epochs" </dev/null >tmp.about
	table.sh '$(columns)' tmp.about valid_:$*.valid.scores training_:$*.train.scores $*.overlap >$@

runs.tsv: $(runs:=.tsv)
	published.sh published-reviews.tsv $(SET) $(runs) >tmp.paper
	table.sh '$(columns) $(call both,paper_)' $^ paper_:tmp.paper >$@

unpadded.tsv: runs.tsv $(most)-remedy.tsv
	table.sh 'run pairs epochs $(call both) $(pair_metrics)' $^ >$@

padded.tsv: runs.tsv $(most)-remedy.tsv
	table.sh 'run valid_floor $(call both,,_padded) $(call both,paper_)' $^ >$@

# Figures.
by_size = $(addsuffix .svg,$(call both) $(call both,,_padded))

$(by_size): %.svg: runs.tsv
	pivot.sh reviews epochs $* <$< | plot.sh bars '$(subst _, ,$*), by number of reviews and of epochs' >$@

descent.svg: runs.tsv
	pivot.sh epochs reviews training_loss <$< | plot.sh lines 'training loss, by number of reviews' >$@

gap.svg: $(REVIEWS:=-e$(last).tsv)
	table.sh 'run $(filter %accuracy,$(call both) $(call both,,_padded)) valid_floor' $^ |
		plot.sh bars 'accuracy after $(last) epochs' >$@

reviews.html: unpadded.tsv padded.tsv $(by_size) descent.svg paper-$(most).svg gap.svg remedy-$(most).svg
	section.sh '$(SET): the summariser' $^ >$@

%.run.html: %.tsv $$(trained).svg
	section.sh '$(SET): $*' $^ >$@

all: reviews.html

# ROUGE at the largest size, beside other systems.
all-train.pairs: $(most)-train.pairs
	cp $< $@

all-test.pairs: $(most)-valid.pairs
	cp $< $@

SYSTEMS ?= first-words first-sentence oracle extract seq2seq
OTHER_ROWS = $(REVIEW_EPOCHS:%=$(most)-e%.tsv) $(most)-remedy.tsv
include pairs.mk
