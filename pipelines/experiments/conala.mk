# CoNaLa: language models of its intents, and a Python snippet from an intent.
SET := conala
SYSTEMS ?= seq2seq
PAIR_METRICS ?= conala-bleu
include stage.mk language.mk pairs.mk
