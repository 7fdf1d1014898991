"""Formulas that are ill-formed, whatever they were meant to say."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from checks.errors import ReadError
from checks.language.parser import IllFormed, readings
from checks.language.tree import BINDERS, Node
from checks.reading.relations import Parsed, Side

_INDICES = frozenset("ijkl")


class Fault(NamedTuple):
    """`offset` points into the side's text."""

    side: Side
    offset: int
    message: str


def _is_closed_in_words(each: Parsed, words: str) -> bool:
    """Whether the words around an inline formula hold the brackets that it lacks."""
    inside, outside = (text.count("(") - text.count(")") for text in (each.chain.formula.latex, words))
    return inside == -outside != 0 and not each.chain.formula.display


def _unbalanced(each: Parsed) -> Iterator[Fault]:
    """A chain may be cut wrongly, so the whole formula has to be ill-formed too."""
    for side in (side for side in each.sides if isinstance(side.trouble, IllFormed) and each.signs):
        try:
            readings(each.chain.formula.latex)
        except IllFormed as error:
            yield Fault(side, side.trouble.span[0] if side.trouble else 0, str(error))
        except ReadError:
            continue


def _subscripts(tree: Node) -> frozenset[str]:
    """The free letters that index something in the term."""
    places = (place for part in tree.walk() if part.op == "index" for place in part.args[1:])
    return tree.free & _INDICES & frozenset().union(*(place.free for place in places))


def _is_idle(tree: Node) -> bool:
    """Whether it is a sum or a product whose term lacks its index. A primed one may be of the parser's making."""
    if tree.op not in ("sum", "prod") or len(tree.bound) != 1 or tree.bound[0].endswith("'"):
        return False
    hidden = any(tree.bound[0] in part.text[1:] for part in tree.args[2].walk() if part.op in ("sym", "opaque"))
    return tree.bound[0] not in tree.args[2].free and not hidden


def _stray_indices(tree: Node, used: frozenset[str], running: frozenset[str]) -> Iterator[tuple[Node, str]]:
    """Sums whose term lacks their index and has another, which nothing binds and the rest of the chain does not use.

    That is a usual index, or a letter that is `running` in another sum of the chain.
    """
    if _is_idle(tree):
        others = tree.args[2].free & running | (_subscripts(tree.args[2]) if tree.bound[0] in _INDICES else frozenset())
        yield from ((tree, name) for name in sorted(others - tree.args[1].free - used))
    for arg in tree.args:
        yield from _stray_indices(arg, used.union(tree.bound) if tree.op in BINDERS else used, running)


def faults(each: Parsed, words: str) -> Iterator[Fault]:
    """`words` are those of its sentence."""
    yield from () if _is_closed_in_words(each, words) else _unbalanced(each)
    first = each.sides[0]
    for side in (side for side in each.sides[1:] if side.readings and first.readings):
        named = (part.text.partition("_")[2] for part in first.tree.walk())
        used = first.tree.free | (_INDICES & set("".join(named)))
        running = frozenset(name for part in side.tree.walk() if part.op == "sum" for name in part.bound)
        strays = [each for tree in side.readings for each in _stray_indices(tree, used, running)]
        if strays and all(any(map(_is_idle, tree.walk())) for tree in side.readings):
            total, name = strays[0]
            message = f"the index ${total.bound[0]}$ is missing from its term, which has ${name}$ instead"
            yield Fault(side, total.span[0] if total.span else 0, message)
