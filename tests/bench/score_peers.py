"""The reference tools behind one interface, and the texts that score is compared with them on.

As a program: score_peers.py TASK HYP REF... prints the task's values. Each tool is imported only when it is used.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from harness import WORK, corpus, imdb_reviews

if TYPE_CHECKING:
    from nltk.corpus import WordNetCorpusReader

MARK = "\u2029"
NLTK_DATA = WORK / "score_nltk_data"

Lines = Sequence[Sequence[str]]  # each is a hypothesis, then its references
Scores = dict[str, list[float]]  # for each metric, the score of every line


def read_lines(path: Path | str) -> list[str]:
    return Path(path).read_bytes().decode().removesuffix("\n").split("\n")


def imdb_pairs(count: int, sentences: int = 1, first_review: int = 0) -> Lines:
    """Runs of review sentences, each after a copy in which four words in ten are replaced at random."""
    split = [s for review in imdb_reviews()[first_review:][: count * sentences] for s in re.split(r"(?<=\.) ", review)]
    split = [s for s in split if s.strip()][: count * sentences]
    words, chance = " ".join(split).split(), random.Random(0)
    copies = [" ".join(w if chance.random() < 0.6 else chance.choice(words) for w in s.split()) for s in split]
    return [[MARK.join(side[i : i + sentences]) for side in (copies, split)] for i in range(0, len(split), sentences)]


def label_pairs(count: int, prefixes: str = "BI") -> Lines:
    """Random labels of three types, each line after a copy in which one label in ten is drawn again."""
    labels = ["O"] * 4 * len(prefixes) + [f"{p}-{kind}" for p in prefixes for kind in ("PER", "LOC", "WORK-OF-ART")]
    chance = random.Random(0)
    rights = [chance.choices(labels, k=chance.randrange(1, 40)) for _ in range(count)]
    return [[" ".join(x if chance.random() < 0.9 else chance.choice(labels) for x in r), " ".join(r)] for r in rights]


def sacrebleu_corpus(metric: str, lines: Lines, **options: object) -> float:
    import sacrebleu

    hyps, *refs = zip(*lines, strict=True)
    return getattr(sacrebleu, metric)(**options).corpus_score(hyps, refs).score / 100


def nist(lines: Lines) -> float:
    """NLTK's, on 13a tokens in mteval's lower case. It is mteval's if lines have one reference and no word is 0."""
    from nltk.translate.nist_score import corpus_nist
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    tokenize = Tokenizer13a()
    hyps, refs = (
        [tokenize(text.encode().lower().decode()).split() for text in side] for side in zip(*lines, strict=True)
    )
    return corpus_nist([[ref] for ref in refs], hyps)


def without_zeros(lines: Lines) -> Lines:
    return [[text.replace("0", "9") for text in line] for line in lines]


def wer(lines: Lines) -> float:
    """jiwer parts words only at plain spaces."""
    import jiwer

    hyps, refs = ([" ".join(text.split()) for text in side] for side in zip(*lines, strict=True))
    return jiwer.wer(refs, hyps)


def exact(lines: Lines) -> list[float]:
    return [float(hyp.split() in [ref.split() for ref in refs]) for hyp, *refs in lines]


def seqeval(measure: str, lines: Lines) -> float:
    import seqeval.metrics

    hyps, refs = ([text.split() for text in side] for side in zip(*lines, strict=True))
    return getattr(seqeval.metrics, f"{measure}_score")(refs, hyps)


def conlleval(lines: Lines) -> dict[str, float]:
    import conlleval

    sentences = (
        [f"word {right} {found}" for found, right in zip(*map(str.split, line), strict=True)] for line in lines
    )
    return conlleval.evaluate([row for rows in sentences for row in [*rows, ""]])["overall"]["chunks"]["evals"]


def coco_tokens(lines: Lines) -> Lines:
    """pycocoevalcap's tokenizer, which runs Java. It takes a sentence mark for the end of a line."""
    from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

    captions = {i: [{"caption": text.replace(MARK, " ")} for text in line] for i, line in enumerate(lines)}
    return list(PTBTokenizer().tokenize(captions).values())


def rouge(metrics: Sequence[str], lines: Lines, measure: str = "fmeasure", **options: object) -> Scores:
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(metrics, **options)
    marked = ([text.replace(MARK, "\n") for text in line] for line in lines)
    rows = [scorer.score_multi(refs, hyp) if refs[1:] else scorer.score(refs[0], hyp) for hyp, *refs in marked]
    return {metric: [getattr(row[metric], measure) for row in rows] for metric in metrics}


def rouge_in_rust(metrics: Sequence[str], lines: Lines) -> Scores:
    os.environ["RAYON_NUM_THREADS"] = "1"
    from rouge_score_rs.rouge_scorer import RougeScorer

    hyps, refs = ([text.replace(MARK, "\n") for text in side] for side in zip(*lines, strict=True))
    rows = RougeScorer(metrics, use_stemmer=True).score_batch(refs, hyps)
    return {metric: [row[metric].fmeasure for row in rows] for metric in metrics}


def rouge_w(lines: Lines) -> Scores:
    """Recall, precision and F from ROUGE-1.5.5, which the rouge-metric package carries. No text may be wordless."""
    from rouge_metric import perl_cmd

    perl_cmd.create_wordnet_db()
    with tempfile.TemporaryDirectory() as folder:
        names = [[f"{i}.{j}" for j in range(len(line))] for i, line in enumerate(lines)]
        for line, line_names in zip(lines, names, strict=True):
            for text, name in zip(line, line_names, strict=True):
                Path(folder, name).write_text(text.replace(MARK, "\n") + "\n", encoding="utf-8")
        Path(folder, "list").write_text("".join(" ".join(line_names) + "\n" for line_names in names))
        options = ["-e", perl_cmd.ROUGE_DATA_HOME, "-x", "-w", "1.2", "-d", "-r", "2", "-z", "SPL", "list"]
        report = subprocess.check_output(["perl", perl_cmd.ROUGE_EXEC, *options], cwd=folder, text=True)
    rows = re.findall(r"ROUGE-W-1.2 Eval \S+ R:(\S+) P:(\S+) F:(\S+)", report)
    return {measure: [float(row[i]) for row in rows] for i, measure in enumerate(["recall", "precision", "f"])}


def coco(tool: str, lines: Lines) -> tuple:
    """pycocoevalcap's corpus and line scores. It expects text that is already in lower case and singly spaced."""
    import importlib

    scorer = getattr(importlib.import_module(f"pycocoevalcap.{tool}.{tool}"), tool.capitalize())()
    hyps, refs = dict(enumerate([line[0]] for line in lines)), dict(enumerate(list(line[1:]) for line in lines))
    return scorer.compute_score(refs, hyps, **({"verbose": 0} if tool == "bleu" else {}))


def prepare_nltk_data() -> None:
    """Lays out Debian's WordNet and the Punkt parameters as NLTK wants them. METEOR uses neither added file."""
    wordnet = shutil.copytree("/usr/share/wordnet", NLTK_DATA / "corpora/wordnet", dirs_exist_ok=True)
    (wordnet / "lexnames").write_text("".join(f"{i} unnamed 0\n" for i in range(45)))
    (wordnet / "index.sense").write_text("")
    punkt = NLTK_DATA / "tokenizers/punkt_tab/english"
    punkt.mkdir(parents=True, exist_ok=True)
    for path in corpus("punkt").iterdir():
        shutil.copyfile(path, punkt / path.name)


def nltk_wordnet() -> "WordNetCorpusReader":
    import nltk

    nltk.data.path.insert(0, str(NLTK_DATA))
    return nltk.corpus.WordNetCorpusReader(str(NLTK_DATA / "corpora/wordnet"), None)


def meteor(lines: Lines) -> list[float]:
    """Texts are stripped, as tok strips them: NLTK takes a quote mark after leading white space for a closing one."""
    from nltk import word_tokenize
    from nltk.translate.meteor_score import meteor_score

    wordnet = nltk_wordnet()
    cut = ([[w for s in text.split(MARK) for w in word_tokenize(s.strip())] for text in line] for line in lines)
    return [meteor_score(refs, hyp, wordnet=wordnet) for hyp, *refs in cut]


def means(*columns: Sequence[float]) -> list[float]:
    return [sum(column) / len(column) for column in columns]


THREE_ROUGES = ["rouge1", "rouge2", "rougeL"]

# For each task: the tool's name, score's options, and the values that both should give.
TASKS: dict[str, tuple[str, str, Callable[[Lines], Sequence[float]]]] = {
    "bleu": ("sacreBLEU", "-m bleu", lambda x: [sacrebleu_corpus("BLEU", x)]),
    "chrf": ("sacreBLEU", "-m chrf", lambda x: [sacrebleu_corpus("CHRF", x)]),
    "chrf++": ("sacreBLEU", "-m chrf++", lambda x: [sacrebleu_corpus("CHRF", x, word_order=2)]),
    "ter": ("sacreBLEU", "-m ter", lambda x: [sacrebleu_corpus("TER", x)]),
    "nist": ("NLTK", "-m nist", lambda x: [nist(x)]),
    "wer": ("jiwer", "-m wer", lambda x: [wer(x)]),
    "entity-f1": ("seqeval", "-m entity-f1", lambda x: [seqeval("f1", x)]),
    "entity-f1-conlleval": ("conlleval", "-m entity-f1", lambda x: [conlleval(x)["f1"]]),
    **{
        name: ("rouge-score", f"-m {name} --ascii", lambda x, name=name: means(rouge([name], x)[name]))
        for name in [*THREE_ROUGES, "rougeLsum"]
    },
    "rouge-stemmed": (
        "rouge-score",
        "-m rouge1,rouge2,rougeL --ascii --stem",
        lambda x: means(*rouge(THREE_ROUGES, x, use_stemmer=True).values()),
    ),
    "rouge-stemmed-rs": (
        "rouge-score-rs",
        "-m rouge1,rouge2,rougeL --ascii --stem",
        lambda x: means(*rouge_in_rust(THREE_ROUGES, x).values()),
    ),
    "rougeW": ("ROUGE-1.5.5", "-m rougeW --ascii", lambda x: means(rouge_w(x)["f"])),
    "meteor": ("NLTK", "-m meteor", lambda x: means(meteor(x))),
    "cider-d": ("pycocoevalcap", "-m cider-d", lambda x: [coco("cider", x)[0]]),
    "cider-d-coco": ("pycocoevalcap, Java", "-m cider-d --coco", lambda x: [coco("cider", coco_tokens(x))[0]]),
    "coco-bleu": ("pycocoevalcap", "-m coco-bleu1,coco-bleu2,coco-bleu3,coco-bleu4", lambda x: coco("bleu", x)[0]),
    "coco-rougeL": ("pycocoevalcap", "-m coco-rougeL", lambda x: [coco("rouge", x)[0]]),
}

if __name__ == "__main__":
    print(*TASKS[sys.argv[1]][2](list(zip(*map(read_lines, sys.argv[2:]), strict=True))), sep="\n")
