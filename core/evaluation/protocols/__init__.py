"""The protocols, one a file, and their registry."""
