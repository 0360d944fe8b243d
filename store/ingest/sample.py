"""The bundled sample's store. Whether it is ready is told without loading the build."""

from pathlib import Path

from propsuggest.core.errors import StoreError
from propsuggest.core.progress import Progress, silent
from propsuggest.sample_data import DUMP, ITEM_LABELS, PROPERTY_LABELS
from propsuggest.store.home import sample_path
from propsuggest.store.sqlite.schema import FORMAT_VERSION


def sample_is_ready() -> bool:
    stamp = sample_path().with_suffix(".stamp")
    return sample_path().is_file() and stamp.is_file() and stamp.read_text("utf-8") == _stamp()


def sample_store(progress: Progress = silent) -> Path:
    """The sample's store, built at first use and again when a release brings another sample."""
    path = sample_path()
    if sample_is_ready():
        return path
    from filelock import FileLock

    from propsuggest.store.ingest.pipeline import build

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

    return str([FORMAT_VERSION, *(file.stat().st_size for file in (DUMP, ITEM_LABELS, PROPERTY_LABELS))])
