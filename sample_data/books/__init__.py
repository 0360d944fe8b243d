"""Well-known books with model-written subjects, and synthetic readers.

`python -m propsuggest.sample_data.books` writes the data files again from `shelves.toml`.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
