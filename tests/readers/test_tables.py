import csv
import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from building import ITEMS, WD, read, read_clean, rows, table, write
from hypothesis import given
from hypothesis import strategies as st

from propsuggest.core.errors import InputError
from propsuggest.store.readers.tables.table import WantedColumns, read_table
from propsuggest.store.sources import blocks

HEADER = ("item", "property", "value")
CSV = table(separator=",")


def saved(cells, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(cells)
    return text.getvalue()


def with_literal(literal):
    return [HEADER, *((item, prop, value or literal) for item, prop, value in rows())]


URLS = [(f"{WD}/entity/{i}", f"{WD}/prop/direct/{p}", v and f"{WD}/entity/{v}") for i, p, v in rows()]
FORMS = {
    "tsv": table(),
    "csv": CSV,
    "semicolons": table(separator=";"),
    "bars": table(separator="|"),
    "spaces": table(separator="   "),
    "padded": table(separator=" , "),
    "no header": table(header=None),
    "no header, two cells first": "Q1\tP569\n" + table(header=None),
    "lower case": CSV.lower(),
    "upper case": CSV.upper(),
    "subject, predicate, object": table(header=("Subject", "Predicate", "Object")),
    "other order, more columns": saved([(v, "x", p, i) for i, p, v in [HEADER, *rows()]]),
    "index column": saved([("", *HEADER), *((n, *row) for n, row in enumerate(rows()))]),
    "excel": "\ufeffsep=,\r\n" + CSV.replace("\n", ",,\r\n") + ",,,,\r\n",
    "old mac": CSV.replace("\n", "\r"),
    "title": "My statements, 2024,,\n\n" + CSV,
    "a title that names the columns": "Each item with property and value\n" + table(),
    "empty rows": CSV.replace("\n", "\n\n,,\n"),
    "comments": "# exported\n" + CSV + "# end\n",
    "fenced": f"```csv\n{CSV}```\n",
    "joined files": CSV + CSV,
    "joined excel files": f"\ufeff{CSV}\ufeff{CSV}",
    "ragged": table().replace("\t\n", "\n"),
    "no final newline": CSV.rstrip(),
    "all quoted": saved([HEADER, *rows()], quoting=csv.QUOTE_ALL),
    "all quoted tsv": saved([HEADER, *rows()], quoting=csv.QUOTE_ALL, delimiter="\t"),
    "lines in a cell": saved(with_literal('a, "b"\nQ7,P7,Q7\nc')),
    "lines in a tsv cell": saved(with_literal("a\nb"), delimiter="\t"),
    "stray quotes in tsv": "".join("\t".join(row) + "\n" for row in with_literal('"12 inch')),
    "quotes that pair up in tsv": table().replace("P569\t", 'P569\t"a', 1).replace("P18\t", 'P18\tb"'),
    "latin-1 values": saved(with_literal("Zoë")).encode("latin-1"),
    "query service csv": saved([HEADER, *URLS]),
    "query service tsv": "?item\t?p\t?o\n"
    + "".join(f"<{i}>\t<{p}>\t" + (f"<{v}>\n" if v else '"a \\"b"@en\n') for i, p, v in URLS),
    "kgtk from a spreadsheet": saved(
        [("node1", "label", "node2"), *rows()], quoting=csv.QUOTE_ALL, delimiter="\t"
    ),
    "prefixes": saved([HEADER, *((f"wd:{i}", f"wdt:{p}", v and f"wd:{v}") for i, p, v in rows())]),
    "kgtk": "id\tnode1\tlabel\tnode2\n"
    + "".join(f"e\t{i}\t{p}\t" + (v or '"Q7"') + "\n" for i, p, v in rows())
    + "e\tQ1-P31-1\tP580\t^2020\ne\tQ1\tlabel\t'a \"b'@en\n\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("block_bytes", [60, 1 << 20])
def test_every_form_gives_the_same_items(tmp_path, monkeypatch, form, block_bytes):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    assert read_clean(write(tmp_path / "table", FORMS[form])) == ITEMS


def parquet(columns, **options):
    sink = io.BytesIO()
    pq.write_table(pa.table(columns), sink, **options)
    return sink.getvalue()


TEXT = {name: [row[n] or None for row in rows()] for n, name in enumerate(HEADER)}


@pytest.mark.parametrize(
    "content",
    [
        parquet(TEXT, row_group_size=2),
        gzip.compress(parquet(TEXT)),
        parquet({name.title(): pa.array(cells).dictionary_encode() for name, cells in TEXT.items()}),
        parquet({name: [cell and int(cell[1:]) for cell in cells] for name, cells in TEXT.items()}),
    ],
    ids=["text", "gzipped", "categories", "numbers"],
)
def test_parquet(tmp_path, content):
    assert read_clean(write(tmp_path / "table", content)) == ITEMS


def test_a_table_with_no_values(tmp_path):
    assert read_clean(write(tmp_path / "t", "item,property\nQ1,P31\nQ1,P18\n")) == {"Q1": {"P31", "P18"}}


def test_deprecated_rows_and_other_subjects_do_not_count(tmp_path):
    text = "item,property,value,rank\nQ1,P31,Q5,Deprecated\nQ1,P18,,normal\nP9,P31,Q5,\nQ1,rdfs:label,x,\n"
    items, (parsed,) = read(write(tmp_path / "t", text))
    assert items == {"Q1": {"P18"}}
    assert parsed.skipped == {
        "rows that are not about an item": 1,
        "rows whose predicate is not a property": 1,
    }


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Douglas Adams,P31,Q5", "'Douglas Adams' is not an item id"),
        ("#N/A,P31,Q5", "'#N/A' is not an item id"),
        ("#REF!,P31,Q5", "'#REF!' is not an item id"),
        (",P31,Q5", "'' is not an item id"),
        ("Q4,instance of,Q5", "'instance of' is not a property id"),
        ("Q4,P31,human", "'human' is not an item id"),
        ("Q4,P31,Q5|Q6", "'Q5|Q6' is not an item id"),
        ("Q4,P31,wd:Q5 wd:Q6", "is not an item id"),
        ("Q4,P31,Q5,Q6", "4 cells"),
        ('Q4,P18,"open', "not closed"),
        ("Q4;P31;Q5", "is not an item id"),
    ],
)
def test_a_row_that_would_be_misread_is_broken(tmp_path, row, reason):
    items, (parsed,) = read(write(tmp_path / "t", CSV.replace("\n", f"\n\n{row}\n", 1)))
    assert (items, parsed.broken, parsed.first_broken.line) == (ITEMS, 1, 2)
    assert reason in parsed.first_broken.reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table(header=("item", "property", "thing")), "'thing' holds items"),
        (parquet({"item": ["Q1"], "property": ["P31"], "thing": ["Q5"]}), "'thing' holds items"),
        (table(header=("a", "b", "c")), "Name the columns item, property, value"),
        (table(header=("item", "property", "Item")), "two columns called"),
        (table().encode("utf-16"), "not UTF-8"),
        (parquet(TEXT)[:-20], "cut-off Parquet"),
        (parquet({"a": [1]}), "needs item and property"),
        ('<mediawiki xmlns="x">', "XML export. Use the JSON dump"),
        ("<!DOCTYPE html>", "web page"),
        ("@prefix wd: <x> . wd:Q1 wdt:P31 wd:Q5 .", "not valid Turtle.*wdt: has not been declared"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        ("", "is empty"),
        ('"a"b' + " " * 60_000 + 'c"', "starts with"),
        ("Dear diary", "starts with 'Dear diary'"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path / "t", content))


@given(
    st.lists(st.lists(st.text('ab ,;"\n', max_size=6).map(str.strip), min_size=2, max_size=2), max_size=6),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path, cells, separator, quoting):
    path = write(tmp_path / "t", saved([["One", "Two"], *cells], delimiter=separator, quoting=quoting))
    found = [row for _, row in read_table(path, WantedColumns({"one": (), "two": ()}))]
    assert found == [row for row in cells if any(row)]
