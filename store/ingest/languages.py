"""The language of a store's labels, checked before the build and again once the labels are read."""

from propsuggest.core.errors import UsageError
from propsuggest.store.readers.labels import LANGUAGE, language_code


def checked_language(text: str) -> str:
    """Wikibase takes a language's two-letter code where it has one, so no label can have another."""
    code = language_code(text)
    if not LANGUAGE.fullmatch(code):
        raise UsageError(f"--language takes a code such as en, de or en-gb, not {text!r}.")
    if code == "en" or len(code) > 3:
        return code
    import langcodes

    if not langcodes.tag_is_valid(code):
        if len(code) == 3:
            return code
        # Such as jp, which is a country's.
        right = langcodes.Language.make(territory=code.upper()).maximize().language
        hint = "Give a code such as en or de" if right in ("en", None) else f"Perhaps you mean {right}"
        raise UsageError(f"No label has the language {text!r}, which is no language's code. {hint}.")
    right = langcodes.Language.get(code).language or code
    if len(right) < len(code):
        raise UsageError(
            f"No label has the language {text!r}: Wikibase calls it {right}. Give --language {right}."
        )
    return code


def without_labels(code: str) -> str:
    """A note, for a language that these sources happen to lack. A doubtful code is refused."""
    import langcodes

    base, _, variant = code.partition("-")
    cause = f"The sources have no labels in '{code}'"
    if variant and base != "en":
        raise UsageError(f"{cause}. Give --language {checked_language(base)}, or add some with --labels.")
    if len(base) == 3 and not langcodes.tag_is_valid(base):
        raise UsageError(f"{cause}, which is no language's code. Give --language one such as en or de.")
    return f"{cause}. Add some with --labels."
