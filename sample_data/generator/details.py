"""Give an item's statements their qualifiers and references."""

from collections.abc import Iterator
from dataclasses import replace

from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.population import Item
from propsuggest.sample_data.generator.recipes import THIS_YEAR, Condition, Rule, load_toml
from propsuggest.sample_data.generator.snaks import Json, Snaks
from propsuggest.sample_data.generator.statements import Statements, chance_for
from propsuggest.sample_data.generator.vocabulary import Lexicon

# Whoever details one statement of an item does most of its others too, but not all.
THOROUGHNESS = 0.85


class SnakRule(Rule, frozen=True):
    """A rule for one qualifier, or for one property of a reference."""

    same: str | None = None
    after: str | None = None
    counts: tuple[str, ...] = ()


class Detail(Condition, frozen=True, kw_only=True):
    """Snaks that go together, and the statements that get them."""

    on: tuple[str, ...]
    of: tuple[str, ...] = ()
    snaks: dict[str, float | str | SnakRule | list[SnakRule]]

    def rules(self) -> Iterator[tuple[str, SnakRule]]:
        for name, entry in self.snaks.items():
            if isinstance(entry, float):
                yield name, SnakRule(chance=entry)
            elif isinstance(entry, str):
                yield name, SnakRule(values=(entry,))
            else:
                yield from ((name, rule) for rule in (entry if isinstance(entry, list) else [entry]))


def load_details(name: str) -> list[Detail]:
    return load_toml(f"{name}.toml", dict[str, list[Detail]])["detail"]


def _year(snak: Json) -> int | None:
    dated = snak["datatype"] == "time" and "datavalue" in snak
    return int(snak["datavalue"]["value"]["time"][:5]) if dated else None


class Details:
    def __init__(self, vocabulary: Lexicon, snaks: Snaks, rng: Draws) -> None:
        self._items = vocabulary.items
        self._snaks = snaks
        self._rng = rng
        self._qualifiers = load_details("qualifiers")
        self._references = load_details("references")

    def add(self, item: Item, statements: Statements, facts: set[str]) -> None:
        deaths = (_year(statement["mainsnak"]) for statement in statements.get("date of death", ()))
        last_year = min(filter(None, deaths), default=THIS_YEAR)
        for statement, snaks in self._drawn(self._qualifiers, item, statements, facts, last_year):
            qualifiers = statement.get("qualifiers", {}) | snaks
            statement |= {"qualifiers": qualifiers, "qualifiers-order": list(qualifiers)}
        for statement, snaks in self._drawn(self._references, item, statements, facts, THIS_YEAR):
            statement.setdefault("references", []).append({"snaks": snaks, "snaks-order": list(snaks)})

    def _drawn(
        self, details: list[Detail], item: Item, statements: Statements, facts: set[str], last_year: int
    ) -> Iterator[tuple[Json, dict[str, list[Json]]]]:
        for detail in details:
            if statements.keys().isdisjoint(detail.on) or not detail.holds(item.country, item.year, facts):
                continue
            if self._rng.uniform() >= chance_for(item.notability, detail.chance):
                continue
            for statement in (one for name in detail.on for one in statements.get(name, ())):
                if not self._fits(detail, statement) or self._rng.uniform() >= THOROUGHNESS:
                    continue
                if snaks := self._group(detail, statement, item, statements, facts, last_year):
                    yield statement, snaks

    def _fits(self, detail: Detail, statement: Json) -> bool:
        if "datavalue" not in statement["mainsnak"]:
            return False
        value = statement["mainsnak"]["datavalue"]["value"]
        return not detail.of or any(value["id"] == self._items[label] for label in detail.of)

    def _group(
        self,
        detail: Detail,
        statement: Json,
        item: Item,
        statements: Statements,
        facts: set[str],
        last_year: int,
    ) -> dict[str, list[Json]]:
        group: dict[str, Json] = {}
        for name, rule in detail.rules():
            if name in group or not rule.holds(item.country, item.year, facts | group.keys()):
                continue
            if self._rng.uniform() >= rule.chance:
                continue
            snak = self._snak(name, rule, statement, item, statements, group)
            if snak and (_year(snak) or 0) <= last_year:
                group[name] = snak
        return {snak["property"]: [snak] for snak in group.values()}

    def _snak(
        self,
        name: str,
        rule: SnakRule,
        statement: Json,
        item: Item,
        statements: Statements,
        group: dict[str, Json],
    ) -> Json | None:
        if rule.same:
            if rule.same not in statements:
                return None
            return self._snaks.renamed(statements[rule.same][0]["mainsnak"], name)
        if rule.counts:
            series = [one for counted in rule.counts for one in statements.get(counted, ())]
            rule = SnakRule(values=(str(series.index(statement) + 1),))
        if rule.after:
            year = _year(group[rule.after]) if rule.after in group else None
            if year is None:
                return None
            item = replace(item, year=year)
        # Editors seldom know such dates to the day, however notable the item.
        return self._snaks.draw(replace(item, notability=0), name, rule)[0]
