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
    format: int = 1
    """Of the build. A migration adds tables, but only a rebuild fills them."""
    details: str = ""
    """A digest of what models learn from beyond `fingerprint`, such as the histories."""
    ordered: int = 0
    """Sampled items whose properties are kept in the order in which editors added them."""
    sorted_keys: int = 0
    """Sampled items that have no order because their source's keys were sorted."""
    statements: dict[str, int] = {}
    """How many have a qualifier, a reference and a unit, where any has."""
    constrained: int = 0
    """Properties whose entity gave constraints or classes."""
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

    @property
    def why_unordered(self) -> str:
        """Why items lack their order, and what to do about it."""
        if self.format < 2:
            return "This store is of format 1, which kept no order. Rebuild it from entity JSON with --force."
        if self.sorted_keys:
            return (
                f"The keys of {self.sorted_keys:,} items were sorted, as by `jq -S`, which loses their "
                "order. Build from JSON as the wiki wrote it."
            )
        return "Tables, triples and property sets have no order. Build a store from entity JSON."
