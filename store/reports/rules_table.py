"""One antecedent's rules, as a table to read."""

import numpy as np

from propsuggest.core.errors import UsageError
from propsuggest.core.terms import Term, format_term
from propsuggest.core.text import counted, fold
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.reports.report import Cell, Table

MOST_ROWS = 200


def rules_table(store: Contents, antecedent: Term, containing: str = "") -> Table:
    """The strongest rules whose consequent has these words in its label or id."""
    corpus, name = store.corpus, f"{store.names.describe(antecedent)} ({format_term(antecedent)})"
    if (rules := corpus.rules(antecedent)) is None:
        raise UsageError(f"No rule starts from {name}. Choose a property or a class that items here have.")
    labels, words = store.names.properties, fold(containing).split()
    overall = np.append(corpus.properties.counts, 0)[corpus.properties.columns(rules.consequents)]
    rows: list[list[Cell]] = []
    for n in np.argsort(-rules.counts, kind="stable").tolist():
        prop, count = int(rules.consequents[n]), int(rules.counts[n])
        label = labels[prop][0] if prop in labels else f"P{prop}"
        if all(word in fold(f"P{prop} {label}") for word in words):
            confidence = count / rules.support
            lift = [confidence * corpus.size / int(overall[n])] if store.summary.items else []
            rows.append([label, f"P{prop}", count, confidence, *lift])
            if len(rows) == MOST_ROWS:
                break
    columns = ["property", "id", "count", "confidence", *(["lift"] if store.summary.items else [])]
    shown = "" if len(rows) == len(rules.counts) else f"{len(rows):,} shown of "
    having = counted(rules.support, "item has", "items have")
    title = f"{'About ' * (antecedent in corpus.estimated)}{having} {name}"
    return Table("rules", title, columns, rows, f"{shown}{counted(len(rules.counts), 'rule')}")
