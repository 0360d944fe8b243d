"""File formats, and writing files safely."""
