"""From a path, a pipe or a URL to blocks of unpacked bytes."""
