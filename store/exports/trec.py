"""Leave-one-out cases in the TREC formats, for trec_eval, ranx and their like."""

import re

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.leave_one_out import KEPT_DEPTH, LeaveOneOut
from propsuggest.core.evaluation.settings import CorpusOrigin
from propsuggest.core.runs import Run


def trec_files(run: Run) -> dict[str, str]:
    """By file name: the qrels, and a run for each ranker.

    Scores count down from the top, since those tools sort by score and would break our ties their own way.
    """
    if run.kind != LeaveOneOut.name:
        raise UsageError(
            f"TREC files need a leave-one-out run, not {run.kind}. Use --protocol leave-one-out."
        )
    prefix = "" if run.typed(CorpusOrigin).numbered else "Q"
    queries = [f"{prefix}{item}" for item in run.cases["item"].tolist()]
    hidden = run.cases["property"].tolist()
    texts = {
        "qrels.txt": "".join(f"{query} 0 P{prop} 1\n" for query, prop in zip(queries, hidden, strict=True))
    }
    for name, system in run.systems.items():
        tag = re.sub(r"[^\w.=,-]", "_", name)
        texts[f"{tag}.run"] = "".join(
            f"{query} Q0 P{prop} {rank} {KEPT_DEPTH + 1 - rank} {tag}\n"
            for query, ranking in zip(queries, system.parts["ranking"].tolist(), strict=True)
            for rank, prop in enumerate(ranking, 1)
            if prop
        )
    return texts
