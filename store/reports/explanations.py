"""Explanations in words, the same in the app and the commands."""

from propsuggest.core.rankers.base import Explanation, Reason
from propsuggest.core.terms import without_implied
from propsuggest.store.lookup.names import Names

_NAMED_TERMS = 4


def explanation_lines(explanation: Explanation, names: Names) -> list[str]:
    """A line for each reason, the strongest first."""
    return [_line(reason, names) for reason in explanation.reasons]


def _line(reason: Reason, names: Names) -> str:
    stated = without_implied(reason.terms)
    terms = ", ".join(f"“{names.describe(term)}”" for term in stated[-_NAMED_TERMS:])
    if len(stated) > _NAMED_TERMS:
        terms += f" and {len(stated) - _NAMED_TERMS} more"
    if reason.count is None:
        return f"{terms} {'raises' if reason.weight > 0 else 'lowers'} the score by {abs(reason.weight):.3f}"
    group = f"items with {terms}" if terms else "items"
    if not reason.support:
        return f"{reason.count:,} {group} have it"
    return f"{reason.count:,} of the {reason.support:,} {group} have it ({reason.count / reason.support:.0%})"
