"""Running an entry point so that every failure ends in one line and an exit status."""

import io
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup, TyperOption

from propsuggest.core.errors import PropsuggestError, UsageError
from propsuggest.tui.cli.output import say


def run(app: typer.Typer) -> None:
    """Exit with 0, with 1 for a failure, or with 2 for a wrong call."""
    # A researcher's ranker in the current folder can be named. It goes last, so it shadows nothing.
    sys.path.append(str(Path.cwd()))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    warnings.showwarning = lambda message, *_, **__: say(f"Note: {message}")
    try:
        try:
            command = typer.main.get_command(app)
            _refuse_repeats(command, sys.argv[1:], set(), None)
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


def _refuse_repeats(command: Any, arguments: list[str], seen: set[str], parent: typer.Context | None) -> None:
    """The parser would keep the last of an option that takes one value. Other faults are left to it."""
    # A command keeps the help option of its first context, so this one must be like the real one.
    context = typer.Context(command, parent, resilient_parsing=True, **command.context_settings)
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option in given:
        if isinstance(option, TyperOption) and not (option.multiple or option.is_flag or option.count):
            if (name := max(option.opts, key=len)) in seen:
                raise UsageError(f"{name} takes one value, and is given more than once. Keep one of them.")
            seen.add(name)
    if isinstance(command, TyperGroup) and rest and (inner := command.get_command(context, rest[0])):
        _refuse_repeats(inner, rest[1:], seen, context)
