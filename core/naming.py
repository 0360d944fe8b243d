"""What terms are called, for a ranker that reads words."""

from propsuggest.core.terms import Term, format_term


class Naming:
    """This one knows nothing, and a store's answers from its labels."""

    def label(self, term: Term) -> str:
        """Of a term's value, or of a plain property. Its id where there is none."""
        return format_term(term).rpartition("=")[2]

    def description(self, term: Term) -> str:
        return ""

    def datatype(self, term: Term) -> str:
        """Of the term's property, such as "external-id", or empty where it is not known."""
        return ""
