import numpy as np
import pytest
from corpora import item, store_of

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation import breakdowns, experiment
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.terms import properties_of
from propsuggest.store import open_store


@pytest.fixture
def store(own_store):
    return open_store(own_store)


def test_the_seed_decides_the_figures(store):
    first, again, other = (open_store(store.path).evaluate("WD", seed=seed).figures() for seed in (1, 1, 2))
    assert first == again != other


def test_a_kept_run_comes_back_whole(store):
    run = store.evaluate(["WD", "SN"], items=30, seed=5)
    kept = open_store(store.path).runs.load(run.id)
    assert kept.figures() == run.figures()
    assert kept.measures == run.measures
    assert kept.systems["WD"].details["learned_from"] == {"rules": 271}
    assert kept.settings["fingerprint"] == store.summary.fingerprint
    assert store.experiments.settings_of(kept) == Settings(items=30, seed=5)
    assert [(e.id, next(iter(e.figures))) for e in store.runs.entries()] == [(run.id, "WD")]


def test_the_splits_are_disjoint_and_eligible(store):
    eligible = sum(len(properties_of(each)) >= 4 for each in store.corpus.sample)
    assert store.evaluate("WD").size == eligible // 5
    halves = []
    for split in ("test", "validation"):
        with pytest.raises(UsageError, match=r"Ask for 1 to \d+") as refusal:
            store.evaluate("WD", items=eligible, split=split)
        most = int(str(refusal.value).split()[-1].rstrip("."))
        halves.append(set(store.evaluate("WD", items=most, split=split).cases["item"]))
    assert len(halves[0] | halves[1]) == len(halves[0]) + len(halves[1]) == eligible


def test_show_classes_never_hides_them(store):
    hidden = [
        {
            prop
            for case in store.experiments.prepare(Settings(show_classes=shown)).cases
            for prop in case.hidden
        }
        for shown in (False, True)
    ]
    assert 31 in hidden[0]
    assert not {31, 279} & hidden[1]


def test_one_item_gets_the_same_case_as_in_its_run(store):
    case = store.experiments.prepare(Settings(seed=9)).cases[3]
    assert store.experiments.prepare(Settings(seed=9, only=(case.id,))).cases == [case]


def test_chunks_leave_each_cases_results_in_place(store, monkeypatch):
    whole = store.evaluate("WD", items=90).systems["WD"].parts
    monkeypatch.setattr(experiment, "_CHUNK_CELLS", 1)
    chunked = store.evaluate("WD", items=90).systems["WD"].parts
    assert all(np.array_equal(whole[name], chunked[name]) for name in whole)


def test_progress_ends_at_the_runs_figures(store):
    updates = []
    run = store.evaluate(["WD", "AN"], progress=updates.append)
    assert updates[-1].done == updates[-1].total == 2 * run.size
    assert updates[-1].figures["AN"] == pytest.approx(run.figures()["AN"])


@pytest.mark.parametrize(
    ("protocol", "measure"), [("reconstruction", "recall@7"), ("leave-one-out", "mean_rank")]
)
def test_breakdowns_add_up_to_the_whole(store, protocol, measure):
    run = store.evaluate("WD", protocol=protocol)
    for groups in (breakdowns.by_class(run, measure, most=2), breakdowns.by_size(run, measure)):
        assert sum(g.size * g.figures["WD"] for g in groups) / run.size == pytest.approx(
            run.figure("WD", measure)
        )
    kinds = {group.key: group for group in breakdowns.by_property_kind(run)}
    found = sum(
        kinds[k].size * kinds[k].figures["WD"] for k in ("identifiers", "not identifiers") if k in kinds
    )
    parts = run.systems["WD"].parts
    expected = parts["rank"] <= 7 if "rank" in parts else parts["reconstruction@7"] * run.cases["hidden"]
    assert found == pytest.approx(np.sum(expected))


def test_a_store_with_no_eligible_item_says_so(tmp_path):
    with pytest.raises(UsageError, match="4 properties"):
        store_of(tmp_path, [item("P1 P2"), item("P1 P3")]).evaluate("WD")
