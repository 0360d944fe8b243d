"""What the benchmark scripts share: timing a call or a command, and printing one table."""

import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

PROPSUGGEST = str(Path(sys.executable).with_name("propsuggest"))
HEADER = "| Feature | Through | Data | Time | Peak memory | Beside |\n|---|---|---|--:|--:|---|"


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None = None


# A process inherits its parent's peak memory, so a small one starts the command and measures it.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def time_command(*command: object, runs: int = 3) -> Timing:
    """The median wall time, and the peak memory of the largest process. Needs Linux or macOS."""
    measured = []
    for _ in range(runs):
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr}")
        measured.append([*map(float, done.stdout.split())])
    times, peaks = zip(*measured, strict=True)
    return Timing(median(times), max(peaks) / (1e6 if sys.platform == "darwin" else 1e3))


def time_calls(call: Callable[..., object], arguments: Iterable[object]) -> Timing:
    """The median time of one call for each argument."""
    times = []
    for argument in arguments:
        started = perf_counter()
        call(argument)
        times.append(perf_counter() - started)
    return Timing(median(times))


def duration(seconds: float) -> str:
    return (
        f"{seconds * 1000:.3g} ms"
        if seconds < 0.1
        else f"{seconds:.3g} s"
        if seconds < 100
        else f"{seconds:.0f} s"
    )


def report(feature: str, through: str, data: str, timing: Timing, beside: str = "") -> None:
    """Print a row of the table that `HEADER` starts."""
    memory = "" if timing.megabytes is None else f"{timing.megabytes:,.0f} MB"
    print(
        f"| {feature} | {through} | {data} | {duration(timing.seconds)} | {memory} | {beside} |", flush=True
    )
