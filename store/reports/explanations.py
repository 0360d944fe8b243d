"""Explanations in words, the same in the app and the commands."""

from propsuggest.core.rankers.base import Explanation, Reason
from propsuggest.core.terms import without_implied
from propsuggest.store.lookup.names import Names

_NAMED_TERMS = 4


def explanation_lines(explanation: Explanation, names: Names, percent: bool = False) -> list[str]:
    """A line for each reason. `percent` is for a score that is shown as a percentage."""
    return [_line(reason, names, percent) for reason in explanation.reasons]


def _line(reason: Reason, names: Names, percent: bool) -> str:
    stated = without_implied(reason.terms)
    terms = ", ".join(f"“{names.describe(term)}”" for term in stated[-_NAMED_TERMS:])
    if len(stated) > _NAMED_TERMS:
        terms += f" and {len(stated) - _NAMED_TERMS} more"
    if reason.count is None:
        size = f"{100 * abs(reason.weight):.1f} points" if percent else f"{abs(reason.weight):.3f}"
        return f"{terms} {'raises' if reason.weight > 0 else 'lowers'} the score by {size}"
    group = f"items with {terms}" if terms else "items"
    if not reason.support:
        return f"{reason.count:,} {group} have it"
    return f"{reason.count:,} of the {reason.support:,} {group} have it ({reason.count / reason.support:.0%})"
