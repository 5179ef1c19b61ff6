# make compare CORPUS=FILE: the language models on a user's text, with a tenth of its sentences as the test.
SET := corpus
include stage.mk language.mk

all-train.txt: own-file
	tok -s --unique $(TOK_OPTIONS) "$$(realpath $<)" >tmp.txt
	hold-out.sh 10 tmp.txt $@ all-test.txt

all-test.txt: all-train.txt ;
