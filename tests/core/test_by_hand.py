"""A corpus small enough to work out on paper.

Supports: P31 5 (Q5 3, Q515 2), P21 3, P17 3, P569 2, P625 2, P18 2, P570 1.
"""

import pytest
from corpora import item, store_of

from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.protocols.leave_one_out import LeaveOneOut
from propsuggest.core.evaluation.protocols.reconstruction import Reconstruction
from propsuggest.core.evaluation.settings import Settings

ITEMS = [
    "P31=Q5 P21 P569 P570",
    "P31=Q5 P21 P569 P18",
    "P31=Q5 P21",
    "P31=Q515 P17 P625 P18",
    "P31=Q515 P17",
    "P17 P625",
]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return store_of(tmp_path_factory.mktemp("hand"), [item(text) for text in ITEMS])


# The item is {P31=Q5, P18}. Counts of each antecedent's rules:
#   P31 (of 5):    P21 3, P569 2, P17 2, P570 1, P625 1
#   P31=Q5 (of 3): P21 3, P569 2, P570 1
#   P18 (of 2):    P21 1, P569 1, P17 1, P625 1
@pytest.mark.parametrize(
    ("ranker", "expected"),
    [
        ("SN", [("P21", 4), ("P17", 3), ("P569", 3), ("P625", 2), ("P570", 1)]),
        ("SN_context", [("P21", 4, 2), ("P17", 3, 2), ("P569", 3, 2), ("P625", 2, 2), ("P570", 1, 1)]),
        ("SN_classified", [("P21", 4), ("P569", 3), ("P17", 1), ("P625", 1), ("P570", 1)]),
        (
            "SN_context_classified",
            [("P21", 4, 2), ("P569", 3, 2), ("P17", 1, 1), ("P625", 1, 1), ("P570", 1, 1)],
        ),
        ("AN", [("P21", 1.1), ("P17", 0.9), ("P569", 0.9), ("P625", 0.7), ("P570", 0.2)]),
        (
            "AN_context",
            [("P21", 1.1, 2), ("P17", 0.9, 2), ("P569", 0.9, 2), ("P625", 0.7, 2), ("P570", 0.2, 1)],
        ),
        ("WD", [("P21", 1.5), ("P569", 7 / 6), ("P17", 0.5), ("P625", 0.5), ("P570", 1 / 3)]),
        (
            "WD_context",
            [("P21", 1.5, 2), ("P569", 7 / 6, 2), ("P17", 0.5, 1), ("P625", 0.5, 1), ("P570", 1 / 3, 1)],
        ),
        ("popularity", [("P17", 0.5), ("P21", 0.5), ("P569", 1 / 3), ("P625", 1 / 3), ("P570", 1 / 6)]),
        ("Recoin", [("P21", 1), ("P569", 2 / 3), ("P570", 1 / 3)]),
        ("SchemaTree", [("P21", 1), ("P569", 1)]),
    ],
)
def test_ranking(store, ranker, expected):
    found = store.suggest(["P31=Q5", "P18"], ranker)[ranker]
    assert [(s.property, s.score, s.rules) for s in found] == [
        (prop, pytest.approx(score), *(rules or [None])) for prop, score, *rules in expected
    ]


def test_schematree_backs_off_to_two_halves(store):
    # No item has P21 and P625. P21 alone: P31 1, P569 2/3, P18 1/3, P570 1/3.
    # P625 alone: P17 1, P31 1/2, P18 1/2.
    found = store.suggest(["P21", "P625"], "SchemaTree")["SchemaTree"]
    expected = {"P31": 3 / 4, "P17": 1 / 2, "P18": 5 / 12, "P569": 1 / 3, "P570": 1 / 6}
    assert [(s.property, s.score) for s in found] == [(p, pytest.approx(v)) for p, v in expected.items()]


def test_an_empty_item_gets_the_most_frequent_properties(store):
    assert [s.property for s in store.suggest([], "WD_context", top=4)["WD_context"]] == [
        "P31",
        "P17",
        "P21",
        "P18",
    ]


def test_explanation_lists_the_rules_that_fired(store):
    reasons = store.explain(["P31=Q5", "P18"], "P569", "WD").reasons
    assert [(r.count, r.support, r.weight) for r in reasons] == [(2, 3, pytest.approx(2 / 3)), (1, 2, 0.5)]


def test_completeness(store):
    # Humans' commonest missing properties: P569 2/3, P18 1/3, P570 1/3.
    recoin = store.ranker(store.choose("Recoin")[0]).ranker
    assert recoin.completeness(store.names.item(["P31=Q5", "P21"])) == pytest.approx(1 - (4 / 3) / 5)


def test_reconstruction_measures(store):
    # Popularity's order is P31 P17 P21 P18 P569 P625 P570. Shown: P31. Hidden: P21, P569, P570. With k = 3:
    #   [P17 P21 P18] hit at 2 of 3 hidden; [P17 P18 P569] hit at 3 of 2 hidden; [P17 P18 P625] none.
    case = Case.hiding(1, (21, 31, 569, 570), [21, 569, 570])
    parts = (
        Reconstruction(store.corpus, Settings())
        .run(store.ranker(store.choose("popularity")[0]), [case])
        .parts
    )
    expected = {
        "precision@3": (1 / 3 + 1 / 3 + 0) / 3,
        "recall@3": (1 / 3 + 1 / 2 + 0) / 3,
        "mrr@3": (1 / 2 + 1 / 3 + 0) / 3,
        "reconstruction@3": 2 / 3,
        "recall@1": 0,
        "reconstruction@2": 1 / 3,
        # With k = 7 the lists have 6, 5 and 4 entries, and hits at (2, 4, 6), (3, 5) and (4).
        "precision@7": (3 / 6 + 2 / 5 + 1 / 4) / 3,
        "recall@7": 1,
        "mrr@7": (1 / 2 + 1 / 4 + 1 / 6 + 1 / 3 + 1 / 5 + 1 / 4) / 3,
        "first_hit_mrr@7": (1 / 2 + 1 / 3 + 1 / 4) / 3,
        "reconstruction@7": 1,
    }
    assert {name: parts[name][0] for name in expected} == pytest.approx(expected)


def test_leave_one_out_ranks(store):
    cases = [
        Case.hiding(1, (21, 31, 569), [569]),
        Case.hiding(2, (21, 31, 625), [625]),
        Case.hiding(3, (9, 21), [9]),
    ]
    parts = (
        LeaveOneOut(store.corpus, Settings()).run(store.ranker(store.choose("SchemaTree")[0]), cases).parts
    )
    assert parts["rank"].tolist() == [1, 500, 500]
