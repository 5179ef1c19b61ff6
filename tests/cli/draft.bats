#!/usr/bin/env bats
# gen --draft, which must never change the output. tests/unit/draft_test.c shows that it saves passes.

load common
load checkpoints

TEXT='one two one two one three one'

@test "drafts change no output, by any search and at any precision" {
	for family in gpt2 llama bart flan-t5; do
		tiny_checkpoint $family $family
		gen $family --no-repeat 0 --min-tokens 25 --max-tokens 25 -p "$TEXT" 2>/dev/null | tok --model $family >pieces
		tok --model $family <<<"$TEXT" | cat - pieces | ngram --arpa -n 3 >pieces.arpa 2>/dev/null
		for search in '--precision 32 --no-repeat 0' '--precision 8 --no-repeat 0' '--precision 16 --top-k 2' '--beam 2'; do
			for draft in none source pieces.arpa; do
				# shellcheck disable=SC2086
				gen $family $search --draft $draft --min-tokens 25 --max-tokens 40 --log-probs -p "$TEXT" >$draft.out
			done
			cmp none.out source.out
			cmp none.out pieces.arpa.out
		done
	done
}

@test "--draft refuses n-grams that could not help" {
	tiny_checkpoint gpt2 gpt2
	ngram --arpa -n 2 <<<'whole words that no tiny tokenizer has' >words.arpa 2>/dev/null
	refuses 1 'words.arpa is not made of the model.s pieces|AVX2' gen gpt2 --draft words.arpa -p one
	refuses 2 '--draft needs one pretrained model' gen words.arpa --draft words.arpa -p one
	refuses 2 '--draft does not apply' gen lead --draft none -p one
}
