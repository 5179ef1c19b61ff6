"""Tunes CANBLWO on CoNaLa's intents: how many epochs woa, and Optuna's pruners, need to match 30 full TPE trials.

All run the same command, a trial at a time on one thread. Work is counted in epochs, so a busy machine changes nothing.
The table goes to stderr and to tuning.tsv in the benchmarks' folder. SEEDS='1 2 3' chooses other seeds.
"""

import hashlib
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import optuna
from harness import WORK, corpus, write_lines
from search_functions import suggest

TRAINING_LINES, VALIDATION_LINES, EPOCHS, TPE_TRIALS = 150, 75, 10, 30
SEEDS = range(1, 11)  # Never develop the search on these.
RANGES = {
    "lr": "3e-4:3e-2:log",
    "batch": "4:64:int:log",
    "kernel": "2:7:int",
    "filters": "8:64:int:log",
    "hidden": "8:64:int:log",
    "layers": "1:2:int",
    "dropout": "0:0.6",
}
TRAINING, VALIDATION = WORK / "tuning-train.tensors", WORK / "tuning-valid.tensors"
COMMAND = [
    *("train", "-m", "canblwo", "--embedding", "32", "--threads", "1", "--epochs", str(EPOCHS), "-o", "/dev/null"),
    *(word for name in RANGES for word in (f"--{name}", f"{{{name}}}")),
    *("--valid", str(VALIDATION), str(TRAINING)),
]
Result = tuple[float, int]  # a trial's lowest loss, and the epochs that it took


def prepare() -> None:
    """Intents on one question resemble each other, so the two slices share no question."""
    with tarfile.open(corpus("conala/conala-corpus.tar.gz")) as archive:
        records = json.load(archive.extractfile("conala-corpus/conala-train.json"))
    for path, held_out, count in (TRAINING, False, TRAINING_LINES), (VALIDATION, True, VALIDATION_LINES):
        chosen = [r for r in records if (r["question_id"] % 4 == 0) == held_out][:count]
        text = write_lines("tuning.txt", [" ".join((r["rewritten_intent"] or r["intent"]).split()) for r in chosen])
        path.write_bytes(subprocess.check_output(["embed"], input=subprocess.check_output(["tok", text])))


def learning_curve(command: list[str]) -> Iterator[float]:
    """The validation loss after each epoch.

    The program, its input and its options fix the losses, so those seen before are read from a file. They still count
    as work.
    """
    key = hashlib.sha256(repr(command).encode())
    for path in Path(shutil.which("train")), TRAINING, VALIDATION:
        key.update(path.read_bytes())
    cache = WORK / "tuning-curves" / key.hexdigest()
    cache.parent.mkdir(exist_ok=True)
    losses, ended = json.loads(cache.read_text()) if cache.exists() else ([], False)
    yield from losses
    if ended:
        return
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as train:
        try:
            column = next(train.stdout).split().index("valid_loss")
            for epoch, row in enumerate(train.stdout):
                if epoch == len(losses):
                    losses.append(float(row.split("\t")[column]))
                    yield losses[-1]
            ended = train.wait() == 0
        finally:
            train.terminate()
            cache.write_text(json.dumps([losses, ended]))


def optuna_search(seed: int, pruner: optuna.pruners.BasePruner) -> Iterator[Result]:
    """Hyperband assigns trials to brackets by the study's name."""
    study = optuna.create_study(study_name=f"seed {seed}", sampler=optuna.samplers.TPESampler(seed=seed), pruner=pruner)
    while True:
        trial, losses, pruned = study.ask(), [], False
        values = {name: suggest(trial, name, text) for name, text in RANGES.items()}
        with closing(learning_curve([word.format(**values) for word in COMMAND])) as curve:
            for loss in curve:
                losses.append(loss)
                trial.report(loss, len(losses))
                if pruned := len(losses) < EPOCHS and trial.should_prune():
                    break
        lowest = min(filter(math.isfinite, losses), default=math.inf)
        study.tell(trial, state=optuna.trial.TrialState.PRUNED) if pruned else study.tell(trial, lowest)
        yield lowest, len(losses)


def woa_search(seed: int) -> Iterator[Result]:
    log = WORK / f"tuning-{seed}.log"
    log.unlink(missing_ok=True)
    options = ["--time", "1e6", "--seed", str(seed), "--log", log, *(f"-p{n}={r}" for n, r in RANGES.items())]
    with subprocess.Popen(["woa", *options, "--", *COMMAND], stdout=subprocess.PIPE, text=True) as woa:
        try:
            for number, _ in enumerate(woa.stdout):
                if number:
                    trial = json.loads(log.read_text().splitlines()[number])
                    yield trial["value"] or math.inf, len(trial["curve"]) if "curve" in trial else EPOCHS
        finally:
            woa.terminate()
    raise SystemExit("bench: woa failed")


def epochs_to_reach(search: Iterator[Result], target: float) -> float:
    """Counted to the end of the trial that gets there; infinite if that is more than the full trials are allowed."""
    spent = 0
    with closing(search):
        while spent < TPE_TRIALS * EPOCHS:
            loss, epochs = next(search)
            spent += epochs
            if loss <= target and spent <= TPE_TRIALS * EPOCHS:
                return spent
    return math.inf


TUNERS = {
    "woa": woa_search,
    "hyperband": lambda seed: optuna_search(seed, optuna.pruners.HyperbandPruner(max_resource=EPOCHS)),
    "median_pruner": lambda seed: optuna_search(seed, optuna.pruners.MedianPruner()),
}


def compare(seed: int) -> tuple[float, list[float]]:
    """Full TPE's lowest loss; then the epochs of all its trials, and those that each tuner needs to get as low."""
    tpe = optuna_search(seed, optuna.pruners.NopPruner())
    losses, epochs = zip(*(next(tpe) for _ in range(TPE_TRIALS)), strict=True)
    return min(losses), [sum(epochs), *(epochs_to_reach(search(seed), min(losses)) for search in TUNERS.values())]


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    prepare()
    table, works = [], []

    def add_row(*cells: object) -> None:
        table.append("\t".join(map(str, cells)))
        print(table[-1], file=sys.stderr)

    add_row("seed", "tpe_loss", "tpe", *TUNERS)
    for seed in map(int, os.environ.get("SEEDS", "").split() or SEEDS):
        target, work = compare(seed)
        works.append(work)
        add_row(seed, f"{target:.4f}", *work)
    add_row("median", "", *map(statistics.median, zip(*works, strict=True)))
    write_lines("tuning.tsv", table)


CASES = {"all": main}
