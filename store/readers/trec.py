"""A TREC run: for each query, the properties that a system ranked."""

from collections import defaultdict
from math import isnan

from propsuggest.core.errors import InputError
from propsuggest.core.terms import MAX_PROPERTY, parse_term
from propsuggest.core.text import some_of
from propsuggest.store.sources.streams import Source, name_of, read_lines

NOTHING = "none"
"""Stands in an empty list. trec_eval and ranx would leave its query out of the mean, or refuse the file."""
_LAYOUT = "Write each line as CASE Q0 PROPERTY RANK SCORE TAG, such as: 5e1f03ab-1 Q0 P569 1 0.93 mine"
_QUOTED = 80

_Entry = tuple[float, float, int]
"""The score negated, the rank and the property."""


def read_run(source: Source) -> dict[str, list[int]]:
    """Scores order a list, as in trec_eval. Ranks break their ties, and then the order of the lines does."""
    entries: dict[str, list[_Entry]] = defaultdict(list)
    for number, line in enumerate(read_lines(source), 1):
        if fields := line.split():
            try:
                entries[fields[0]].append(_entry(fields))
            except ValueError as error:
                raise InputError(
                    f"Line {number:,} of {name_of(source)} {error}: {line.strip()[:_QUOTED]!r}. {_LAYOUT}"
                ) from None
    if not entries:
        raise InputError(f"{name_of(source)} is empty. {_LAYOUT}")
    if repeated := [query for query, listed in entries.items() if _repeats(listed)]:
        raise InputError(
            f"{name_of(source)} has repeated cases: {some_of(repeated)}. "
            "Give each case one list, with each property and each rank once."
        )
    return {
        query: [prop for *_, prop in sorted(listed, key=lambda entry: entry[:2]) if prop]
        for query, listed in entries.items()
    }


def _entry(fields: list[str]) -> _Entry:
    if len(fields) < 6:
        raise ValueError("does not have six fields")
    prop = 0 if fields[2].lower() == NOTHING else parse_term(fields[2])
    if prop is None or prop > MAX_PROPERTY:
        raise ValueError("has no property id as its third field")
    try:
        rank, score = float(fields[3]), float(fields[4])
    except ValueError:
        raise ValueError("has a rank or a score that is not a number") from None
    if isnan(rank) or isnan(score):
        raise ValueError("has NaN as a rank or a score")
    return -score, rank, prop


def _repeats(listed: list[_Entry]) -> bool:
    """Tied properties may share a rank, and some programs write one rank throughout."""
    ranks, places = {rank for _, rank, _ in listed}, {entry[:2] for entry in listed}
    return len({prop for *_, prop in listed}) < len(listed) or 1 < len(ranks) < len(places)
