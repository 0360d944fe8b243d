"""Running the real command line."""

import io
import json
import subprocess
import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from propsuggest.tui.cli.main import main

COMMAND = [sys.executable, "-c", "from propsuggest.tui.cli.main import main; main()"]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def call(*arguments):
    """Through the entry point, but in this process, which is quicker."""
    out, err = io.StringIO(), io.StringIO()
    argv = patch.object(sys, "argv", ["propsuggest", *map(str, arguments)])
    with (
        argv,
        patch.object(sys, "path", sys.path[:]),
        redirect_stdout(out),
        redirect_stderr(err),
        warnings.catch_warnings(),
    ):
        try:
            main()
        except SystemExit as leaving:
            return Result(leaving.code, out.getvalue(), err.getvalue())
    raise AssertionError("the command did not exit")


def spawn(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], encoding="utf-8", **(pipes | options))
