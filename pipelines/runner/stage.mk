# What every fragment starts with. A recipe is plain bash that can be pasted into a shell in the data set's folder.
# make hands each one to stage.sh, which runs it only if it or the contents of its prerequisites have changed.
SHELL := stage.sh
.SHELLFLAGS = $@ $^
MAKEFLAGS += --always-make --silent --no-builtin-rules
.ONESHELL:
.SECONDARY:
.SECONDEXPANSION:
.DEFAULT_GOAL := all
.PHONY: all
unexport CORPUS PAIRS

SCALE ?= paper
ifeq ($(filter paper full tiny,$(SCALE)),)
$(error SCALE must be paper, full or tiny)
endif
include scale-$(SCALE).mk
include settings.mk

# Links to files elsewhere are no stages: they are renewed on every run, and what they point to is judged.
LINKS := archive own-file gpt2 bert
$(LINKS) %.run: private SHELL := bash
$(LINKS) %.run: private .SHELLFLAGS := -euc

link = path=$$(cd "$$START" && $1) && ln -sfn "$$path" $@

archive:
	$(call link,download.sh $(SET))

own-file:
	$(call link,realpath -e -- "$$OWN_FILE")

gpt2:
	$(call link,download.sh gpt2)

bert:
	$(call link,download.sh bert-base-uncased)

# A single run ends by showing its row.
%.run: %.tsv %.run.html
	paste <(head -n 1 $< | tr "\t" "\n") <(tail -n 1 $< | tr "\t" "\n")

# train prints its log while it makes the model.
%.log: %.model ;

%.svg: %.log
	plot-log.sh $< '$(SET): $*' >$@

# The data sets with official splits.
all-%.txt: archive
	import-$(SET).sh $< $* text >$@

all-%.pairs: archive
	import-$(SET).sh $< $* pairs >$@
