"""A build's options, checked, and its sources, listed."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.terms import DEFAULT_CLASSIFIERS, parse_id
from propsuggest.store.readers.labels import LANGUAGE, language_code
from propsuggest.store.readers.parsed import Wanted
from propsuggest.store.sources.streams import STDIN, Source, is_url, name_of

MIN_MEMORY = 10**9
_UNITS = {"m": 10**6, "g": 10**9, "t": 10**12, "mi": 2**20, "gi": 2**30, "ti": 2**40}
_NOT_DATA = re.compile(
    r"(?i)^([.~]|readme|licen[cs]e|propsuggest-shards-)|(md5|sha1)sums?(\.txt)?$"
    r"|\.(md|db|db-journal|sqlite|ini|building)$"
)


@dataclass(frozen=True)
class Options:
    sources: list[str]
    labels: list[str]
    wanted: Wanted
    limit: int | None
    allow_partial: bool
    skip_broken: bool
    memory: int
    sample: int

    def __post_init__(self) -> None:
        if not self.sources:
            raise UsageError("Name a source to build from.")
        if [*self.sources, *self.labels].count(STDIN) > 1:
            raise UsageError("Standard input can be read only once. Give the labels as a file.")
        for name, number in (("--limit", self.limit), ("--sample", self.sample)):
            if number is not None and not 0 < number < 2**40:
                raise UsageError(f"{name} takes a number of items, 1 or more, not {number}.")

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
    if not LANGUAGE.fullmatch(language_code(language)):
        raise UsageError(f"--language takes a code such as en, de or en-gb, not {language!r}.")
    return Wanted(tuple(sorted(numbers)) or DEFAULT_CLASSIFIERS, language_code(language))


def parse_memory(text: str) -> int:
    match = re.fullmatch(r"\s*([0-9]{1,6}(?:\.[0-9]+)?)\s*([mgt]i?)b?\s*", str(text).lower())
    if match is None or (size := int(float(match[1]) * _UNITS[match[2]])) < MIN_MEMORY:
        raise UsageError(f"--memory takes a size of 1GB or more, such as 4GB, not {text!r}.")
    return size


def list_sources(given: Source | Iterable[Source], own: Sequence[Path]) -> list[str]:
    """Each source once, with a folder's files in order of name. `own` is what the build itself writes."""
    found: dict[str, str] = {}
    for source in [given] if isinstance(given, str | os.PathLike) else given:
        if source == STDIN or is_url(source):
            found[str(source)] = str(source)
            continue
        path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises on a name such as ~notes)
        if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a name that is too long)
            raise InputError(f"{name_of(source)} does not exist. Check the path.")
        if path.resolve() in own:
            raise UsageError(f"{name_of(source)} is both a source and the store. Give --store another name.")
        files = _files_in(path, own) if path.is_dir() else [path]
        if not files:
            raise InputError(f"The folder {name_of(source)} holds no data files.")
        for file in files:
            found.setdefault(str(file.resolve()), str(file))
    return list(found.values())


def _files_in(folder: Path, own: Sequence[Path]) -> list[Path]:
    files = []
    for path in sorted(folder.iterdir(), key=_natural_order):
        if _NOT_DATA.search(path.name) or path.resolve() in own:
            continue
        if path.is_dir():
            files += [] if path.is_symlink() else _files_in(path, own)
        elif path.stat().st_size:
            files.append(path)
    return files


def _natural_order(path: Path) -> str:
    """part-2 comes before part-10, which matters because the later entity stands."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.name)
