import pytest
from building import dump, query, read, rules_of, write
from commands import call

from propsuggest.core.errors import InputError

PAIRS = """pid1,qid1,pid2,count,probability,context
31,5,21,90,0.9,item
31,5,569,70,0.7,item
31,515,18,10,0.5,item
21,,31,95,0.95,item
21,,569,30,0.3,item
21,,500000,2,0.02,item
31,,580,3,0.3333333333333333,qualifier
21,,21,1,0.25,reference
"""


def test_what_a_rule_table_becomes(built, store):
    summary = built(PAIRS, wikidata=None)
    assert (summary.items, summary.caveats, summary.classifiers) == (None, ["pruned"], ["P31"])
    assert {(a, b): n for (a, b), n in rules_of(store).items() if "=" not in a} == {
        ("P21", "P31"): 95,
        ("P21", "P569"): 30,
        ("P21", "P500000"): 2,
        ("P31", "P21"): 95,
    }
    supports = query(store, "SELECT * FROM antecedents WHERE property IN (21, 31)")
    assert supports == [(21, 0, 100, 0), (31, 0, 120, 1), (31, 5, 100, 0), (31, 515, 20, 0)]
    assert query(store, "SELECT id FROM labels WHERE possibly_deleted") == [("P500000",)]
    top = call("suggest", "instance of=human", "--store", store, "--ranker", "WD", "--format", "json").json[
        "WD"
    ]
    assert [(one["property"], one["score"]) for one in top] == [("P21", 0.9), ("P569", 0.7)]
    refusal = call("evaluate", "--store", store)
    assert (refusal.status, "rules" in refusal.err) == (1, True)


def test_an_imported_table_goes_out_as_it_came_in(built, store, tmp_path):
    built(PAIRS)
    assert call("export", "rules", "--store", store, "--output", tmp_path / "out.csv").status == 0
    assert (tmp_path / "out.csv").read_text() == PAIRS


def test_counted_rules_go_out_as_wikidatas_builder_writes_them(built, store):
    built(dump())
    lines = call(
        "export", "rules", "--store", store, "--output", "-", "--min-probability", 0.5
    ).out.splitlines()
    assert lines == [
        "pid1,qid1,pid2,count,probability,context",
        "18,,279,1,1.0,item",
        "21,,31,1,1.0,item",
        "21,,569,1,1.0,item",
        "31,5,569,2,1.0,item",
        "31,215627,569,1,1.0,item",
        "31,215627,570,1,1.0,item",
        "279,5,18,1,1.0,item",
        "569,,31,2,1.0,item",
        "570,,31,1,1.0,item",
        "570,,569,1,1.0,item",
    ]
    assert call("export", "rules", "--store", store, "--output", store).status == 2
    assert call("export", "rules", "--store", store, "--output", "-", "--min-probability", 5).status == 2


@pytest.mark.parametrize(
    "text",
    [
        PAIRS.replace(",", ";").replace(".", ",").upper(),
        PAIRS.replace(",,", ",NULL,").replace(",", "\t"),
        PAIRS.replace(",5,", ",5.0,"),
        PAIRS.partition("\n")[2],
    ],
    ids=["decimal commas", "from MySQL", "from pandas", "no header"],
)
def test_rule_tables_as_people_save_them(tmp_path, text):
    (clean,), (other,) = (read(write(tmp_path / "pairs", content))[1] for content in (PAIRS, text))
    assert (other.broken, other.tables["pairs"]) == (0, clean.tables["pairs"])


@pytest.mark.parametrize(
    "row", ["21,,18,1,0,item", "21,,18,1,1.5,item", "21,,x,1,1,item", "21,,18,1,1,other"]
)
def test_an_impossible_row_is_refused(built, row):
    with pytest.raises(InputError, match="line 10"):
        built(f"{PAIRS}{row}\n")
