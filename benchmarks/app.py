"""Time the real app in a pseudo-terminal: launch to first suggestions, and a key to its effect on screen.

    python benchmarks/app.py DATA_FOLDER

The folder holds wikidata/{statements.tsv.gz,labels.csv.gz,propertypairs/}. It needs Linux or macOS.
"""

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

from propsuggest.store import build_store

ROWS, COLUMNS = 40, 120
LAUNCHES = 5
SUGGESTED = rb"rank 1"
COLUMNS_DRAWN = "┗━".encode()
OFFERS_DRAWN = rb"\d items? |unused |Nothing matches"
TYPED = ("date of birth", "instance of=human", "country", "P569", "located in admin", "official website")


class Terminal:
    def __init__(self, home: Path, *arguments: object) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        environment = os.environ | {"PROPSUGGEST_HOME": str(home), "TERM": "xterm-256color"}
        command = [Path(sys.executable).with_name("propsuggest-tui"), *map(str, arguments)]
        started = time.perf_counter()
        self._app = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)
        os.close(slave)
        self.wait_for(SUGGESTED)
        self.launch_seconds = time.perf_counter() - started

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
        """Milliseconds until the pattern is written. Then a pause, as between a typist's keys."""
        started = time.perf_counter()
        os.write(self._master, key.encode())
        self.wait_for(pattern)
        taken = 1000 * (time.perf_counter() - started)
        self.rest(0.15)
        return taken

    def close(self) -> None:
        self._app.terminate()
        self._app.wait()
        os.close(self._master)


def launches(name: str, homes: list[Path], *arguments: object) -> None:
    seconds = []
    for home in homes:
        (home / "preferences.json").unlink(missing_ok=True)
        terminal = Terminal(home, *arguments)
        seconds.append(terminal.launch_seconds)
        terminal.close()
    print(f"{name}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def keys(name: str, terminal: Terminal) -> None:
    times: dict[str, list[float]] = {"completion": [], "columns": [], "cursor": []}
    terminal.key("\x0c")
    for text in TYPED:
        terminal.key(text[0], OFFERS_DRAWN)
        for character in text[1:]:
            # A space leaves the offers as they are, but they are drawn again all the same.
            times["completion"].append(terminal.key(character, OFFERS_DRAWN))
        terminal.key("\r")
        # Undo and redo change the item with no offers closing, which would redraw the columns early.
        times["columns"] += [terminal.key(key, COLUMNS_DRAWN) for key in "\x1a\x19\x1a\x19"]
        times["cursor"] += [terminal.key(f"\x1b[{arrow}", COLUMNS_DRAWN) for arrow in "BCDA"]
    for what, taken in times.items():
        print(
            f"{name}, {what}: median {median(taken):.0f} ms, 95th centile {quantiles(taken, n=20)[-1]:.0f} ms"
        )


def main(data: Path) -> None:
    with TemporaryDirectory() as folder:
        scratch, labels = Path(folder), data / "wikidata/labels.csv.gz"
        pairs, statements = scratch / "pairs.db", scratch / "statements.db"
        build_store(next((data / "wikidata/propertypairs").glob("*2016*")), pairs, labels=labels)
        build_store(data / "wikidata/statements.tsv.gz", statements, labels=labels)
        homes = [scratch / f"home{n}" for n in range(LAUNCHES)]
        launches("very first launch", homes)
        launches("launch, sample", homes)
        launches("launch, 2016 propertypairs", homes, pairs)
        launches("launch, statements", homes, statements)

        terminal = Terminal(homes[0], pairs)
        terminal.rest(1)
        keys("2016 propertypairs", terminal)
        terminal.close()

        terminal = Terminal(homes[1], statements, "--ranker", "SN,AN,WD,WD_context,SchemaTree")
        terminal.rest(2)
        terminal.key("3", b"New evaluation")
        terminal.key("r", b"popularity")
        terminal.key("a")
        terminal.key("\r")
        terminal.rest(0.5)
        terminal.key("g", b"Evaluating")
        terminal.key("1", COLUMNS_DRAWN)
        keys("statements, while all rankers are evaluated", terminal)
        terminal.key("3", b"Cancel")
        terminal.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
