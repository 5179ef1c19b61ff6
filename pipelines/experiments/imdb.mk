# IMDB: language models of its reviews' sentences.
SET := imdb
include stage.mk language.mk
