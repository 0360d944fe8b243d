import gzip

import pytest
from building import dump, labels_of
from commands import call

from propsuggest.core.errors import InputError
from propsuggest.store.ingest.pipeline import build


@pytest.mark.parametrize(
    ("name", "items", "properties"),
    [
        ("statements.tsv.gz", 30_815, 2525),
        ("property-sets.tsv.gz", 72_082, 3500),
        ("dumps/2014-five-entities.json", 2, 13),
        ("dumps/2015-head.json.gz", 542, 591),
        ("dumps/2015-head.json.bz2", 542, 591),
        ("dumps/2019-head.json.bz2", 100, 386),
        ("dumps/2019-edited-items.json.bz2", 572, 364),
        ("dumps/2018-truthy-head.nt.gz", 2, 162),
        ("dumps/kgtk-castles.tsv.gz", 1043, 320),
        ("api/entitydata-Q42.json", 1, 293),
        ("api/wbgetentities-mixed.json", 1, 58),
    ],
)
def test_published_files(real_data, store, name, items, properties):
    summary = build(real_data / "wikidata" / name, store)
    assert (summary.items, summary.properties, summary.wikidata) == (items, properties, True)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dumps/truthy-properties-cut-off.nt.gz", "cut off"),
        ("dumps/2020-xml-export.xml.bz2", "XML export"),
        ("dumps/2023-commons-mediainfo.json.bz2", "no items.*MediaInfo"),
        ("api/wbgetentities-missing.json", "no items.*missing"),
        ("api/wbgetentities-error.json", "no items.*Could not find"),
        ("api/lexeme.json", "no items.*lexemes"),
    ],
)
def test_published_files_with_no_items(real_data, store, name, cause):
    with pytest.raises(InputError, match=cause):
        build(real_data / "wikidata" / name, store)


def test_labels_from_a_cut_off_dump(real_data, built, store):
    labels = real_data / "wikidata/dumps/truthy-properties-cut-off.nt.gz"
    summary = built(dump(), labels=labels, language="de", allow_partial=True)
    assert (labels_of(store)["P19"], summary.partial) == ("Geburtsort", False)


@pytest.mark.parametrize("date", ["2015-10-05", "2016-05-23"])
def test_wikidatas_own_rule_tables(real_data, store, date):
    table = real_data / f"wikidata/propertypairs/{date}.csv.gz"
    build(table, store)
    exported = call("export", "rules", "--store", store, "--output", "-").out
    assert set(exported.splitlines()) == set(gzip.decompress(table.read_bytes()).decode().splitlines())
    for term in ("P31=Q5", "instance of=human") if date == "2015-10-05" else ():
        top = call("suggest", term, "--store", store, "--ranker", "WD", "--top", 3, "--format", "json").json[
            "WD"
        ]
        found = [(one["property"], round(one["score"], 4)) for one in top]
        assert found == [("P21", 0.9406), ("P735", 0.7213), ("P569", 0.6813)]
