"""The hypotheses of a standalone statement in plain form: one relation each, indices quantified, nothing unsaid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from checks.language.declarations import GENERIC_INDICES, limits, listed_ends, unquantified
from checks.language.laws import LAWS, Role
from checks.language.notation import INTEGER, REAL, Notation
from checks.language.tree import MATRIX_ORDERS, ORDERS, Node, conjuncts, node, num, sym
from checks.language.typecheck import ARRAYS, known_type, type_of
from checks.language.usage.randomness import is_random
from checks.language.vocabulary import NAMED

# How a law's parameter stands to zero, unless the hypotheses say.
_SIGNS = dict.fromkeys((Role.POSITIVE, Role.INTENSITY, Role.VARIANCE, Role.FREEDOM, Role.POSITIVE_CHANCE), "gt")
_SIGNS |= {Role.CHANCE: "ge", Role.DEFINITE: "succ"}


def opened(conclusion: Node, hypotheses: list[Node], source: str) -> tuple[Node, list[Node]]:
    r"""`\forall x>0: P`, `x>0\implies P` and `P,\quad x>0` are P with a further hypothesis."""
    indices = {name for place, _ in components(conclusion, {}) for name in place.free}
    op, args = conclusion.op, conclusion.args
    if op == "forall" and indices.isdisjoint(conclusion.bound):
        if all(hypothesis.free.isdisjoint(conclusion.bound) for hypothesis in hypotheses):
            return opened(args[2], hypotheses + conjuncts(args[1]), source)
    elif op == "implies" and indices.isdisjoint(conclusion.free):
        return opened(args[1], hypotheses + conjuncts(args[0]), source)
    elif op == "and" and len(args) > 1 and args[0].span and source[args[0].span[1] :].lstrip()[:1] == ",":
        asides = [link for arg in args[1:] for link in conjuncts(arg)]
        if all(map(_is_range, asides)) and not all(map(_is_range, conjuncts(args[0]))):
            return opened(args[0], hypotheses + asides, source)
    return conclusion, hypotheses


def _is_range(link: Node) -> bool:
    sides = link.args[:1] if link.op == "in" else link.args
    simple = all(side.op in ("sym", "index") or not side.free for side in sides)
    return link.op in (*ORDERS, "ne", "in", "sim", "to") and simple and bool(link.free)


def plain(hypothesis: Node, types: Notation) -> list[Node]:
    """Membership in an interval or a box as inequalities, and one relation to a hypothesis."""
    if hypothesis.op == "forall":
        bodies = [part for link in conjuncts(hypothesis.args[2]) for part in plain(link, types)]
        return [hypothesis.with_args((*hypothesis.args[:2], body)) for body in bodies]
    if hypothesis.op == "sim" and (law := hypothesis.args[1]).text == "normal":
        kind = type_of(hypothesis.args[0], types)
        if kind.kind == "vector":
            mean = node("zeros") if law.args[0] == num(0) else law.args[0]
            parameters = (_sized(parameter, kind.shape) for parameter in (mean, law.args[1]))
            return [hypothesis.with_args((hypothesis.args[0], law.with_args(parameters)))]
    if hypothesis.op != "in":
        return [hypothesis]
    member, region = hypothesis.args
    if member.op == "tuple" and region.op in ("space", "pow") and region.args[-1] == num(len(member.args)):
        factor = region.args[0] if region.op == "pow" else node("domain", text="R")
        return [part for item in member.args for part in plain(node("in", item, factor), types)]
    if region.op == "interval":
        (low, high), (left, right) = region.args, ("le" if end in "[]" else "lt" for end in region.text)
        lower = [node({"le": "ge", "lt": "gt"}[left], member, low)] * (low != node("neg", node("const", text="inf")))
        return lower + [node(right, member, high)] * (high != node("const", text="inf"))
    if region.op == "cap":
        return [part for arg in region.args for part in plain(node("in", member, arg), types)]
    if region.op == "setminus" and region.args[1].op == "set":
        excluded = [node("ne", member, point) for point in region.args[1].args]
        return plain(node("in", member, region.args[0]), types) + excluded
    if region.op == "pow" and type_of(member, types).kind == "vector":
        index = sym(next(letter for letter in ("i", "j", "i'") if letter not in hypothesis.free))
        each = node(
            "forall", node("tuple", index), node("and"), node("in", node("index", member, index), region.args[0])
        )
        return [node("in", member, node("space", region.args[1])), *plain(each, types)]
    return [hypothesis]


def _sized(tree: Node, shape: tuple[Node, ...]) -> Node:
    if tree.op in ("identity", "zeros", "ones") and not tree.args:
        return tree.with_args(shape)
    return (
        tree.with_args((tree.args[0], _sized(tree.args[1], shape)))
        if tree.op == "mul" and len(tree.args) == 2
        else tree
    )


def components(tree: Node, types: Notation) -> Iterator[tuple[Node, Node | None]]:
    """Each subscript of a component, with the dimension that it runs over."""
    for part in tree.walk():
        if part.op == "index":
            shape = type_of(part.args[0], types).shape if types else ()
            yield from zip(part.args[1:], (*shape, None, None), strict=False)


def _ranks(tree: Node, types: Notation) -> Iterator[tuple[Node, Node]]:
    """The k of each k-th eigenvalue, singular value or order statistic, with the most that it can be."""
    for part in tree.walk():
        if part.op in ("eigenvalue", "singular", "order") and len(part.args) == 2:
            yield from ((part.args[1], side) for side in (known_type(part.args[0], types) or INTEGER).shape)


def closed(conclusion: Node, hypotheses: list[Node], types: Notation, inherited: Notation) -> tuple[Node, list[Node]]:
    """Quantify the free indices. A hypothesis on the indices alone, such as `i<j`, becomes their range."""

    def indices(tree: Node) -> set[str]:
        return {name for place, _ in components(tree, {}) for name in place.free if name in tree.free}

    trees = [conclusion, *hypotheses]
    fixed = {name for kind in types.values() for side in kind.shape for name in side.free} | inherited.keys()
    generic = {name for tree in trees for name in indices(tree)} - fixed
    # A letter other than i and j is one particular index if some formula uses it as a plain number.
    generic -= {name for tree in trees for name in tree.free - indices(tree) if name not in GENERIC_INDICES}
    ranges = [tree for tree in hypotheses if tree.free & generic and not indices(tree) & generic]

    def close(tree: Node) -> Node:
        own = sorted(tree.free & generic)
        if not own:
            return tree
        stated = [link for link in ranges if link.free & generic <= set(own)]
        conditions = [link for link in stated if link.op != "in" or link.args[1].op != "domain"]
        places = [pair for pair in components(tree, types) if pair[0].free & generic and pair[0].free <= tree.free]
        if conditions or any(place.op != "sym" for place, _ in places):
            for place, size in sorted(places, key=lambda pair: pair[0].op != "sym"):
                conditions += [node("le", num(1), place), *([node("le", place, size)] if size else [])]
        symbols = node("tuple", *map(sym, own))
        return Node("forall", (symbols, node("and", *dict.fromkeys(conditions)), tree), span=tree.span)

    kept = (close(_while_defined(tree, types)) for tree in hypotheses if tree not in ranges)
    return close(conclusion), [_whole_range(tree, types) for tree in kept]


def _while_defined(tree: Node, types: Notation) -> Node:
    r"""A hypothesis such as `\forall i\ge2:a_i\le a_{i+1}` ends where its shifted subscript leaves the vector.

    Otherwise it would hold only where its range is empty, and prove anything that is true there.
    """
    if tree.op != "forall":
        return tree
    body, bound = _while_defined(tree.args[2], types), set(tree.bound)
    places = [(place, size) for place, size in components(body, types) if size and place.free & bound]
    places = [(place, size) for place, size in places if place.free <= body.free]
    if all(place.op == "sym" for place, _ in places):
        return tree.with_args((*tree.args[:2], body))
    places.sort(key=lambda pair: pair[0].op != "sym")
    within = (node("le", *pair) for place, size in places for pair in ((num(1), place), (place, size)))
    return tree.with_args((tree.args[0], node("and", *dict.fromkeys([*tree.args[1].args, *within])), body))


def _whole_range(tree: Node, types: Notation) -> Node:
    """Drop conditions that only say that an index runs over all components."""
    if tree.op != "forall":
        return tree
    places = [(place, size) for place, size in components(tree.args[2], types) if place.free & {*tree.bound}]
    whole = [node("le", *pair) for place, size in places if size for pair in ((num(1), place), (place, size))]
    stated = {node("le", *link.args[::-1]) if link.op == "ge" else link for link in tree.args[1].args}
    if stated == set(whole) and all(place.op == "sym" for place, _ in places):
        return tree.with_args((tree.args[0], node("and"), tree.args[2]))
    return tree


def _valid(law: Node, constrained: frozenset[str], capped: frozenset[str], types: Notation) -> Iterator[Node]:
    """To give a law is to say that its parameters are ones that it can have."""
    for role, parameter in zip(LAWS[law.text].parameters.values(), law.args, strict=False) if law.op == "law" else ():
        if role == Role.VARIANCE and parameter.op == "mul" and [each.op for each in parameter.args[1:]] == ["identity"]:
            parameter = parameter.args[0]
        if role == Role.VARIANCE and parameter.op == "pow" and parameter.args[1] == num(2):
            parameter = parameter.args[0]
        if parameter.op != "sym" or role not in _SIGNS or law.text == "chi2":
            continue
        if role in (Role.CHANCE, Role.POSITIVE_CHANCE) and parameter.text not in capped:
            yield node("le", parameter, num(1))
        if parameter.text not in constrained:
            covariance = role == Role.VARIANCE and type_of(parameter, types).kind == "matrix"
            yield node("succeq" if covariance else _SIGNS[role], parameter, num(0))


def _orders(hypotheses: Sequence[Node]) -> list[tuple[Node, ...]]:
    """The smaller and the larger side of each inequality."""
    return [tree.args[:: 1 if tree.op in ("lt", "le") else -1] for tree in hypotheses if tree.op in ORDERS]


def bounded_below(hypotheses: Sequence[Node]) -> frozenset[str]:
    """The symbols that are said to exceed a number."""
    pairs = _orders(hypotheses)
    return frozenset(name for low, high in pairs if not low.free for name in high.free if len(high.free) == 1)


def implied(conclusion: Node, hypotheses: list[Node], types: Notation, inherited: Notation) -> Iterator[Node]:
    """What the reading takes for granted, as hypotheses that the user gets to see."""
    trees = [conclusion, *hypotheses]
    free = frozenset().union(*(tree.free for tree in trees)) - inherited.keys()
    placed = {tree.args[0].text for tree in hypotheses if tree.op in ("in", "eq", "sim")}
    limited = bounded_below(hypotheses)
    capped = frozenset(low.text for low, high in _orders(hypotheses) if not high.free)
    arrays = {name: types[name] for name in sorted(free) if name in types and types[name].kind in ARRAYS}
    shapes = [(*types[name].shape, *(types[name].item or REAL).shape) for name in sorted(free & types.keys())]
    sizes = [side for shape in shapes for side in shape if side.op == "sym" and side.text not in inherited]
    parts = [part for tree in trees for part in tree.walk()]
    ends = [side for part in parts if part.op == "space" for side in part.args]
    ends += [end for part in parts if part.op == "subset" for end in listed_ends(part.args[1])]
    sizes += [side for side in ends if side.op == "sym" and side.text in free]
    sizes = [side for side in sizes if not is_random(side, types)]
    for name, kind in arrays.items():
        if name not in placed and kind.shape and not kind.random:
            yield node("in", sym(name), node("space", *kind.shape))
    links = [link for hypothesis in hypotheses for link in unquantified(hypothesis)]
    constrained = limited.union(inherited, *(link.free for link in links if link.op in (*MATRIX_ORDERS, "eq")))
    for link in links:
        if link.op == "sim":
            facts = _valid(link.args[1], constrained, capped, types)
            yield from (fact for fact in facts if not is_random(fact, types))
        elif link.op == "property" and link.text in NAMED and NAMED[link.text].positive:
            scales = (each.args[0] if each.op == "sqrt" else each for each in link.args[1:])
            yield from (node("gt", each, num(0)) for each in scales if each.op == "sym" and each.text not in limited)
    starts = {side.text: num(1) for side in sizes}
    for part in (part for tree in trees for part in tree.walk()):
        if part.op in ("sum", "prod"):
            lows, highs = limits(part, part.bound[0])
            if lows and highs and lows[0].op == "num":
                starts |= {name: lows[0] for name in highs[0].free if name not in starts}
        elif part.op in ("factorial", "binom") or (part.op == "law" and part.text in ("binomial", "chi2")):
            starts |= {arg.text: num(int(part.op == "law")) for arg in part.args if arg.text not in starts}
    for name in sorted(free | {side.text for side in sizes}):
        if types.get(name) == INTEGER and name not in placed:
            yield node("in", sym(name), node("domain", text="Z"))
        unsaid = name not in placed and name not in limited and types.get(name) == INTEGER
        if name in starts and (unsaid or (sym(name) in sizes and name not in limited)):
            yield node("ge", sym(name), starts[name])
    for tree in trees:
        for place, size in (*components(tree, types), *_ranks(tree, types)):
            if size and place.free <= tree.free & free and place not in (size, num(1)) and size.free | place.free:
                yield from [node("ge", place, num(1))] * bool(place.free) + [node("le", place, size)]
