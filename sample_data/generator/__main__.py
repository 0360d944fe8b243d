import argparse
import gzip
from pathlib import Path

from propsuggest.sample_data import DUMP
from propsuggest.sample_data.generator.dump import SEED, dump_lines


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m propsuggest.sample_data.generator", description="Write the synthetic Wikidata dump."
    )
    parser.add_argument(
        "--output", type=Path, default=DUMP, help="gzip file to write (default: the bundled one)"
    )
    parser.add_argument(
        "--seed", type=int, default=SEED, help="another seed gives other items of the same kinds"
    )
    arguments = parser.parse_args()
    content = gzip.compress(b"".join(dump_lines(arguments.seed)), mtime=0)
    try:
        arguments.output.write_bytes(content)
    except OSError as error:
        parser.error(f"cannot write {arguments.output}: {error.strerror}")


if __name__ == "__main__":
    main()
