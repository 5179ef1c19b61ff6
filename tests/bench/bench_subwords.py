"""Learning 8,000 subword pieces from 100 MB and cutting it into them, against SentencePiece's BPE, each on one thread.

Both sides get the same tokenised text, and keep its case. The numbers of pieces go to stderr.
"""

import gzip
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

from harness import REPEATS, ROOT, WORK, corpus, imdb_reviews, read_lines, report, run, scaled, write_lines

IDS = 8000
OUR_FIXED_IDS = 3 + 256 + 1 + 2  # the markers, the bytes, a word's start and the case marks

# Like ours, its pieces may join letters, digits and punctuation, which gives it fewer than its defaults do.
SENTENCEPIECE = """
import itertools, sys
import sentencepiece
text, prefix, ids = sys.argv[1:]
sentencepiece.SentencePieceTrainer.train(
    input=text, model_prefix=prefix, vocab_size=int(ids), model_type="bpe", byte_fallback=True, num_threads=1,
    max_sentence_length=100000, normalization_rule_name="identity", split_by_unicode_script=False,
    split_by_number=False, minloglevel=2)
model, pieces = sentencepiece.SentencePieceProcessor(model_file=prefix + ".model"), 0
with open(text, newline="\\n") as lines:
    while batch := [line[:-1] for line in itertools.islice(lines, 1000)]:
        pieces += sum(map(len, model.encode(batch, num_threads=1)))
print(pieces)
"""


def archived(name: str, folder: str) -> Iterator[str]:
    """The lines of an archive's files under this folder. One BBC article is Latin-1."""
    with tarfile.open(corpus(name)) as archive:
        for member in archive:
            if member.isfile() and member.name.startswith(folder):
                data = archive.extractfile(member).read()
                yield from (
                    (gzip.decompress(data) if member.name.endswith(".gz") else data).decode(errors="ignore").split("\n")
                )


def paragraphs() -> Iterator[str]:
    """Reviews, news and captions, none of them twice."""
    for review in imdb_reviews():
        yield from review.split("<br /><br />")
    yield from archived("news/bbc-news-summary.tar.gz", "BBC News Summary/News Articles")
    yield from archived("gigaword/summary.tar.gz", "sumdata/train")
    for name in "news/cnndm-val.article.txt", "news/cnndm-val.abstract.txt", "multi30k/train.en", "multi30k/train.de":
        yield from gzip.decompress(corpus(f"{name}.gz").read_bytes()).decode().split("\n")


def text() -> Path:
    raw = write_lines("subwords-raw.txt", [line.replace("\t", " ") for line in paragraphs() if line.strip()])
    tokens, size = run(["tok", "--from", "text", "-k", raw]).stdout.read_bytes(), scaled(100_000_000)
    if len(tokens) < size:
        raise SystemExit(f"bench: the corpora hold only {len(tokens)} bytes")
    (WORK / "subwords.txt").write_bytes(tokens[: tokens.index(b"\n", size - 1) + 1])
    return WORK / "subwords.txt"


def piece_counter() -> Path:
    library = os.path.join(os.environ.get("BUILD", ROOT / ".build/release"), "libbaleen.a")
    source, program = ROOT / "tests/bench/count_pieces.c", WORK / "count_pieces"
    libraries = ["-lz", "-lutf8proc", "-ljansson", "-lpcre2-8", "-ldl", "-lm"]
    subprocess.run(
        ["cc", "-O2", "-D_GNU_SOURCE", "-fopenmp", f"-I{ROOT}/src", "-o", program, source, library, *libraries],
        check=True,
    )
    return program


def main() -> None:
    path, counter, model = text(), piece_counter(), WORK / "subwords.safetensors"
    theirs = [run([sys.executable, "-c", SENTENCEPIECE, path, WORK / "sentencepiece", IDS]) for _ in range(REPEATS)]
    their_pieces = int(read_lines(theirs[-1].stdout)[0])
    for case in "exact", "learnt":
        network = "-m lstm --embedding 1 --hidden 1 --epochs 0 --hold-out 0 --threads 1"
        pipeline = f'embed "$0" | train {network} --subwords {IDS - OUR_FIXED_IDS} --case {case} -o "$1"'
        pairs = [(run(["bash", "-o", "pipefail", "-c", pipeline, path, model]), peer) for peer in theirs]
        report(f"embed | train --subwords --case {case}", f"{path.stat().st_size / 1e6:.0f} MB", "SentencePiece", pairs)
        pieces = int(read_lines(run([counter, model], path).stdout)[0])
        print(f"bench: {pieces} pieces against {their_pieces}, {pieces / their_pieces - 1:+.1%}", file=sys.stderr)


CASES = {"all": main}
