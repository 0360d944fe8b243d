from propsuggest.sample_data.books import FOLDER
from propsuggest.sample_data.books.generator import generate

for name, text in generate().items():
    (FOLDER / name).write_text(text, "utf-8", newline="\n")
