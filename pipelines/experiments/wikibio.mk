# Wiki-Bio: language models of its sentences, and an article's first sentence from its infobox.
SET := wikibio
SYSTEMS ?= seq2seq
PAIR_METRICS ?= bleu,rouge1,rouge2,rougeL
include stage.mk language.mk pairs.mk
