"""tok against NLTK, Keras and Python's own string handling."""

import csv
import gzip
import html
import html.entities
import io
import json
import random
import re
import subprocess
import tarfile
import textwrap
import unicodedata

import harness
import nltk
import nltk_tok
import pytest
from keras_preprocessing.text import text_to_word_sequence

MARK = "\u2029"
WORDS = "a I it s t n't 's 'll re The then Mr e.g p.m J 5 3.5 cannot wanna gonna d'ye é É ΟΣ İ ٣ _ -- ... Bach U.S"
PIECES = [
    *".....,,:;?!\"\"''''`()[]<>*-&@’“”‘—«\xa0",
    *[" "] * 22,
    *WORDS.split(),
    " . . ",
]


def tok(lines, *options):
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(["tok", *options], input=text.encode(), stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().split("\n")[:-1]


def jumbles(count):
    """Short lines that are dense in what the tokenisers have rules for."""
    draw = random.Random(1)
    return ["".join(draw.choices(PIECES, k=draw.randint(1, 12))).strip() for _ in range(count)]


@pytest.fixture(scope="module")
def punkt(data, tmp_path_factory):
    nltk.data.path.insert(0, str(nltk_tok.install_punkt(data / "punkt", tmp_path_factory.mktemp("nltk_data"))))
    return data / "punkt"


def differences_from_nltk(texts, punkt):
    """The number of NLTK's sentences, and those that tok does not give token for token in their place."""
    total, missed = 0, []
    for text, line in zip(texts, tok(texts, "--from=text", "-mk", "--punkt", punkt), strict=True):
        ours = line.split(f" {MARK} ")
        theirs = [" ".join(nltk.word_tokenize(s, preserve_line=True)) for s in nltk.sent_tokenize(text)]
        total += len(theirs)
        missed += [s for i, s in enumerate(theirs) if ours[i : i + 1] != [s]]
    return total, missed


def test_imdb_equals_nltk(punkt):
    total, missed = differences_from_nltk(harness.imdb_reviews(), punkt)
    print(f"{len(missed)} of {total} sentences differ", *map(ascii, missed), sep="\n")
    assert len(missed) <= total // 10000


def test_jumbled_punctuation_equals_nltk(punkt):
    assert differences_from_nltk(jumbles(50000), punkt)[1] == []


def ewt_texts(data, unit):
    """The test set's sentences, grouped by paragraph or by document."""
    groups = []
    with gzip.open(data / "tagged/en_ewt-ud-test.conllu.gz", "rt", encoding="utf-8") as lines:
        for line in lines:
            if line.startswith(("# newdoc", f"# new{unit}")):
                groups.append([])
            elif line.startswith("# text = "):
                groups[-1].append(line.removeprefix("# text = ").strip())
    return [group for group in groups if group]


def inner_ends(groups):
    """Where sentences end inside each text, counted in characters other than white space."""
    return {
        (number, len("".join("".join(sentences[:count]).split())))
        for number, sentences in enumerate(groups)
        for count in range(1, len(sentences))
    }


@pytest.mark.parametrize("unit", ["par", "doc"])
def test_built_in_sentences_are_as_good_as_nltks(data, punkt, unit):
    groups = ewt_texts(data, unit)
    texts, gold = [" ".join(group) for group in groups], inner_ends(groups)
    found = {
        "tok": inner_ends([line.split(MARK) for line in tok(texts, "-mk", "--style=space")]),
        "NLTK": inner_ends([nltk.sent_tokenize(text) for text in texts]),
    }
    f1 = {name: 2 * len(ends & gold) / (len(ends) + len(gold)) for name, ends in found.items()}
    for name, ends in found.items():
        right = len(ends & gold)
        print(f"{name}: precision {right / len(ends):.4f}, recall {right / len(gold):.4f}, F1 {f1[name]:.4f}")
    assert f1["tok"] >= f1["NLTK"]


@pytest.mark.usefixtures("data")
def test_keras():
    texts = harness.imdb_reviews() + jumbles(20000)
    assert tok(texts, "--from=text", "--style=keras") == [" ".join(text_to_word_sequence(text)) for text in texts]


def test_case_and_composition_are_pythons():
    letters = [c for c in map(chr, range(0x21, 0x20000)) if unicodedata.category(c)[0] in "LM"]
    words = [f"x{unicodedata.normalize('NFD', c)}" for c in letters]
    assert tok(words, "--style=space") == [unicodedata.normalize("NFC", word).lower() for word in words]


def test_every_character_is_normalised_as_python_does():
    characters = [c for c in map(chr, range(0x21, 0x30000)) if unicodedata.category(c)[0] in "LMNPS"]
    changing = [c for c in characters if unicodedata.combining(c) or unicodedata.decomposition(c)[:1].isalnum()]
    draw = random.Random(3)
    words = [f"x{c}" for c in characters] + ["".join(draw.choices(changing, k=40)) for _ in range(2000)]
    words += ["".join(draw.choices("\u1100\u1161\u11a7\u11a8\uac00a\u0301\u212b", k=5)) for _ in range(2000)]
    assert tok(words, "-k", "--style=space") == [unicodedata.normalize("NFC", word) for word in words]


def corpus_lines(path):
    return gzip.decompress(path.read_bytes()).decode().split("\n")[:-1]


def holmes_paragraphs(data):
    return re.split(r"\n\s*\n", "\n".join(corpus_lines(data / "documents/holmes.txt.gz")))


def prose(data, name):
    """Texts on which the rules of tok -d were not developed: test sets, and every second text of the others."""
    if name == "holmes":
        return holmes_paragraphs(data)[1::2]
    if name == "imdb":
        return [part for review in harness.imdb_reviews()[-2000:] for part in review.split("<br />")]
    if name == "e2e":
        return [row["ref"] for row in csv.DictReader(corpus_lines(data / "e2e/testset_w_refs.csv.gz"))]
    corpus, language = name.split("-")
    if corpus == "multi30k":
        return corpus_lines(data / f"multi30k/test_2016_flickr.{language}.gz")
    return corpus_lines(data / f"wmt22/en-{language}.ref.A.{language}.gz")[1::2]


@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("holmes", 0.98),
        ("multi30k-de", 0.99),
        ("multi30k-en", 0.99),
        ("e2e", 0.97),
        ("imdb", 0.8),
        ("wmt22-de", 0.96),
        ("wmt22-zh", 0.95),
        ("wmt22-ja", 0.92),
    ],
)
def test_prose_comes_back(data, name, floor):
    texts = [" ".join(unicodedata.normalize("NFC", text).split()) for text in prose(data, name) if text.strip()]
    same = sum(a == b for a, b in zip(texts, tok(tok(texts, "-k", "--from=text"), "-d"), strict=True))
    print(f"{name}: {same} of {len(texts)} come back, {same / len(texts):.2%}")
    assert same >= floor * len(texts)


@pytest.mark.parametrize("width", [40, 60, 80, 120])
def test_a_book_has_the_same_sentences_at_any_width(data, width):
    paragraphs = [" ".join(paragraph.split()) for paragraph in holmes_paragraphs(data)[20:1000]]
    lines = [line for text in paragraphs for line in (*textwrap.wrap(text, width, break_on_hyphens=False), "")]
    assert tok(lines, "-sk") == tok(paragraphs, "-sk", "--from=text")


@pytest.mark.parametrize(
    "name",
    ["ptb/ptb.valid.txt", "multi30k/val.de", "e2e/tgen.txt", "gigaword/system-outputs/msrp-len10.txt"],
)
def test_a_corpus_of_lines_is_not_taken_for_a_book(data, name):
    lines = corpus_lines(data / f"{name}.gz")
    assert tok(lines, "-s") == tok(lines, "-s", "--from=text")


def test_informal_titles_are_not_taken_for_a_book(data):
    titles = tok([], "--style=raw", "-f", "Summary", data / "amazon/Reviews.csv.gz")
    for start in range(0, 4000, 400):
        lines = titles[start : start + 2000]
        assert tok(lines, "-s") == tok(lines, "-s", "--from=text")


def test_entities_are_pythons():
    references = [f"&{name}" for name in html.entities.html5 if name.endswith(";")]
    references += [f"&#{n};" for n in range(145, 157)]
    texts = [unicodedata.normalize("NFC", f"a{html.unescape(reference)}b") for reference in references]
    expected = [" ".join(text.split()) for text in texts]
    assert tok([f"a{reference}b" for reference in references], "-k", "--style=space", "--strip-html") == expected


def test_amazon_csv_is_read_as_python_reads_it(data):
    path = data / "amazon/Reviews.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as lines:
        expected = [f"{row['Text']}\t{row['ProfileName']}" for row in csv.DictReader(lines)]
    assert tok([], "--style=raw", "-f", "Text,ProfileName", path) == expected


def restored(source, *options):
    cut = subprocess.run(["tok", "--style=code", *options], input=source, stdout=subprocess.PIPE, check=True)
    joined = subprocess.run(["tok", "-dz", "--style=code"], input=cut.stdout, stdout=subprocess.PIPE, check=True)
    return joined.stdout.decode().split("\0")[:-1]


def test_every_conala_snippet_is_restored(data):
    with tarfile.open(data / "conala/conala-corpus.tar.gz") as archive:
        sources = [archive.extractfile(f"conala-corpus/conala-{split}.json").read() for split in ("train", "test")]
    snippets = [record["snippet"] for source in sources for record in json.loads(source)]
    assert len(snippets) == 2879
    assert restored(b"\n".join(sources), "--from=json", "-f", "snippet") == snippets


def test_any_text_comes_back_through_csv_json_and_code():
    draw = random.Random(2)
    pieces = [*"ab1_ \t\n\\\"',;[]{}\xa0\u2029\ufeff\x01é😀", "\\s", "\\n", "\\u00a0", "e\u0301", "  "]
    texts = ["".join(draw.choices(pieces, k=draw.randint(0, 9))) * draw.choice([1, 1, 300]) for _ in range(5000)]
    table = io.StringIO()
    csv.writer(table).writerows([("id", "text"), *enumerate(texts)])
    records = [{"text": text} for text in texts]
    assert restored(table.getvalue().encode(), "-f", "text") == texts
    for indent in (None, 1):
        assert restored(json.dumps(records, indent=indent).encode(), "--from=json", "-f", "text") == texts
