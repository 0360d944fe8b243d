"""The order of each item's properties could be an editing history."""

from collections import Counter, defaultdict
from statistics import fmean

import pytest


@pytest.fixture(scope="module")
def histories(entities):
    return [list(entity["claims"]) for entity in entities]


def hit_rate(histories, guess):
    return fmean(fmean(guess(order[:k]) == order[k] for k in range(1, len(order))) for order in histories)


def test_the_class_comes_early_but_not_always_first(histories):
    places = [order.index("P31") for order in histories if "P31" in order and len(order) >= 4]
    assert 0.35 < fmean(place == 0 for place in places) < 0.7
    assert 0.75 < fmean(place < 3 for place in places) < 0.95


def test_identifiers_come_late_but_some_items_begin_with_one(histories, property_rows):
    identifiers = {row["id"] for row in property_rows if row["datatype"] == "external-id"}
    places = defaultdict(list)
    for order in histories:
        for place, id_ in enumerate(order):
            places[id_ in identifiers].append((place + 0.5) / len(order))
    assert fmean(places[True]) > fmean(places[False]) + 0.2
    assert 0.03 < fmean(order[0] in identifiers for order in histories if order) < 0.25


@pytest.mark.parametrize(("first", "second"), [("P569", "P570"), ("P735", "P734"), ("P2048", "P2049")])
def test_related_properties_mostly_come_in_a_run(histories, first, second):
    gaps = [order.index(second) - order.index(first) for order in histories if {first, second} <= set(order)]
    assert 0.5 < fmean(gap == 1 for gap in gaps) < 0.97


def test_a_class_has_no_one_order(histories):
    basics = {"P31", "P21", "P569", "P106", "P27"}
    orders = Counter(
        tuple(id_ for id_ in order if id_ in basics) for order in histories if basics <= set(order)
    )
    assert len(orders) > 30
    assert max(orders.values()) < orders.total() / 3


def test_counting_what_came_next_beats_counting_what_goes_together(histories):
    after_set, after, beside = defaultdict(Counter), defaultdict(Counter), defaultdict(Counter)
    for order in (order for index, order in enumerate(histories) if index % 40):
        for k, id_ in enumerate(order):
            after_set[frozenset(order[:k])][id_] += 1
            after[id_].update(order[k + 1 : k + 2])
            beside[id_].update(order)

    confidences = {
        id_: {other: count / counts[id_] for other, count in counts.most_common(60)}
        for id_, counts in beside.items()
    }

    def by_rules(shown):
        scores = Counter()
        for id_ in shown:
            scores.update(confidences[id_])
        return max(scores.keys() - shown, key=lambda id_: (scores[id_], id_))

    def by_histories(shown):
        counts = after_set.get(frozenset(shown)) or after[shown[-1]]
        return next((id_ for id_, _ in counts.most_common() if id_ not in shown), None)

    held_out = [order for order in histories[::40] if len(order) >= 4]
    rules, counted = hit_rate(held_out, by_rules), hit_rate(held_out, by_histories)
    assert 0.2 < rules < 0.5
    assert max(0.4, rules + 0.08) < counted < 0.7
