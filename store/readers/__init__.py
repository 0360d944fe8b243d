"""From blocks to columns: one file a format, listed in `detect`."""
