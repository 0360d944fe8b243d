"""A file that replaces another by renaming must respect its rights, as writing into it would."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path


def is_read_only(path: Path) -> bool:
    """Also for an administrator, whom the system would let write."""
    return not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def take_rights(new: Path, old: os.stat_result) -> None:
    """The old file's mode and, as far as this user may give them, its group and owner."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, old.st_gid)
            os.chown(new, old.st_uid, -1)
    # Some file systems, such as a memory stick's, keep no modes.
    with suppress(PermissionError):
        new.chmod(stat.S_IMODE(old.st_mode))
