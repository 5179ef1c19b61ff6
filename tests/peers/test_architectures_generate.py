"""What gen writes with BART, T5 and Llama, against transformers' generate in fp32."""

import itertools
import tarfile

import harness
import pytest
import torch
from test_architectures import Peer
from test_pretrained import run

TOKENS = 16
HEADLINE = "Write a headline for this news: "
TASKS = {"t5-small": "translate English to German: ", "flan-t5-small": HEADLINE, "flan-t5-base": HEADLINE}


def stories():
    """BBC's business stories, each as a title and its paragraphs."""
    with tarfile.open(harness.corpus("news/bbc-news-summary.tar.gz")) as archive:
        files = {
            m.name: archive.extractfile(m).read() for m in archive if "Articles/business/" in m.name and m.isfile()
        }
    return [[line for line in files[name].decode().splitlines() if line] for name in sorted(files)]


def transformers_answers(name, sources, beam=None):
    """With no `beam`, by the folder's own settings. Its new tokens include those that BART is made to write."""
    peer, options, answers = Peer(harness.pretrained(name)), {}, []
    config = peer.model.generation_config
    forced = (config.forced_bos_token_id is not None) + (config.forced_eos_token_id is not None)
    if beam:
        options = {"num_beams": beam, "max_new_tokens": TOKENS + forced, "no_repeat_ngram_size": 0}
    size = 10 if beam else 1
    for first in range(0, len(sources), size):
        batch = peer.tokenizer(sources[first : first + size], padding=True, return_tensors="pt")
        answers += peer.tokenizer.batch_decode(peer.model.generate(**batch, **options), skip_special_tokens=True)
    return [answer.strip() for answer in answers]


def transformers_continuations(name, prompts, beam):
    """Each to the end of its line. A beam ranks line feeds in its own way, so there the length is fixed."""
    peer, end = Peer(harness.pretrained(name)), 0
    stops = [end, *(i for piece, i in peer.tokenizer.get_vocab().items() if "Ċ" in piece)]
    rows = [peer.start() + peer.pieces(prompt) for prompt in prompts]
    longest = max(map(len, rows))
    written = peer.model.generate(
        torch.tensor([[end] * (longest - len(row)) + row for row in rows]),
        attention_mask=torch.tensor([[0] * (longest - len(row)) + [1] * len(row) for row in rows]),
        num_beams=beam,
        min_new_tokens=TOKENS * (beam > 1),
        max_new_tokens=TOKENS,
        eos_token_id=stops,
        pad_token_id=end,
    )
    lines = (itertools.takewhile(lambda i: i not in stops, row) for row in written[:, longest:].tolist())
    return [prompt + peer.tokenizer.decode(list(ids)) for prompt, ids in zip(prompts, lines, strict=True)]


def gen(name, lines, *flags):
    return run("gen", harness.pretrained(name), "--precision", 32, *flags, lines=lines).decode().split("\n")[:-1]


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("beam", [1, 4])
@pytest.mark.parametrize(
    "name, count", [("t5-small", 50), ("flan-t5-small", 50), ("flan-t5-base", 10), ("bart-base", 50)]
)
def test_answers(name, count, beam):
    """Titles end within the limit, and first paragraphs mostly reach it, which may be straight after a space."""
    sources = [TASKS.get(name, "") + story[i % 2] for i, story in enumerate(stories()[:count])]
    theirs = transformers_answers(name, sources, beam)
    ours = gen(name, sources, "--beam", beam, "--max-tokens", TOKENS, "--no-repeat", 0)
    assert [line.strip() for line in ours] == theirs


@pytest.mark.usefixtures("data")
@pytest.mark.parametrize("beam", [1, 4])
def test_continuations(beam):
    prompts = [" ".join(story[1].split()[: 3 + i % 4]) for i, story in enumerate(stories()[:50])]
    theirs = transformers_continuations("SmolLM2-135M", prompts, beam)
    lengths = ["--min-tokens", TOKENS * (beam > 1), "--max-tokens", TOKENS]
    assert gen("SmolLM2-135M", prompts, "--beam", beam, *lengths, "--no-repeat", 0) == theirs


@pytest.mark.usefixtures("data")
def test_summaries_by_the_folders_defaults():
    sources = [" ".join(story[1:]) for story in stories()[:10]]
    theirs = transformers_answers("bart-large-cnn", sources)
    assert gen("bart-large-cnn", sources) == theirs
