"""How many of the relations in a folder of notes are parsed, with no declarations.

A relation is a sign outside all brackets, with the terms on its two sides. It is parsed if each side has a reading that
is more than one opaque term, and interpreted if these readings have no opaque term at all.

Run it as `python benchmarks/parsing.py FOLDER... [--third held-out|rest] [--show]`. The third that is held out is every
third file of each folder, from the first in sorted order. `--show` lists the sides that are not interpreted.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from checks.documents.read import HTML, LATEX, MARKDOWN, read_document
from checks.errors import ReadError
from checks.language import names
from checks.language.parser import IllFormed, readings, split
from checks.language.parser.opaque import is_prose
from checks.language.parser.source import SIGNS
from checks.language.tokens import WIDE, Token, outside, pairs, tokenize

OUTCOMES = ("interpreted", "partly opaque", "not parsed", "ill-formed")
_BREAKS = {",", ";", ":", ".", r"\forall", r"\exists", r"\implies", r"\iff"}


def relations(latex: str) -> Iterator[list[str]]:
    """The sides of each relation. That of a variable to its law is one piece, and dots between signs are none."""
    for start, end in split(latex):
        text = latex[start:end]
        tokens = tokenize(text)
        marks = [
            k
            for k in outside(pairs(tokens), 0, len(tokens))
            if tokens[k].text in SIGNS | _BREAKS or is_prose(tokens[k].text) or _is_and(text, tokens[k])
            if not k or tokens[k - 1].text not in ("^", "_")
        ]
        edges = [(0, 0), *((tokens[k].start, tokens[k].end) for k in marks), (len(text), len(text))]
        sides = [text[a[1] : b[0]].removesuffix("$}") for a, b in pairwise(edges)]
        for k, left, right in zip(marks, sides, sides[1:], strict=False):
            if names.RELATION_SIGNS.get(tokens[k].text) == "sim":
                yield [rf"{left if tokenize(left) else 'X'}\sim {right}"]
            elif tokens[k].text in SIGNS:
                yield [side for side in (left, right) if tokenize(side)]


def _is_and(text: str, token: Token) -> bool:
    """Between numbers these signs are a minimum and a maximum, but not as words or after a wide space."""
    return token.text in (r"\land", r"\lor") and (token.gap == WIDE or text.startswith(r"\text", token.start))


def outcome(side: str) -> tuple[int, str]:
    """The place of the side's outcome in OUTCOMES, and its cause."""
    try:
        tree = readings(side)[0]
    except ReadError as error:
        return 2 + isinstance(error, IllFormed), str(error)
    opaque = [side[slice(*part.span)] for part in tree.walk() if part.op == "opaque" and part.span]
    return (2 if tree.op == "opaque" else int(bool(opaque))), "".join(opaque[:1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--third", choices=("held-out", "rest"))
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    for folder in options.folders:
        counts, seconds = Counter[int](), 0.0
        for k, file in enumerate(sorted(path for path in folder.rglob("*") if path.is_file())):
            if (
                file.suffix.lower() not in (*LATEX, *MARKDOWN, *HTML)
                or options.third == ("held-out", "rest")[k % 3 == 0]
            ):
                continue
            for sides in (sides for formula in read_document(file).formulas() for sides in relations(formula.latex)):
                started = time.process_time()
                found = [outcome(side) for side in sides]
                seconds += time.process_time() - started
                counts[max(found, default=(2, ""))[0]] += 1
                for side, (place, cause) in zip(sides, found, strict=True):
                    if options.show and place:
                        print(OUTCOMES[place], " ".join(cause.split()), " ".join(side.split()), sep="\t")
        total = counts.total()
        shares = ", ".join(f"{counts[k] / total:.1%} {words}" for k, words in enumerate(OUTCOMES))
        print(f"{folder}: {total} relations: {shares}; {1000 * seconds / total:.1f} ms each")


if __name__ == "__main__":
    main()
