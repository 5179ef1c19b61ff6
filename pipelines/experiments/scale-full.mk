# SCALE=full: all of each data set. BERT keeps its sample, as it needs a pass for every prefix.
TRAINING_WORDS ?= all
TEST_LINES ?= all
GPT2_WORDS ?= all
TRAINING_PAIRS ?= all
TEST_PAIRS ?= all
REVIEWS ?= 1000 2000 3000 4000 5000 568454
