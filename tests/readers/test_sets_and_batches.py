import pytest
from building import read, read_clean, write

from propsuggest.store.lookup.batch import read_batch
from propsuggest.store.lookup.requests import Request

SETS = "P31=Q5\tP21\nP18\n"


@pytest.mark.parametrize(
    "text",
    [
        SETS,
        SETS.lower(),
        f"```\n{SETS}```\n",
        SETS.replace("\t", "  "),
        SETS.replace("\n", "\r"),
        SETS.replace("P31=Q5", "t#Q5\tP31"),
        SETS.replace("=", " = "),
        "\ufeffP31=Q5,P21,\r\n,,\r\nP18,,",
        '"P31=Q5";"P21"\n"P18";""\n',
        "Sets of items with P31\n# P17\n\n" + SETS,
        "['P31=Q5', 'P21']\n[\"P18\"]\n",
    ],
)
def test_sets_as_people_save_them(tmp_path, text):
    assert read_clean(write(tmp_path / "sets", text)) == {"Q1": {"P31", "P31=Q5", "P21"}, "Q2": {"P18"}}


@pytest.mark.parametrize(("text", "line"), [(SETS + "P17 oops\n", 3), ("P17 oops\n" + SETS, 1)])
def test_a_line_with_a_word_that_is_no_term_is_broken(tmp_path, text, line):
    items, (parsed,) = read(write(tmp_path / "sets", text))
    assert (len(items), parsed.first_broken.line) == (2, line)
    assert "'oops' is not a term" in parsed.first_broken.reason


@pytest.mark.parametrize(
    ("line", "terms"),
    [
        ("P31=Q5 p21", ["P31=Q5", "p21"]),
        ("P31 = Q5\tP21\t\t", ["P31=Q5", "P21"]),
        ("P31=Q5, P21;P18,,", ["P31=Q5", "P21", "P18"]),
        ('"P31=Q5 P21"', ["P31=Q5", "P21"]),
        ('"P31=Q5" "P21"', ["P31=Q5", "P21"]),
        ("instance of=human,date of birth", ["instance of=human", "date of birth"]),
        ('"author, ""the"" first";P21', ['author, "the" first', "P21"]),
        ("place of birth=Washington, D.C.\tP21", ["place of birth=Washington, D.C.", "P21"]),
        (",,", []),
    ],
)
def test_the_terms_on_a_batch_line(tmp_path, line, terms):
    assert list(read_batch(write(tmp_path / "batch", f"\ufeff{line}\r\n"))) == [(1, Request(terms))]


def test_a_blank_batch_line_keeps_its_place(tmp_path):
    assert list(read_batch(write(tmp_path / "batch", "P1\n\nP2"))) == [
        (1, Request(["P1"])),
        (2, Request([])),
        (3, Request(["P2"])),
    ]
