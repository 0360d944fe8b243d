"""Time suggesting, completing and evaluating, through Python and the commands.

python benchmarks/ranking.py DATA_FOLDER WORK_FOLDER, after run.py has built the stores there.
"""

import random
import sqlite3
import sys
import warnings
from contextlib import closing
from pathlib import Path

from measuring import PROPSUGGEST, Timing, duration, report, time_calls, time_command

from propsuggest.core.evaluation.protocols.base import DEPTH
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.terms import Item, format_term, properties_of
from propsuggest.store import Store, open_store

QUERIES = 1000
BATCH = 20_000
RANKERS = ("WD_context", "Recoin", "SchemaTree", "neural", "next")


def one_query(connection: sqlite3.Connection, item: Item) -> object:
    """The baseline, as the 2016 paper's authors ran it: one SQL query against the rule table."""
    listed = ",".join(map(str, properties_of(item)))
    return connection.execute(
        f"""SELECT consequent FROM rules JOIN antecedents USING (property, value)
        WHERE property IN ({listed}) AND value = 0 AND consequent NOT IN ({listed})
        GROUP BY consequent ORDER BY count(*) DESC, sum(1.0 * count / support) DESC LIMIT 10"""
    ).fetchall()


def sql_seconds(store: Store, items: list[Item]) -> float:
    """The mean, since an evaluation's time is a sum."""
    with closing(sqlite3.connect(store.path)) as connection:
        return time_calls(lambda _: [one_query(connection, item) for item in items], [0]).seconds / len(items)


def suggesting(name: str, store: Store, work: Path) -> None:
    """Queries are stored items cut to a random number of their terms."""
    rng = random.Random(0)
    wholes = [store.items.random(rng).terms for _ in range(QUERIES)]
    items = [store.names.item(rng.sample(whole, rng.randint(1, len(whole)))) for whole in wholes]
    typed = [[*map(format_term, item)] for item in items]
    with closing(sqlite3.connect(store.path)) as connection:
        sql = time_calls(lambda item: one_query(connection, item), items[:100]).seconds
    at = "--store", store.path
    for ranker in RANKERS:
        if store.models.needs_training(store.choose(ranker)[0], store.corpus, 0):
            training = time_command(PROPSUGGEST, "suggest", "P31", *at, "--ranker", ranker, runs=1)
            report(f"Train `{ranker}`", "command", name, training)
        cold = time_command(PROPSUGGEST, "suggest", "P31=Q5", *at, "--ranker", ranker)
        report(f"Cold `suggest`, `{ranker}`", "command", name, cold, "target 0.6 s" * (ranker == RANKERS[0]))
        store.suggest(typed[0], ranker)
        timing = time_calls(lambda terms, ranker=ranker: store.suggest(terms, ranker), typed)
        report(f"One suggestion, `{ranker}`", "Python", name, timing, f"one SQL query {duration(sql)}")

    (work / "batch.txt").write_text("".join(" ".join(typed[n % QUERIES]) + "\n" for n in range(BATCH)))
    batch = time_command(
        PROPSUGGEST, "suggest", "--batch", work / "batch.txt", *at, "--format", "json", runs=1
    )
    report(f"`--batch` of {BATCH:,}", "command", name, batch, f"SQL queries {duration(sql * BATCH)}")
    keys = [
        text[:length] for text in ("date of birth", "instance of=the a") for length in range(1, len(text) + 1)
    ]
    slowest = max(time_calls(store.names.complete, [key] * 3) for key in keys)
    report("Completion, slowest key", "Python", name, slowest, "target 50 ms")


def evaluating(name: str, store: Store) -> None:
    timing = time_command(PROPSUGGEST, "evaluate", "--store", store.path, "--paper", runs=1)
    run = store.runs.load()
    count = sum(system.details["queries"] for system in run.systems.values())
    baseline = count * sql_seconds(store, asked_in(store, Settings(items=run.size)))
    beside = f"{count:,} SQL queries {duration(baseline)} ({baseline / timing.seconds:.0f}×)"
    report(f"`evaluate --paper`, {run.size:,} items", "command", name, timing, beside)
    exported = time_command(
        PROPSUGGEST,
        "runs",
        "export",
        "--store",
        store.path,
        "--output",
        store.path.with_suffix(".html"),
        runs=1,
    )
    report("HTML report of that run", "command", name, exported)


def asked_in(store: Store, settings: Settings) -> list[Item]:
    """What the steps of 40 cases ask."""
    experiment = store.experiments.prepare(settings)
    ranker = store.models.fit(store.choose("AN_context")[0], experiment.corpus, 0)
    asked = []
    for case in experiment.cases[:40]:
        asked += [step.items[0] for step in experiment.protocol.steps(ranker, [case], DEPTH)]
    return asked


def main(work: Path) -> None:
    warnings.simplefilter("ignore")
    nothing: Timing = time_command(sys.executable, "-c", "")
    report(
        "`--help`",
        "command",
        "",
        time_command(PROPSUGGEST, "--help"),
        f"bare Python {duration(nothing.seconds)}",
    )
    for name in sys.argv[3:] or ("sample", "statements", "sets", "large"):
        store = open_store(work / f"{name}.db")
        report("`info`", "command", name, time_command(PROPSUGGEST, "info", "--store", store.path, runs=1))
        suggesting(name, store, work)
        evaluating(name, store)


if __name__ == "__main__":
    main(Path(sys.argv[2]))
