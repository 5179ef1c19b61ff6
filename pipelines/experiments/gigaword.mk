# Gigaword: language models of its articles' first sentences, and a headline from each.
SET := gigaword
SYSTEMS ?= first-words seq2seq
include stage.mk language.mk pairs.mk
