"""What the benchmark scripts share: timing a call or a command, and printing one table."""

import os
import subprocess
import sys
import tempfile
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


def time_command(*command: object, runs: int = 3) -> Timing:
    """The median wall time, and the peak memory of the largest process. Needs Linux or macOS."""
    times, peak = [], 0
    for _ in range(runs):
        with tempfile.TemporaryFile() as errors:
            started = perf_counter()
            process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            times.append(perf_counter() - started)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                errors.seek(0)
                sys.exit(f"{command} failed:\n{errors.read().decode()}")
        peak = max(peak, usage.ru_maxrss)
    return Timing(median(times), peak / (1e6 if sys.platform == "darwin" else 1e3))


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
