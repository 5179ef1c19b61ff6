"""GPT-2 and BERT against transformers and bert-score, with the published weights in fp32."""

import csv
import io
import re
import subprocess

import bert_score
import harness
import numpy as np
import pytest
import torch
from torch.nn import functional
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer
from transformers_peer import Gpt2

GPT2, SMALL_GPT2, BERT = "gpt2", "distilgpt2", "bert-base-uncased"
LINES = [
    "John Walker (born 3 May 1952) is a Kiwi runner, who'd won gold.",
    "Crème brûlée isn't £3.50 in 東京 😀",
    "Yes",
    "The goats, unimpressed by the antidisestablishmentarians, ate the hedge and went home before it rained.",
]
torch.set_num_threads(1)


def run(*command, lines=(), stdin=None, check=True):
    stdin = stdin or harness.as_bytes(lines)
    return subprocess.run([*map(str, command)], input=stdin, stdout=subprocess.PIPE, check=check).stdout


def column(report, name):
    rows = csv.DictReader(io.StringIO(report.decode()), delimiter="\t", quoting=csv.QUOTE_NONE)
    return torch.tensor([float(row[name]) for row in rows], dtype=torch.double)


def assert_close(ours, theirs, tolerance):
    assert ours.shape == theirs.shape
    error = (ours - theirs).abs().max()
    print(f"{ours.numel()} values, off by at most {error:.1e}")
    assert error < tolerance


class Bert:
    """Predicts each piece, and [SEP] after the last, at the mask of [CLS] prefix [MASK] [SEP]."""

    def __init__(self, folder):
        self.tokenizer, self.model = AutoTokenizer.from_pretrained(folder), AutoModelForMaskedLM.from_pretrained(folder)

    def logits(self, prefix):
        ids = torch.tensor([[*prefix, self.tokenizer.mask_token_id, self.tokenizer.sep_token_id]])
        return self.model.cls(self.model.bert(ids).last_hidden_state[0, -2])

    def losses(self, lines):
        texts = self.tokenizer(lines)["input_ids"]
        logits = torch.stack([self.logits(ids[:end]) for ids in texts for end in range(1, len(ids))])
        return functional.cross_entropy(logits, torch.tensor([i for ids in texts for i in ids[1:]]), reduction="none")


def load(name, folder=None):
    return (Bert if name == BERT else Gpt2)(folder or harness.pretrained(name))


@pytest.mark.parametrize("name", [GPT2, SMALL_GPT2, BERT])
@torch.no_grad()
def test_log_probabilities(name):
    lines = LINES[:3] if name == BERT else [*LINES, " ".join(LINES * 4)]
    report = run("score", "--model", harness.pretrained(name), "--tokens", "--digits", 8, lines=lines)
    assert_close(column(report, "log_probability"), -load(name).losses(lines), 1e-3)


@torch.no_grad()
def test_loss_for_each_word():
    report = run("score", "--model", harness.pretrained(SMALL_GPT2), "-m", "loss,word-loss", lines=LINES)
    losses, words = load(SMALL_GPT2).losses(LINES), sum(len(line.split()) + 1 for line in LINES)
    assert_close(column(report, "value"), torch.stack([losses.mean(), losses.sum() / words]), 1e-4)


def word_vectors(tokenizer, model, line, layer):
    """A piece belongs to the word in which it ends."""
    start = [tokenizer.eos_token_id] if model.config.model_type == "gpt2" else []
    cut = tokenizer(line, return_offsets_mapping=True)
    states = model(torch.tensor([start + cut["input_ids"]]), output_hidden_states=True).hidden_states[layer][0]
    words = torch.tensor([-1] * len(start) + [line[:end].count(" ") if end else -1 for _, end in cut["offset_mapping"]])
    return torch.stack([states[words == word].mean(0) for word in range(len(line.split()))])


@pytest.mark.parametrize("name", [GPT2, BERT])
@torch.no_grad()
def test_hidden_states(name):
    folder = harness.pretrained(name)
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    for layer, pool in (0, []), (5, []), (12, []), (12, ["--pool", "mean"]):
        ours = np.load(
            io.BytesIO(
                run("embed", "--model", folder, "--precision", 32, "--layer", layer, *pool, "--npy", lines=LINES)
            )
        )
        vectors = [word_vectors(tokenizer, model, line, layer) for line in LINES]
        assert_close(torch.tensor(ours), torch.cat([v.mean(0, keepdim=True) if pool else v for v in vectors]), 1e-3)


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(("count", "fewest", "most"), [(100, 0, 20), (10, 25, 30)])
@torch.no_grad()
def test_greedy_continuations(count, fewest, most):
    prompts = [" ".join(review.split()[: 3 + i % 8]) for i, review in enumerate(harness.imdb_reviews()[::500])][:count]
    rules = ["--precision", 32, "--min-tokens", fewest, "--max-tokens", most, "--no-repeat", 0]
    ours = run("gen", harness.pretrained(GPT2), *rules, lines=prompts)
    gpt2 = load(GPT2)
    theirs = [
        p + gpt2.tokenizer.decode(ids) for p, ids in zip(prompts, gpt2.generate(prompts, fewest, most), strict=True)
    ]
    assert ours.decode().split("\n")[:-1] == theirs


@torch.no_grad()
def test_bert_continues_through_a_mask():
    bert, prompts, count = load(BERT), ["the capital of france is", "she plays the", "john walker was born in"], 4
    special = [i for piece, i in bert.tokenizer.get_vocab().items() if re.fullmatch(r"\[.+\]", piece)]
    lengths = ["--precision", 32, "--min-tokens", count, "--max-tokens", count, "--no-repeat", 0]
    ours = run("gen", harness.pretrained(BERT), *lengths, lines=prompts).decode().split("\n")[:-1]
    for prompt, line in zip(prompts, ours, strict=True):
        ids = bert.tokenizer(prompt)["input_ids"][:-1]
        for _ in range(count):
            ids.append(int(bert.logits(ids).index_fill(0, torch.tensor(special), -torch.inf).argmax()))
        assert line == " ".join(bert.tokenizer.convert_ids_to_tokens(ids[1:])).replace(" ##", "")


def pair_losses(gpt2, lines):
    """Those of the targets, each after its source and a line feed."""
    parts = [(gpt2.encode(f"{s}\n"), gpt2.encode(t)[1:]) for s, t in (line.split("\t") for line in lines)]
    logits = [gpt2.model(torch.tensor([source + target])).logits[0, len(source) - 1 :] for source, target in parts]
    targets = torch.tensor([i for _, target in parts for i in (*target, gpt2.end)])
    return functional.cross_entropy(torch.cat(logits), targets, reduction="none")


@pytest.mark.parametrize(
    ("name", "lines", "freeze"),
    [
        (GPT2, LINES, 0),
        (SMALL_GPT2, LINES, 4),
        (SMALL_GPT2, [f"{LINES[0]}\t{LINES[1]}", f"{LINES[3]}\t{LINES[2]}"], 0),
        (BERT, ["John Walker is a Kiwi runner.", "Yes"], 0),
    ],
    ids=["gpt2", "frozen", "pairs", "bert"],
)
def test_one_step_of_fine_tuning(name, lines, freeze, tmp_path):
    """One step of SGD at rate 100 takes 100 times the gradient from the weights, which transformers then loads.

    Such a step ruins the network, so the run fails, and the weights come from its snapshot.
    """
    plain = "--optimiser sgd --lr 100 --clip 0 --dropout 0 --weight-decay 0 --cooldown 0 --hold-out 0 --precision 32"
    flags = [
        *plain.split(),
        "--epochs",
        1,
        *["--freeze", freeze] * bool(freeze),
        "--snapshot",
        1,
        "-o",
        tmp_path / "step",
    ]
    stream = run("embed", lines=lines)
    report = run("train", "--init", harness.pretrained(name), *flags, stdin=stream, check=False)
    export = ["--epochs", 0, "--hold-out", 0, "-o", "/dev/null", "--export", tmp_path / "tuned"]
    run("train", "--init", tmp_path / "step.e1", *export, stdin=stream)
    before, after = load(name), load(name, tmp_path / "tuned")
    before.model.double()  # in fp32, PyTorch's own gradients for GPT-2 are off by up to 3e-3
    loss = (pair_losses(before, lines) if "\t" in lines[0] else before.losses(lines)).mean()
    loss.backward()
    assert_close(column(report.rstrip(b"\0"), "train_loss")[0], loss.detach(), 1e-4)
    assert after.tokenizer(LINES) == before.tokenizer(LINES)
    frozen = re.compile(rf"transformer\.(wte|wpe|h\.[0-{freeze - 1}])\." if freeze else "$")
    errors = {}
    for key, w in before.model.named_parameters():
        step, gradient = (w - after.model.get_parameter(key)).detach() / 100, w.grad * (not frozen.match(key))
        errors[key] = float((step - gradient).norm() / (gradient.norm() + 0.01))  # a key's bias has no gradient
    print(f"each tensor's gradient is off by at most {max(errors.values()):.1e} of its norm")
    assert {key: error for key, error in errors.items() if error > 1e-3} == {}


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize(("metric", "layer", "references"), [("bertscore", None, 1), ("bertscore-idf", 4, 2)])
def test_bertscore(metric, layer, references):
    """Among the texts are a line against itself, and one that is longer than the context."""
    folder, reviews = harness.pretrained(BERT), harness.imdb_reviews()
    texts = [review.split(". ")[0][:200] for review in reviews[::2500]] + LINES
    rows = [[texts[(i + j) % len(texts)] for j in range(1 + references)] for i in range(0, len(texts), 2)]
    rows += [[LINES[0]] * (1 + references), [max(reviews, key=len), *LINES[:references]]]
    hypotheses, others = [row[0] for row in rows], [row[1:] for row in rows]
    theirs = bert_score.score(
        hypotheses, others, str(folder), layer or 9, idf="idf" in metric, batch_size=2, nthreads=0
    )
    command = ["score", "-m", metric, "--model", folder, *["--layer", layer] * bool(layer), "--lines", "--digits", 8]
    for measure, expected in zip(("precision", "recall", "f"), theirs, strict=True):
        assert_close(column(run(*command, "--measure", measure, lines=map("\t".join, rows)), metric), expected, 1e-4)
