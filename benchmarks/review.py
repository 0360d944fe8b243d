"""How well and how fast `review` works, and what is held back.

python benchmarks/review.py DATA_FOLDER WORK_FOLDER [SEED]

It damages a copy of the monuments, builds a store of that copy, and reviews the store's own items.
"""

import gzip
import json
import random
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

from measuring import HEADER, PROPSUGGEST, report, time_calls, time_command

from propsuggest.store import Store, build_store, open_store

DAMAGED = 1000


def damage(source: Path, target: Path, seed: int) -> tuple[dict[str, str], set[str], int]:
    """Plant a statement of another item on some items, and take P17 from others."""
    with gzip.open(source, "rt", encoding="utf-8") as dump:
        lines = [line.rstrip(",\n") for line in dump if line.startswith("{")]
    generator, planted, stripped = random.Random(seed), {}, set()
    written = list(lines)
    for place in generator.sample(range(len(lines)), len(lines)):
        entity = json.loads(lines[place])
        claims = entity["claims"]
        if len(planted) < DAMAGED:
            while True:
                prop, statements = generator.choice([*json.loads(generator.choice(lines))["claims"].items()])
                if prop not in claims and statements[0].get("rank") != "deprecated":
                    break
            planted[entity["id"]], claims[prop] = prop, statements[:1]
        elif len(stripped) == DAMAGED:
            break
        elif "P17" in claims and len(claims) > 1:
            del claims["P17"]
            stripped.add(entity["id"])
        written[place] = json.dumps(entity, separators=(",", ":"))
    with gzip.open(target, "wt", 1, "utf-8") as dump:
        dump.writelines(f"{line}\n" for line in written)
    return planted, stripped, len(lines)


def quality(store: Store, planted: dict[str, str], stripped: set[str]) -> None:
    found = {each.item: each for each in store.review(limit=store.summary.sample)}
    untouched = found.keys() - planted.keys() - stripped
    first_odd = mean([f.property for f in found[i].odd[:1]] == [prop] for i, prop in planted.items())
    first_missing = mean(found[item].missing[0].property == "P17" for item in stripped)
    print(f"The planted property is the first under odd: {first_odd:.1%}")
    print(f"Untouched items with anything odd: {mean(bool(found[item].odd) for item in untouched):.1%}")
    print(f"The removed P17 is the first under missing: {first_missing:.1%}")


def holding_back(store: Store) -> None:
    items = list(store.items.many(store.corpus.sample.ids.tolist()).values())
    held = [answers["WD"].held for answers in store.offer(items, "WD")]
    grounds = Counter(ground for listed in held for ground in {each.ground for each in listed})
    for ground, count in grounds.most_common():
        print(f"Items from whose seven by WD something is held back as {ground}: {count:,} of {len(items):,}")


def main(data: Path, work: Path, seed: int) -> None:
    entities, dump = data / "wikidata" / "entities", work / f"damaged-{seed}.json.gz"
    labels = [entities / "properties-2020.json.gz"]
    planted, stripped, size = damage(entities / "monuments.json.gz", dump, seed)
    for name, source in ((f"damaged-{seed}.db", dump), ("editing.db", entities / "items.json.gz")):
        if not (work / name).exists():
            build_store(source, work / name, labels=labels)
    holding_back(open_store(work / "editing.db"))
    store = open_store(work / f"damaged-{seed}.db")
    quality(store, planted, stripped)

    ids = work / "review-ids.txt"
    ids.write_text(
        "".join(f"Q{n}\n" for n in random.Random(seed).sample(store.corpus.sample.ids.tolist(), 500))
    )
    command = PROPSUGGEST, "review", "--store", store.path, "--format", "json"
    print(HEADER)
    report("Review 500 stored items", "Command", "monuments", time_command(*command, ids))
    timing = time_command(*command, dump, runs=1)
    report("Review a dump", "Command", "monuments", timing, f"{size / timing.seconds:,.0f} items a second")
    terms = list(store.corpus.sample)[:2000]
    for everything in (True, False):
        timing = time_calls(lambda item, all=everything: store.suggest(item, all=all), terms * 2)
        report(f"Suggest, with all={everything}", "Python", "monuments", timing)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0)
