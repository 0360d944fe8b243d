"""The headless commands, one a file. Each imports what it needs only when it runs."""
