"""Named arrays as one blob in NumPy's .npz format. Nothing is ever pickled."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

import numpy as np

from propsuggest.core.arrays import Array
from propsuggest.store.sqlite.connection import damaged


def pack(arrays: Mapping[str, Array], *, compress: bool) -> bytes:
    blob = BytesIO()
    (np.savez_compressed if compress else np.savez)(blob, allow_pickle=False, **arrays)
    return blob.getvalue()


def unpack(blob: bytes, store: Path) -> dict[str, Array]:
    from zipfile import BadZipFile
    from zlib import error as ZlibError

    try:
        with np.load(BytesIO(blob), allow_pickle=False) as arrays:
            return dict(arrays)
    except (BadZipFile, EOFError, TypeError, ValueError, ZlibError) as error:
        raise damaged(store) from error
