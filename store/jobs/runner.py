"""Long work in a child process: a call goes in, and progress, notices and a result come out.

A busy thread slows every key and cannot be stopped; a process does neither. Messages are pickles, which
pass only between a process and its own child.
"""

import _thread
import asyncio
import os
import pickle
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import IO, TypeVar, cast

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.progress import Progress, Update, silent

Result = TypeVar("Result")
_LENGTH_BYTES = 8
_SECONDS_BETWEEN_UPDATES = 0.1
_SECONDS_TO_CLEAN_UP = 5


async def run_job(
    call: Callable[..., Result], progress: Progress = silent, notice: Callable[[str], object] = warnings.warn
) -> Result:
    """Call a function, or a `partial` of one, with `progress=`, and return its result or raise its error.

    Cancelling interrupts the child as Ctrl+C would, so it cleans up after itself.
    """
    with tempfile.TemporaryFile() as log:
        pipe = asyncio.subprocess.PIPE
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe, stderr=log
        )
        assert child.stdin and child.stdout
        try:
            # The path goes first: the arguments may hold a ranker from the current folder.
            child.stdin.write(pickle.dumps(sys.path) + pickle.dumps(call))
            while True:
                length = int.from_bytes(await child.stdout.readexactly(_LENGTH_BYTES))
                kind, content = pickle.loads(await child.stdout.readexactly(length))
                if kind == "result":
                    return cast(Result, content)
                if kind == "error":
                    raise content
                (progress if kind == "progress" else notice)(content)
        except asyncio.IncompleteReadError:
            raise _died(await child.wait(), log) from None
        finally:
            await _stop(child)


async def _stop(child: asyncio.subprocess.Process) -> None:
    assert child.stdin
    child.stdin.close()
    try:
        await asyncio.wait_for(child.communicate(), _SECONDS_TO_CLEAN_UP)
    except TimeoutError:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()


def _died(status: int, log: IO[bytes]) -> PropsuggestError:
    log.seek(max(0, log.seek(0, os.SEEK_END) - 500))
    last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
    advice = last_words or "It may have run out of memory: close other programs, or ask for less."
    return PropsuggestError(f"The background process ended early, with status {status}. {advice}")


class _Child:
    def __init__(self) -> None:
        # The pipes move to descriptors of their own, out of the way of a ranker that prints.
        self._calls, self._events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._sending = threading.Lock()
        self._stage, self._reported = "", 0.0

    def serve(self) -> None:
        sys.path[:] = pickle.load(self._calls)
        warnings.showwarning = lambda message, *_, **__: self._send("notice", str(message))
        try:
            call = pickle.load(self._calls)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=self._interrupt_when_abandoned, daemon=True).start()
            outcome = "result", call(progress=self._report)
        except PropsuggestError as error:
            outcome = "error", error
        except Exception as error:
            outcome = "error", PropsuggestError(f"{type(error).__name__}: {error}")
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._send(*outcome)

    def _interrupt_when_abandoned(self) -> None:
        """The pipe closes when the parent cancels, and also when it dies."""
        os.read(self._calls.fileno(), 1)
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:
            # A real signal also wakes a main thread that is waiting on a download.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _report(self, update: Update) -> None:
        due = monotonic() - self._reported >= _SECONDS_BETWEEN_UPDATES
        if due or update.figures or update.stage != self._stage or update.done == update.total:
            self._stage, self._reported = update.stage, monotonic()
            self._send("progress", update)

    def _send(self, kind: str, content: object) -> None:
        message = pickle.dumps((kind, content))
        with self._sending:
            self._events.write(len(message).to_bytes(_LENGTH_BYTES) + message)
            self._events.flush()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        _Child().serve()
