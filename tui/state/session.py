"""What the screens share: the open store, the chosen rankers and the item being explored."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from propsuggest.core.editing.holding_back import HoldingBack
from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.registry import entries
from propsuggest.core.runs import Run
from propsuggest.store.api import Store
from propsuggest.store.experiments.reruns import choices_of
from propsuggest.tui.state.preferences import Draft, Preferences

_FIRST_SHOWN = ("next", "WD", "SchemaTree", "neural")
_FIRST_SHOWN_ON_RULES = ("SN", "AN", "WD", "WD_context")


class Session:
    def __init__(self, store: Store, preferences: Preferences, given: Sequence[Choice], shown: bool) -> None:
        """`given` are the rankers as the command line set them up; `shown` puts exactly those on screen."""
        self.store, self.preferences = store, preferences
        self._given = {choice.name: choice for choice in given}
        self.show_all = False
        """Nothing is held back. It is not remembered, so that no demo starts that way."""
        self.handed: Draft | None = None
        """An item that another screen wants Explore to open."""
        self.choices = (
            self.usable(self._given if shown else ())
            or self.usable(preferences.rankers)
            or self.usable(_FIRST_SHOWN if self.has_items else _FIRST_SHOWN_ON_RULES)
        )

    def choices_of(self, run: Run, names: Iterable[str]) -> list[Choice]:
        return choices_of(run, list(names), list(self._given.values()))

    @property
    def has_items(self) -> bool:
        return self.store.summary.items is not None

    @property
    def hidden(self) -> tuple[str, ...]:
        return ("identifiers",) if self.preferences.hide_identifiers else ()

    def holding_back(self) -> HoldingBack:
        return self.store.holding_back(self.hidden, self.show_all)

    @property
    def draft(self) -> Draft | None:
        return self.preferences.drafts.get(str(self.store.path))

    @draft.setter
    def draft(self, draft: Draft) -> None:
        self.preferences.drafts[str(self.store.path)] = draft
        self.preferences.save()

    def offered(self) -> list[Choice]:
        """Every ranker that loads, whether or not this store can serve it."""
        listed = [*(entry.name for entry in entries()), *self._given, *(c.name for c in self.choices)]
        return self._loaded(dict.fromkeys(listed))

    def usable(self, names: Iterable[str]) -> list[Choice]:
        return [choice for choice in self._loaded(names) if self.serves(choice)]

    def serves(self, choice: Choice) -> bool:
        return choice.factory.needs <= self.store.corpus.parts

    def choose(self, choices: list[Choice]) -> None:
        self.choices = choices
        self.preferences.rankers = [choice.name for choice in choices]
        self.preferences.save()

    def _loaded(self, names: Iterable[str]) -> list[Choice]:
        choices = []
        for name in names:
            # A name may come from a stranger's run, or be that of a plug-in that has been uninstalled.
            with suppress(UsageError):
                if name in self._given or ":" not in name:
                    choices.append(self._given.get(name) or self.store.choose(name)[0])
        return choices
