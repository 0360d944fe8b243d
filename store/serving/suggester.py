"""`POST /suggest`: the command `suggest`, with the rankers that were loaded and no others."""

from typing import Annotated

import msgspec

from propsuggest.core.errors import StoreError, UsageError
from propsuggest.core.statements.questions import Target
from propsuggest.core.terms import format_term
from propsuggest.store.api import Store
from propsuggest.store.lookup.names import LONGEST_NAME
from propsuggest.store.serving.bodies import decoded
from propsuggest.store.serving.plan import ServingPlan
from propsuggest.store.serving.routes import HELD_BACK, Headers

MOST_TERMS = 5000
"""As many as a stored item can have."""
MOST_EXPLAINED = 50
_MOST_HELD = 50
"""Proxies refuse a reply whose headers pass a few kilobytes."""
_EXAMPLE = '{"terms": ["P31=Q5", "P21"], "top": 7}'
_ABOUT_THE_ITEM = {"terms": "terms", "item": "item", "statement": "statement", "given": "with"}

_Name = Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)]
_Names = Annotated[list[_Name], msgspec.Meta(max_length=MOST_TERMS)]


class _Request(msgspec.Struct, forbid_unknown_fields=True, rename={"given": "with"}):
    terms: _Names | None = None
    item: _Name | None = None
    target: _Name = Target.PROPERTY
    statement: _Name | None = None
    given: _Names | None = None
    ranker: _Name | _Names | None = None
    top: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 7
    explain: bool = False
    all: bool = False
    hide: _Name | _Names = []


class Suggester:
    def __init__(self, store: Store, plan: ServingPlan) -> None:
        self._store, self._plan, self._decoder = store, plan, msgspec.json.Decoder(_Request)
        for choices in plan.rankers.values():
            for choice in choices:
                store.ranker(choice)

    def answer(self, body: bytes, headers: Headers) -> bytes:
        request, options = decoded(body, self._decoder, _EXAMPLE), self._plan.options
        target = Target.named(request.target)
        if request.explain and request.top > MOST_EXPLAINED:
            raise UsageError(f"`explain` takes a `top` of at most {MOST_EXPLAINED}. Ask for fewer.")
        about = {key: getattr(request, name) for name, key in _ABOUT_THE_ITEM.items()}
        try:
            answer = self._store.answer(
                msgspec.json.encode({key: value for key, value in about.items() if value is not None}),
                target,
                self._loaded(target, _listed(request.ranker)),
                request.top,
                all=request.all or options.all,
                hide=(*options.hide, *_listed(request.hide)),
                explain=request.explain,
            )
        except StoreError as error:
            # One that names the file is about the file; any other says what a store of this kind lacks.
            if str(self._store.path) in str(error):
                raise
            raise UsageError(str(error)) from error
        held = answer.held[:_MOST_HELD]
        # A unit is held back as a value of the statement's property.
        if grounds := {format_term(each.property).rpartition("=")[2]: each.ground for each in held}:
            headers.append((HELD_BACK, msgspec.json.encode(grounds)))
        return msgspec.json.encode(answer.json)

    def _loaded(self, target: Target, wanted: list[str]) -> list[str]:
        """Only names that the admin gave go on, since any other could import a module or start a training."""
        if target not in self._plan.rankers:
            raise UsageError(
                f"This server has no ranker for the target {target}. {self._plan.lacking[target]}"
            )
        loaded = {choice.name.lower(): choice.name for choice in self._plan.rankers[target]}
        for name in wanted:
            if name.lower() not in loaded:
                advice = " Its admin can add one with --ranker." * (target is Target.PROPERTY)
                raise UsageError(
                    f"This server has not loaded the ranker {name[:80]!r}. "
                    f"For a {target} it has: {', '.join(loaded.values())}.{advice}"
                )
        return list(dict.fromkeys(loaded[name.lower()] for name in wanted)) or list(loaded.values())[:1]


def _listed(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []
