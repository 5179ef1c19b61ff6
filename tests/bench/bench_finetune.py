"""Fine-tuning t5-small on Gigaword against transformers, with the same pairs, batch size, dropout and threads.

The steady state is the second epoch. The peer's batches hold pairs of like length, and ours are random.
"""

import functools

import harness
import recipes
import texts
from harness import pretrained
from machine import Work
from tokenizers import Tokenizer

MODEL, PREFIX, BATCH, STEPS, VALID_LINES, RATE, DROPOUT = "t5-small", "summarize: ", 32, 8, 32, 5e-4, 0.1
WIDTH, LAYERS, PIECES = 512, 6, 32128
# The weights that a piece meets. A source's piece also meets the keys and values of the decoder's cross-attention.
SOURCE_WEIGHTS = LAYERS * 14 * WIDTH**2
TARGET_WEIGHTS = LAYERS * 14 * WIDTH**2 + PIECES * WIDTH


def t5() -> None:
    tokenizer = Tokenizer.from_file(str(pretrained(MODEL) / "tokenizer.json"))
    tokenizer.no_padding()

    def pieces(line: str) -> tuple[int, int]:
        source, target = line.split("\t")
        return len(tokenizer.encode(PREFIX + source)), len(tokenizer.encode(target))

    spellable = [line for line in texts.headlines() if not set(line.split("\t")[1]) & set("<\\`")]
    lines = texts.in_batches(spellable[VALID_LINES:], BATCH, harness.scaled(STEPS), pieces)
    sources, targets = map(sum, zip(*map(pieces, lines), strict=True))
    valid, both = spellable[:VALID_LINES], ["--batch", BATCH, "--lr", RATE, "--valid"]
    ours = ["train", "--init", pretrained(MODEL), "--template", f"{PREFIX}{{}}", "--epochs", 2, "--cooldown", 0]
    ours += ["--dropout", DROPOUT, *both, recipes.tensors("valid", valid), recipes.tensors("train", lines)]
    theirs = [pretrained(MODEL), "--prefix", PREFIX, *both, harness.write_lines("peer.valid", valid)]
    timer = functools.partial(harness.run_self_timed, stdin=harness.write_lines("peer.train", lines))
    harness.race_fastest(
        harness.at_precisions(f"train {MODEL}", functools.partial(recipes.train, targets), ours, (16, 32)),
        f"Gigaword, {len(lines)} pairs",
        harness.in_each_mode("transformers", timer, harness.script("finetune_peer.py", *theirs)),
        Work(6 * (SOURCE_WEIGHTS * sources + TARGET_WEIGHTS * targets)),
    )


CASES = {"t5": t5}
