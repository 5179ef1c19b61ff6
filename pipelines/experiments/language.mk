# The first paper's comparison of language models, on the all-train.txt and all-test.txt of the including fragment.

# Texts. No line is in two of train, valid and test.
test.txt: all-test.txt
	cut -d ' ' -f 1-$(LINE_WORDS) $< | without.sh /dev/null >tmp.txt
	spread.sh $(TEST_LINES) lines tmp.txt >$@

train.txt: all-train.txt all-test.txt
	cut -d ' ' -f 1-$(LINE_WORDS) all-test.txt >tmp.test
	cut -d ' ' -f 1-$(LINE_WORDS) all-train.txt | without.sh tmp.test >tmp.all
	spread.sh $(TRAINING_WORDS) words tmp.all >tmp.txt
	hold-out.sh 20 tmp.txt $@ valid.txt

valid.txt: train.txt ;

# The training lines that models are scored on, and the few test lines that BERT can afford.
seen.txt: train.txt
	spread.sh $(TEST_LINES) lines $< >$@

sample.txt: test.txt
	spread.sh $(SAMPLE_LINES) lines $< >$@

words.bert = $(BERT_WORDS)
words.gpt2 = $(GPT2_WORDS)
lines.bert = $(BERT_SEEN_LINES)
lines.gpt2 = $(GPT2_SEEN_LINES)

bert-train.txt gpt2-train.txt: %-train.txt: train.txt
	spread.sh $(words.$*) words $< >$@

bert-seen.txt gpt2-seen.txt: %-seen.txt: %-train.txt
	spread.sh $(lines.$*) lines $< >$@

%.tensors: %.txt
	embed $< >$@

text.bilm: train.tensors
	train -m bilm $(BILM_OPTIONS) --seed $(SEED) -o $@ $< >/dev/null

%.vectors: %.txt text.bilm
	embed --model text.bilm $< >$@

# Models. NAME-eN is NAME with N epochs, all of which the paper's forms run. Each name has its options, and its inputs
# with the training stream first.
models = $(LANGUAGE_MODELS) $(PRETRAINED)
name = $(firstword $(subst -e, ,$(basename $*)))
epochs = $(addprefix --epochs ,$(word 2,$(subst -e, ,$*)))
inputs = $(or $(inputs.$(name)),train.tensors valid.tensors)
from_scratch = $(VOCABULARY) --valid $(word 2,$^)
paper = --preset paper $(if $(epochs),,--epochs $(EPOCHS) $(STOPPING)) $(PAPER_OPTIONS) $(from_scratch)

options.rnn = -m rnn $(paper)
options.lstm = -m lstm $(paper)
options.bilstm = -m bilstm $(paper)
options.bilstm-attention = -m bilstm-attention $(paper) --hidden $(ATTENTION_UNITS) --backward $(ATTENTION_UNITS)
options.canblwo = -m canblwo $(paper)
options.canblwo-bilm = $(options.canblwo)
options.canblwo-default = -m canblwo $(DEFAULT_OPTIONS) $(from_scratch)
options.canblwo-tuned = $(options.canblwo-default) $$(cat tuning.best)
options.bert = --init bert $(BERT_OPTIONS)
options.gpt2 = --init gpt2 $(GPT2_OPTIONS)

inputs.canblwo-bilm = train.vectors valid.vectors
inputs.canblwo-tuned = train.tensors valid.tensors tuning.best
inputs.bert = bert-train.tensors bert
inputs.gpt2 = gpt2-train.tensors gpt2

%.model: $$(inputs)
	train $(strip $(or $(options.$(name)),$(error there is no model named $*)) $(epochs)) --seed $(SEED) -o $@ $< >$*.log

kneser-ney.model: train.txt
	kneser-ney.sh $< $(VOCABULARY) >$@

tuned = $(foreach range,$(SEARCH),$(firstword $(subst =, ,$(range))))
hosts = $(if $(SSHLOGIN),--sshlogin '$(SSHLOGIN)' $(addprefix --transfer ,$^))

tuning.best: train.tensors valid.tensors
	woa $(strip $(addprefix -p ,$(SEARCH)) $(WOA_OPTIONS) $(hosts)) --trials $(TRIALS) --seed $(SEED) --log tuning.jsonl --best -- \
		train $(strip $(options.canblwo-default) $(foreach p,$(tuned),--$p {$p})) --epochs $(TRIAL_EPOCHS) --seed $(SEED) -o /dev/null $< >$@

tuning.jsonl: tuning.best ;

# Scores. MODEL.TEXT.scores is how well it predicts TEXT.txt, and continues each line from its first three words.
%.prompts: %.txt
	cut -d ' ' -f 1-$$((3 + $(NEW_WORDS))) $< | sed -En 's/^([^ ]+ [^ ]+ [^ ]+) /\1\t/p' >$@

text = $(subst .,,$(suffix $*))
embedder.canblwo-bilm = text.bilm

# BERT and GPT-2 count pieces, which outnumber words.
%.continued: $$(basename $$*).model $$(text).prompts $$(embedder.$$(name))
	gen $< --verbatim --no-prompt --max-tokens $$(($(NEW_WORDS) * 3 / 2)) $(text).prompts |
		cut -f 1 | cut -d ' ' -f 1-$(NEW_WORDS) | paste - <(cut -f 2 $(text).prompts) >$@

%.scores: $$(basename $$*).model $$(text).txt %.continued $$(embedder.$$(name))
	score --model $< -m word-accuracy,word-loss,word-perplexity --precision 16 --digits 4 $(text).txt >tmp.scores
	score -m bleu2,bleu3,bleu4,meteor,rougeL,cider-d --digits 4 <$*.continued >>tmp.scores
	row.sh $(basename $*) lines "$$(wc -l <$(text).txt)" <tmp.scores >$@

# Tables.
prediction = accuracy loss perplexity
overlap = bleu2 bleu3 bleu4 meteor rougeL cider-d
of = $(foreach part,$1,$(addprefix $(part)_,$2))
columns = model epochs words $(call of,test training sample,lines $(prediction) $(overlap))

own = $(addsuffix -,$(filter bert gpt2,$(name)))
test = $(if $(filter bert,$(name)),sample,test)
log = $(filter-out kneser-ney.log,$*.log)

%.tsv: %.$$(test).scores %.$$(own)seen.scores %.sample.scores $$(own)train.txt $$(log)
	row.sh $* words "$$(wc -w <$(own)train.txt)" $(if $(log),epochs "$$(tail -n 1 $(log) | cut -f 1)") </dev/null >tmp.about
	table.sh '$(columns)' tmp.about test_:$< training_:$*.$(own)seen.scores sample_:$*.sample.scores >$@

models.tsv: $(models:=.tsv)
	published.sh published-language.tsv $(SET) $(models) >tmp.paper
	table.sh '$(columns) $(call of,paper,accuracy loss $(overlap))' $^ paper_:tmp.paper >$@

prediction.tsv: models.tsv
	table.sh 'model epochs words $(call of,test training,lines $(prediction)) paper_accuracy paper_loss' $< >$@

continuation.tsv: models.tsv
	table.sh 'model $(call of,test training paper,$(overlap))' $< >$@

on-sample.tsv: models.tsv
	table.sh 'model $(call of,sample,lines $(prediction) $(overlap))' $< >$@

ceiling.tsv: train.txt
	ceiling.sh $< | row.sh $(SET) | table.sh 'set ceiling given-first-word' - >$@

continuations.tsv: sample.prompts $(models:=.sample.continued)
	samples.sh $^ >$@

# Figures.
cloud.svg: train.txt
	tok --style space --stop-words english $< | ngram -n 1 --sort | plot-cloud.sh >$@

accuracy.svg: models.tsv
	table.sh 'model $(call of,test training paper,accuracy)' $< | plot.sh bars 'Next-word accuracy on $(SET)' >$@

bleu.svg: models.tsv
	table.sh 'model $(call of,test,bleu2 bleu3 bleu4)' $< | plot.sh bars 'BLEU on $(SET)' >$@

overlap.svg: models.tsv
	table.sh 'model $(call of,test,meteor rougeL cider-d)' $< | plot.sh bars 'METEOR, ROUGE-L and CIDEr-D on $(SET)' >$@

tuning.svg: tuning.jsonl
	plot-log.sh $< '$(SET): the search' >$@

attention.svg: canblwo-default.model sample.prompts
	gen $< --verbatim --min-tokens 12 --max-tokens 20 --attention tmp.attention sample.prompts >/dev/null
	plot-attention.sh tmp.attention >$@

if_run = $(if $(filter $1,$(models)),$2)

language.html: ceiling.tsv prediction.tsv continuation.tsv on-sample.tsv accuracy.svg cloud.svg bleu.svg overlap.svg \
		$(call if_run,canblwo,canblwo.svg) $(call if_run,canblwo-default,canblwo-default.svg attention.svg) \
		$(call if_run,canblwo-tuned,tuning.svg) continuations.tsv
	section.sh '$(SET): language models' $^ >$@

%.run.html: %.tsv $$(subst .log,.svg,$$(log))
	section.sh '$(SET): $*' $^ >$@

all: language.html
