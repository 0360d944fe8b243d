"""An option that takes one value never drops another in silence."""

import sys

import pytest
from commands import call
from typer.main import get_command

from propsuggest.tui.cli.main import app


def single_options(command, path=()):
    for option in command.params:
        if option.opts[0].startswith("--") and not (option.multiple or option.is_flag):
            yield *path, option.opts[0]
    for name, inner in getattr(command, "commands", {}).items():
        yield from single_options(inner, (*path, name))


def test_in_every_command():
    options = list(single_options(get_command(app)))
    assert {("suggest", "--item"), ("challenge", "run", "--seed")} <= set(options)
    for *command, name in options:
        result = call(*command, name, 1, f"{name}=2")
        assert (result.status, result.out) == (2, "")
        assert f"{name} takes one value" in result.err


@pytest.mark.parametrize(
    "arguments", ["runs --store a list --store b", "suggest P31 --ranker WD --param a=1 --param a=2"]
)
def test_across_a_group_and_among_parameters(arguments):
    assert "more than once" in call(*arguments.split()).err


@pytest.mark.parametrize("command", ["", "build", "export", "export rules", "runs list"])
def test_looking_for_repeats_leaves_the_short_help_option(command):
    short, long = call(*command.split(), "-h"), call(*command.split(), "--help")
    assert (short.status, short.out) == (0, long.out)
    assert "-h, --help" in short.out


def test_a_value_that_looks_like_the_option_is_no_repeat():
    assert "--store does not exist" in call("info", "--store", "--store").err


def test_in_the_app(monkeypatch, capsys):
    from propsuggest.tui.cli.launch import main

    monkeypatch.setattr(sys, "argv", ["propsuggest-tui", "--param", "a=1", "--param", "a=2"])
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr("gc.disable", lambda: None)
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "more than once" in capsys.readouterr().err
