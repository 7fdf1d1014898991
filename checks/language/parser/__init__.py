"""From LaTeX to a tree, guided by declared types.

Each module holds the rules for one subject, as functions of a `Cursor`. They call the looser rules back through its
`Grammar`, and ask it which way to go wherever there are two readings.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise

from checks.errors import ReadError
from checks.language import names
from checks.language.notation import Notation
from checks.language.parser import factors, statements, terms
from checks.language.parser.cursor import Cursor, Doubts, Grammar
from checks.language.parser.source import MAX_LENGTH, SIGNS, IllFormed, TooLarge
from checks.language.tokens import WIDE, outside, pairs, tokenize
from checks.language.tree import Node

__all__ = ["MAX_READINGS", "IllFormed", "is_relation", "parse", "readings", "split"]

MAX_READINGS = 16
_GRAMMAR = Grammar(statements.statement, statements.proposition, terms.expression, terms.term, factors.factor)


def parse(latex: str, notation: Notation | None = None) -> Node:
    """Read the whole formula in the one way that it can be meant, or raise a ReadError that locates the cause."""
    return _read(latex, notation or {}, None)


def readings(latex: str, notation: Notation | None = None) -> list[Node]:
    """Each plausible reading of a term or a statement in somebody's notes, the likeliest first.

    Trees are not type-checked, and may call functions that the notation lacks. A factor that cannot be interpreted
    is `opaque`. If there are MAX_READINGS, there may be more. Raises IllFormed if the fault is the formula's, and
    another ReadError if it is only beyond us.
    """
    found: dict[Node, None] = {}
    errors: list[ReadError] = []
    waiting: list[dict[Hashable, int]] = [{}]
    for tried, picks in enumerate(waiting):
        if len(found) == MAX_READINGS:
            break
        if tried == 4 * MAX_READINGS or tried * len(latex) > 4 * MAX_LENGTH:
            raise ReadError("the formula can be read in too many ways; add brackets", (0, len(latex)))
        doubts = Doubts(picks)
        try:
            found[_read(latex, notation or {}, doubts)] = None
        except TooLarge:
            raise
        except ReadError as error:
            errors.append(error)
        # Only doubts after the last that was settled are varied, so that no choice is made twice.
        keys = list(doubts.met)
        later = keys[max((k + 1 for k, key in enumerate(keys) if key in picks), default=0) :]
        waiting += [picks | {key: pick} for key in later for pick in range(1, doubts.met[key])]
    if not found:
        raise errors[0]
    return list(found)


def _read(latex: str, notation: Notation, doubts: Doubts | None) -> Node:
    c = Cursor(latex, notation, _GRAMMAR, doubts)
    tree = c.claim((0, c.stop))
    if c.guessed:
        c = Cursor(latex, notation, _GRAMMAR, doubts, c.guessed & tree.free)
        tree = c.claim((0, c.stop))
    return tree


def is_relation(latex: str) -> bool:
    """Whether a relation sign stands outside all subscripts and brackets, bar one pair around the whole."""
    tokens = tokenize(latex.rstrip(".,; \n"))
    paired = pairs(tokens)
    wrapped = bool(tokens) and tokens[0].text == "(" and paired.get(0) == len(tokens) - 1
    return any(tokens[k].text in SIGNS for k in outside(paired, int(wrapped), len(tokens)))


def split(latex: str) -> list[tuple[int, int]]:
    """The spans of the separate formulas in one display."""
    tokens = tokenize(latex)
    cuts = [0]
    for k in outside(pairs(tokens), 0, len(tokens)):
        text, before = tokens[k].text, tokens[k - 1].text
        worded = text == r"\land" and "and" in latex[tokens[k].start + 5 : tokens[k].end]
        # A row that starts or ends with a sign carries on the formula of the row before.
        carried = not names.starts_operand(text) or text in ("+", "-") or not names.ends_operand(before)
        tail = text == r"\forall" and (before == "," or names.ends_operand(before))
        spaced = tokens[k].gap == WIDE and (before in (",", ";") or not carried)
        if k and (worded or tail or spaced):
            cuts.append(k)
    spans = []
    for first, end in pairwise([*cuts, len(tokens)]):
        part = tokens[first:end]
        while part and part[-1].text in (",", ".", ";"):
            part.pop()
        part = part[1:] if part and part[0].text == r"\land" else part
        if part:
            spans.append((part[0].start, part[-1].end))
    return spans
