"""Running an entry point so that every failure ends in one line and an exit status."""

import io
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from propsuggest.core.errors import PropsuggestError, UsageError
from propsuggest.tui.cli.output import say


def run(command: Callable[[], object]) -> None:
    """Exit with 0, with 1 for a failure, or with 2 for a wrong call."""
    # A researcher's ranker in the current folder can be named. It goes last, so it shadows nothing.
    sys.path.append(str(Path.cwd()))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    warnings.showwarning = lambda message, *_, **__: say(f"Note: {message}")
    try:
        try:
            command()
        finally:
            sys.stdout.flush()
    except PropsuggestError as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        say("Error: Out of memory. Close other programs, or ask for less at once.")
        sys.exit(1)
    except OSError as error:
        # Python flushes standard output again as it exits, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            place = error.filename or "Cannot write the output"
            say(f"Error: {place}: {error.strerror or error}. Fix that and try again.")
        sys.exit(1)
