"""Ratings, pairs, mappings, features and submissions, as people and spreadsheets save them."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propsuggest.core.challenge.roles import Roles
from propsuggest.core.errors import InputError, Notice, UsageError
from propsuggest.store.challenge.catalogue import Library
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.challenge.readers.mapping import read_mapping
from propsuggest.store.challenge.readers.ratings import read_binary, read_pairs, read_ratings, read_submission

DUNE = "http://dbpedia.org/resource/Dune_(novel)"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


def listed(rows):
    return [
        (rows.users[u], rows.items[i], v) for u, i, v in zip(rows.user, rows.item, rows.value, strict=True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "DBbook_userID\tDBbook_itemID\trate\n1200\t7\t3.5\n8\t9\t5\n",
        "1200\t7\t3.5\n8\t9\t5",
        "1200 7 3.5\n8  9  5\n",
        "\ufeffUser ID,Book ID,Rating\r\n1200,7,3.5\r\n,,\r\n8,9,5\r\n",
        "1200;7;3,5\n8;9;5\n",
        "Ratings of 2014\n\nRating;Item;User;Note\n3,50;7;1200;good\n5,00;9;8;\n",
        ',user,item,rating\n0,"1,200",7.0,"3,5"\n1,8.0,9.0,5\n',
        "1.200;7;3,5\n8;9;5\n",
        "1200.000\t7.000\t3.500\n8.000\t9.000\t5.000\n",
        "\uff11\uff12\uff10\uff10\t7E+00\t\uff13\uff0e\uff15\n8\t9\t5\n",
        "1200,7,3.5,1400000000\n8,9,5,1400000001\n",
        "1.200000000000000000e+03 7.000000000000000000e+00 3.5e+00\n8.000e+00 9.000e+00 5e0\n",
    ],
)
def test_ratings_however_they_were_saved(saved, text):
    assert listed(read_ratings(saved(text))) == [("1200", "7", 3.5), ("8", "9", 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t2\t4\n1\t3\t45\n", "line 2: 45 is not a rating from 0 to 5.*--max-rating"),
        ("1\t2\t4\n1\t3\n", "line 2: the rating is missing"),
        ("1\t2\n1\t3\t4\n", "line 1: the rating is missing"),
        ("1\t2\t4\n1\t#N/A\t4\n", "line 2: the item is missing"),
        ("0\t1\t2\n" + "".join(f"5\t{n}\t4\n" for n in range(30)), "line 1: .* column numbers"),
        ("1\t2\t4\n1\t3\tnan\n", "line 2: the rating 'nan' is not a usable number"),
        ("1\t2\t4\n1\t3\t03-May\n", "line 2: the rating '03-May'"),
        ("1\t2\t4\n\t3\t4\n", "line 2: the user is missing"),
        ("1\t2\t4\n1.23457E+11\t3\t4\n", "line 2: the user id '1.23457E.11' has been rounded"),
        ("1\t2\t4\n5\t5\t5\n1.0\t2\t3\n", "user 1 with item 2: 4 on line 1, and 3 on line 3"),
        ("1,2,4\n1,3,3,5\n", "line 2: it has 4 cells"),
        ("1,3,3,5\n1,2,4\n", "line 1"),
        ("who\twhat\thow\n1\t2\t4\n", "Name the columns user, item, rating"),
        ("user\titem\trating\n", "a header and no rows"),
        ("user\titem\n1\t2\n", "columns user, item, rating"),
        ("".join(f"1\t{n}\t{n % 2}\n" for n in range(30)), "only 0 and 1"),
    ],
)
def test_unclear_ratings_are_refused_with_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_ratings(saved(text))


def test_ids_may_be_words(saved):
    assert listed(read_ratings(saved("Ann Lee\tdune\t4\nbo\tv1.200\t3\n"))) == [
        ("Ann Lee", "dune", 4),
        ("bo", "v1.200", 3),
    ]


def test_accents_match_however_they_are_composed(saved):
    assert read_mapping(saved("1,dbr:Mise\u0301rables\n")) == read_mapping(saved("1,dbr:Mis%C3%A9rables\n"))


def test_an_exact_repeat_counts_once(saved):
    with pytest.warns(Notice, match="first on line 2"):
        assert listed(read_ratings(saved("1,2,4\n1,2,4.0\n"))) == [("1", "2", 4)]


def test_binary_feedback(saved):
    assert read_binary(saved("1,1,TRUE\n1,2,no\n1,3,1.0\n")).value.tolist() == [1, 0, 1]
    with pytest.raises(InputError, match=r"line 2: 4 is neither 0 nor 1.*Task 1"):
        read_binary(saved("1,1,1\n1,2,4\n"))


@pytest.mark.parametrize(
    "text", ["5\t6\n7\t8\n", "5;6;1\n7;8;0\n", "Task 2 pairs\nitem,user,label\n6,5,?\n8,7,\n"]
)
def test_pairs_come_without_labels(saved, text):
    assert listed(read_pairs(saved(text))) == [("5", "6", 0), ("7", "8", 0)]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,5", "1,234", "2"], [0.5, 1.234, 2]),
        (["0.5", "1,234", "2"], [0.5, 1234, 2]),
        (["1.234,5", "1.234", "-1,5E-03"], [1234.5, 1234, -0.0015]),
        (["1,234.5", "−2", "50%"], [1234.5, -2, 0.5]),
        (["1 234,5", "12,5 %"], [1234.5, 0.125]),
    ],
)
def test_the_column_decides_what_a_comma_means(saved, cells, values):
    text = "".join(f"1\t{item}\t{cell}\n" for item, cell in enumerate(cells))
    assert read_submission(saved(text), ratings=False).value.tolist() == values


@pytest.mark.parametrize("cells", [["1,234", "999"], ["0,5", "0.25"], ["1", "inf"]])
def test_ambiguous_scores_are_refused(saved, cells):
    with pytest.raises(InputError, match="line"):
        read_submission(saved("".join(f"1\t{n}\t{cell}\n" for n, cell in enumerate(cells))), ratings=False)


@given(st.lists(st.floats(-1e30, 1e30), min_size=1, max_size=5))
def test_scores_survive_being_written(tmp_path_factory, scores):
    path = tmp_path_factory.mktemp("scores") / "scores.tsv"
    path.write_text("".join(f"1\t{item}\t{score!r}\n" for item, score in enumerate(scores)))
    assert read_submission(path, ratings=False).value.tolist() == scores


@pytest.mark.parametrize(
    "text",
    [
        f"DBbook_ItemID\tname\tDBpedia_uri\n1\tDune (novel)\t{DUNE}\n",
        f"1\tDune (novel)\t{DUNE}\n",
        f"1,{DUNE}\n",
        f'URL;Title;ID\n<{DUNE}>;"Dune (novel)";1,0\n',
        "id,uri\n1,https://dbpedia.org/resource/Dune_%28novel%29\n1,dbr:Dune_(novel)\n",
    ],
)
def test_mappings(saved, text):
    assert read_mapping(saved(text)) == {"1": ("Dune (novel)", DUNE)}


def test_a_mapping_with_two_uris_for_an_item_is_refused(saved):
    with pytest.raises(InputError, match="line 2: item '1' already has the URI"):
        read_mapping(saved(f"1,{DUNE}\n1,{DUNE}_2\n"))


def authors(library):
    books = library.catalogue(library.items)
    return [
        [books.graph.nodes[node] for node in row.nonzero()[0]] for row in books.values("author").toarray()
    ]


@pytest.mark.parametrize(
    "text",
    [
        f'# A dump\n<{DUNE}> <http://dbpedia.org/ontology/author> <urn:herbert> .\n<u:x> <u:p> "y"@en .\n',
        f"subject\tpredicate\tobject\n{DUNE}\thttp://dbpedia.org/ontology/author\turn:herbert\n",
        f"{DUNE},dbo:author,urn:herbert\n{DUNE},dbp:author,someone else\n",
        "O;P;S\nurn:herbert;Author;dbr:Dune_%28novel%29\n",
    ],
)
def test_features_as_triples_or_a_table_reach_every_id_of_a_uri(saved, tmp_path, text):
    (tmp_path / "features").write_bytes(gzip.compress(text.encode()))
    library = Library(saved(f"1,{DUNE}\n2,{DUNE}\n3,\n"), tmp_path / "features")
    assert authors(library) == [["urn:herbert"], ["urn:herbert"], []]


def test_nothing_but_the_default_predicates_is_particular_to_books(saved):
    files = saved("1,wd:Q1\n"), saved("wd:Q1,wdt:P57,urn:lang\n", "features.csv")
    assert authors(Library(*files, Roles.of(["author=wdt:P57"]))) == [["urn:lang"]]
    with pytest.raises(UsageError, match=r"no author predicate \(wdt:P58\)"):
        Library(*files, Roles.of(["author=wdt:P58"]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("urn:other,dbo:author,urn:x\n", "says nothing of the mapping's items"),
        ("", "it has no triples"),
        ("@prefix dbo: <http://dbpedia.org/ontology/> .\n", "Convert it to N-Triples"),
        (f"<{DUNE}> <urn:p> <urn:o> .\n<{DUNE}> <urn:p>\n", "line 2"),
    ],
)
def test_features_that_cannot_be_used_are_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        Library(saved(f"1,{DUNE}\n"), saved(text, "features"))


def test_a_folder_gives_its_files_but_never_a_gold(saved, tmp_path):
    for name in ("DBbook_Items_DBpedia_mapping.tsv", "DBbook_train_binary.tsv", "test-binary.tsv"):
        saved("", name)
    data = Dataset.in_folder(tmp_path)
    assert (data.mapping.name, data.tasks, data.binary_gold) == (
        "DBbook_Items_DBpedia_mapping.tsv",
        [2, 3],
        None,
    )


def test_a_very_long_run_of_digits_is_refused(tmp_path):
    (tmp_path / "long.tsv").write_text(f"user\titem\trating\n1\t10\t{'9' * 100_000}x\n")
    with pytest.raises(InputError, match=r"line 2: .* is not a usable number"):
        read_ratings(tmp_path / "long.tsv")


def two_columns(saved, first, second):
    return saved(f"userId,movieId,{first},{second}\n1,10,1,0\n1,11,0,1\n")


@pytest.mark.parametrize(
    ("truth", "prediction"),
    [
        ("rating", "pred"),
        ("label", "probability"),
        ("Rating", "PredictedRating"),
        ("r_ui", "est"),
        ("y_true", "y_pred"),
        ("true_score", "score"),
        ("relevance", "svd score"),
        ("actual", "rating_hat"),
    ],
)
def test_a_truth_beside_a_prediction_is_taken_for_what_it_is(saved, truth, prediction):
    for names, values in [((truth, prediction), [0, 1]), ((prediction, truth), [1, 0])]:
        file = two_columns(saved, *names)
        assert read_submission(file, ratings=True).value.tolist() == values
        assert read_submission(file, ratings=False).value.tolist() == values
        assert read_binary(file).value.tolist() == read_ratings(file).value.tolist() == values[::-1]


@pytest.mark.parametrize(
    "names",
    [("rating", "svd"), ("label", "rank"), ("score", "pred"), ("pred_a", "pred_b"), ("value", "label")],
)
def test_two_columns_that_could_be_the_score_are_both_named(saved, names):
    with pytest.raises(InputError, match="'{}' and '{}', and each could be the score".format(*names)):
        read_submission(two_columns(saved, *names), ratings=False)


@pytest.mark.parametrize("names", [("rating", "true_rating"), ("liked", "relevant")])
def test_so_are_two_that_could_be_the_truth(saved, names):
    with pytest.raises(InputError, match="each could be the rating"):
        read_binary(two_columns(saved, *names))


@pytest.mark.parametrize(
    "text",
    [
        "1::10::5::978300760\n2::12::2.5::978300763\n",
        "UserID::MovieID::Rating\r\n1::10::5\r\n2::12::2.5\r\n",
        "user_id:token\titem_id:token\trating:float\ttimestamp:float\n1\t10\t5\t9\n2\t12\t2.5\t9\n",
        ",user,item,rating,note\n0,1,10,5,good\n1,2,12,2.5,\n",
    ],
)
def test_the_files_of_movielens_recbole_and_pandas(saved, text):
    for rows in (read_ratings(saved(text)), read_submission(saved(text), ratings=True)):
        assert listed(rows) == [("1", "10", 5), ("2", "12", 2.5)]
    assert len(read_pairs(saved(text))) == 2


def test_an_id_cannot_carry_an_escape_into_a_submission(saved):
    with pytest.raises(InputError, match="control code"):
        read_ratings(saved("1,2,3\nu\x1b[2J,2,3\n"))


@pytest.mark.parametrize("between", "\t,;")
def test_a_first_row_that_spans_lines_is_no_title(saved, between):
    text = f'1|"Dune,\u00a0a\nnovel"|{DUNE}\n2|Emma|urn:emma\n'.replace("|", between)
    assert read_mapping(saved(text)) == {"1": ("Dune, a novel", DUNE), "2": ("Emma", "urn:emma")}


@pytest.mark.parametrize("uri", [DUNE.upper(), DUNE.replace("(", "\uff08")])
def test_a_uri_that_loses_its_features_by_its_spelling_is_named(saved, uri):
    features = saved(f"{uri},dbo:author,urn:x\nurn:emma,dbo:author,urn:y\n", "features.csv")
    with pytest.warns(Notice, match="spelled alike, so 1 of"):
        Library(saved(f"1,{DUNE}\n2,urn:emma\n"), features)
