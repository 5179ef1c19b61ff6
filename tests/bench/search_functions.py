"""Functions to minimise, each with a random optimum and some with a random rotation, and tuners to run on them."""

import functools
import math
import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import optuna
from harness import ROOT, WORK

Vector = np.ndarray
Loss = Callable[[Sequence[float | str]], float]
TRIALS = 60
REAL, WHOLE, LOG, WHOLE_LOG, CHOICE = "0:1", "1:9:int", "1e-5:1e-1:log", "16:1024:int:log", "a,b,c,d,e"


def ellipsoid(z: Vector) -> float:
    return np.sum(np.logspace(0, 2, len(z)) * z**2)


def rastrigin(z: Vector) -> float:
    return np.sum((4 * z) ** 2 + 10 * (1 - np.cos(8 * np.pi * z)))


def rosenbrock(z: Vector) -> float:
    x = 4 * z + 1
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (x[:-1] - 1) ** 2)


def ackley(z: Vector) -> float:
    x = 20 * z
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt(np.mean(x**2))) - np.exp(np.mean(np.cos(2 * np.pi * x)))


def griewank(z: Vector) -> float:
    x = 600 * z
    return 1 + np.sum(x**2) / 4000 - np.prod(np.cos(x / np.sqrt(np.arange(1, len(x) + 1))))


def levy(z: Vector) -> float:
    w = 1 + 5 * z
    middle = np.sum((w[:-1] - 1) ** 2 * (1 + 10 * np.sin(np.pi * w[:-1] + 1) ** 2))
    return np.sin(np.pi * w[0]) ** 2 + middle + (w[-1] - 1) ** 2 * (1 + np.sin(2 * np.pi * w[-1]) ** 2)


def styblinski_tang(z: Vector) -> float:
    x = 7 * z - 2.903534
    return np.sum((x**4 - 16 * x**2 + 5 * x) / 2 + 39.166166)


def schwefel_2_21(z: Vector) -> float:
    return np.max(np.abs(z))


def different_powers(z: Vector) -> float:
    return np.sqrt(np.sum(np.abs(5 * z) ** np.linspace(2, 6, len(z))))


@dataclass(frozen=True)
class Function:
    name: str
    shape: Callable[[Vector], float]  # lowest, and 0, at the origin
    ranges: Sequence[str]
    rotated: bool = False

    def instance(self, seed: int) -> Loss:
        """A choice stands for one of five evenly spaced positions, in shuffled order."""
        random = np.random.default_rng(seed)
        size = len(self.ranges)
        optimum = random.uniform(0.05, 0.95, size)
        rotation = np.linalg.qr(random.normal(size=(size, size)))[0] if self.rotated else np.eye(size)
        choices = [dict(zip(CHOICE.split(","), random.permutation(5) / 4, strict=True)) for _ in self.ranges]

        def position(i: int, value: float | str) -> float:
            if self.ranges[i] == CHOICE:
                return choices[i][value]
            scale = math.log if self.ranges[i].endswith("log") else float
            low, high, x = (scale(float(text)) for text in (*self.ranges[i].split(":")[:2], value))
            return (x - low) / (high - low)

        return lambda values: float(self.shape(rotation @ ([position(*pair) for pair in enumerate(values)] - optimum)))


DEVELOPMENT = [
    Function("ellipsoid", ellipsoid, [REAL] * 6),
    Function("rotated ellipsoid", ellipsoid, [REAL] * 6, rotated=True),
    Function("Rastrigin", rastrigin, [REAL] * 6),
    Function("rotated Rosenbrock", rosenbrock, [REAL] * 4, rotated=True),
    Function("mixed ellipsoid", ellipsoid, [CHOICE, REAL, WHOLE, LOG, CHOICE, WHOLE_LOG, REAL]),
]
# The search was not adjusted to these. Keep it so: if they guide a change, move them up and add others.
HELD_OUT = [
    Function("rotated Ackley", ackley, [REAL] * 5, rotated=True),
    Function("rotated Griewank", griewank, [REAL] * 10, rotated=True),
    Function("Styblinski-Tang", styblinski_tang, [REAL] * 5),
    Function("rotated Schwefel 2.21", schwefel_2_21, [REAL] * 8, rotated=True),
    Function("mixed Levy", levy, [WHOLE, CHOICE, LOG, REAL, WHOLE, CHOICE]),
    Function("mixed rotated powers", different_powers, [LOG, CHOICE, WHOLE_LOG, CHOICE, WHOLE, CHOICE, REAL], True),
]


@functools.cache
def driver() -> str:
    """Builds search_driver.c, which spares each trial the start of GNU parallel."""
    WORK.mkdir(parents=True, exist_ok=True)
    library = os.path.join(os.environ.get("BUILD", ROOT / ".build/release"), "libbaleen.a")
    source, program = ROOT / "tests/bench/search_driver.c", WORK / "search_driver"
    flags = ["-O2", "-D_GNU_SOURCE", f"-I{ROOT}/src", "-o", program]
    subprocess.run(["cc", *flags, source, library, "-lz", "-lutf8proc", "-lm"], check=True)
    return str(program)


def our_best(method: str, function: Function, seed: int) -> float:
    loss, losses = function.instance(seed), []
    command = [driver(), method, str(TRIALS), str(seed), *(f"x{i}={r}" for i, r in enumerate(function.ranges))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as search:
        for line in search.stdout:
            losses.append(loss(line.split()))
            print(losses[-1], file=search.stdin, flush=True)
    assert search.returncode == 0 and len(losses) == TRIALS
    return min(losses)


def suggest(trial: optuna.Trial, name: str, text: str) -> float | str:
    """Optuna's value for a range written as woa takes it."""
    if "," in text:
        return trial.suggest_categorical(name, text.split(","))
    low, high, *kinds = text.split(":")
    if "int" in kinds:
        return trial.suggest_int(name, int(low), int(high), log="log" in kinds)
    return trial.suggest_float(name, float(low), float(high), log="log" in kinds)


def optuna_best(sampler: Callable[..., optuna.samplers.BaseSampler], function: Function, seed: int) -> float:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    loss = function.instance(seed)
    study = optuna.create_study(sampler=sampler(seed=seed))
    study.optimize(lambda trial: loss([suggest(trial, f"x{i}", r) for i, r in enumerate(function.ranges)]), TRIALS)
    return study.best_value
