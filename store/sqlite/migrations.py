"""From each older format to the next. A store is read as it is, and migrated when it is first written to."""

import warnings
from collections.abc import Callable
from itertools import count

from sqlite_utils import Database

from propsuggest.core.errors import Notice
from propsuggest.store.sqlite.schema import own_objects


def migrate(db: Database, version: int) -> None:
    """Within the caller's transaction, so that a failure leaves the old format whole."""
    for reached, step in enumerate(_STEPS[version - 1 :], version + 1):
        step(db)
        db.execute(f"PRAGMA user_version = {reached}")


def _to_format_2(db: Database) -> None:
    own, taken = own_objects(), {name.lower() for name in db.table_names()}
    for name in (
        "sample_histories",
        "sample_births",
        "sample_statements",
        "statement_rules",
        "property_constraints",
    ):
        if name in taken:
            free = next(new for n in count(1) if (new := f"{name}_{n}") not in taken)
            db.rename_table(name, free)
            warnings.warn(f"Stores now have a table {name}, so yours is called {free}.", Notice, stacklevel=2)
        db.execute(own[name])


_STEPS: tuple[Callable[[Database], None], ...] = (_to_format_2,)
