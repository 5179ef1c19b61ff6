"""The machine: its name, the modes that it offers PyTorch, and its measured peaks."""

import functools
import os
import platform
import re
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

THREADS = int(os.environ.get("THREADS") or min(len(os.sched_getaffinity(0)), 16))
# CLOCK=cpu counts user and system time, which other work disturbs far less than the wall's. It suits THREADS=1.
CPU_CLOCK = os.environ.get("CLOCK") == "cpu"
CPU_INFO = Path("/proc/cpuinfo").read_text()
FEATURES = [name for name in ("avx2", "avx512f", "avx512_bf16", "amx_bf16", "asimd", "bf16") if f" {name} " in CPU_INFO]
AVX2_ONLY = {
    "BALEEN_KERNEL": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


@dataclass(frozen=True)
class Work:
    """What no method can avoid: the arithmetic of the matrix products, and reading the weights for each step."""

    flops: float
    weight_bytes: int = 0
    steps: int = 0


def clock() -> float:
    """In seconds. Processor time includes that of the children that have ended."""
    if not CPU_CLOCK:
        return time.perf_counter()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def held_to_avx2() -> bool:
    return os.environ.get("ATEN_CPU_CAPABILITY") == "avx2"


def description() -> str:
    name = re.search(r"^model name\s*: (.*)", CPU_INFO, re.MULTILINE)
    return f"{name[1] if name else platform.machine()}, {'held to avx2' if held_to_avx2() else ' '.join(FEATURES)}"


def torch_modes(compiled: bool = True) -> list[str]:
    """Where the processor has no bf16, autocast emulates it, slowly. MODES=fp32 saves the time of trying the others."""
    has_bf16 = any("bf16" in name for name in FEATURES) and not held_to_avx2()
    modes = os.environ.get("MODES", "").split() or ["fp32", "compiled", *(["bf16", "bf16+compiled"] * has_bf16)]
    return [mode for mode in modes if compiled or "compiled" not in mode] or ["fp32"]


@functools.cache
def peak_program(folder: Path, avx2: bool) -> Path:
    program, target = folder / f"peak-{avx2:d}", "-march=x86-64-v3" if avx2 else "-march=native"
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-O3", target, "-fopenmp", "-o", program, Path(__file__).with_name("peak.c")], check=True)
    return program


@functools.cache
def measure(program: Path, threads: int, size: int) -> float:
    return float(subprocess.check_output([program, str(threads), str(size)]))


def peak_rate(threads: int, folder: Path, size: int = 0) -> float:
    """fp32 operations a second or, given a size, the bytes a second at which a block of that size can be reread."""
    return measure(peak_program(folder, held_to_avx2()), threads, size)


def share_of_peak(work: Work, seconds: float, threads: int, folder: Path) -> tuple[float, str]:
    """The share of whichever peak sets the higher bound on the time, and that peak."""
    flops = peak_rate(threads, folder)
    bounds = [(work.flops / flops / seconds, f"{flops / 1e9:.0f} GFLOP/s in fp32")]
    if work.weight_bytes:
        reading = peak_rate(threads, folder, work.weight_bytes)
        bounds.append((work.weight_bytes * work.steps / reading / seconds, f"{reading / 1e9:.0f} GB/s"))
    return max(bounds)
