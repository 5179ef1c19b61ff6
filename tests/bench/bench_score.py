"""score against the reference tools, on review sentences and on texts of ten. Both sides must print the same values."""

import re
import sys
from pathlib import Path

import score_peers
from harness import corpus, report, run, write_lines
from score_peers import TASKS, Lines, imdb_pairs, label_pairs


def write_sides(name: str, lines: Lines) -> list[Path]:
    return [write_lines(f"score.{name}.{i}", side) for i, side in enumerate(zip(*lines, strict=True))]


def race(task: str, text: str, lines: Lines) -> None:
    """The peers are slow enough to run once; score runs three times."""
    peer, options, _ = TASKS[task]
    if peer == "pycocoevalcap":
        lines = [[" ".join(text.lower().split()) for text in line] for line in lines]
    if task == "nist":
        lines = score_peers.without_zeros(lines)
    tolerance = 1e-3 if "--coco" in options else 1e-5  # a few lines in a thousand are cut otherwise
    punkt = ["--punkt", corpus("punkt")] if task == "meteor" else []
    files = write_sides(task, lines)
    theirs = run([sys.executable, score_peers.__file__, task, *files])
    expected = [float(value) for value in theirs.stdout.read_text().split()]
    ours = [run(["score", *options.split(), *punkt, "--hyp", *files]) for _ in range(3)]
    values = [float(row.split("\t")[1]) for row in ours[-1].stdout.read_text().splitlines()[1:]]
    if any(abs(a - b) > tolerance for a, b in zip(values, expected, strict=True)):
        raise SystemExit(f"bench: {task}: score gives {values}, {peer} {expected}")
    report(f"score {task}", text, peer, [(one, theirs) for one in ours])


def worded(lines: Lines) -> Lines:
    return [line for line in lines if all(re.search("[a-z]", text) for text in line)]


def main() -> None:
    score_peers.prepare_nltk_data()
    sentences, paragraphs = worded(imdb_pairs(10_000, first_review=30_000)), imdb_pairs(500, 10, first_review=40_000)
    for task in TASKS:
        if task.startswith("entity-f1"):
            race(task, "10000 sentences", label_pairs(10_000))
            continue
        share = 10 if task in ("rougeW", "ter") else 1
        if task in ("bleu", "rouge-stemmed", "meteor"):
            race(task, "1 sentence", sentences[:1])
        for unit, lines in ("sentences", sentences), ("paragraphs", paragraphs):
            race(task, f"{len(lines) // share} {unit}", lines[: len(lines) // share])
    many = imdb_pairs(100_000)
    for task in "bleu", "rouge1", "rouge-stemmed-rs":
        race(task, f"{len(many)} sentences", many)


CASES = {"all": main}
