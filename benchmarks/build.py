"""Times the whole `build` command beside the limits that it works against.

    python benchmarks/build.py DATA_FOLDER WORK_FOLDER [CASE...]

The cases are files, gz, small-entities, bz2 and the shapes in generated.py; the first three run by default.
Generated inputs stay in WORK_FOLDER for the next run. Memory is that of all the processes, on Linux.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from generated import SHAPES, real_items, shrunk, write_dump, write_table
from measuring import PROPSUGGEST, Timing, duration, report, time_command

from propsuggest.sample_data import DUMP

DRAIN = "with unpacker.open(sys.argv[1], {}) as file:\n while file.read(1 << 20): pass"
LIMITS = {
    "isal alone": "from isal import igzip_threaded as unpacker\n" + DRAIN.format("threads=0"),
    "indexed_bzip2 alone": "import indexed_bzip2 as unpacker\n" + DRAIN.format("parallelization=0"),
    "stdlib gzip and json": "import gzip, json\n"
    "for line in gzip.open(sys.argv[1]):\n if len(line) > 2: json.loads(line.rstrip(b',\\n'))",
}
DUMPS = {
    "gz": ("real.json.gz", "2.1 GB of real entities, gz", ["isal alone"]),
    "bz2": ("real.json.bz2", "2.1 GB of real entities, bz2", ["indexed_bzip2 alone"]),
    "small-entities": (
        "small.json.gz",
        "2.1 GB of 1 to 2 KB entities",
        ["isal alone", "stdlib gzip and json"],
    ),
}
DUMP_BYTES = 2_100_000_000
RUNS = 3


def time_files(data: Path, work: Path) -> None:
    real = (
        "dumps/2015-head.json.gz",
        "statements.tsv.gz",
        "property-sets.tsv.gz",
        "propertypairs/2016-05-23.csv.gz",
    )
    for source in (DUMP, *(data / "wikidata" / name for name in real)):
        timing = time_command(PROPSUGGEST, "build", source, "--store", work / "built.db", "--force")
        report("build", "command", source.name, timing)


def dump_for(case: str, data: Path, work: Path) -> Path:
    dump = work / DUMPS[case][0]
    if not dump.exists():
        items, draft = real_items(data), dump.with_name(f"draft-{dump.name}")
        write_dump([shrunk(item) for item in items] if case == "small-entities" else items, DUMP_BYTES, draft)
        draft.rename(dump)
    return dump


def time_dump(case: str, data: Path, work: Path) -> None:
    """The build and its limits take turns, so that a busy spell falls on them alike."""
    dump, (_, title, limits), store = dump_for(case, data, work), DUMPS[case], work / "built.db"
    commands = [[PROPSUGGEST, "build", dump, "--store", store]]
    commands += [[sys.executable, "-c", f"import sys\n{LIMITS[name]}", dump] for name in limits]
    rounds = []
    for _ in range(RUNS):
        store.unlink(missing_ok=True)
        rounds.append([time_command(*command, runs=1).seconds for command in commands])
    ours, *others = map(median, zip(*rounds, strict=True))
    beside = [f"{name} {duration(t)} ({ours / t:.2f}× that)" for name, t in zip(limits, others, strict=True)]
    report("build", "command", title, Timing(ours), "; ".join(beside))


def table_for(case: str, work: Path) -> Path:
    folder = work / case
    if not folder.exists():
        draft = work / f"draft-{case}"
        draft.mkdir(exist_ok=True)
        write_table(SHAPES[case], draft)
        draft.rename(folder)
    return folder


def time_table(case: str, work: Path) -> None:
    folder, store, temporary = table_for(case, work), work / f"{case}.db", work / f"{case}-temporary"
    sources = [folder / "statements.tsv.zst", "--labels", folder / "labels.csv", "--synthetic", "--wikidata"]
    options = ["--store", store, "--force", "--temp-dir", temporary, "--format", "json"]
    start, before, memory, disk = time.perf_counter(), os.times(), 0, 0
    with subprocess.Popen([PROPSUGGEST, "build", *sources, *options], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(OSError):  # Files and processes come and go.
                memory = max(memory, resident(process.pid))
                disk = max(disk, sum(file.stat().st_size for file in temporary.rglob("*")))
            time.sleep(0.2)
        if process.returncode:
            sys.exit(f"The {case} build failed.")
        summary = json.load(process.stdout)
    took, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    statements = sum(int(size) * count for size, count in summary["sizes"].items())
    counts = ", ".join(
        f"{summary[key]:,} {key}" for key in ("items", "properties", "classes", "sets", "rules")
    )
    beside = (
        f"{cpu:.0f} s of CPU; store {store.stat().st_size / 1e9:.2f} GB; temporary disk {disk / 1e9:.2f} GB"
    )
    report(
        "build",
        "command",
        f"synthetic: {statements:,} statements, {counts}",
        Timing(took, memory / 1e6),
        beside,
    )
    first = time_command(PROPSUGGEST, "suggest", "P31=Q5", "--store", store, "--ranker", "WD")
    report("first suggestion", "command", f"synthetic: {summary['items']:,} items", first)


def resident(pid: int) -> int:
    folder = Path(f"/proc/{pid}")
    children = (folder / "task" / str(pid) / "children").read_text().split()
    pages = int((folder / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(resident(int(child)) for child in children)


def main(data: str, work: str, *cases: str) -> None:
    Path(work).mkdir(parents=True, exist_ok=True)
    for case in cases or ("files", "gz", "small-entities"):
        if case == "files":
            time_files(Path(data), Path(work))
        elif case in DUMPS:
            time_dump(case, Path(data), Path(work))
        else:
            time_table(case, Path(work))


if __name__ == "__main__":
    main(*sys.argv[1:])
