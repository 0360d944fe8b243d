"""What a build found, kept in the store and shown by `info`."""

import msgspec


class Summary(msgspec.Struct, kw_only=True, frozen=True):
    build_id: str
    """New at every build."""
    fingerprint: str
    """A digest of the counts, sets and sample: equal for equal corpora."""
    sources: list[str]
    items: int | None
    """Items with a statement; None for a store that has rules only."""
    properties: int
    """Properties that some item uses."""
    classes: int
    rules: int
    sets: int
    sample: int
    classifiers: list[str]
    """The classifying properties, as ids."""
    sizes: dict[int, int] = {}
    """How many items have each number of properties."""
    values: int = 0
    """Distinct items that are the value of some statement: the paper's distinct objects."""
    skipped: dict[str, int] = {}
    """What was left out, by reason."""
    notes: list[str] = []
    language: str = "en"
    wikidata: bool = True
    """False for another Wikibase, whose ids mean other things."""
    numbered: bool = False
    """The items had no ids, so the sample's ids are not entities."""
    synthetic: bool = False
    partial: bool = False
    pruned: bool = False
    parsed: int = 0
    """Entities, or runs of rows about one item, that the build parsed itself."""
    resumed: int = 0
    """Those that it took from the checkpoint of an interrupted build."""
    seconds: float = 0

    @property
    def caveats(self) -> list[str]:
        """The words that go beside this store's figures wherever they appear."""
        return [mark for mark in ("synthetic", "partial", "pruned") if getattr(self, mark)]
