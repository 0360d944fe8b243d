"""The item on the Explore screen, and the ways in which it changes."""

from collections.abc import Iterable

from msgspec.structs import replace

from propsuggest.core.editing.births import DATE_OF_BIRTH, birth_year, year_in
from propsuggest.core.editing.writing import Written
from propsuggest.core.terms import Term, properties_of, property_of, value_of
from propsuggest.store.experiments.side_by_side import Example
from propsuggest.store.lookup.items import StoredItem
from propsuggest.tui.state.preferences import Draft

_EDITED = ", edited"


def item_title(item: StoredItem) -> str:
    return item.id if item.label == item.id else f"{item.label} ({item.id})"


def of_terms(terms: Iterable[Term], title: str, number: int = 0, born: int | None = None) -> Draft:
    """A property with a value needs no chip of its own."""
    given = dict.fromkeys(terms)
    valued = {property_of(term) for term in given if value_of(term)}
    kept = tuple(term for term in given if term not in valued)
    return Draft(kept, title, number=number, born=born if DATE_OF_BIRTH in given else None)


def of_item(item: StoredItem, classifiers: tuple[int, ...]) -> Draft:
    """With too many chips the last stay in view, so classes go last, after old and well-known values."""
    terms = sorted(
        item.terms, key=lambda term: (property_of(term) in classifiers, value_of(term) > 0, -value_of(term))
    )
    return of_terms(terms, item_title(item), item.number, birth_year(item.terms))


def of_example(example: Example) -> Draft:
    if example.source is None:
        return Draft(example.terms, "Example: terms that often go together", example=True)
    whole = len(properties_of(example.source.terms))
    title = f"Example: {item_title(example.source)}, {len(example.terms)} of its {whole} properties"
    born = birth_year(example.source.terms) if DATE_OF_BIRTH in example.terms else None
    return Draft(example.terms, title, example=True, number=example.source.number, born=born)


def changed(draft: Draft, terms: Iterable[Term], born: int | None = None) -> Draft:
    """An example that is edited becomes the user's own item. A statement goes when its term does."""
    born = draft.born if born is None else born
    if draft.example or draft.title == Draft().title:
        edited = of_terms(terms, Draft().title, born=born)
    else:
        edited = of_terms(terms, draft.title.removesuffix(_EDITED) + _EDITED, draft.number, born)
    gone = {*draft.item} - {*edited.item}
    kept = (each for each in draft.statements if each.subject != draft.subject or each.term not in gone)
    return replace(edited, statements=tuple(kept), unnamed=draft.unnamed)


def completed(draft: Draft, statement: Written) -> Draft:
    """A statement with no value adds its property, and nothing to export."""
    main = statement.main
    born = year_in(main.value) if main.property == DATE_OF_BIRTH else None
    edited = changed(draft, [*draft.terms, statement.term], born)
    return replace(edited, statements=(*edited.statements, statement)) if main.value else edited


def following(draft: Draft, other: Draft) -> Draft:
    """Another item, to which the statements completed so far are carried along."""
    unnamed = min((each.subject for each in draft.statements if each.subject < 0), default=0) - 1
    return replace(other, statements=draft.statements, unnamed=unnamed)
