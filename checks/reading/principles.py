"""Inequalities that a derivation uses without writing them down, each as a term that is never negative."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations, product
from re import compile as pattern

from checks.language.facts import Fact, slot
from checks.language.tree import Node, node, num, sym
from checks.reading.terms import letter

_SIGNLESS = frozenset({"norm", "nuclear", "abs", "prob", "var", "exp", "sqrt", "kl", "tv", "pos", "indicator", "card"})
_PROJECTION = pattern(r"\\Pi\b|\\Pi_|\\(?:text|operatorname|mathrm)\{[Pp]roj")
_MARKED = pattern(r"\\widehat|.*\^\{?(?:\*|\\star)")
_MOST = 6


def minus(left: Node, right: Node) -> Node:
    return node("add", left, node("neg", right))


def squared(tree: Node) -> Node:
    return node("pow", tree, num(2))


def _is_norm(tree: Node) -> bool:
    return tree.op in ("norm", "abs") or (tree.op == "apply" and tree.args[0].text.startswith(r"\|"))


def is_nonnegative(tree: Node) -> bool:
    """By its form. A lone symbol counts, as it does on ordinary instances."""
    op, args = tree.op, tree.args
    if op in _SIGNLESS or op in ("num", "sym", "const") or _is_norm(tree):
        return True
    if op == "pow":
        return args[1] == num(2) or is_nonnegative(args[0])
    if op in ("add", "mul", "div"):
        return all(map(is_nonnegative, args))
    if op in ("sum", "sup", "inf", "expect", "under"):
        return is_nonnegative(args[0 if op in ("expect", "under") else 2])
    return op == "log" and args[0].op != "sym"


def scalar_parts(tree: Node) -> Iterator[Node]:
    """The term, and what it is made of by arithmetic alone."""
    yield tree
    if tree.op in ("add", "neg", "mul", "div", "sqrt", "pow"):
        for arg in tree.args[: 1 if tree.op == "pow" else None]:
            yield from scalar_parts(arg)


def _inside(norm: Node) -> Node:
    return norm.args[norm.op == "apply"]


def _of(norm: Node, vector: Node) -> Node:
    """The same norm of another vector."""
    return norm.with_args(vector if arg is _inside(norm) else arg for arg in norm.args)


def _order(norm: Node) -> str:
    return norm.args[0].text if norm.op == "apply" else repr(norm.args[1]) if norm.args[1:] else norm.op


def _product(first: Node, second: Node) -> Node | None:
    """The inner product that the two norms bound."""
    orders, vectors = sorted(map(_order, (first, second))), (_inside(first), _inside(second))
    if orders in (["norm", "norm"], ["1", "const[inf]()"], [r"\|\cdot\|_*", "norm"]):
        return node("inner", *vectors)
    if first.op == "apply" and orders[0] == orders[1]:
        return node("apply", sym(orders[0].replace(r"\|\cdot\|", r"\langle\cdot,\cdot\rangle")), *vectors)
    return None


def of_norms(parts: Sequence[Node]) -> Iterator[Node]:
    """The triangle inequality and Hölder's, among the norms that are written."""
    norms = list(dict.fromkeys(filter(_is_norm, parts)))[:_MOST]
    for norm in (norm for norm in norms if norm.op == "abs"):
        yield from (minus(norm, norm.args[0]), node("add", norm, norm.args[0]))
    for first, second in combinations(norms, 2):
        u, v = _inside(first), _inside(second)
        if _order(first) == _order(second):
            yield from (minus(node("add", first, second), _of(first, w)) for w in (node("add", u, v), minus(u, v)))
        if inner := _product(first, second):
            yield from (minus(node("mul", first, second), inner), node("add", node("mul", first, second), inner))


def of_chances(parts: Sequence[Node]) -> Iterator[Node]:
    """Markov's inequality, for the term in an event and for its square."""
    for chance in [part for part in parts if part.op == "prob" and part.args[0].op in ("ge", "gt")][:2]:
        term, level = chance.args[0].args
        for a, b in ((term, level), (squared(term), squared(level))):
            if is_nonnegative(a) and is_nonnegative(b):
                yield minus(node("div", node("expect", a), b), chance)


def _points(trees: Iterable[Node], name: str) -> list[Node]:
    calls = (part for tree in trees for part in tree.walk() if part.op == "apply" and len(part.args) == 2)
    return list(dict.fromkeys(call.args[1] for call in calls if name in call.args[0].free))[:4]


def of_function(trees: Sequence[Node], fact: Fact) -> Iterator[Node]:
    """What a stated curvature or Lipschitz constant says of the points at which the function is taken."""
    name, shape = fact.head.text.rstrip("'"), fact.body.text if fact.kind == "trait" else ""
    function, points = sym(name), _points(trees, name)
    slope = {u: node("apply", node("gradient", function), u) for u in points}
    if fact.head.text == name + "'":
        yield from (minus(squared(fact.body), squared(node("norm", slope[u]))) for u in points)
        yield from (minus(fact.body, node("norm", slope[u])) for u in points)
    for u, v in permutations(points, 2):
        rise, distance = minus(node("apply", function, v), node("apply", function, u)), node("norm", minus(v, u))
        excess = minus(rise, node("inner", slope[u], minus(v, u)))
        bend = node("mul", fact.body, squared(distance), node("div", num(1), num(2)))
        if shape in ("convex", "concave"):
            yield excess if shape == "convex" else node("neg", excess)
        elif fact.head.text == name + "''":
            yield minus(excess, bend) if fact.kind == "lower" else minus(bend, excess)
        elif fact.head.text == name + "'":
            yield minus(node("mul", fact.body, distance), rise)


def of_projection(projected: Node, source: Node, members: Iterable[Node]) -> Iterator[Node]:
    """The angle at a projection is obtuse, seen from any member of its convex set."""
    for member in members:
        yield node("inner", minus(source, projected), minus(projected, member))
        yield squared(node("norm", minus(source, projected)))


def is_projection(tree: Node) -> bool:
    return tree.op == "apply" and len(tree.args) == 2 and bool(_PROJECTION.match(tree.args[0].text))


def of_minimiser(names: Iterable[str], fact: Fact) -> Iterator[Node]:
    """No point does better than the solution of a problem: the symbol that it defines, or else one with a hat."""
    problem = fact.body
    kin = [name for name in sorted(names) if letter(name) == letter(problem.bound[0]) or name == slot(fact.head)]
    best = [slot(fact.head)] if fact.kind == "definition" else list(filter(_MARKED.match, kin))
    best = [name for name in best if "hat" in name] or best
    objective = node("lambda", problem.args[0], problem.args[2])
    for solution, other in product(best[:2], kin[:5]):
        values = [node("apply", objective, sym(name)) for name in (other, solution)]
        if other != solution and other not in best:
            yield minus(*values) if problem.op in ("inf", "argmin") else minus(*values[::-1])
