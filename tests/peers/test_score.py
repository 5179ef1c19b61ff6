"""score against sacreBLEU, rouge-score, ROUGE-1.5.5, NLTK and pycocoevalcap: every line's score, and the corpus's."""

import functools
import gzip
import json
import random
import re
import subprocess
import tarfile
from pathlib import Path

import kenlm
import numpy as np
import pytest
import sacrebleu
import score_peers as peers
from harness import corpus
from nltk.stem.porter import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score
from sacrebleu.significance import PairedTest
from score_peers import MARK


def member_lines(archive, name):
    with tarfile.open(corpus(archive)) as files:
        data = files.extractfile(name).read()
    return data.decode().removesuffix("\n").split("\n")


def gzip_lines(name):
    return gzip.decompress(corpus(name).read_bytes()).decode().removesuffix("\n").split("\n")


def gigaword(name):
    return member_lines("gigaword/summary.tar.gz", f"sumdata/{name}")


def msrp(length):
    return gzip_lines(f"gigaword/system-outputs/msrp-len{length}.txt.gz")


def first_words(text, count):
    return " ".join(text.split()[:count])


def one_reference():
    """Two published systems; articles against their headlines; leads against highlights; and raw review sentences."""
    lines = [pair for n in (8, 10) for pair in zip(msrp(n), gigaword("Giga/task1_ref0.txt"), strict=True)]
    lines += list(zip(*(gigaword(f"train/valid.{f}.filter.txt")[:5600] for f in ("article", "title")), strict=True))
    stories = zip(*(gzip_lines(f"news/cnndm-val.{f}.txt.gz")[:500] for f in ("article", "abstract")), strict=True)
    for article, abstract in stories:
        lines.append((f" .{MARK}".join(article.split(" . ")[:4]), MARK.join(re.findall("<s> (.*?) </s>", abstract))))
    return lines + peers.imdb_pairs(2000)


def four_references():
    """DUC 2004's 500 items, each with its article's first 1 to 20 words as hypotheses."""
    names = ["input", *(f"task1_ref{i}" for i in range(4))]
    items = list(zip(*(gigaword(f"DUC2004/{name}.txt") for name in names), strict=True))
    return [(first_words(article, n), *refs) for n in range(1, 21) for article, *refs in items]


def awkward():
    """Random runs of what tokenisers trip on, with blank texts and many ties, and two references."""
    pieces = [*"aab  ..,,--15'\"&<>_$;(", *"éÉßΣİя\u212a\u0301€中😀\xa0\u2003\x1c\x01\r", MARK, MARK]
    pieces += ["&amp;", "lt;", "&quot;", "<skipped>", " goats ", " Goat ", " the ", "ies ", "aB"]
    chance = random.Random(1)
    return [["".join(chance.choices(pieces, k=chance.randrange(40))) for _ in range(3)] for _ in range(3000)]


@pytest.fixture(scope="module", params=[one_reference, four_references, awkward], ids=lambda make: make.__name__)
def lines(request):
    if request.param is not awkward:
        request.getfixturevalue("data")
    return request.param()


def report(lines, *options):
    text = "".join("\t".join(line) + "\r\n" for line in lines)
    done = subprocess.run(["score", "--digits", "12", *map(str, options)], input=text.encode(), capture_output=True)
    assert done.returncode == 0, done.stderr
    header, *rows = (row.split("\t") for row in done.stdout.decode().splitlines())
    return dict(zip(header, zip(*rows, strict=True), strict=True))


def agree(lines, metric, options, by_line, whole=None, tolerance=1e-9):
    """`whole` is the mean of the lines unless it is given."""
    ours = report(lines, "-m", metric, "--lines", *options)[metric] + report(lines, "-m", metric, *options)["value"]
    theirs = [*by_line, np.mean(by_line) if whole is None else whole]
    errors = [abs(float(a) - b) for a, b in zip(ours, theirs, strict=True)]
    worst = int(np.argmax(errors))
    print(metric, *options, f"{len(lines)} lines: {theirs[-1]:.6f}, largest difference {errors[worst]:.1e}")
    assert errors[worst] <= tolerance, (lines[worst : worst + 1], ours[worst], theirs[worst])


def agree_with_sacrebleu(lines, metric, options, for_corpus, for_lines=None):
    """Its statistics are taken once, for both levels."""
    hyps, *refs = zip(*lines, strict=True)
    statistics = for_corpus._extract_corpus_statistics(hyps, refs)
    by_line = [(for_lines or for_corpus)._aggregate_and_compute([row]).score / 100 for row in statistics]
    agree(lines, metric, options, by_line, for_corpus._aggregate_and_compute(statistics).score / 100)


@pytest.mark.parametrize(("order", "lowercase"), [(4, False), (4, True), (3, False), (2, False), (1, False)])
def test_score_bleu(lines, order, lowercase):
    bleu = functools.partial(sacrebleu.BLEU, max_ngram_order=order, lowercase=lowercase, force=True)
    agree_with_sacrebleu(lines, f"bleu{order}", ["--lowercase"] * lowercase, bleu(), bleu(effective_order=True))


@pytest.mark.parametrize("tokenize", ["intl", "zh", "char", "none"])
def test_score_bleu_tokenizers(tokenize):
    pieces = [
        *"aab   ..,,--155'\"&<$;(",
        *"é€²Ⅷ“”…→。、！（５羊山草のカก𠀋龼豈😀\xa0\u3000\u2000",
        MARK,
        "&amp;",
        "<skipped>",
    ]
    chance = random.Random(2)
    lines = []
    for _ in range(3000):
        text = chance.choices(pieces, k=chance.randrange(16))
        lines.append(["".join(p if chance.random() < 0.9 else f" {p} " for p in text) for _ in range(2)])
    bleu = functools.partial(sacrebleu.BLEU, tokenize=tokenize, force=True)
    agree_with_sacrebleu(lines, "bleu", ["--tokenize", tokenize], bleu(), bleu(effective_order=True))


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(
    ("system", "language", "tokenize"), [("LanguageX", "zh", "zh"), ("NT5", "ja", "char"), ("Online-B", "de", "13a")]
)
def test_score_chooses_wmts_tokenizer(system, language, tokenize):
    sides = (gzip_lines(f"wmt22/en-{language}.{side}.{language}.gz") for side in (f"hyp.{system}", "ref.A"))
    bleu = functools.partial(sacrebleu.BLEU, tokenize=tokenize, force=True)
    agree_with_sacrebleu(list(zip(*sides, strict=True)), "bleu", [], bleu(), bleu(effective_order=True))


def test_score_chrf(lines):
    agree_with_sacrebleu(lines, "chrf", [], sacrebleu.CHRF())


@pytest.mark.parametrize(("stem", "measure"), [(False, "fmeasure"), (True, "fmeasure"), (False, "recall")])
def test_score_rouge(lines, stem, measure):
    metrics = ["rouge1", "rouge2", "rouge4", "rougeL", "rougeLsum"]
    options = ["--ascii", "--measure", measure.removesuffix("measure"), *["--stem"] * stem]
    for metric, by_line in peers.rouge(metrics, lines, measure, use_stemmer=stem).items():
        agree(lines, metric, options, by_line)


def test_score_rouge_needs_no_ascii_option_where_the_letters_are_ascii(lines):
    plain = [line for line in lines if not re.search(r"(?![\0-\x7f])[\w\u0301]", "".join(line))]
    assert report(plain, "-m", "rouge2", "--lines") == report(plain, "-m", "rouge2", "--lines", "--ascii")


def test_score_rouge_w(lines):
    """ROUGE-1.5.5 fails on a text without words, and knows nothing of the two capitals that lower-case to ASCII."""
    usable = [x for x in lines if all(re.search("[A-Za-z0-9]", t) and not re.search("[İ\u212a]", t) for t in x)]
    for measure, by_line in peers.rouge_w(usable).items():
        agree(usable, "rougeW", ["--ascii", "--measure", measure], by_line, tolerance=1e-5)


def test_score_meteor(lines, data):
    peers.prepare_nltk_data()
    agree(lines, "meteor", ["--punkt", data / "punkt"], peers.meteor(lines))


def test_score_coco(lines):
    plain = [[" ".join(text.lower().split()) for text in line] for line in lines]
    for order, (whole, by_line) in enumerate(zip(*peers.coco("bleu", plain), strict=True), 1):
        agree(lines, f"coco-bleu{order}", [], by_line, whole)
    agree(lines, "coco-rougeL", [], peers.coco("rouge", plain)[1])
    agree(lines, "cider-d", [], peers.coco("cider", plain)[1])


def test_score_conala_bleu(data):
    """The challenge's scorer is in no package, so this is unsmoothed sacreBLEU on words cut by its published rules."""

    def words(code):
        return " ".join(re.findall(r"(?:\w(?!(?<=[a-z])[A-Z]))*\w|\S", re.sub("['\"]", "`", code), re.ASCII))

    records = json.loads("\n".join(member_lines("conala/conala-corpus.tar.gz", "conala-corpus/conala-train.json")))
    snippets = [" ".join(record["snippet"].split()) for record in records]
    lines = list(zip(snippets[1:], snippets, strict=False))  # neighbours often answer the same question
    bleu = sacrebleu.BLEU(tokenize="none", smooth_method="none", force=True)
    cut = [[words(code) for code in line] for line in lines]
    by_line = [bleu.corpus_score([hyp], [[ref]]).score / 100 for hyp, ref in cut]
    agree(lines, "conala-bleu", [], by_line, bleu.corpus_score([x[0] for x in cut], [[x[1] for x in cut]]).score / 100)


def wordnet_words():
    files = [*Path("/usr/share/wordnet").glob("index.*"), *Path("/usr/share/wordnet").glob("*.exc")]
    firsts = {line.split(" ")[0] for path in files for line in peers.read_lines(path)}
    return sorted(word for word in firsts if word.isalpha())


def test_score_stems_are_nltks():
    """Among words that agree in their first three letters, neighbours match exactly when NLTK's stems do."""
    words = sorted({word + ending for word in wordnet_words() for ending in ("", "s", "ed", "ing", "ly")})
    stem = functools.cache(lambda word, stemmer=PorterStemmer(): stemmer.stem(word) if len(word) > 3 else word)  # noqa: B008
    lines = [*zip(words[1:], words, strict=False), *((word, stem(word)) for word in words)]
    agree(lines, "rouge1", ["--stem"], [float(stem(hyp) == stem(ref)) for hyp, ref in lines])


def test_score_synonyms_are_nltks(data):
    """Every tenth word of WordNet, against each of its synonyms, both ways round."""
    peers.prepare_nltk_data()
    wordnet = peers.nltk_wordnet()
    pairs = {(w, name) for w in wordnet_words()[::10] for synset in wordnet.synsets(w) for name in synset.lemma_names()}
    whole = [pair for pair in sorted(pairs) if pair[1].isalpha() and not {"cannot", "gonna", "wanna"} & set(pair)]
    lines = whole + [pair[::-1] for pair in whole]
    agree(lines, "meteor", [], [single_meteor_score([ref], [hyp], wordnet=wordnet) for hyp, ref in lines])


def test_score_intervals_and_paired_test(data, tmp_path):
    """The draws differ from sacreBLEU's, so the tolerances are a few standard errors of 10,000 draws."""
    refs, systems = gigaword("Giga/task1_ref0.txt")[:300], [(str(n), msrp(n)[:300]) for n in (8, 10)]
    metrics = {"bleu": sacrebleu.BLEU(references=[refs], force=True), "chrf": sacrebleu.CHRF(references=[refs])}
    systems.append(("mixed", [pair[i % 25 == 0] for i, pair in enumerate(zip(msrp(8), msrp(10), strict=True))][:300]))
    _, results = PairedTest(systems, metrics, None, test_type="ar", n_samples=10_000, n_ar_confidence=10_000)()
    options = ["-m", "bleu,chrf", "--confidence", "--resamples", 100_000, "-"]
    for name, hyps in systems:
        (tmp_path / name).write_text("\n".join(hyps) + "\n")
        options += ["--hyp", tmp_path / name]
    ours = report([[ref] for ref in refs], *options)
    theirs = [results[metric][i] for i in range(len(systems)) for metric in ("BLEU", "chrF2")]
    for low, high, p_value, result in zip(ours["low"], ours["high"], ours["p_value"], theirs, strict=True):
        print(
            f"half-width {(float(high) - float(low)) / 2:.5f} / {result.ci / 100:.5f}, p {p_value} / {result.p_value}"
        )
        assert (float(high) - float(low)) / 2 == pytest.approx(result.ci / 100, rel=0.04)
        assert float(p_value or 0) == pytest.approx(result.p_value or 0, abs=0.02)


def test_score_model_is_kenlms(data, tmp_path):
    """The model sees a tenth of the training text, so that the test text has unknown words."""
    train, test = ([x.replace("<unk>", "UNK") for x in gzip_lines(f"ptb/ptb.{f}.txt.gz")] for f in ("train", "test"))
    arpa = tmp_path / "model.arpa"
    arpa.write_bytes(subprocess.check_output(["ngram", "-n", "4", "--arpa"], input="\n".join(train[:4000]).encode()))
    model = kenlm.Model(str(arpa))
    logs, _, unknown = map(np.array, zip(*(score for line in test for score in model.full_scores(line)), strict=True))
    lines = [[line] for line in test]
    tokens = report(lines, "--model", arpa, "--tokens")
    assert np.array(tokens["log_probability"], float) == pytest.approx(logs * np.log(10), abs=1e-5)
    assert [flag == "1" for flag in tokens["unknown"]] == list(unknown)
    ours = report(lines, "--model", arpa, "-m", "perplexity,perplexity-known,unknown")["value"]
    theirs = [10 ** -logs.mean(), 10 ** -logs[~unknown].mean(), unknown.sum() / (len(logs) - len(test))]
    assert np.array(ours, float) == pytest.approx(theirs, rel=1e-6)
