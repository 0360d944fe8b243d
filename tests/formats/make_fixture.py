"""Write this release's store as a fixture. Run it once for each new format version; never redo an old one.

PYTHONPATH=tests/support python tests/formats/make_fixture.py
"""

import gzip
import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from bookshop import library_files, table
from building import dump, entity, statement
from corpora import generate, store_of

from propsuggest.core.comparison.judging import Judgement
from propsuggest.core.progress import silent
from propsuggest.store import build_store, open_store
from propsuggest.store.challenge.api import run_and_keep
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.sqlite.schema import FORMAT_VERSION

HERE = Path(__file__).parent
ITEMS = generate(11, 120)


def snaks(*properties):
    return {f"P{prop}": [statement(f"P{prop}")["mainsnak"]] for prop in properties}


def valued(prop, value):
    return [{"mainsnak": {"snaktype": "value", "property": prop, "datavalue": {"value": value}}}]


def whole(number, terms):
    rng, claims = random.Random(number), entity(f"Q{number}", terms)["claims"]
    claims["P2048"] = valued(
        "P2048", {"amount": "+1", "unit": f"http://example.org/entity/Q{900 + number % 2}"}
    )
    claims["P569"] = valued("P569", {"time": f"+{1880 + number}-01-01T00:00:00Z"})
    for first, *_ in claims.values():
        first["qualifiers"] = snaks(*rng.sample([580, 582, 585], rng.randrange(3)))
        first["references"] = [{"snaks": snaks(248, *rng.sample([813, 854], rng.randrange(2)))}]
    return {"id": f"Q{number}", "claims": dict(rng.sample(list(claims.items()), len(claims)))}


def books(folder):
    library_files(folder, *(f"a{n % 9} s{n % 4}" for n in range(30)))
    pairs = [(user, (user + 3 * n) % 30 + 1, n) for user in range(1, 21) for n in range(8)]
    table(folder / "train-binary.tsv", [(user, book, int(n % 3 > 0)) for user, book, n in pairs])
    table(folder / "train-ratings.tsv", [(user, book, n % 6) for user, book, n in pairs])
    return Dataset.in_folder(folder)


with TemporaryDirectory() as name:
    folder = Path(name)
    labels = folder / "labels.csv"
    labels.write_text(
        "id,label\nP31,instance of\nQ5,human\n" + "".join(f"P{n},trait {n}\n" for n in range(1000, 1024))
    )
    obsolete = entity("P1023", ["P31=Q18644427"], type="property")
    (folder / "dump.json").write_text(dump([*(whole(*pair) for pair in enumerate(ITEMS, 1)), obsolete]))
    build_store(folder / "dump.json", folder / "store.db", labels=labels, wikidata=False, synthetic=True)
    store, later = open_store(folder / "store.db"), store_of(folder, [i | {"P1001"} for i in ITEMS], "later")
    suggestions = store.suggest("P31=Q5", ["WD_context", "SchemaTree", "factorization"], top=3)
    runs = [store.evaluate(["WD", "SN"], protocol=p) for p in ("reconstruction", "leave-one-out", "history")]
    runs.append(store.evaluate(["WD", "SN"], later=later))
    runs += [store.evaluate("frequency", target=t) for t in ("qualifier", "reference", "value", "unit")]
    (folder / "books").mkdir()
    runs += run_and_keep(store.path, books(folder / "books"), (), ["popularity"], 0, silent)
    for judge, prop, useful in (("Test judge", "P1000", True), ("Zoë", "P1001", False)):
        store.judgements.save(Judgement(judge, "Q1", prop, useful, ("SN", "WD")))
    with (HERE / f"version-{FORMAT_VERSION}.db.gz").open("xb") as file:
        file.write(gzip.compress(store.path.read_bytes(), mtime=0))
    expected = {
        "suggestions": {name: [s[:3] for s in found] for name, found in suggestions.items()},
        "runs": [
            {name: {m: run.figure(name, m) for m in run.headline} for name in run.systems} for run in runs
        ],
    }
    (HERE / f"version-{FORMAT_VERSION}.json").write_text(json.dumps(expected) + "\n")
