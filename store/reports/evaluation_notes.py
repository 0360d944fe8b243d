"""What a reader must know of an evaluation: its cases, its controls, and what its systems learned from."""

from collections.abc import Iterator
from pathlib import Path

from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.settings import CorpusOrigin, Settings
from propsuggest.core.runs import Run
from propsuggest.core.text import counted

_CAVEATS = {
    "synthetic": "The data is synthetic, so these figures say nothing of Wikidata.",
    "partial": "The store is partial: its build stopped early, and the head of a dump is a biased sample.",
}
_LEFT_OUT = {
    "identifiers": "Identifiers were taken out of the test items and of every list, but not out of training.",
    "twins": "Only items with no twin could be test items.",
    "test-half": "No ranker learned from the test half.",
}


def notes(run: Run) -> list[str]:
    settings, origin = run.typed(Settings), run.typed(CorpusOrigin)
    whole, sample = origin.corpus_items, origin.sample_items
    pool = f"{whole:,} items" if sample == whole else f"a uniform sample of {sample:,} of {whole:,} items"
    shown = " Classifying properties were always shown." if settings.show_classes else ""
    chosen = f"of the {settings.split} split, drawn with seed {settings.seed}"
    if settings.only:
        chosen = f"listed in {Path(settings.only_from).name}" if settings.only_from else "listed by id"
        chosen += f", with seed {settings.seed},"
    return [
        f"{counted(run.size, 'item')} {chosen} from {pool} ({', '.join(origin.sources)}). "
        f"Every ranker learned without {'it' if run.size == 1 else 'them'}.{shown}",
        *_controls(run, settings),
        *_case_notes(run),
        *_outside_notes(run),
        *(f"{name} failed, and has no results." for name in origin.failed),
        *(_CAVEATS[caveat] for caveat in origin.caveats if caveat in _CAVEATS),
        f"Corpus {origin.fingerprint[:12]}, propsuggest {origin.version}. {run.created}".strip(),
    ]


def _controls(run: Run, settings: Settings) -> Iterator[str]:
    if (shown := settings.shown) is not None:
        what = {0: "The classes alone were", 1: "1 property was"}.get(shown, f"{shown} properties were")
        yield f"{what} shown at first, not the usual {PROTOCOLS[run.kind].shown_at_first}."
    yield from (_LEFT_OUT[name] for name in settings.without)
    if settings.train_fraction is not None:
        yield f"Rankers learned from {100 * settings.train_fraction:g}% of the sample's training items alone."
    if len(seeds := settings.model_seeds) > 1:
        yield f"Rankers were trained with seeds {', '.join(map(str, seeds))}. An item's result is their mean."
    elif seeds:
        yield f"Rankers were trained with seed {seeds[0]}."


def _case_notes(run: Run) -> Iterator[str]:
    cases = run.cases
    if "questions" in cases:
        hidden = "parts of references" if run.kind == "reference" else f"{run.kind}s"
        yield (
            f"Each of their {cases['questions'].sum():,} {hidden} was hidden in turn. "
            "Measures are averaged over an item's, and then over items."
        )
    if "twin" in cases:
        yield (
            f"{cases['twin'].sum():,} of them ({cases['twin'].mean():.0%}) have a twin: a training item "
            "with the same properties and classes."
        )
    if "unseen" in cases:
        later = Path(run.typed(Settings).later).name
        yield (
            f"They gained {counted(cases['hidden'].sum(), 'property', 'properties')} in {later}. "
            f"The earlier store had never seen {cases['unseen'].sum():,} of those gains, "
            "which count as misses."
        )


def _outside_notes(run: Run) -> Iterator[str]:
    for name, system in run.systems.items():
        if file := system.details.get("predictions"):
            missing, asked = system.details["missing"], system.details["asked"]
            gaps = f" It lacks {missing:,} of {asked:,} cases, which count as empty lists." if missing else ""
            yield f"{name} answered in {Path(file).name}; what it learned from cannot be checked.{gaps}"
