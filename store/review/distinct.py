"""Counting distinct items in little memory."""

_PAGE_BITS = 12


class Distinct:
    """A bit for each id, in pages: all of Wikidata takes about 25 MB."""

    def __init__(self) -> None:
        self._pages: dict[tuple[str, int], int] = {}

    def add(self, item_id: str, number: int) -> None:
        page = item_id[0], number >> _PAGE_BITS
        self._pages[page] = self._pages.get(page, 0) | 1 << number % (1 << _PAGE_BITS)

    def __len__(self) -> int:
        return sum(bits.bit_count() for bits in self._pages.values())
