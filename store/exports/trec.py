"""Leave-one-out cases in the TREC formats, for trec_eval, ranx and their like."""

import re
import warnings
from hashlib import file_digest
from itertools import chain, count
from pathlib import Path

from propsuggest.core.errors import Notice, PropsuggestError, UsageError
from propsuggest.core.evaluation.protocols.leave_one_out import KEPT_DEPTH, LeaveOneOut
from propsuggest.core.evaluation.settings import CorpusOrigin
from propsuggest.core.runs import Run
from propsuggest.store.exports.files import check_output, make_folder, replacing
from propsuggest.store.readers.trec import NOTHING
from propsuggest.store.sources.streams import name_of
from propsuggest.store.sqlite.rights import is_read_only

WRITTEN = ".propsuggest.sha256"
"""Lists an export's files as `sha256sum` does, so that the next can tell them from the user's."""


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
        tag = _free_tag(name, {taken.casefold() for taken in texts})
        texts[f"{tag}.run"] = "".join(
            f"{query} Q0 {document} {rank} {KEPT_DEPTH + 1 - rank} {tag}\n"
            for query, ranking in zip(queries, system.parts["ranking"].tolist(), strict=True)
            for rank, document in enumerate([f"P{prop}" for prop in ranking if prop] or [NOTHING], 1)
        )
    return texts


def export_trec(run: Run, folder: Path) -> None:
    """The files of an earlier export go, unless they have been changed: they answer other qrels."""
    texts = trec_files(run)
    make_folder(folder)
    try:
        for name in (*texts, WRITTEN):
            check_output(folder / name)
        earlier = (folder / WRITTEN).read_bytes().splitlines() if (folder / WRITTEN).exists() else []
        for path in folder.glob("*.run"):
            ours = earlier and path.is_file() and not is_read_only(path) and _entry(path).encode() in earlier
            if ours and path.name not in texts:
                path.unlink()
        for name, text in texts.items():
            with replacing(folder / name) as file:
                file.write(text)
        with replacing(folder / WRITTEN) as file:
            file.writelines(f"{_entry(folder / name)}\n" for name in texts)
    except OSError as error:
        raise PropsuggestError(
            f"Cannot use the folder {folder}: {error.strerror}. Choose another."
        ) from error
    if others := sorted(path.name for path in folder.glob("*.run") if path.name not in texts):
        message = f"{folder} also holds {', '.join(others)}, which may not answer the new qrels.txt."
        warnings.warn(message, Notice, stacklevel=2)


def _free_tag(name: str, taken: set[str]) -> str:
    tag = re.sub(r"[^\w.=,-]", "_", name)
    tags = chain([tag], (f"{tag}-{number}" for number in count(2)))
    return next(free for free in tags if f"{free}.run".casefold() not in taken)


def _entry(path: Path) -> str:
    with path.open("rb") as file:
        return f"{file_digest(file, 'sha256').hexdigest()}  {name_of(path.name)}"
