"""tok --model against Hugging Face's tokenizers and transformers, with the published vocabularies."""

import json
import random
import subprocess
import unicodedata
from pathlib import Path

import harness
import pytest
from tokenizers import Tokenizer, decoders
from transformers import AutoTokenizer, PreTrainedTokenizerFast

PUBLISHED = [
    "gpt2",
    "bert-base-uncased",
    "t5-small",
    "flan-t5-small",
    "flan-t5-base",
    "bart-base",
    "bart-large-cnn",
    "SmolLM2-135M",
    "roberta-base",
    "distilbert-base-uncased",
    "all-MiniLM-L6-v2",
]
TINY = ["roberta", "smollm", "t5"]
NAMES = [*PUBLISHED, "bert, cased", "roberta, spaced", *(f"tiny {kind}" for kind in TINY)]
WORDS = """'s 'll 'RE 've the ing İstanbul ΟΔΟΣ Straße ǅ ½ Ⅷ ٣ café Việt добрый 下雨了
カタカナ がぎ 한국어 किताब ภาษาไทย שָׁלוֹם مَرْحَبًا 😀 👩‍👩‍👧 🇳🇴 👍🏽 ❤️ 𝔘 𠀀 豈 ≠ <|endoftext|> [MASK] [unused7] ##s
<mask> ▁ ▁▁a { } … ™ ﬁ Ａ ｶﾞ x² ㈱ e\u0301 \u1112\u1161\u11ab 2024 n't 川山 xxx abcd"""
SCRAPS = [
    *"aeiostAS019 \t'’.,-$€#[]<|>",
    *"\x01\x04\xa0\xad\x85\x0b\x1c\x7f\u200b\u200d\u2028\u2029\u3000\ufe0f\ufffd\ue000\u0301\u0327",
    *WORDS.split(),
    *[" "] * 20,
]


def pretrained(name):
    try:
        return harness.pretrained(name)
    except SystemExit as absent:
        if name in PUBLISHED[:2]:
            raise
        pytest.skip(str(absent))


def make_tiny(kind, folder):
    subprocess.run(["perl", Path(__file__).parents[1] / "cli/tiny_tokenizer.pl", kind, folder], check=True)
    return folder


@pytest.fixture(params=NAMES)
def folder(request, tmp_path):
    if request.param in PUBLISHED:
        return pretrained(request.param)
    if request.param.startswith("tiny"):
        return make_tiny(request.param.split()[1], tmp_path)
    if request.param == "roberta, spaced":
        (tmp_path / "tokenizer.json").symlink_to(pretrained("roberta-base").resolve() / "tokenizer.json")
        (tmp_path / "tokenizer_config.json").write_text(
            '{"tokenizer_class": "BartTokenizer", "add_prefix_space": true}'
        )
        return tmp_path
    settings = json.loads((harness.pretrained("bert-base-uncased") / "tokenizer.json").read_text())
    settings["normalizer"]["lowercase"] = False
    vocabulary = settings["model"]["vocab"]
    for word in ["The", "I", "é", "##é", "İ", "##Σ", "한", "が"]:
        vocabulary[word] = len(vocabulary)
    (tmp_path / "tokenizer.json").write_text(json.dumps(settings))
    return tmp_path


def tok(folder, lines, *options):
    text = "".join(f"{line}\n" for line in lines).encode()
    done = subprocess.run(["tok", "--model", folder, *options], input=text, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().split("\n")[:-1]


def peer_of(folder):
    """transformers 5 builds GPT2Tokenizer without the Digits step that SmolLM2 was trained with, so that file is read
    as it stands. So is one that has no class.
    """
    steps = json.loads((folder / "tokenizer.json").read_text())["pre_tokenizer"]
    as_it_stands = "Digits" in str(steps) or not any(folder.glob("*config.json"))
    return (PreTrainedTokenizerFast if as_it_stands else AutoTokenizer).from_pretrained(
        folder, split_special_tokens=True
    )


def ids_of(peer, lines):
    return peer(lines, add_special_tokens=False, return_attention_mask=False, verbose=False).input_ids


def as_text(ids):
    return [" ".join(map(str, line)) for line in ids]


def differing(folder, lines):
    ours, theirs = tok(folder, lines, "--ids", "--from=text"), as_text(ids_of(peer_of(folder), lines))
    return [line for line, a, b in zip(lines, ours, theirs, strict=True) if a != b]


def jumbles(count):
    draw = random.Random(1)
    return ["".join(draw.choices(SCRAPS, k=draw.randint(0, 15))) for _ in range(count)]


@pytest.mark.usefixtures("data")
def test_imdb(folder):
    assert differing(folder, harness.imdb_reviews()[::5]) == []


def test_mixed_scripts_and_emoji(folder):
    assert differing(folder, jumbles(20000)) == []


def test_decoding(folder):
    """WordPiece leaves the spaces around punctuation to `tok -d`."""
    peer = peer_of(folder)
    if isinstance(peer.backend_tokenizer.decoder, decoders.WordPiece):
        peer.backend_tokenizer.decoder = decoders.WordPiece(cleanup=False)
    ids = ids_of(peer, [line.replace("\t", " ") for line in jumbles(5000)])
    assert tok(folder, as_text(ids), "-d", "--ids") == peer.decode(ids)


def test_a_folder_that_transformers_saved(folder, tmp_path):
    peer_of(folder).save_pretrained(tmp_path / "saved")
    assert tok(tmp_path / "saved", jumbles(2000), "--from=text") == tok(folder, jumbles(2000), "--from=text")


def test_long_words(folder):
    draw = random.Random(2)
    alphabets = ["a", "-", "=-", " ", "01", "ab", "etaoinshr", "ÃÂ", "下雨", "😀"]
    words = ["".join(draw.choices(letters, k=draw.randint(90, 3000))) for letters in alphabets * 20]
    assert differing(folder, words + [letters * size for letters in alphabets for size in range(1, 200)]) == []


def test_every_character(folder):
    """The library's tables are older than ours, so only characters whose class is as it was in 2002 must agree."""
    characters = [c for c in map(chr, range(0x20, 0x30000)) if unicodedata.category(c) not in ("Cn", "Cs")]
    missed = [line[1] for line in differing(folder, [f"a{c}b {c}1" for c in characters])]
    print(f"{len(missed)} of {len(characters)} characters differ")
    assert [c for c in missed if unicodedata.ucd_3_2_0.category(c) == unicodedata.category(c)] == []


@pytest.mark.parametrize("name", ["gpt2", "bert-base-uncased"])
def test_the_older_files_give_the_same_pieces(name, tmp_path):
    whole = harness.pretrained(name)
    Tokenizer.from_file(str(whole / "tokenizer.json")).model.save(str(tmp_path))  # vocab.txt, or vocab.json and merges
    assert tok(tmp_path, jumbles(2000), "--ids", "--from=text") == tok(whole, jumbles(2000), "--ids", "--from=text")


def test_gpt2_pieces_join_to_the_text():
    folder, lines = harness.pretrained("gpt2"), [line.replace("\t", " ") for line in jumbles(5000)]
    assert tok(folder, tok(folder, lines), "-d") == lines
