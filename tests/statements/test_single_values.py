import pytest
from statement_data import built, entities
from wiki_data import constrained

from propsuggest.core.errors import StoreError
from propsuggest.store import build_store, open_store
from propsuggest.store.reports.held_back import held_text


def test_a_second_value_is_held_back_where_one_is_allowed(tmp_path):
    store = built(tmp_path, [*entities(), constrained("P19", ("Q19474404", {"P2303": ["Q1001"]}))])
    completions = store.completions

    def offered(prop, item, **options):
        question = completions.question("value", prop, item=item)
        return completions.offer(question, completions.choose("value", "frequency"), **options)["frequency"]

    suggestions, held = offered("P19", "Q1000")
    assert not suggestions and len(held) == 7
    assert held_text(held, store.names).startswith("not an allowed second value of “place of birth”: City 5")
    assert len(offered("P19", "Q1000", all=True).suggestions) == 7
    for spared in (offered("P19", "Q1001"), offered("P19", "Q2000"), offered("P27", "Q1000")):
        assert spared.suggestions and not spared.held


@pytest.mark.parametrize(
    ("target", "ranker", "source"),
    [("unit", None, "entity JSON"), ("qualifier", "context", "entity JSON"), ("value", None, "a dump or")],
)
def test_a_rule_table_names_a_source_that_has_the_target(tmp_path, target, ranker, source):
    table = tmp_path / "pairs.csv"
    table.write_text("pid1,qid1,pid2,count,probability,context\n39,,27,5,0.5,item\n39,,580,5,0.5,qualifier\n")
    build_store(table, tmp_path / "rules.db")
    with pytest.raises(StoreError, match=f"rules only. Build a store from {source}") as raised:
        open_store(tmp_path / "rules.db").complete(target, "P39", (), ranker)
    assert "property sets" not in str(raised.value)
