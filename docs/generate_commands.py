"""Write docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from propsuggest.tui.cli import launch, main

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

Results go to standard output; progress and messages go to standard error. The exit status is 0, or 1 for a
failure, or 2 for a wrong call. `python docs/generate_commands.py` writes this page from `--help`.
"""


def sections(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=110)
    children = getattr(command, "commands", {})
    if not children:
        yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in children.items():
        yield from sections(child, child_name, context)


def page() -> str:
    programs = {"propsuggest-tui": launch.command, "propsuggest": main.app}
    return "\n".join(
        [INTRODUCTION, *(s for name, app in programs.items() for s in sections(get_command(app), name))]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
