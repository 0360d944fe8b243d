import gc
import json
import random
import shutil
from pathlib import Path

import pytest
from app_data import CLASSES, ITEMS, LABELS, entity

from propsuggest.store import build_store, open_store
from propsuggest.store.exports.propertypairs import export_rules


@pytest.fixture(autouse=True)
def fresh_home(tmp_path, monkeypatch):
    """Each test starts with no preferences, and in a folder of its own."""
    monkeypatch.setenv("PROPSUGGEST_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tiny_dump(tmp_path_factory):
    """A synthetic dump of people, churches and albums. A painter has a movement, and a footballer a team."""
    generator, entities = random.Random(0), []
    for number in range(1001, 1001 + ITEMS):
        kind = generator.choice([5, 5, 5, 16970, 482994])
        claims = {31: kind} | {
            prop: None for prop, share in CLASSES[kind].items() if generator.random() < share
        }
        if kind == 5:
            claims |= generator.choice([{106: 1028181, 135: None}, {106: 937857, 54: None}])
        entities.append(entity(f"Q{number}", f"Thing {number}", claims))
    entities.append(
        entity("Q42", "Ada Quill", {31: 5, 21: None, 569: None, 19: None, 106: 1028181, 135: None})
    )
    entities.append(entity("Q43", "Bare Stub", {31: 5}))
    entities.append(
        entity("Q666", LABELS["P9001"][0], {31: 667, 9001: None, 9002: None, 17: None, 625: None})
    )
    entities += [entity(name, *known[:1], {}, *known[1:]) for name, known in LABELS.items()]
    path = tmp_path_factory.mktemp("tiny") / "dump.json"
    path.write_text("\n".join(map(json.dumps, entities)), "utf-8")
    return path


@pytest.fixture(scope="session")
def _tiny_built(tiny_dump):
    build_store(tiny_dump, tiny_dump.with_name("tiny.db"), wikidata=True)
    return tiny_dump.with_name("tiny.db")


@pytest.fixture
def tiny_store(_tiny_built, tmp_path):
    """The path of a store that a test may write to."""
    return Path(shutil.copy(_tiny_built, tmp_path / "tiny [b].db"))


@pytest.fixture(scope="session")
def rules_store(_tiny_built):
    table, store = _tiny_built.with_name("pairs.csv"), _tiny_built.with_name("rules.db")
    export_rules(open_store(_tiny_built).path, table, 0.01)
    build_store(table, store, wikidata=True)
    return store


@pytest.fixture(autouse=True)
def rare_collections():
    """Each app makes so many objects that collecting as usual takes a good part of a test's time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    yield
    gc.set_threshold(*usual)
