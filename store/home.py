"""This installation: its version, the user's own folder, and the sample store in it."""

import os
from pathlib import Path

from platformdirs import user_data_path

from propsuggest.core.errors import StoreError
from propsuggest.core.progress import Progress, silent


def product_version() -> str:
    from importlib.metadata import version

    return version("propsuggest")


def home_folder() -> Path:
    """Where the sample store and preferences live. `PROPSUGGEST_HOME` moves it."""
    chosen = os.environ.get("PROPSUGGEST_HOME")
    return Path(chosen) if chosen else user_data_path("propsuggest", appauthor=False)


def sample_path() -> Path:
    return home_folder() / "sample.db"


def sample_is_ready() -> bool:
    stamp = sample_path().with_suffix(".stamp")
    return sample_path().is_file() and stamp.is_file() and stamp.read_text("utf-8") == _stamp()


def sample_store(progress: Progress = silent) -> Path:
    """The sample's store, built at first use and again when a release brings another sample."""
    path = sample_path()
    if sample_is_ready():
        return path
    from filelock import FileLock

    from propsuggest.sample_data import DUMP
    from propsuggest.store.build.pipeline import build

    try:
        with FileLock(path.with_suffix(".lock")):
            if not sample_is_ready():
                build([DUMP], path, force=True, synthetic=True, progress=progress)
                path.with_suffix(".stamp").write_text(_stamp(), "utf-8")
    except OSError as error:
        raise StoreError(
            f"Cannot keep the sample in {path.parent}: {error.strerror}. Set PROPSUGGEST_HOME elsewhere."
        ) from error
    return path


def _stamp() -> str:
    from propsuggest.sample_data import DUMP, ITEM_LABELS, PROPERTY_LABELS

    return " ".join(str(file.stat().st_size) for file in (DUMP, ITEM_LABELS, PROPERTY_LABELS))
