"""Write this release's store as a fixture. Run it once for each new format version; never redo an old one.

PYTHONPATH=tests/support python tests/formats/make_fixture.py
"""

import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import generate, store_of

from propsuggest.core.comparison.judging import Judgement
from propsuggest.store.sqlite.judgements import Judgements
from propsuggest.store.sqlite.schema import FORMAT_VERSION

HERE = Path(__file__).parent

with TemporaryDirectory() as name:
    labels = Path(name, "labels.csv")
    labels.write_text(
        "id,label\nP31,instance of\nQ5,human\n" + "".join(f"P{n},trait {n}\n" for n in range(1000, 1024))
    )
    store = store_of(Path(name), generate(11, 120), labels=[labels], wikidata=False, synthetic=True)
    suggestions = store.suggest("P31=Q5", ["WD_context", "SchemaTree", "factorization"], top=3)
    runs = [
        store.evaluate(["WD", "SN"], protocol=protocol) for protocol in ("reconstruction", "leave-one-out")
    ]
    for judge, prop, useful in (("Test judge", "P1000", True), ("Zoë", "P1001", False)):
        Judgements(store.path).save(Judgement(judge, "Q1", prop, useful, ("SN", "WD")))
    with (HERE / f"version-{FORMAT_VERSION}.db.gz").open("xb") as file:
        file.write(gzip.compress(store.path.read_bytes(), mtime=0))
    expected = {
        "suggestions": {name: [s[:3] for s in found] for name, found in suggestions.items()},
        "runs": [
            {name: {m: run.figure(name, m) for m in run.headline} for name in run.systems} for run in runs
        ],
    }
    (HERE / f"version-{FORMAT_VERSION}.json").write_text(json.dumps(expected) + "\n")
