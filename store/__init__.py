"""Building, opening and exporting stores. Names load on first use, so that importing this costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from propsuggest.store.api import Store as Store
    from propsuggest.store.api import Suggestion as Suggestion
    from propsuggest.store.api import open_store as open_store
    from propsuggest.store.ingest.pipeline import build

    build_store = build

_HOMES = {
    "Store": "api.Store",
    "Suggestion": "api.Suggestion",
    "build_store": "ingest.pipeline.build",
    "open_store": "api.open_store",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, attribute = _HOMES[name].rpartition(".")
    return getattr(import_module(f"{__name__}.{module}"), attribute)
