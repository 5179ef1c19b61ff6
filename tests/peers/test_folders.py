"""The settings of a Hugging Face folder, against transformers and sentence-transformers.

The tiny folders are those of tests/cli/folders.bash. With -s, these tests print the figures that folders.bats holds.
"""

import io
import re
import shlex
import subprocess
import sys
from pathlib import Path

import harness
import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from test_pretrained import LINES, Bert, assert_close, column, run, word_vectors
from torch.nn import functional
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

CLI = Path(__file__).parents[1] / "cli"
FOLDERS = re.findall(r"^(\w+)\(\)", (CLI / "folders.bash").read_text(), re.MULTILINE)
TEXT = "The goats ate in the café, ß"


def tiny(name, where):
    script = 'BATS_TEST_DIRNAME=$1 BATS_FILE_TMPDIR=$PWD; . "$1/checkpoints.bash"; . "$1/folders.bash"; "$2"'
    subprocess.run(["bash", "-ec", script, "bash", CLI, name], cwd=where, check=True)
    return where / name


def published(name):
    folder = harness.pretrained("gpt2").parent / name
    if not folder.exists():
        pytest.skip(f"needs {name} in MODELS")
    return folder


@torch.no_grad()
def their_losses(folder):
    if "bert" in folder.name:
        return Bert(folder).losses([TEXT])
    model, pieces = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)(TEXT).input_ids
    ids = torch.tensor([model.generation_config.bos_token_id, *pieces, model.generation_config.eos_token_id])
    return functional.cross_entropy(model(ids[None, :-1]).logits[0], ids[1:], reduction="none")


def our_losses(model):
    return -column(run("score", "--model", model, "--tokens", "--digits", 8, lines=[TEXT]), "log_probability")


def our_vectors(folder, lines, *options):
    return torch.tensor(
        np.load(io.BytesIO(run("embed", "--model", folder, "--precision", 32, *options, "--npy", lines=lines)))
    )


@pytest.mark.parametrize("name", [name for name in FOLDERS if name.startswith(("gpt2_", "bert_"))])
def test_losses_before_and_after_export(name, tmp_path):
    folder, exported = tiny(name, tmp_path), tmp_path / f"{name}.exported"
    theirs = their_losses(folder)
    print(f"\n{name} {theirs[:-1].sum():.4f}")
    assert_close(our_losses(folder)[:-1], theirs[:-1], 1e-4)
    flags = ["--epochs", 0, "--hold-out", 0, "-o", tmp_path / "model", "--export", exported]
    run("train", "--init", folder, *flags, stdin=run("embed", lines=[TEXT]))
    assert_close(our_losses(tmp_path / "model"), our_losses(folder), 1e-4)
    assert_close(their_losses(exported), theirs, 1e-4)


@pytest.mark.parametrize("name", [name for name in FOLDERS if name.startswith("encoder_")])
def test_tiny_sentence_encoders(name, tmp_path):
    folder, lines = tiny(name, tmp_path), [TEXT, "", *LINES]
    theirs = SentenceTransformer(str(folder), device="cpu").encode(lines, convert_to_tensor=True)
    print(f"\n{name} {theirs.shape[1]} {theirs[0] @ torch.arange(1.0, 1 + theirs.shape[1]):.4f}")
    assert_close(our_vectors(folder, lines, "--pool", "mean"), theirs, 1e-4)


@pytest.mark.parametrize("name", ["encoder_dense", "encoder_mean", "encoder_listed_modes"])
def test_sentence_encoders_as_the_library_saves_them_now(name, tmp_path):
    model = SentenceTransformer(str(tiny(name, tmp_path)), device="cpu")
    model.save(str(tmp_path / "saved"), create_model_card=False)
    theirs = SentenceTransformer(str(tmp_path / "saved"), device="cpu").encode(LINES, convert_to_tensor=True)
    assert_close(our_vectors(tmp_path / "saved", LINES, "--pool", "mean"), theirs, 1e-4)


def test_added_special_tokens_and_shards_as_transformers_saves_them(tmp_path):
    folder, saved = tiny("gpt2_own_start", tmp_path), tmp_path / "saved"
    model, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    tokenizer.add_special_tokens({"bos_token": "<|start|>", "eos_token": "<|end|>", "pad_token": "<|pad|>"})
    torch.manual_seed(0)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    model.generation_config.update(bos_token_id=tokenizer.bos_token_id, eos_token_id=tokenizer.eos_token_id)
    model.save_pretrained(saved, max_shard_size="20KB")
    tokenizer.save_pretrained(saved)
    assert (saved / "model.safetensors.index.json").exists()
    assert_close(our_losses(saved)[:-1], their_losses(saved)[:-1], 1e-4)


def test_minilm():
    folder, lines = published("all-MiniLM-L6-v2"), ["cat", "", *LINES, " ".join(LINES * 9)]
    theirs = SentenceTransformer(str(folder), device="cpu").encode(lines, convert_to_tensor=True)
    assert_close(our_vectors(folder, lines, "--pool", "mean"), theirs, 1e-5)


@torch.no_grad()
def test_a_token_classifier_gives_vectors():
    folder = published("bert-base-NER")
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    theirs = torch.cat([word_vectors(tokenizer, model, line, 12) for line in LINES])
    assert_close(our_vectors(folder, LINES), theirs, 1e-3)


@pytest.mark.parametrize("name", ["bert_untied", "gpt2_own_head"])
def test_the_advice_converts_a_pickle(name, tmp_path):
    folder = tiny(name, tmp_path)
    before = our_losses(folder)
    torch.save(
        {key: w.clone() for key, w in load_file(folder / "model.safetensors").items()}, folder / "pytorch_model.bin"
    )
    (folder / "model.safetensors").unlink()
    message = subprocess.run(["gen", folder, "-p", "a"], capture_output=True, text=True, check=False).stderr
    subprocess.run([sys.executable, *shlex.split(message.partition("python3 ")[2])], cwd=folder, check=True)
    assert_close(our_losses(folder), before, 1e-6)
