"""A build's sources, with the files of its folders, and what those leave out."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.text import some_of
from propsuggest.store.sources.streams import STDIN, Source, is_url, name_of

_NOT_DATA = re.compile(
    r"(?i)^(\.|~\$|propsuggest-shards-)|^(readme[^.]*|licen[cs]e(-\w+)?)(\.(txt|rst|html|pdf))?$"
    r"|(md5|sha1|sha256)sums?(\.txt)?$|\.(md|db|db-journal|sqlite|ini|building)$"
    # What fetched the data, and what Spark writes beside its parts.
    r"|\.(rq|py|sh|ipynb)$|^_(success|(common_)?metadata|(committed|started)_[0-9]+)$"
)
_MOST_LISTED = 50


class Listing:
    def __init__(self, own: Sequence[Path]) -> None:
        """`own` is what the build itself writes."""
        self._own = own
        self._left_out: dict[Path, str] = {}
        self._taken: set[Path] = set()

    def sources(self, given: Source | Iterable[Source]) -> list[str]:
        """Each source once, with a folder's files in order of name."""
        found: dict[str, str] = {}
        for source in [given] if isinstance(given, str | os.PathLike) else given:
            if source == STDIN or is_url(source):
                found[str(source)] = str(source)
                continue
            path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises on a name such as ~notes)
            if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a name that is too long)
                raise InputError(f"{name_of(source)} does not exist. Check the path.")
            if path.resolve() in self._own:
                raise UsageError(
                    f"{name_of(source)} is both a source and the store. Give --store another name."
                )
            files = self._files_in(path, path, {*path.resolve().parents}) if path.is_dir() else [path]
            if not files:
                raise InputError(
                    " ".join([f"The folder {name_of(source)} holds no data files.", *self.notes])
                )
            for file in files:
                found.setdefault(os.path.realpath(file), str(file))
        self._taken.update(map(Path, found))
        return list(found.values())

    @property
    def notes(self) -> list[str]:
        names = [name for path, name in self._left_out.items() if path not in self._taken]
        listed = some_of(names, _MOST_LISTED)
        return [f"Left out of the folder: {listed}. To read one, name it as a source."] if names else []

    def _files_in(self, folder: Path, top: Path, seen: set[Path]) -> list[Path]:
        """Links are followed, but to no folder twice, and to none above the one given."""
        seen.add(folder.resolve())
        files = []
        for path in sorted(folder.iterdir(), key=_natural_order):
            real = Path(os.path.realpath(path))
            if real in self._own:
                continue
            if _NOT_DATA.search(path.name) or real in seen or (path.is_file() and not path.stat().st_size):
                self._left_out[real] = name_of(path.relative_to(top))
            else:
                files += self._files_in(path, top, seen) if path.is_dir() else [path]
        return files


def _natural_order(path: Path) -> str:
    """part-2 comes before part-10, which matters because the later entity stands."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.name)
