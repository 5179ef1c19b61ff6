"""BART, T5, Llama, RoBERTa and DistilBERT against transformers and bert-score, in fp32.

Each test runs on the tiny folders of tests/cli/checkpoints.bash, whose ids start with "tiny", and on published weights.
"""

import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import bert_score
import harness
import numpy as np
import pytest
import torch
import transformers
from test_pretrained import LINES, assert_close, column, run
from torch.nn import functional

PAIRED = ["t5-small", "flan-t5-small", "flan-t5-base", "bart-base", "bart-large-cnn"]
ALONE = ["SmolLM2-135M", "roberta-base", "distilbert-base-uncased"]
TINY_WRITERS = ["tiny:bart", "tiny:t5", "tiny:flan-t5", "tiny:llama"]
TINY = [*TINY_WRITERS, "tiny:roberta", "tiny:distilbert"]
SHORT_LINES = ["the cat sat on a mat", "No, it did not.", "a", "in 12 hats, then 3 more"]
VARIANTS = [
    ("bart", {"scale_embedding": True, "activation_function": "relu"}, []),
    ("bart", {"forced_bos_token_id": None, "decoder_start_token_id": 0}, ["-final_logits_bias"]),
    ("bart", {}, ["own-head"]),
    ("t5", {"feed_forward_proj": "gelu", "layer_norm_epsilon": 0.01}, []),
    ("t5", {"scale_decoder_outputs": False}, []),
    ("flan-t5", {"feed_forward_proj": "gated-silu"}, []),
    ("flan-t5", {"tie_word_embeddings": True, "scale_decoder_outputs": False}, []),
    ("llama", {"rope_parameters": {"rope_type": "default", "rope_theta": 7.0}, "hidden_act": "gelu"}, []),
    ("roberta", {"hidden_act": "relu"}, []),
    ("distilbert", {"activation": "relu"}, []),
]


def tiny(kind, tmp_path, settings=None, changes=()):
    folder, tests = tmp_path / kind, Path(__file__).parents[1] / "cli"
    script = 'BATS_TEST_DIRNAME=$1 BATS_FILE_TMPDIR=$2; source "$1/checkpoints.bash"; tiny_checkpoint "${@:3}"'
    subprocess.run(
        ["bash", "-ec", script, "-", tests, tmp_path.parent, kind, folder, "F32", "published", *changes], check=True
    )
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | (settings or {})))
    return folder


def folder_of(name, tmp_path):
    return tiny(name.removeprefix("tiny:"), tmp_path) if name.startswith("tiny:") else harness.pretrained(name)


class Peer:
    """A folder in transformers, which frames each text as baleen-pretrained(7) says."""

    def __init__(self, folder):
        config = transformers.AutoConfig.from_pretrained(folder)
        self.paired, self.causal = config.is_encoder_decoder, config.model_type == "llama"
        kind = "Seq2SeqLM" if self.paired else "CausalLM" if self.causal else "MaskedLM"
        self.model = getattr(transformers, f"AutoModelFor{kind}").from_pretrained(folder, dtype=torch.float32)
        # For Llama, AutoTokenizer drops a step of tokenizer.json.
        tokenizer = transformers.PreTrainedTokenizerFast if self.causal else transformers.AutoTokenizer
        self.tokenizer = tokenizer.from_pretrained(folder)

    def pieces(self, text):
        return self.tokenizer(text, add_special_tokens=False)["input_ids"]

    def start(self):
        if self.paired:
            g = self.model.generation_config
            return [i for i in (g.decoder_start_token_id, g.forced_bos_token_id) if i is not None]
        return [self.model.config.bos_token_id if self.causal else self.tokenizer.cls_token_id]

    def line_losses(self, line):
        *source, text = line.split("\t")
        start, pieces, t = self.start(), self.pieces(text), self.tokenizer
        if self.paired:
            read = torch.tensor([t(source[0])["input_ids"]])
            logits = self.model(read, decoder_input_ids=torch.tensor([start + pieces])).logits[0, len(start) - 1 :]
        elif self.causal:
            logits = self.model(torch.tensor([start + pieces])).logits[0]
        else:
            gaps = ([*start, *pieces[:end], t.mask_token_id, t.sep_token_id] for end in range(len(pieces) + 1))
            logits = torch.stack([self.model(torch.tensor([ids])).logits[0, -2] for ids in gaps])
        end = self.model.config.eos_token_id if self.paired or self.causal else t.sep_token_id
        return functional.cross_entropy(logits, torch.tensor([*pieces, end]), reduction="none")

    def losses(self, lines):
        return torch.cat([self.line_losses(line) for line in lines])

    def records(self, texts):
        return [f"{a}\t{b}" for a, b in zip(texts, texts[1:] + texts[:1], strict=True)] if self.paired else texts


def export(model, lines, folder):
    flags = ["--epochs", 0, "--hold-out", 0, "--threads", 1, "--export", folder, "-o", "/dev/null"]
    run("train", "--init", model, *flags, stdin=run("embed", lines=lines))


@torch.no_grad()
def check_log_probabilities(folder, texts):
    peer = Peer(folder)
    lines = peer.records(texts)
    report = run("score", "--model", folder, "--tokens", "--digits", 8, "--threads", 1, lines=lines)
    assert_close(column(report, "log_probability"), -peer.losses(lines), 1e-3)


@pytest.mark.parametrize("name", TINY + PAIRED + ALONE)
def test_log_probabilities(name, tmp_path):
    """The long line reaches past T5's last bucket of distances."""
    texts = SHORT_LINES if name in TINY else LINES[:3] if "bert" in name else [*LINES, " ".join(LINES * 3)]
    check_log_probabilities(folder_of(name, tmp_path), texts)


@pytest.mark.parametrize(("kind", "settings", "changes"), VARIANTS)
def test_tiny_variants_and_their_exports(kind, settings, changes, tmp_path):
    folder, copy = tiny(kind, tmp_path, settings, changes), tmp_path / "copy"
    check_log_probabilities(folder, SHORT_LINES)
    lines = Peer(folder).records(SHORT_LINES)
    export(folder, lines, copy)
    assert_close(Peer(copy).losses(lines).detach(), Peer(folder).losses(lines).detach(), 1e-5)
    check_log_probabilities(copy, SHORT_LINES)


FROZEN = [
    ("tiny:bart", 1, r"model\.(shared|encoder\.(embed|layernorm|layers\.0))"),
    ("tiny:bart", 3, r"model\.(shared|encoder|decoder\.(embed|layernorm|layers\.0))"),
    ("tiny:flan-t5", 2, r"shared|encoder\.block"),
    ("tiny:flan-t5", 4, r"shared|encoder|decoder\.block\.[01]"),
    ("tiny:llama", 1, r"model\.(embed|layers\.0)"),
]


@pytest.mark.parametrize(("name", "freeze", "frozen"), [*((name, 0, "$") for name in TINY + PAIRED + ALONE), *FROZEN])
def test_one_step_of_fine_tuning(name, freeze, frozen, tmp_path):
    """One step of SGD at rate 100 takes 100 times the gradient from the weights, which transformers then loads.

    Such a step ruins the network, so the run may fail, and the weights come from its snapshot.
    """
    folder = folder_of(name, tmp_path)
    before = Peer(folder)
    lines = before.records(SHORT_LINES if name in TINY else ["John Walker is a Kiwi runner.", "Yes, he won gold"])
    plain = "--optimiser sgd --lr 100 --clip 0 --dropout 0 --weight-decay 0 --cooldown 0 --hold-out 0 --precision 32"
    flags = [*plain.split(), "--epochs", 1, "--freeze", freeze, "--threads", 1, "--snapshot", 1]
    report = run(
        "train", "--init", folder, *flags, "-o", tmp_path / "step", stdin=run("embed", lines=lines), check=False
    )
    export(tmp_path / "step.e1", lines, tmp_path / "tuned")
    after = Peer(tmp_path / "tuned")
    loss = before.losses(lines).mean()
    loss.backward()
    assert_close(column(report.rstrip(b"\0"), "train_loss")[0], loss.detach(), 1e-4)
    assert after.tokenizer(LINES) == before.tokenizer(LINES)
    errors = {}
    for key, w in before.model.named_parameters():
        step, gradient = (w - after.model.get_parameter(key)).detach() / 100, w.grad * (not re.match(frozen, key))
        errors[key] = float((step - gradient).norm() / (gradient.norm() + 0.01))  # a key's bias has no gradient
    print(f"each tensor's gradient is off by at most {max(errors.values()):.1e} of its norm")
    assert {key: error for key, error in errors.items() if error > 1e-3} == {}
    shutil.rmtree(tmp_path)  # several gigabytes for a published model


@pytest.mark.parametrize("name", [*TINY, "t5-small", "bart-base", *ALONE])
@torch.no_grad()
def test_hidden_states(name, tmp_path):
    """An encoder-decoder gives its encoder's. A piece belongs to the word in which it ends, or that follows it."""
    folder = folder_of(name, tmp_path)
    peer, lines = Peer(folder), SHORT_LINES if name in TINY else [LINES[0], *LINES[2:]]
    model, start = peer.model.get_encoder() if peer.paired else peer.model.base_model, peer.start() * peer.causal
    for layer, flags in (0, ["--layer", 0]), (1, ["--layer", 1]), (-1, []):
        theirs = []
        for line in lines:
            cut = peer.tokenizer(line, return_offsets_mapping=True, return_special_tokens_mask=True)
            states = model(torch.tensor([start + cut["input_ids"]]), output_hidden_states=True).hidden_states[layer][0]
            places = zip(cut["offset_mapping"], cut["special_tokens_mask"], strict=True)
            words = torch.tensor([-1] * len(start) + [-1 if s else line[:end].count(" ") for (_, end), s in places])
            theirs += [states[words == word].mean(0) for word in range(len(line.split()))]
        ours = np.load(
            io.BytesIO(run("embed", "--model", folder, "--precision", 32, *flags, "--npy", "--threads", 1, lines=lines))
        )
        scale = torch.stack(theirs).abs().max().clamp(min=1)  # the lower layers of T5 reach the hundreds
        assert_close(torch.tensor(ours) / scale, torch.stack(theirs) / scale, 1e-4)


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(("name", "layer"), [("roberta-base", 10), ("distilbert-base-uncased", 5), ("bart-base", 6)])
def test_bertscore(name, layer, tmp_path):
    """`layer` is bert-score's own choice for that model. For RoBERTa, one text is longer than the context."""
    folder, reviews = harness.pretrained(name), harness.imdb_reviews()
    texts = [review.split(". ")[0][:200] for review in reviews[::2500]] + LINES
    rows = [texts[i : i + 2] for i in range(0, len(texts), 2)] + [[max(reviews, key=len), LINES[0]]] * (
        "roberta" in name
    )
    hypotheses, references = map(list, zip(*rows, strict=True))
    for file in folder.glob("*.*"):
        (tmp_path / file.name).symlink_to(file.resolve())
    if not (folder / "tokenizer_config.json").exists():  # bert-score needs a limit
        (tmp_path / "tokenizer_config.json").write_text('{"model_max_length": 1024}')
    theirs = bert_score.score(hypotheses, references, str(tmp_path), layer, batch_size=1, nthreads=0)
    command = ["score", "-m", "bertscore", "--model", folder, "--lines", "--digits", 8, "--threads", 1]
    for measure, expected in zip(("precision", "recall", "f"), theirs, strict=True):
        ours = run(*command, "--measure", measure, lines=map("\t".join, rows))
        assert_close(column(ours, "bertscore"), expected, 1e-4)
