"""Times the whole `build` command beside the limits that it works against.

    python benchmarks/build.py DATA SCRATCH [CASE...]

DATA is the folder of real data, and SCRATCH keeps the generated inputs between runs. The cases are gz, bz2,
small-entities and the shapes in generated.py. Memory is measured on Linux only.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from generated import SHAPES, real_items, shrunk, write_dump, write_table

COMMAND = [sys.executable, "-c", "from propsuggest.tui.cli.main import main; main()"]
DRAIN = "with {}.open(sys.argv[1]{}) as file:\n while file.read(1 << 20): pass"
LIMITS = {
    "isal alone": "from isal import igzip_threaded as m\n" + DRAIN.format("m", ", threads=0"),
    "indexed_bzip2 alone": "import indexed_bzip2 as m\n" + DRAIN.format("m", ", parallelization=0"),
    "stdlib gzip and json": "import gzip, json\n"
    "for line in gzip.open(sys.argv[1]):\n if len(line) > 2: json.loads(line.rstrip(b',\\n'))",
}
DUMPS = {
    "gz": ("real.json.gz", ["isal alone"]),
    "bz2": ("real.json.bz2", ["indexed_bzip2 alone"]),
    "small-entities": ("small.json.gz", ["isal alone", "stdlib gzip and json"]),
}
DUMP_BYTES = 2_100_000_000
RUNS = 3


def seconds(command: list) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def dump_for(case: str, data: Path, scratch: Path) -> Path:
    dump = scratch / DUMPS[case][0]
    if not dump.exists():
        items, draft = real_items(data), dump.with_name(f"draft-{dump.name}")
        write_dump([shrunk(item) for item in items] if case == "small-entities" else items, DUMP_BYTES, draft)
        draft.rename(dump)
    return dump


def time_dump(case: str, data: Path, scratch: Path) -> None:
    dump = dump_for(case, data, scratch)
    commands = {"build": [*COMMAND, "build", dump, "--store", scratch / "dump.db", "--force"]}
    commands |= {name: [sys.executable, "-c", f"import sys\n{LIMITS[name]}", dump] for name in DUMPS[case][1]}
    rounds = [[seconds(command) for command in commands.values()] for _ in range(RUNS)]
    medians = dict(zip(commands, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    ours = medians.pop("build")
    beside = "; ".join(
        f"{name} {theirs:.2f} s (build ÷ that: {ours / theirs:.2f})" for name, theirs in medians.items()
    )
    print(f"{case}: build {ours:.2f} s; {beside}", flush=True)


def table_for(case: str, scratch: Path) -> Path:
    folder = scratch / case
    if not folder.exists():
        draft = scratch / f"draft-{case}"
        draft.mkdir(exist_ok=True)
        write_table(SHAPES[case], draft)
        draft.rename(folder)
    return folder


def time_table(case: str, scratch: Path) -> None:
    folder, store, temporary = table_for(case, scratch), scratch / f"{case}.db", scratch / f"{case}-temporary"
    sources = [folder / "statements.tsv.zst", "--labels", folder / "labels.csv", "--synthetic", "--wikidata"]
    options = ["--store", store, "--force", "--temp-dir", temporary, "--format", "json"]
    start, before, memory, disk = time.perf_counter(), os.times(), 0, 0
    with subprocess.Popen([*COMMAND, "build", *sources, *options], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(OSError):  # Files and processes come and go.
                memory = max(memory, resident(process.pid))
                disk = max(disk, sum(file.stat().st_size for file in temporary.rglob("*")))
            time.sleep(0.2)
        summary = json.load(process.stdout)
    took, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
    first = seconds([*COMMAND, "suggest", "P31=Q5", "--store", store, "--ranker", "WD"])
    statements = sum(int(size) * count for size, count in summary["sizes"].items())
    counts = ", ".join(
        f"{summary[key]:,} {key}" for key in ("items", "properties", "classes", "sets", "rules")
    )
    print(
        f"{case}: {statements:,} statements, {counts}; {took:.0f} s ({cpu:.0f} s of CPU), "
        f"memory {memory / 1e9:.2f} GB, temporary disk {disk / 1e9:.2f} GB, "
        f"store {store.stat().st_size / 1e9:.2f} GB, first suggestion {first:.2f} s",
        flush=True,
    )


def resident(pid: int) -> int:
    """The memory of a process and its children. The kernel's high-water mark would miss the sum."""
    folder = Path(f"/proc/{pid}")
    if not folder.exists():
        return 0
    children = (folder / "task" / str(pid) / "children").read_text().split()
    pages = int((folder / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(resident(int(child)) for child in children)


def main(data: str, scratch: str, *cases: str) -> None:
    Path(scratch).mkdir(parents=True, exist_ok=True)
    for case in cases or (*DUMPS, "paper"):
        if case in DUMPS:
            time_dump(case, Path(data), Path(scratch))
        else:
            time_table(case, Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
