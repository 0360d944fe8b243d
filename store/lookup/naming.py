"""A store's labels, as rankers get them."""

from propsuggest.core.naming import Naming
from propsuggest.core.terms import Term, property_of
from propsuggest.store.lookup.names import Names


class StoredNaming(Naming):
    def __init__(self, names: Names) -> None:
        self._names = names

    def label(self, term: Term) -> str:
        return self._names.label(term)

    def description(self, term: Term) -> str:
        return self._names.entity(super().label(term)).description

    def datatype(self, term: Term) -> str:
        return self._names.entity(f"P{property_of(term)}").datatype
