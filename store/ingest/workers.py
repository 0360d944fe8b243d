"""Parses blocks in child processes, while the parent unpacks the next ones.

They are plain subprocesses: `multiprocessing` would run the caller's script again. A block and its result
travel through a file that stays in the page cache: that is quicker than a pipe, and neither side waits.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from propsuggest.core.errors import PropsuggestError
from propsuggest.store.readers.parsed import Parse, Parsed
from propsuggest.store.sources.blocks import BLOCK_BYTES, Block

ALONE_BYTES = 96 << 20
"""For less than this, unpacked, starting processes would cost more than it saves."""
MAX_WORKERS = 8
_QUEUED = 3


class Workers:
    def __init__(self, cores: int, scratch: Path) -> None:
        self._count = min(cores, MAX_WORKERS) if cores > 1 else 0
        self._scratch = scratch
        self._processes: list[subprocess.Popen[bytes]] = []
        self._bytes = 0

    def expect(self, size: int | None) -> None:
        """A source of this many packed bytes is next. If that is a lot, the processes start at once."""
        if size and size * 2 > ALONE_BYTES:
            self._bytes += ALONE_BYTES

    def parse(self, parse: Parse, blocks: Iterator[Block]) -> Generator[tuple[Parsed, int]]:
        """Each block's result and end, in order. A failure to read comes after what was read before it."""
        waiting: deque[tuple[subprocess.Popen[bytes], Path, int]] = deque()
        sent = 0
        while True:
            try:
                block = next(blocks, None)
            except PropsuggestError:
                yield from (_receive(*job) for job in waiting)
                raise
            if block is None:
                break
            self._bytes += len(block.data)
            # The memory allows for one very long line at a time.
            if not self._count or self._bytes <= ALONE_BYTES or len(block.data) > 2 * BLOCK_BYTES:
                while waiting:
                    yield _receive(*waiting.popleft())
                yield parse(block.data), block.end
                continue
            waiting.append((*self._send(sent, parse, block.data), block.end))
            sent += 1
            if len(waiting) == self._count * _QUEUED:
                yield _receive(*waiting.popleft())
        yield from (_receive(*job) for job in waiting)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            with suppress(OSError):
                process.communicate()

    def _send(self, number: int, parse: Parse, data: bytes) -> tuple[subprocess.Popen[bytes], Path]:
        while len(self._processes) < self._count:
            self._processes.append(_start(self._scratch))
        slot = self._scratch / f"block-{number % (self._count * _QUEUED)}"
        with slot.open("r+b" if slot.exists() else "wb") as file:
            pickle.dump((parse, len(data)), file)
            file.write(data)
        process = self._processes[number % self._count]
        with suppress(OSError):  # If the process has died, receiving says so.
            os.write(cast(IO[bytes], process.stdin).fileno(), f"{slot.name}\n".encode())
        return process, slot


def _start(scratch: Path) -> subprocess.Popen[bytes]:
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, scratch],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )


def _receive(process: subprocess.Popen[bytes], slot: Path, end: int) -> tuple[Parsed, int]:
    try:
        failure = pickle.load(cast(IO[bytes], process.stdout))
    except (EOFError, pickle.UnpicklingError) as error:
        raise PropsuggestError(
            "A parsing process died, perhaps for lack of memory. Run the command again to carry on."
        ) from error
    if failure:
        raise failure
    with slot.open("rb") as file:
        return pickle.load(file), end


def _serve(scratch: Path) -> None:
    """Ends with its input, so that a killed parent leaves no orphan."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)  # Unpacking cannot be shared out, so the parent should never wait for a core.
    gc.set_threshold(200_000)  # Decoding makes many containers, and no cycles.
    for name in sys.stdin:
        failure = None
        try:
            with (scratch / name.strip()).open("r+b") as file:
                parse, size = pickle.load(file)
                parsed = parse(file.read(size))
                file.seek(0)
                pickle.dump(parsed, file, pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            failure = error
        sys.stdout.buffer.write(pickle.dumps(failure))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
