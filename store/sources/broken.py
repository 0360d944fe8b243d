"""Telling a user which line is at fault."""

from dataclasses import dataclass

from propsuggest.core.errors import InputError

QUERY_FAILURES = (b"SPARQL-QUERY: queryStr=", b"!!!!>># An error has occurred")
"""What Blazegraph and QLever write into a result that they cannot finish."""


@dataclass(frozen=True)
class BrokenLine:
    line: int
    reason: str

    def error(self, name: str, advice: str = "Correct that line.") -> InputError:
        return InputError(f"{name}, line {self.line:,}: {self.reason}. {advice}")


def excerpt(text: str) -> str:
    """Users' text, short and quoted, for a message."""
    text = text.strip()
    return repr(text if len(text) <= 60 else f"{text[:57]}...")
