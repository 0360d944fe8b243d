"""Outside systems, by the files in which they answered an experiment's cases."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.answers import Answers
from propsuggest.core.evaluation.experiment import Experiment
from propsuggest.core.evaluation.questions import Questions

Files = Mapping[str, str | os.PathLike[str]]


def read_predictions(experiment: Experiment, files: Files, recorded: Callable[[Path], str]) -> list[Answers]:
    """`recorded` gives a path as the run is to keep it."""
    from propsuggest.store.readers.trec import read_run

    if not isinstance(files, Mapping):
        raise UsageError('Give the predictions by name, as in {"mine": "mine.run"}.')
    questions, answers = Questions(experiment), []
    for name, file in files.items():
        if not name.strip() or not name.isprintable() or "=" in name:
            raise UsageError(f"{name!r} cannot name a system. Give a plain name, with no = in it.")
        path = Path(file).expanduser()
        details = {"ranker": "", "parameters": {}, "predictions": recorded(path)}
        answers.append(questions.answered(name, read_run(path), str(path), details))
    return answers
