"""A build's options, checked."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from propsuggest.core.errors import UsageError
from propsuggest.core.terms import DEFAULT_CLASSIFIERS, parse_id
from propsuggest.store.ingest.languages import checked_language
from propsuggest.store.readers.parsed import Wanted
from propsuggest.store.sources.streams import MAX_LINE_BYTES, STDIN

MIN_MEMORY = 10**9
_UNITS = {"m": 10**6, "g": 10**9, "t": 10**12, "mi": 2**20, "gi": 2**30, "ti": 2**40}


@dataclass(frozen=True)
class BuildOptions:
    sources: list[str]
    labels: list[str]
    wanted: Wanted
    limit: int | None
    allow_partial: bool
    skip_broken: bool
    memory: int
    sample: int
    classifiers_named: bool
    notes: list[str]
    """What the listing of the sources has to say."""

    def __post_init__(self) -> None:
        if not self.sources:
            raise UsageError("Name a source to build from.")
        if [*self.sources, *self.labels].count(STDIN) > 1:
            raise UsageError("Standard input can be read only once. Give the labels as a file.")
        for name, number in (("--limit", self.limit), ("--sample", self.sample)):
            if number is not None and not 0 < number < 2**40:
                raise UsageError(f"{name} takes a number of items, 1 or more, not {number}.")

    @property
    def longest(self) -> int:
        """Of JSON that is decoded in one piece, which can take twenty times its size: 32 MB for each GB."""
        return min(self.memory * 32 // MIN_MEMORY << 20, MAX_LINE_BYTES)

    @property
    def cores(self) -> int:
        """As many as the machine has and the memory allows."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return max(1, min(cores or 1, self.memory // (500 * 10**6)))


def make_wanted(classifiers: Sequence[str] | str, language: str) -> Wanted:
    numbers = set()
    for name in ",".join([classifiers] if isinstance(classifiers, str) else classifiers).split(","):
        if number := parse_id(name, "P"):
            numbers.add(number)
        elif name.strip():
            raise UsageError(f"--classifier takes a property id such as P31, not {name!r}.")
    return Wanted(tuple(sorted(numbers)) or DEFAULT_CLASSIFIERS, checked_language(language))


def parse_memory(text: str) -> int:
    match = re.fullmatch(r"\s*([0-9]{1,6}(?:\.[0-9]+)?)\s*([mgt]i?)b?\s*", str(text).lower())
    if match is None or (size := int(float(match[1]) * _UNITS[match[2]])) < MIN_MEMORY:
        raise UsageError(f"--memory takes a size of 1GB or more, such as 4GB, not {text!r}.")
    return size
