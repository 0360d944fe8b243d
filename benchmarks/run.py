"""Time every feature through the app, the commands and Python, and print one table.

    python benchmarks/run.py DATA_FOLDER WORK_FOLDER [build] [ranking] [learned] [app] [challenge]

DATA_FOLDER holds the real data that docs/figures.md lists. Stores and generated inputs stay in WORK_FOLDER
for the next run. Each script's own header names its larger cases. They need Linux or macOS.
"""

import os
import subprocess
import sys
from pathlib import Path

from measuring import HEADER, PROPSUGGEST

from propsuggest.sample_data import DUMP

HERE = Path(__file__).parent
SCRIPTS = ("build", "ranking", "learned", "app", "challenge")


def make_stores(data: Path, work: Path) -> None:
    wikidata = data / "wikidata"
    labels = "--labels", wikidata / "labels.csv.gz"
    sources = {
        "sample": (DUMP, "--synthetic"),
        "statements": (wikidata / "statements.tsv.gz", *labels),
        "sets": (wikidata / "property-sets.tsv.gz", *labels),
        "pairs": (wikidata / "propertypairs" / "2016-05-23.csv.gz", *labels),
    }
    for name, arguments in sources.items():
        if not (store := work / f"{name}.db").exists():
            subprocess.run(
                [PROPSUGGEST, "build", *arguments, "--store", store], stdout=sys.stderr, check=True
            )
    if not (work / "large.db").exists():
        subprocess.run([sys.executable, HERE / "generated.py", "wikidata", work / "large.db"], check=True)


def main(data: Path, work: Path, scripts: list[str]) -> None:
    work.mkdir(parents=True, exist_ok=True)
    os.environ["PROPSUGGEST_HOME"] = str(work / "home")
    make_stores(data, work)
    print(HEADER, flush=True)
    for script in scripts or SCRIPTS:
        subprocess.run([sys.executable, HERE / f"{script}.py", data, work], check=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), sys.argv[3:])
