"""The book challenge on files. Start at `api`."""
