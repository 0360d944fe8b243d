"""The items to review: from files, by id, or the store's own."""

import os
from collections.abc import Iterator, Sequence

from propsuggest.core.editing.births import DATE_OF_BIRTH, birth_year, dated
from propsuggest.core.errors import UsageError
from propsuggest.core.progress import Progress, Update
from propsuggest.core.terms import parse_id
from propsuggest.core.text import some_of
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.review.request import ReviewOptions
from propsuggest.store.sources.streams import Source

_ITEMS_AT_ONCE = 4096
MOST_FETCHED = 20_000
"""400 requests. For more, a dump is kinder to the wiki."""
_NAMED = 5


def gather(
    store: Contents, sources: Sequence[Source], request: ReviewOptions, notes: list[str], progress: Progress
) -> Iterator[list[StoredItem]]:
    """In batches. A source is an item's id or page, or else a file, a folder, a URL or "-"."""
    if not sources:
        yield from _stored(store, store.corpus.sample.ids.tolist(), [], progress)
        return
    ids = [None if os.path.lexists(source) else parse_id(os.fspath(source), "Q") for source in sources]
    listed = list(filter(None, ids))
    if paths := [source for source, number in zip(sources, ids, strict=True) if not number]:
        from propsuggest.store.ingest.listing import Listing
        from propsuggest.store.readers.parsed import Wanted
        from propsuggest.store.review.files import Files

        wanted = Wanted(store.corpus.classifiers, store.summary.language)
        files = Files(wanted, request.skip_broken, request.allow_partial, progress)
        listing = Listing([])
        yield from (_filled(store, batch) for batch in files.items(listing.sources(paths)))
        listed += files.listed
        notes += [*listing.notes, *files.notes]
    listed = list(dict.fromkeys(listed))
    unknown = listed if store.summary.numbered else []
    if not store.summary.numbered:
        yield from _stored(store, listed, unknown, progress)
    if unknown and store.wiki:
        absent: list[int] = []
        yield from _fetched(store, unknown, absent, progress)
        notes += [f"{store.wiki.name} does not have {_some(absent)}."] if absent else []
    elif unknown:
        notes.append(f"This store does not hold {_some(unknown)}. --wiki URL fetches such items.")


def _filled(store: Contents, items: list[StoredItem]) -> list[StoredItem]:
    """A table may lack the label or the year of birth that the store knows."""

    def lacks(item: StoredItem) -> bool:
        undated = birth_year(item.terms) is None and DATE_OF_BIRTH in item.terms
        return item.id[0] == "Q" and (item.label == item.id or undated)

    def fill(item: StoredItem, stored: StoredItem) -> StoredItem:
        terms = dated(item.terms, birth_year(item.terms) or birth_year(stored.terms))
        return item._replace(label=stored.label if item.label == item.id else item.label, terms=terms)

    known = {} if store.summary.numbered else store.items.many([i.number for i in items if lacks(i)])
    return [fill(item, known[item.number]) if item.number in known else item for item in items]


def _stored(
    store: Contents, numbers: list[int], unknown: list[int], progress: Progress
) -> Iterator[list[StoredItem]]:
    for start in range(0, len(numbers), _ITEMS_AT_ONCE):
        if start:
            progress(Update("Reviewing", start, len(numbers), "items"))
        batch = numbers[start : start + _ITEMS_AT_ONCE]
        found = store.items.many(batch)
        unknown += [number for number in batch if number not in found]
        yield list(found.values())


def _fetched(
    store: Contents, numbers: list[int], absent: list[int], progress: Progress
) -> Iterator[list[StoredItem]]:
    assert store.wiki
    if len(numbers) > MOST_FETCHED:
        raise UsageError(
            f"{len(numbers):,} items would be fetched, and the limit is {MOST_FETCHED:,}. "
            "Split the list, or review a dump."
        )
    found: set[int] = set()
    for items in store.wiki.items(numbers, store.summary.language):
        found |= items.keys()
        progress(Update(f"Fetching from {store.wiki.name}", len(found), len(numbers), "items"))
        yield list(items.values())
    absent += [number for number in numbers if number not in found]


def _some(numbers: list[int]) -> str:
    return some_of([f"Q{number}" for number in numbers], _NAMED)
