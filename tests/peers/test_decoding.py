"""gen's search against transformers', with the penalties off."""

import subprocess

import harness
import pytest
import torch
from transformers_peer import Gpt2

PROMPTS = ["The goats went", "I think that", "In 1952, the", "Please read", "Rain is expected in", "She said:"]
torch.set_num_threads(1)


def gen(*options):
    command = ["gen", harness.pretrained("distilgpt2"), "--no-repeat", 0, *options]
    output = subprocess.run([*map(str, command)], input=harness.as_bytes(PROMPTS), capture_output=True, check=True)
    return output.stdout.decode().split("\n")[:-1]


@pytest.fixture(scope="module")
def generate():
    gpt2 = Gpt2(harness.pretrained("distilgpt2"))

    @torch.no_grad()
    def lines(fewest, most, **options):
        written = gpt2.generate(PROMPTS, fewest, most, **options)
        return [prompt + gpt2.tokenizer.decode(ids) for prompt, ids in zip(PROMPTS, written, strict=True)]

    return lines


def test_greedy_loops_as_transformers_does(generate):
    theirs = generate(40, 40)
    assert gen("--min-tokens", 40, "--max-tokens", 40) == theirs
    assert gen("--min-tokens", 40, "--max-tokens", 40, "--loop-penalty", 10) != theirs


def test_beam_of_a_fixed_length(generate):
    assert gen("--beam", 4, "--min-tokens", 12, "--max-tokens", 12) == generate(12, 12, num_beams=4)


def test_beam_finds_what_transformers_ranks_first(generate):
    """Its place among the four may differ, since gen orders them by the end that score uses, never by a line feed."""
    ours = gen("-n", 4, "--max-tokens", 20)
    for i, line in enumerate(generate(0, 20, num_beams=4)):
        assert line in ours[4 * i : 4 * i + 4]
