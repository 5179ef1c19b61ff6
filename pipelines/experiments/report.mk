# The report, made in RUNS from the sections of whatever has been run there.
include stage.mk

sets := $(patsubst %/models.tsv,%,$(wildcard $(addsuffix /models.tsv,wikibio conala imdb gigaword corpus)))
sections := $(foreach set,wikibio conala imdb gigaword amazon corpus pairs, \
	$(wildcard $(addprefix $(set)/,language.html reviews.html pairs.html)) $(sort $(wildcard $(set)/*.run.html)))
ifeq ($(strip $(sections)),)
$(error nothing has been run in $(CURDIR): start with a data set, such as `make conala`)
endif

language.tsv: $(sets:=/models.tsv)
	awk 'NR == 1 { print "set\t" $$0 } FNR > 1 { set = FILENAME; sub("/.*", "", set); print set "\t" $$0 }' $^ >$@

test_accuracy.svg test_loss.svg: %.svg: language.tsv
	pivot.sh model set $* <$< | plot.sh bars '$(subst _, ,$*)' >$@

overview.html: test_accuracy.svg test_loss.svg
	section.sh 'Language models on all sets' $^ >$@

report.html: $(if $(word 2,$(sets)),overview.html) $(sections)
	page.sh $^ >$@

all: report.html
