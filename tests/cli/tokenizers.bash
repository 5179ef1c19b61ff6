# Tiny tokenizers of 300 pieces, so that no test needs a download. transformers loads them too.

# tiny_tokenizer roberta|smollm|t5 DIR: writes tokenizer.json and tokenizer_config.json.
#
# roberta  BPE, as BART has too, with <s> 0, <pad> 1, </s> 2, <unk> 3 and <mask> 299
# smollm   BPE that splits digits and lacks the byte 4, with <|endoftext|> 0
# t5       Unigram with a few replacements, and <pad> 0, </s> 1 and <unk> 2; of ASCII it lacks { } < \ ^ ` and ~
tiny_tokenizer() {
	mkdir -p "$2"
	perl "$BATS_TEST_DIRNAME/tiny_tokenizer.pl" "$1" "$2"
}
