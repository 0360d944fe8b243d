import pytest
from hypothesis import given
from hypothesis import strategies as st

from propsuggest.core.editing.writing import Snak, Written, spelled
from propsuggest.core.errors import UsageError
from propsuggest.store.exports.quickstatements import quickstatements


@pytest.mark.parametrize(
    ("datatype", "typed", "written"),
    [
        ("time", "1990", "+1990-00-00T00:00:00Z/9"),
        ("time", "800-1-2", "+0800-01-02T00:00:00Z/11"),
        ("time", "-44-03", "-0044-03-00T00:00:00Z/10"),
        ("time", "+1500-01-01T00:00:00Z/7/J", "+1500-01-01T00:00:00Z/7/J"),
        ("time", "no value", "novalue"),
        ("quantity", "12.5 ± 0.1", "12.5~0.1U11573"),
        ("globe-coordinate", "52.5,-13.4", "@52.5/-13.4"),
        ("monolingualtext", "de: Der Text", 'de:"Der Text"'),
        ("external-id", "0123", '"0123"'),
        ("string", 'a "b"\tc', '"a "b" c"'),
        ("url", "https://example.org/a|b", '"https://example.org/a|b"'),
        ("", "q5", "Q5"),
    ],
)
def test_values_are_spelled_as_quickstatements_reads_them(datatype, typed, written):
    assert spelled(typed, datatype, 11573) == written


@pytest.mark.parametrize(
    ("datatype", "typed"),
    [
        *(("time", text) for text in ("1990-02-30", "1990-13", "1990-0", "0", "1/2/1990")),
        *(("quantity", text) for text in ("1,200", "1e3", "12 m")),
        *(("globe-coordinate", text) for text in ("52,5", "91, 0")),
        ("monolingualtext", "Text"),
        ("url", "example.org"),
        ("string", "a||b"),
        ("string", '""'),
        ("", "1990"),
    ],
)
def test_what_is_unclear_is_refused(datatype, typed):
    with pytest.raises(UsageError):
        spelled(typed, datatype)


SNAKS = st.builds(Snak, st.integers(1, 9), st.just("") | st.text(min_size=1).map('"{}"'.format))
PARTS = st.lists(SNAKS, max_size=3).map(tuple)


@given(st.lists(st.builds(Written, st.sampled_from([-2, -1, 7]), SNAKS, PARTS, PARTS)))
def test_a_line_for_each_statement_with_a_value_and_no_empty_cell(statements):
    lines = [line.split("\t") for line in quickstatements(statements).splitlines()]
    valued = [each for each in statements if each.main.value]
    assert lines.count(["CREATE"]) == len({each.subject for each in valued} - {7})
    assert all(all(cells) for cells in lines)
    assert sorted(len(cells) for cells in lines if cells != ["CREATE"]) == sorted(
        1 + 2 * sum(bool(s.value) for s in (each.main, *each.qualifiers, *each.reference)) for each in valued
    )
