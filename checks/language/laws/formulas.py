"""What a law's record says, as trees in the parameters of a `law` node."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from checks.language.laws import LAWS, Convention, Role
from checks.language.parser import parse
from checks.language.tree import Node, conjunction, conjuncts, node, num, substitute

_LIMITS = {
    Role.POSITIVE: (("gt", 0),),
    Role.FREEDOM: (("gt", 0),),
    Role.INTENSITY: (("ge", 0),),
    Role.VARIANCE: (("ge", 0),),
    Role.COUNT: (("ge", 0),),
    Role.CHANCE: (("ge", 0), ("le", 1)),
    Role.POSITIVE_CHANCE: (("gt", 0), ("le", 1)),
    Role.DEFINITE: (("succ", 0),),
}


@cache
def template(name: str, latex: str) -> Node:
    """A formula of the record of that name, in the record's own letters."""
    return _unplaced(parse(latex, LAWS[name].types))


def _unplaced(tree: Node) -> Node:
    return Node(tree.op, tuple(map(_unplaced, tree.args)), tree.text)


def filled(law: Node, latex: str, **others: Node) -> Node:
    """A formula of the law's record, such as its `density` or `mean`, at these parameters and at x, t, d or m."""
    own = dict(zip(LAWS[law.text].parameters, law.args, strict=True))
    return substitute(template(law.text, latex), own | others)


def requirements(law: Node, *, of_arrays: bool = False) -> Iterator[Node]:
    """The relations that the parameters have to meet, but for being whole and for those on a vector's entries."""
    record = LAWS[law.text]
    for role, parameter in zip(record.parameters.values(), law.args, strict=True):
        limits = (("succeq", 0),) if of_arrays and role == Role.VARIANCE else _LIMITS.get(role, ())
        yield from (node(relation, parameter, num(limit)) for relation, limit in limits)
    if record.provided and not record.types:
        yield from conjuncts(filled(law, record.provided))


def support(law: Node, x: Node) -> Node:
    """That x lies in the support of a law of numbers."""
    record = LAWS[law.text]
    low, high = (filled(law, end) for end in record.support)
    above, below = ("le" if end in "[]" else "lt" for end in record.ends)
    links = [node(above, low, x)] * (r"\infty" not in record.support[0])
    links += [node(below, x, high)] * (r"\infty" not in record.support[1])
    return conjunction(links + [node("in", x, node("domain", text="Z"))] * record.discrete)


def _fits(letters: Sequence[str], law: Node) -> bool:
    return bool(letters) and all(letter in ("", each.text) for letter, each in zip(letters, law.args, strict=True))


def _under(convention: Convention, law: Node) -> Node:
    parameters = tuple(filled(law, latex) for latex in convention.parameters)
    return replace(law, args=parameters, text=convention.law or law.text)


def as_meant(law: Node) -> Node:
    """A law as it was written, with the record's parameters: authors show another convention by its usual letters."""
    return next((_under(each, law) for each in LAWS[law.text].conventions if _fits(each.letters, law)), law)


def rivals(law: Node) -> list[tuple[str, Node]]:
    """What else a text that does not state its conventions may mean by a law, each after its description."""
    record = LAWS[law.text]
    if _fits(record.own_letters, law):
        return []
    others = [(each.words, _under(each, law)) for each in record.conventions]
    return [(words, other) for words, other in others if other != law]
