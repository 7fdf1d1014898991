"""Proposes instances of the general facts at the terms of a statement. Each is checked like any other premise."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations as pairs
from itertools import permutations, product

from checks.language.notation import REAL
from checks.language.tree import ORDERS, Node, conjuncts, node, num, substitute, sym
from checks.proof.algebra.terms import ZERO, Combination, Poly, Untranslatable, Value, split, tree
from checks.proof.citing.library import GENERAL_FACTS
from checks.proof.steps import Premise
from checks.proof.translation.binding import averaged, bounds, exposed, minus, replaced
from checks.proof.translation.derivatives import differentiate
from checks.proof.translation.reader import Reader

MAX_POINTS, MAX_SQUARES, MAX_PICKS = 4, 5, 60
ONE_TREE = num(1)


def picks(reader: Reader, trees: Sequence[Node]) -> list[Premise]:
    """The plainest first. `trees` are the goal and then the hypotheses."""
    parts = list(dict.fromkeys(part for tree in trees for part in tree.walk() if part.free <= tree.free))
    found: dict[tuple[str, tuple[Node, ...]], Premise] = {}
    for picker in (_about_functions, _markov, _jensen, _tower, _cauchy_schwarz, _union, _sub_gaussian):
        with suppress(Untranslatable):
            for premise in picker(reader, parts):
                found.setdefault((premise.name, tuple(premise.values.values())), premise)
    return list(found.values())[:MAX_PICKS]


def _at(id: str, values: Mapping[str, Node], vectors: bool = False) -> Premise:
    return Premise(id, GENERAL_FACTS[id].statement(vectors), values)


def _distinct(reader: Reader, trees: Iterable[Node]) -> list[Node]:
    found: dict[Value, Node] = {}
    for each in trees:
        found.setdefault(reader.value(each), each)
    return list(found.values())


def _about_functions(reader: Reader, parts: list[Node]) -> Iterator[Premise]:
    calls = [part for part in parts if part.op == "apply" and len(part.args) == 2]
    minimisers = [
        (sym(name), own[0]) for (name, word), own in reader.assumed.properties.items() if word == "minimiser of"
    ]
    for f in dict.fromkeys([*(sym(name) for name, _ in reader.assumed.properties), *(f for _, f in minimisers)]):
        if any(part.op == "maps" and part.args[0] == f and not _is_everything(part.args[1]) for part in parts):
            continue
        least = [x for x, owner in minimisers if owner == f]
        slopes = (node("gradient", f), node("prime", f, num(1)))
        sloped = _distinct(reader, [call.args[1] for call in calls if call.args[0] in slopes])
        points = _distinct(reader, [*sloped, *(call.args[1] for call in calls if call.args[0] == f), *least])
        yield from _at_points(reader, f, points[:MAX_POINTS], sloped, least)


def _is_everything(region: Node) -> bool:
    return region.op == "space" or region == Node("domain", text="R")


def _at_points(reader: Reader, f: Node, points: list[Node], sloped: list[Node], least: list[Node]) -> Iterator[Premise]:
    """A gradient is used only where the statement has one, unless the function is differentiable."""
    known = {word: own for (name, word), own in reader.assumed.properties.items() if name == f.text}
    letters = (("L", "lipschitz"), ("L", "smooth"), (r"\mu", "strongly convex"))
    constants = {word: {letter: known[word][0]} for letter, word in letters if known.get(word)}
    words = {"convex", "concave"} & known.keys() | constants.keys()
    vectors = any(isinstance(reader.value(point), Combination) for point in points)
    sloped = points if known.keys() & {"smooth", "differentiable"} else sloped

    def each(ids: Mapping[str, tuple[str, ...]], **values: Node) -> Iterator[Premise]:
        for id, needed in ids.items():
            if words.issuperset(needed):
                own = {letter: value for word in needed for letter, value in constants.get(word, {}).items()}
                yield _at(id, {"f": f, **own, **values}, vectors)

    for x in least:
        yield from each({"fermat": ()} if x in sloped else {}, x=x)
        yield from (premise for y in points if y != x for premise in each({"minimiser": ()}, x=x, y=y))
    if least and "smooth" in words:
        # The value after a gradient step bounds the least one.
        steps = (minus(x, node("div", node("apply", node("gradient", f), x), known["smooth"][0])) for x in points)
        for x, y in zip(points, steps, strict=True):
            if x not in least and "convex" not in words:
                yield from (
                    *each({"descent-lemma": ()}, x=x, y=y, L=known["smooth"][0]),
                    *each({"minimiser": ()}, x=least[0], y=y),
                )
    for x, y in permutations(points, 2):
        once = points.index(x) < points.index(y)
        yield from each({"lipschitz": ("lipschitz",), "lipschitz-gradient": ("smooth",)} if once else {}, x=x, y=y)
        yield from each(TANGENTS if x in sloped else {}, x=x, y=y)
        for share in (_share(reader, x, y, between) for between in points if once and between not in (x, y)):
            yield from each(CHORDS if share else {}, x=x, y=y, t=share or x)


TANGENTS = {
    "convex-tangent": ("convex",),
    "concave-tangent": ("concave",),
    "strongly-convex-tangent": ("strongly convex",),
    "descent-lemma": ("smooth",),
    "smooth-convex-interpolation": ("smooth", "convex"),
    "smooth-strongly-convex-interpolation": ("smooth", "strongly convex"),
}
CHORDS = {"convex-chord": ("convex",), "concave-chord": ("concave",), "strongly-convex-chord": ("strongly convex",)}


def _share(reader: Reader, x: Node, y: Node, between: Node) -> Node | None:
    """The t for which `between` is tx + (1 - t)y."""
    whole, part = reader.value(minus(x, y)), reader.value(minus(between, y))
    if isinstance(whole, Combination) and isinstance(part, Combination) and whole.parts:
        word, coefficient = whole.parts[0]
        tops = [(dict(part.parts).get(word, ZERO), coefficient)]
    elif isinstance(whole, Poly) and isinstance(part, Poly):
        own = [atom for atom in whole.atoms if atom.op == "sym"]
        tops = [(split(part, a.free).get(((a, 1),), ZERO), split(whole, a.free).get(((a, 1),), ZERO)) for a in own]
    else:
        return None
    shares = (tree(top.times(Fraction(1) / bottom.offset)) for top, bottom in tops if bottom.number)
    return next((t for t in shares if reader.value(node("mul", t, minus(x, y))) == part), None)


def _bodies(reader: Reader, parts: list[Node]) -> list[Node]:
    """The numbers whose means are taken, as they are written."""
    bodies = [part.args[0] for part in parts if part.op == "expect"]
    bodies += [node("pow", _centred(x), num(2)) for part in parts if part.op == "var" for x in part.args]
    return [body for body in bodies if isinstance(reader.value(body), Poly)]


def _centred(variable: Node) -> Node:
    return minus(variable, node("expect", variable))


def _is_random(reader: Reader, tree: Node) -> bool:
    return bool(exposed(tree) & reader.table.random)


def _tails(reader: Reader, parts: list[Node]) -> Iterator[tuple[Node, Node, Node]]:
    """Each event that compares a variable with a level, then that variable and the level."""
    for event in (part.args[0] for part in parts if part.op == "prob" and part.args[0].op in ORDERS):
        for variable, level in (event.args, event.args[::-1]):
            if _is_random(reader, variable) and not _is_random(reader, level):
                yield event, variable, level


def _markov(reader: Reader, parts: list[Node]) -> Iterator[Premise]:
    """The bound is a mean's own body at the level, where that is a function of the variable or of what it measures."""
    for (event, variable, level), body in product(list(_tails(reader, parts)), _bodies(reader, parts)):
        for inner in (variable, *(variable.args if variable.op == "abs" else ())):
            bound = replaced(body, {inner: level})
            if not _is_random(reader, bound):
                yield _at("markov", {"A": event, "W": body, "a": bound})


def _jensen(reader: Reader, parts: list[Node]) -> Iterator[Premise]:
    """For each mean whose body is a function of the body of another."""
    bodies = _bodies(reader, parts)
    for body, inner in permutations(bodies, 2):
        x, centre = sym(reader.table.fresh("x", REAL)), node("expect", inner)
        curve = replaced(body, {inner: x})
        if _is_random(reader, curve) or x.text in averaged(curve):
            continue
        if body.op == "apply" and body.args[1:] == (inner,):
            for word in ("convex", "concave"):
                yield from [_at(f"jensen-{word}", {"f": body.args[0], "X": inner})] * reader.assumed.has(
                    body.args[0].text, word
                )
        elif slope := node("sign", x) if curve == node("abs", x) else differentiate(curve, x.text):
            for sign in (lambda each: each, partial(node, "neg")):
                f = node("lambda", node("tuple", x), sign(curve))
                yield _at("jensen-by-a-tangent", {"f": f, "X": inner, "c": sign(substitute(slope, {x.text: centre}))})


def _tower(reader: Reader, parts: list[Node]) -> Iterator[Premise]:
    conditionals = [part for part in parts if part.op == "conditional"]
    means = [part for part in parts if part.op in ("expect", "prob", "var", "cov")]
    atoms = dict.fromkeys(
        atom for mean in means if isinstance(value := reader.value(mean), Poly) for atom in value.atoms
    )
    terms = [
        node("indicator", *tree(x).args) if x.op == "prob" else tree(x.args[0])
        for x in atoms
        if x.op in ("expect", "prob")
    ]
    for given in dict.fromkeys(part.args[1] for part in conditionals):
        own = [part.args[0] for part in conditionals if part.args[1] == given]
        yield from (_at("tower-rule", {"X": body, "Y": given}) for body in _distinct(reader, [*own, *terms]))
        squares = [reader.value(body) for body in [*own, *terms]]
        for body in (body for body in own if reader.value(node("pow", body, num(2))) in squares):
            square = node("pow", node("conditional", body, given), num(2))
            yield _at("tower-rule", {"X": node("mul", body, square.args[0]), "Y": given})
            yield _at("conditional-jensen", {"X": body, "Y": given})
            yield _at("cauchy-schwarz-for-means", {"X": minus(body, square.args[0]), "Y": ONE_TREE})


def _cauchy_schwarz(reader: Reader, parts: list[Node]) -> Iterator[Premise]:
    """For pairs among the variables whose mean squares are in play."""
    bodies = _bodies(reader, parts)
    roots = [
        body.args[0] if order == 2 else node("pow", body.args[0], num(order // 2))
        for body in bodies
        if body.op == "pow" and (order := reader.number(body.args[1]).number) and order > 0 and order % 2 == 0
    ]
    roots += [body for body in bodies if body.op == "sqrt" and body.args[0] in bodies]
    sides = [side for root in roots if root.op == "add" for side in root.args]
    sides = [side.args[0] if side.op == "neg" else side for side in sides if _is_random(reader, side)]
    sizes = [node("abs", root) for root in roots if any(body.op == "abs" for body in bodies)]
    events = [node("indicator", part.args[0]) for part in parts if part.op == "prob" and roots]
    for group in (roots, sizes, sides):
        squares = _distinct(reader, group)[:MAX_SQUARES]
        for x, y in (*pairs(squares, 2), *product(squares, [ONE_TREE, *events] if group is not sides else ())):
            yield _at("cauchy-schwarz-for-means", {"X": x, "Y": y})
    for call in (part.args[0] for part in parts if part.op == "var" and part.args[0].op == "apply"):
        yield from _lipschitz_spread(reader, call)
    for (event, variable, level), root in product(list(_tails(reader, parts)), roots):
        # Off the event the variable is below the level.
        on_event = node("mul", variable, node("indicator", event))
        yield from [_at("monotone-mean", {"X": variable, "Y": node("add", on_event, level)})] * (root == variable)


def _lipschitz_spread(reader: Reader, call: Node) -> Iterator[Premise]:
    f, x, *others = call.args
    if not others and (own := reader.assumed.properties.get((f.text, "lipschitz"))):
        centre = node("expect", x)
        yield _at("lipschitz", {"f": f, "L": own[0], "x": x, "y": centre})
        sides = minus(call, node("apply", f, centre)), node("mul", own[0], minus(x, centre))
        yield _at("monotone-mean", {name: node("pow", side, num(2)) for name, side in zip("XY", sides, strict=True)})


def _union(reader: Reader, parts: list[Node]) -> Iterator[Premise]:
    for event in (part.args[0] for part in parts if part.op == "prob"):
        event = event.args[0] if event.op == "not" else event
        if event.op in ("forall", "exists") and len(event.bound) == 1:
            lower, upper, rest = bounds(event.bound[0], conjuncts(event.args[1]))
            member = event.args[2] if event.op == "exists" else node("not", event.args[2])
            if lower == num(1) and upper and not rest:
                yield _at("boole", {r"B_\cdot": node("lambda", event.args[0], member), "n": upper})


def _sub_gaussian(reader: Reader, parts: list[Node]) -> Iterator[Premise]:
    for (name, word), own in reader.assumed.properties.items():
        for _, variable, level in _tails(reader, parts) if word == "sub-gaussian" and own else ():
            if name in variable.free:
                for t in (level, minus(level, node("expect", sym(name)))):
                    yield _at("sub-gaussian-tail", {"X": sym(name), r"\sigma": own[0], "t": t})
