import pytest
from building import WD, dump, entity, query

from propsuggest.core.editing.births import year_in

DATES = {
    "1990": 1990,
    "1990-03-11": 1990,
    "+00000001990-03-11T00:00:00Z": 1990,
    "^1990-03-11T00:00:00Z/11": 1990,
    "-0427-01-01T00:00:00Z": -427,
    "11/3/1990": 1990,
    "11.03.1990": 1990,
    "11 March 1990": 1990,
    "March 11, 1990": 1990,
    "31st January 1990": 1990,
    "März 1990": 1990,
    "3/1990": 1990,
    "476": 476,
    "-44-03-15": -44,
    "11/3/90": None,
    "11-3-90": None,
    "428 BC": None,
    "32,943": None,
    "32943": 1990,
    "7306": 1920,
    "t1990": None,
    "": None,
}
DATE_TIME = "<http://www.w3.org/2001/XMLSchema#dateTime>"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("item\tproperty\tvalue\n", "Q{}\tP569\t{}\n"),
        ("node1\tlabel\tnode2\n", "Q{}\tP569\t{}\n"),
        ("", f'<{WD}/entity/Q{{}}> <{WD}/prop/direct/P569> "{{}}"^^{DATE_TIME} .\n'),
    ],
    ids=["table", "kgtk", "triples"],
)
def test_dates_give_years_of_birth(built, store, header, row):
    built(header + "".join(row.format(number, date) for number, date in enumerate(DATES, 1)))
    years = [(number, year) for number, year in enumerate(DATES.values(), 1) if year]
    assert query(store, "SELECT * FROM sample_births") == years


def test_a_date_in_a_table_leaves_an_entitys_history_alone(built, store):
    one = entity("Q1", {"P569", "P18", "P570"})
    one["claims"] = {prop: one["claims"][prop] for prop in ("P569", "P18", "P570")}
    rows = "item,property,value,rank\nQ1,P569,1950,\nQ1,P569,1940,\nQ1,P569,1999,deprecated\n"
    assert built(dump([one]), rows).ordered == 1
    assert query(store, "SELECT * FROM sample_births") == [(1, 1950)]


def test_a_typed_date_gives_the_same_year_but_is_no_count_of_days():
    years = DATES | {"32943": None, "7306": 7306, "90": 90, "+90": 90, "+1990-01-31T00:00:00Z/11/J": 1990}
    assert {date: year_in(date) for date in years} == years
