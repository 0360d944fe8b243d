"""The book challenge's files: reading them, writing submissions, and marking them. Start at `api`."""
