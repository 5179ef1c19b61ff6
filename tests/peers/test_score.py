"""score against sacreBLEU, rouge-score, ROUGE-1.5.5, NLTK, pycocoevalcap, jiwer and seqeval: lines and corpora."""

import csv
import functools
import gzip
import json
import random
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import kenlm
import numpy as np
import pytest
import sacrebleu
import score_peers as peers
from harness import as_bytes, corpus, pretrained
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


@pytest.mark.parametrize("lowercase", [False, True])
def test_score_chrf_plus_plus(lines, lowercase):
    agree_with_sacrebleu(
        lines, "chrf++", ["--lowercase"] * lowercase, sacrebleu.CHRF(word_order=2, lowercase=lowercase)
    )


def test_score_ter(lines):
    agree_with_sacrebleu(lines, "ter", [], sacrebleu.TER())


def test_score_ter_at_its_limits():
    """Shuffled phrases of few words use up the tries; unequal lengths leave the beam, or widen it."""
    chance, lines = random.Random(3), []
    for length, kinds, kept in [(12, 3, 12), (30, 8, 30), (70, 60, 70), (90, 40, 40), (130, 9, 2), (60, 9, 1)] * 8:
        ref = [chance.choice(["w", "W"]) + str(chance.randrange(kinds)) for _ in range(length)]
        phrases = [ref[i : i + 12] for i in range(0, length, 12)]
        chance.shuffle(phrases)
        hyp = [word for phrase in phrases for word in phrase if chance.random() < 0.9][:kept]
        lines.append([" ".join(side) for side in chance.sample([hyp, ref], 2)])
    agree_with_sacrebleu(lines, "ter", ["--keep-case"], sacrebleu.TER(case_sensitive=True))


def test_score_nist(lines):
    """NLTK departs from mteval with several references, whose values are held in tests/cli/score_reference.bats."""
    pairs = peers.without_zeros([line[:2] for line in lines if line[1].replace("<skipped>", "").strip()])
    assert float(report(pairs, "-m", "nist")["value"][0]) == pytest.approx(peers.nist(pairs), abs=1e-9)


def test_score_wer_and_exact(lines):
    pairs = [line[:2] for line in lines]
    agree(pairs, "wer", [], [peers.wer([pair]) for pair in pairs], peers.wer(pairs))
    agree(lines, "exact", [], peers.exact(lines))


def wikigold_pairs():
    """WikiGold's IOB1 labels, each line after a copy in which one label in ten is that of a neighbour."""
    blocks = "\n".join(gzip_lines("tagged/wikigold.conll.txt.gz")).split("\n\n")
    rights, chance = [block.split()[1::2] for block in blocks if block.strip()], random.Random(4)
    return [[" ".join(r[i - (chance.random() < 0.1)] for i in range(len(r))), " ".join(r)] for r in rights]


@pytest.mark.parametrize("scheme", ["WikiGold", "BI", "BIES"])
def test_score_entities(scheme, request):
    if scheme == "WikiGold":
        request.getfixturevalue("data")
    pairs = wikigold_pairs() if scheme == "WikiGold" else peers.label_pairs(3000, scheme)
    ours = {
        k: float(v[0])
        for k, v in report(pairs, "-m", "entity-f1,label-accuracy", "--details", "--by-system").items()
        if k != "system"
    }
    names = ["entity-f1", "entity-f1.precision", "entity-f1.recall", "label-accuracy"]
    theirs = [peers.seqeval(measure, pairs) for measure in ("f1", "precision", "recall", "accuracy")]
    assert [ours[name] for name in names] == pytest.approx(theirs, abs=1e-9)
    assert ours["entity-f1"] == pytest.approx(peers.conlleval(pairs)["f1"], abs=1e-9)


@pytest.mark.usefixtures("data")
def test_score_wmt22s_published_figures():
    """Every figure whose system and references are there. Japanese has one reference, and German's second is not."""
    checked = 0
    for pair, system, metric, value in (row.split("\t") for row in peers.read_lines(corpus("wmt22/scores.tsv"))[1:]):
        name, _, which = metric.partition("-")
        refs = {"en-ja": "A"}.get(pair, "AB") if which == "all" else which
        files = [
            corpus("wmt22") / f"{pair}.{side}.{pair[3:]}.gz" for side in (f"hyp.{system}", *(f"ref.{r}" for r in refs))
        ]
        if all(file.exists() for file in files):
            ours = report([], "-m", name, "--percent", "--hyp", files[0], "--", *files[1:])["value"][0]
            if abs(float(ours) - float(value)) > 1e-9:
                lines = list(zip(*(gzip_lines(f"wmt22/{file.name}") for file in files), strict=True))
                today = 100 * peers.sacrebleu_corpus(name.upper(), lines)
                print(pair, system, metric, "was published as", value, "where sacreBLEU gives", today)
                assert float(ours) == pytest.approx(today, abs=1e-9)
            checked += 1
    assert checked == 30


@pytest.mark.skipif(not shutil.which("mecab"), reason="needs mecab and mecab-ipadic-utf8")
@pytest.mark.usefixtures("data")
def test_score_japanese_through_mecab():
    """The figure is that of sacreBLEU's ja-mecab."""
    sides = (as_bytes(gzip_lines(f"wmt22/en-ja.{side}.ja.gz")) for side in ("hyp.NT5", "ref.A"))
    words = (subprocess.check_output(["mecab", "-O", "wakati"], input=side).decode().split("\n")[:-1] for side in sides)
    value = report(list(zip(*words, strict=True)), "--tokenize", "none")["value"][0]
    assert float(value) == pytest.approx(0.276085826789, abs=1e-9)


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


def e2e():
    """TGen's outputs, each with all the references of its input."""
    groups = {}
    for row in csv.DictReader(gzip_lines("e2e/testset_w_refs.csv.gz")):
        groups.setdefault(row["mr"], []).append(row["ref"])
    return [[hyp, *refs] for hyp, refs in zip(gzip_lines("e2e/tgen.txt.gz"), groups.values(), strict=True)]


def captions():
    """Multi30k's, each against the next two."""
    texts = gzip_lines("multi30k/train.en.gz")[:12_000] + gzip_lines("multi30k/val.de.gz")
    return [texts[i : i + 3] for i in range(0, len(texts), 3)]


@pytest.mark.skipif(not shutil.which("java"), reason="pycocoevalcap's tokenizer needs Java")
@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("make", [e2e, captions, four_references])
def test_score_coco_tokens(make):
    lines = make()
    cut = [[" ".join(text.split()) for text in line] for line in peers.coco_tokens(lines)]
    wholes, by_lines = peers.coco("bleu", cut)
    agree(lines, "coco-bleu4", ["--coco"], by_lines[3], wholes[3])
    agree(lines, "coco-rougeL", ["--coco"], peers.coco("rouge", cut)[1])
    agree(lines, "cider-d", ["--coco"], peers.coco("cider", cut)[1])


@pytest.mark.usefixtures("data")
def test_score_e2es_baseline():
    """The figures of the challenge's own scorer."""
    values = report(e2e(), "-m", "bleu,nist", "--lowercase")["value"]
    assert [f"{float(value):.4f}" for value in values] == ["0.6616", "8.5446"]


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


def test_score_paired_bootstrap(data, tmp_path):
    refs, systems = gigaword("Giga/task1_ref0.txt")[:300], [(str(n), msrp(n)[:300]) for n in (8, 10)]
    systems.append(("mixed", [pair[i % 5 == 0] for i, pair in enumerate(zip(msrp(8), msrp(10), strict=True))][:300]))
    metrics = {"bleu": sacrebleu.BLEU(references=[refs], force=True), "ter": sacrebleu.TER(references=[refs])}
    _, results = PairedTest(systems, metrics, None, test_type="bs", n_samples=10_000)()
    options = ["-m", "bleu,ter", "--paired-bootstrap", "--by-system", "--resamples", 100_000, "-"]
    for name, hyps in systems:
        (tmp_path / name).write_text("\n".join(hyps) + "\n")
        options += ["--hyp", tmp_path / name]
    ours = report([[ref] for ref in refs], *options)
    for metric in metrics:
        theirs = [result.p_value for result in results[metric.upper()][1:]]
        print(metric, ours[f"{metric}.p_value"], theirs)
        assert [float(p) for p in ours[f"{metric}.p_value"][1:]] == pytest.approx(theirs, abs=0.02)


def test_score_bleus_details(lines):
    hyps, *refs = zip(*lines, strict=True)
    bleu = sacrebleu.BLEU(force=True, smooth_method="none").corpus_score(hyps, refs)
    theirs = [*bleu.precisions, bleu.bp, bleu.ratio, bleu.sys_len, bleu.ref_len]
    assert np.array(report(lines, "--details", "--percent")["value"][1:], float) == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize("metric", ["bertscore", "bertscore-idf"])
def test_score_rescaled_bertscore(metric):
    import bert_score

    folder = pretrained("bert-base-uncased")
    baselines = Path(bert_score.__file__).parent / "rescale_baseline/en/bert-base-uncased.tsv"
    hyps, refs = (
        ["We fed the goats.", "Then it rained all day.", "Tax law"],
        ["We fed two goats.", "It rained.", "Hello!"],
    )
    options = {"idf": "idf" in metric, "lang": "en", "rescale_with_baseline": True, "baseline_path": baselines}
    theirs = bert_score.score(hyps, refs, str(folder), 9, nthreads=0, **options)
    for measure, by_line in zip(("precision", "recall", "f"), theirs, strict=True):
        ours = ["--model", folder, "--rescale", baselines, "--measure", measure]
        agree(list(zip(hyps, refs, strict=True)), metric, ours, by_line.tolist(), tolerance=1e-4)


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
