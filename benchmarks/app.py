"""Time the real app in a pseudo-terminal: launch to first suggestions, and a key to its effect on screen.

    python benchmarks/app.py DATA_FOLDER WORK_FOLDER

It needs Linux or macOS.
"""

import atexit
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from measuring import Timing, duration, report

from propsuggest.store import build_store, open_store

ROWS, COLUMNS = 40, 120
LAUNCHES = 3
SUGGESTED = rb"rank 1"
COLUMNS_DRAWN = "┗━".encode()
OFFERS_DRAWN = rb"\d items? |unused |Nothing matches"
TYPED = ("date of birth", "instance of=human", "country", "P569", "located in admin", "official website")


class Terminal:
    def __init__(self, home: Path, *arguments: object, rest: float = 0) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        environment = os.environ | {"PROPSUGGEST_HOME": str(home), "TERM": "xterm-256color"}
        command = [Path(sys.executable).with_name("propsuggest-tui"), *map(str, arguments)]
        started = time.perf_counter()
        self._app = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)
        atexit.register(self._app.kill)
        os.close(slave)
        self.wait_for(SUGGESTED)
        self.launch_seconds = time.perf_counter() - started
        self.rest(rest)

    def wait_for(self, pattern: bytes) -> None:
        seen = b""
        while not re.search(pattern, seen):
            if not select.select([self._master], [], [], 60)[0]:
                raise TimeoutError(f"{pattern!r} never came; the last output was {seen[-500:]!r}")
            seen = seen[-200:] + os.read(self._master, 1 << 16)

    def rest(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._master], [], [], left)[0]:
                os.read(self._master, 1 << 16)

    def key(self, key: str, pattern: bytes = b"") -> float:
        """Seconds until the pattern is written. Then a pause, as between a typist's keys."""
        started = time.perf_counter()
        os.write(self._master, key.encode())
        self.wait_for(pattern)
        taken = time.perf_counter() - started
        self.rest(0.12)
        return taken

    def close(self) -> None:
        self._app.terminate()
        self._app.wait()
        os.close(self._master)


def launches(feature: str, data: str, homes: list[Path], *arguments: object) -> None:
    seconds = []
    for home in homes:
        (home / "preferences.json").unlink(missing_ok=True)
        terminal = Terminal(home, *arguments)
        seconds.append(terminal.launch_seconds)
        terminal.close()
    report(
        feature, "app", data, Timing(median(seconds)), f"slowest of {len(seconds)}: {duration(max(seconds))}"
    )


def keys(data: str, terminal: Terminal, evaluating: bool = False) -> None:
    times: dict[str, list[float]] = {"completion": [], "new columns": [], "the cursor": []}
    terminal.key("\x0c")
    for text in TYPED:
        if evaluating:
            start_evaluation(terminal)
        times["completion"] += [terminal.key(character, OFFERS_DRAWN) for character in text]
        terminal.key("\r")
        # Undo and redo change the item with no offers closing, which would redraw the columns early.
        times["new columns"] += [terminal.key(key, COLUMNS_DRAWN) for key in "\x1a\x19\x1a\x19"]
        times["the cursor"] += [terminal.key(f"\x1b[{arrow}", COLUMNS_DRAWN) for arrow in "BCDA"]
        if evaluating:
            terminal.key("3", b"Cancel")
            terminal.key("x", b"Stopped")
    for what, taken in times.items():
        tail = f"95th centile of {len(taken)}: {duration(quantiles(taken, n=20)[-1])}"
        report(f"Key to {what}{', while evaluating' * evaluating}", "app", data, Timing(median(taken)), tail)
    terminal.close()


def start_evaluation(terminal: Terminal) -> None:
    terminal.key("3")
    terminal.rest(1)
    terminal.key("g", b"Evaluating")
    terminal.key("1", COLUMNS_DRAWN)


def main(data: Path, work: Path) -> None:
    pairs, statements, labels = work / "pairs.db", work / "statements.db", data / "wikidata/labels.csv.gz"
    for store, source in ((pairs, "propertypairs/2016-05-23.csv.gz"), (statements, "statements.tsv.gz")):
        if not store.exists():
            build_store(data / "wikidata" / source, store, labels=labels)
    with TemporaryDirectory() as folder:
        homes = [Path(folder) / f"home{n}" for n in range(LAUNCHES)]
        launches("Very first launch to suggestions", "sample", homes)
        launches("Launch to suggestions", "sample", homes)
        for store in filter(Path.exists, (pairs, statements, work / "large.db")):
            launches("Launch to suggestions", store.stem, homes, store)
        keys(pairs.stem, Terminal(homes[0], pairs, rest=1))
        open_store(homes[2] / "sample.db").suggest([], "neural")
        keys("sample, with SchemaTree and neural", Terminal(homes[2], rest=3))
        five = "--ranker", "SN,AN,WD,WD_context,SchemaTree"
        keys(statements.stem, Terminal(homes[1], statements, *five, rest=2), evaluating=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
