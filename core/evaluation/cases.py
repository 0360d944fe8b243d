"""What is shown and hidden of a test item."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.items import scramble
from propsuggest.core.terms import MAX_PROPERTY, Item, properties_of


@dataclass(frozen=True)
class Case:
    id: int
    shown: Item
    hidden: dict[int, Item]
    """Each hidden property, with the terms that come back with it."""

    @classmethod
    def hiding(cls, item_id: int, item: Item, properties: list[int]) -> "Case":
        """A value is visible only while its property is."""
        hidden: dict[int, Item] = dict.fromkeys(properties, ())
        shown = []
        for term in item:
            if term & MAX_PROPERTY in hidden:
                hidden[term & MAX_PROPERTY] += (term,)
            else:
                shown.append(term)
        return cls(item_id, tuple(shown), hidden)


def shuffled_properties(item_id: int, item: Item, seed: int) -> list[int]:
    """An order that depends on the item and the seed alone, so one case can be made again without its run."""
    properties = np.array(properties_of(item))
    order: list[int] = properties[np.argsort(scramble(properties, item_id + (seed << 34)))].tolist()
    return order
