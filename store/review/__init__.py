"""From a list of items to a worklist."""
