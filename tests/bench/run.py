"""Runs benchmarks and prints one TSV report. Usage: run.py [GROUP | GROUP-CASE]...

A group is a file bench_GROUP.py with a table of CASES. Without names, all but the long groups run. The environment may
set THREADS, REPEATS, MODES (of PyTorch), SCALE (of the networks' inputs) and CLOCK=cpu (see machine.py).
"""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path

import harness
import machine

GROUPS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
LONG = ["ptb", "tuning"]
# These time a part of a running process.
WALL_ONLY = ["finetune", "gen", "pretrained", "ptb", "threads", "train", "tuning"]
BEYOND_CACHES = 1 << 30


def cases_named(name: str) -> list[Callable[[], None]]:
    group, _, case = name.partition("-")
    if group not in GROUPS:
        raise SystemExit(f"bench: there is no '{group}', only {', '.join(GROUPS)}")
    cases = importlib.import_module(f"bench_{group}").CASES
    if case and case not in cases:
        raise SystemExit(f"bench: {group} has no '{case}', only {', '.join(cases)}")
    return [cases[case]] if case else list(cases.values())


def main(names: list[str]) -> None:
    cases = [case for name in names or [g for g in GROUPS if g not in LONG] for case in cases_named(name)]
    if machine.CPU_CLOCK and (not names or any(name.partition("-")[0] in WALL_ONLY for name in names)):
        raise SystemExit(f"bench: CLOCK=cpu needs named groups, and does not suit {', '.join(WALL_ONLY)}")
    flops, reading = (machine.peak_rate(machine.THREADS, harness.WORK, size) / 1e9 for size in (0, BEYOND_CACHES))
    print(f"bench: {machine.THREADS} threads peak at {flops:.0f} GFLOP/s and read {reading:.0f} GB/s", file=sys.stderr)
    print(*harness.COLUMNS.split(), sep="\t", flush=True)
    for case in cases:
        case()


main(sys.argv[1:])
