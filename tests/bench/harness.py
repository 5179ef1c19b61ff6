"""What the benchmarks share: timing processes in turn, and the rows of the report."""

import dataclasses
import functools
import json
import math
import os
import statistics
import subprocess
import sys
import tarfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import machine

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / ".build" / "bench"
MODELS = Path(os.environ.get("MODELS") or "data/models")
COLUMNS = """task input threads peer ours_seconds peer_seconds ratio ratio_low ratio_high ours_start peer_start
    ours_mib peer_mib peak_share peak ours_loss peer_loss same_lines hardware"""
REPEATS = int(os.environ.get("REPEATS", "2"))

Command = Sequence[object]


@dataclasses.dataclass(frozen=True)
class Run:
    seconds: float  # of the whole process, or of its steady state if `start` is given
    mib: float
    stdout: Path | None = None
    start: float = math.nan  # the seconds before the steady state
    loss: float = math.nan  # on held-out text
    lines: Sequence[str] = ()  # the answers
    work: machine.Work | None = None


def scaled(count: int) -> int:
    """SCALE=0.1 shrinks the inputs of the networks, to try the benchmarks out."""
    return max(1, round(count * float(os.environ.get("SCALE", "1"))))


def corpus(name: str) -> Path:
    path = Path(os.environ.get("DATA") or "data/raw") / name
    if not path.exists():
        raise SystemExit(f"bench: needs DATA=DIR with {name}")
    return path


def pretrained(name: str) -> Path:
    path = MODELS / name
    if not path.exists():
        raise SystemExit(f"needs {path}, which `make models` downloads")
    return path


@functools.cache
def imdb_reviews() -> list[str]:
    """The 50,000 labelled reviews, in the order of their file names, with tabs made spaces."""
    with tarfile.open(corpus("imdb/aclImdb.tar.gz")) as archive:
        texts = {
            m.name: archive.extractfile(m).read() for m in archive if m.name.split("/")[-2:-1] in (["pos"], ["neg"])
        }
    return [texts[name].decode().replace("\t", " ") for name in sorted(texts)]


def as_bytes(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def read_lines(path: Path | str) -> list[str]:
    return Path(path).read_bytes().decode().split("\n")[:-1]


def write_lines(name: str, lines: Sequence[str]) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / name).write_bytes(as_bytes(lines))
    return WORK / name


def script(name: str, *arguments: object) -> list[object]:
    """The command for a peer program beside this file. torch.compile's results are kept from run to run."""
    cache = f"TORCHINDUCTOR_CACHE_DIR={WORK / 'compiled'}"
    return ["env", cache, sys.executable, Path(__file__).with_name(name), *arguments]


@contextmanager
def process(command: Command, stdin: IO[bytes] | int, stdout: IO[bytes] | int) -> Iterator[subprocess.Popen[bytes]]:
    """Runs it under GNU time for its peak memory, since a child of ours would inherit our own."""
    timed = ["time", "-f", "%M", "-o", WORK / "peak", *map(str, command)]
    with open(WORK / "stderr", "wb") as errors, subprocess.Popen(timed, 1 << 16, None, stdin, stdout, errors) as child:
        yield child
    if child.returncode:
        raise SystemExit(f"bench: {' '.join(timed[5:])} failed: {(WORK / 'stderr').read_text()}")


def latest_mib() -> float:
    return int((WORK / "peak").read_text()) / 1024


def run(command: Command, stdin: Path | None = None) -> Run:
    """Times a whole process. The file that holds its output lasts until the next run."""
    WORK.mkdir(parents=True, exist_ok=True)
    with open(stdin or os.devnull, "rb") as source, open(WORK / "stdout", "wb") as sink:
        start = machine.clock()
        with process(command, source, sink):
            pass
        seconds = machine.clock() - start
    return Run(seconds, latest_mib(), WORK / "stdout")


def run_self_timed(command: Command, stdin: Path | None = None) -> Run:
    """Runs a peer that prints, as JSON, the `seconds` of its steady state, and any `flops` and `loss`."""
    whole = run(command, stdin)
    result = json.loads(read_lines(whole.stdout)[-1])
    seconds, work = result["seconds"], machine.Work(result["flops"]) if "flops" in result else None
    return Run(seconds, whole.mib, None, whole.seconds - seconds, result.get("loss", math.nan), (), work)


def exchange(child: subprocess.Popen[bytes], lines: Sequence[str]) -> list[str]:
    def send() -> None:
        with suppress(BrokenPipeError):  # its own message will say more
            os.write(child.stdin.fileno(), as_bytes(lines))

    sender = threading.Thread(target=send)
    sender.start()  # else both sides could wait on a full pipe
    answers = [child.stdout.readline().decode().removesuffix("\n") for _ in lines]
    sender.join()
    return answers


def converse(lines: Sequence[str], size: int, warm_up: int, command: Command) -> Run:
    """Sends `size` lines at a time, and waits for their answers. The first `warm_up` lines count as start-up."""
    WORK.mkdir(parents=True, exist_ok=True)
    answers: list[str] = []
    start = warm = time.perf_counter()
    with process(command, subprocess.PIPE, subprocess.PIPE) as child:
        for first in range(0, len(lines), size):
            answers += exchange(child, lines[first : first + size])
            end = time.perf_counter()
            warm = end if first < warm_up else warm
    return Run(end - warm, latest_mib(), start=warm - start if warm_up else math.nan, lines=answers)


def shown(value: float, digits: int) -> str:
    return "" if math.isnan(value) else f"{value:.{digits}f}"


def report(
    task: str,
    text: str,
    peer: str,
    pairs: Sequence[tuple[Run, Run]],
    threads: int = 1,
    work: machine.Work | None = None,
) -> None:
    """Prints a row from (ours, theirs) runs: medians, and the lowest and highest ratio of the peer's time to ours."""
    sides = list(zip(*pairs, strict=True))

    def medians(field: str, digits: int) -> list[str]:
        return [shown(statistics.median(getattr(one, field) for one in side), digits) for side in sides]

    ours, theirs = pairs[0]
    ratios = [b.seconds / a.seconds for a, b in pairs]
    spread = [shown(f(ratios), 2) for f in (statistics.median, min, max)]
    work, seconds = work or ours.work or theirs.work, statistics.median(one.seconds for one in sides[0])
    share, peak = machine.share_of_peak(work, seconds, threads, WORK) if work else (math.nan, "")
    same = statistics.mean(map(str.__eq__, ours.lines, theirs.lines)) if theirs.lines else math.nan
    cells = [task, text, threads, peer, *medians("seconds", 4), *spread, *medians("start", 3), *medians("mib", 0)]
    cells += [shown(share, 2), peak, *medians("loss", 4), shown(same, 2), machine.description()]
    print(*cells, sep="\t", flush=True)


def race(
    task: str,
    text: str,
    peer: str,
    ours: Command,
    theirs: Command,
    stdin: Path | None = None,
    repeats: int = 3,
    threads: int = 1,
) -> None:
    """Runs the two commands in turn and prints their row."""
    report(task, text, peer, [(run(ours, stdin), run(theirs, stdin)) for _ in range(repeats)], threads)


def race_fastest(
    ours: Mapping[str, Callable[[], Run]],
    text: str,
    theirs: Mapping[str, Callable[[], Run]],
    work: machine.Work | None = None,
) -> None:
    """Tries each of the peer's modes once. Then prints a row for each of our tasks, run in turn with the fastest."""
    tried = {mode: start() for mode, start in theirs.items()}
    print("bench:", ", ".join(f"{mode} {one.seconds:.3f} s" for mode, one in tried.items()), file=sys.stderr)
    best = min(tried, key=lambda mode: tried[mode].seconds)
    pairs: dict[str, list[tuple[Run, Run]]] = {task: [] for task in ours}
    for repeat in range(REPEATS):
        peer = theirs[best]() if repeat else tried[best]
        for task, start in ours.items():
            pairs[task].append((start(), peer))
    for task in ours:
        report(task, text, best, pairs[task], machine.THREADS, work)


def in_each_mode(
    name: str, timer: Callable[[Command], Run], command: Command, compiled: bool = True
) -> dict[str, Callable[[], Run]]:
    """Ways to time a peer that takes the options of torch_mode.py."""
    return {
        f"{name} {mode}": functools.partial(timer, [*command, "--threads", machine.THREADS, "--mode", mode])
        for mode in machine.torch_modes(compiled)
    }


def at_precisions(
    task: str, timer: Callable[[Command], Run], command: Command, bits: Sequence[int]
) -> dict[str, Callable[[], Run]]:
    """Ways to time one of our programs."""
    return {
        f"{task} --precision {n}": functools.partial(timer, [*command, "--threads", machine.THREADS, "--precision", n])
        for n in bits
    }
