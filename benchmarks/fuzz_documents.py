"""Fuzz the document readers: `python benchmarks/fuzz_documents.py -max_total_time=600`. Needs atheris.

An input is a list of choices among fragments of markup and single characters, so that the fuzzer reaches
the constructs that regular expressions would hide from it.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

with atheris.instrument_imports(include=["checks"]):
    from documents.fragments import FRAGMENTS, NAMES, assert_places_are_true

    from checks.documents.read import parse_document
    from checks.errors import InputError

ALPHABET = [*FRAGMENTS, *map(chr, range(32, 127))]


def read(data: bytes, folder: Path) -> None:
    text = "".join(ALPHABET[byte % len(ALPHABET)] for byte in data)
    for name in NAMES:
        with suppress(InputError):
            assert_places_are_true(parse_document(text, folder / name), text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        atheris.Setup([*sys.argv, "-timeout=10"], lambda data: read(data, Path(empty)))
        atheris.Fuzz()
