"""gen's search against transformers': with the penalties off, and by a folder's settings."""

import itertools
import json
import re
import subprocess
from pathlib import Path

import harness
import pytest
import torch
import transformers
from test_architectures import tiny
from transformers_peer import Gpt2

PROMPTS = ["The goats went", "I think that", "In 1952, the", "Please read", "Rain is expected in", "She said:"]
torch.set_num_threads(1)


def gen(*options):
    command = ["gen", harness.pretrained("distilgpt2"), "--precision", 32, "--no-repeat", 0, *options]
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


SOURCES = ["the cat sat", "No, it did not.", "a", "in 12 hats", "why not", "tea for two", "Go!", "rain, then sun"]
SETTINGS = [
    {"max_length": 14},
    {"max_new_tokens": 9, "min_new_tokens": 4, "no_repeat_ngram_size": 2},
    {"num_beams": 3, "max_length": 12},
    {"num_beams": 4, "max_length": 14, "min_length": 6, "length_penalty": 2.0, "early_stopping": True},
    {"num_beams": 4, "max_length": 14, "length_penalty": 0.5, "no_repeat_ngram_size": 2},
    {"num_beams": 2, "max_new_tokens": 12, "length_penalty": 1.5, "early_stopping": "never"},
    {"num_beams": 3, "max_length": 9, "length_penalty": 0.0, "min_length": 4},
    {"num_beams": 3, "max_length": 11, "repetition_penalty": 1.4},
]


def bart_that_ends(tmp_path):
    """A tiny folder whose end competes with its other tokens, so that outputs differ in length."""
    folder = tiny("bart", tmp_path)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    eos = model.config.eos_token_id
    with torch.no_grad():
        given = tokenizer(SOURCES, padding=True, return_tensors="pt")
        logits = model(**given, labels=given["input_ids"]).logits
        model.final_logits_bias[0, eos] += (logits.max(-1).values - logits[..., eos]).quantile(0.2)
    model.save_pretrained(folder)
    return folder, tokenizer


def test_a_folders_settings_are_followed(tmp_path):
    folder, tokenizer = bart_that_ends(tmp_path)
    file = folder / "generation_config.json"
    ids, lengths = json.loads(file.read_text()), set()
    for settings, forced in itertools.product(SETTINGS, [None, ids["eos_token_id"]]):
        file.write_text(json.dumps(ids | settings | {"forced_eos_token_id": forced}))
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
        theirs = model.generate(**tokenizer(SOURCES, padding=True, return_tensors="pt"))
        lengths |= set((theirs != ids["pad_token_id"]).sum(1).tolist())
        texts = [re.sub("[\t\n\r]", " ", text) for text in tokenizer.batch_decode(theirs, skip_special_tokens=True)]
        ours = subprocess.run(
            ["gen", folder, "--precision", "32"], input=harness.as_bytes(SOURCES), capture_output=True, check=True
        )
        lines = ours.stdout.decode().split("\n")[:-1]
        assert [line.strip() for line in lines] == [text.strip() for text in texts], (settings, forced)
    assert len(lengths) > 6


STORIES = [
    "The river rose overnight and closed both bridges into the town. Schools stayed shut, and the council opened the "
    "sports hall to forty families. Engineers expect the water to fall by Friday, "
    "but the older bridge may need repairs.",
    "A bakery that has stood on the square since 1921 will close in May. Its owner, Ana Ruiz, blames the price of gas "
    "<br /> and says that none of her children want the ovens. Customers have started a fund to buy it.",
]


@pytest.mark.parametrize("task", ["summarization", "translation_en_to_de"])
def test_a_template_brings_its_tasks_settings(task):
    folder = harness.pretrained("t5-small")
    settings = json.loads((Path(folder) / "config.json").read_text())["task_specific_params"][task]
    prefix = settings.pop("prefix")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    given = tokenizer([prefix + story for story in STORIES], padding=True, return_tensors="pt")
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).generate(**given, **settings)
    command = ["gen", folder, "--precision", "32", "--template", prefix + "{}"]
    ours = subprocess.run(command, input=harness.as_bytes(STORIES), capture_output=True, check=True)
    assert ours.stdout.decode().splitlines() == tokenizer.batch_decode(theirs, skip_special_tokens=True)
