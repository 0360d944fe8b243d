"""This installation: its version, the user's own folder, and the sample store in it."""

import os
from pathlib import Path

from platformdirs import user_data_path


def product_version() -> str:
    from importlib.metadata import version

    return version("propsuggest")


def home_folder() -> Path:
    """Where the sample store and preferences live. `PROPSUGGEST_HOME` moves it."""
    chosen = os.environ.get("PROPSUGGEST_HOME")
    return Path(chosen) if chosen else user_data_path("propsuggest", appauthor=False)


def sample_path() -> Path:
    return home_folder() / "sample.db"
