"""Eigenvalues and singular values that a text lists under a letter of its own."""

from collections.abc import Sequence
from dataclasses import replace

from checks.errors import ReadError
from checks.language.declarations import GENERIC_INDICES
from checks.language.notation import REAL, Notation, Type
from checks.language.tree import ORDERS, Node, node, num, rewrite, sym

_LISTS = {"eigenvalues": "eigenvalue", "singular values": "singular"}


def listed_spectrum(hypothesis: Node) -> tuple[str, Node, Node] | None:
    """The operator, the list and its matrix."""
    for words, op in _LISTS.items() if hypothesis.op == "property" else ():
        if hypothesis.text in (f"{words} of", f"with {words}"):
            run, matrix = hypothesis.args[0].args[:: 1 if hypothesis.text.endswith("of") else -1][:2]
            if len(hypothesis.args[0].args) != 2 or run.op != "slice" or run.args[1] != num(1):
                raise ReadError(rf"{words} are read as a list, such as \lambda_1,\ldots,\lambda_n")
            return op, run, matrix
    return None


def _order(hypothesis: Node, letter: Node) -> int:
    """1 if it says that the list rises, -1 if that it falls, and otherwise 0."""
    link = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
    if link is hypothesis or link.op not in ORDERS or any(side.args[:1] != (letter,) for side in link.args):
        return 0
    earlier, later = (side.args[1] for side in link.args)
    return (1 if link.op[0] == "l" else -1) * (later == node("add", earlier, num(1)))


def with_spectra(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    """A list falls, unless it is said to rise."""
    said = next(((each, found) for each in trees[1:] if (found := listed_spectrum(each))), None)
    if said is None:
        return list(trees), {}
    hypothesis, (op, run, matrix) = said
    letter, _, last = run.args
    shape = types.get(matrix.text, REAL).shape
    if last not in shape:
        raise ReadError("the list has to be as long as a side of its matrix, whose size has to be stated")
    rising = any(_order(each, letter) > 0 for each in trees[1:])

    def entry(part: Node) -> Node:
        if part.op != "index" or part.args[0] != letter:
            return part
        place = node("add", last, num(1), node("neg", part.args[1])) if rising else part.args[1]
        return replace(node(op, matrix, place), span=part.span)

    def ranged(part: Node) -> Node:
        """An index ran over the list, which no longer shows where that ends."""
        places = {each.args[1] for each in part.walk() if each.op == "index" and each.args[0] == letter}
        if not part.bound or part.args[1].op != "and" or part.args[1].args or not places >= {*part.args[0].args}:
            return part
        ends = (node("le", *pair) for k in part.args[0].args for pair in ((num(1), k), (k, last)))
        return part.with_args((part.args[0], node("and", *ends), *part.args[2:]))

    def general(tree: Node) -> Node:
        """A hypothesis on the i-th is on all."""
        places = (each.args[1].free for each in tree.walk() if each.op == "index" and each.args[0] == letter)
        free = sorted(tree.free.intersection(GENERIC_INDICES).intersection(frozenset().union(*places)))
        return node("forall", node("tuple", *map(sym, free)), node("and"), tree) if free else tree

    known = [each for each in trees[1:] if each is hypothesis or (_order(each, letter) and each.args[2].op[1] == "e")]
    kept = [trees[0], *(general(each) for each in trees[1:] if each not in known)]
    kept = [rewrite(rewrite(tree, ranged), entry) for tree in kept]
    if any(letter.text in tree.free for tree in kept):
        raise ReadError(f"`{letter.text}` is read by its entries only")
    return with_spectra([*kept, *(node("le", last, side) for side in shape if side != last)], types)
