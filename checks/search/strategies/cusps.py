"""Hölder functions on the line: sums of two cusps, which are as rough as the exponent allows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from checks.language.notation import REAL
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, replaced, sym
from checks.search.algebra import affine
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Positive, Real, Space
from checks.search.strategies.demands import LARGE, Demands, demands_of
from checks.search.strategies.formulas import LONG, GivenFunction, number, shortened
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number
from checks.values.numbers import ONE, ZERO, Undefined, Unknown, at_most, is_exact, is_zero

_X, _GAP = sym("x"), sym("the power of the gap")
# A cusp has these once it is cut off at their bounds.
_CLIPPED = ("continuous", "bounded", "nonnegative", "bounded below", "bounded above")
_SHAPES = Choice(("a dip", "a peak on level ground", "one side", "odd", "a dip with no end"))


@dataclass(frozen=True)
class _Modulus:
    """By the `hypothesis`, two values differ by at most the `constant` times their distance to the `exponent`."""

    hypothesis: Node
    constant: Node
    exponent: Node


def _modulus(hypothesis: Node, name: str) -> _Modulus | None:
    if hypothesis.op != "forall" or len(hypothesis.bound) != 2 or hypothesis.args[2].op != "le":
        return None
    small, large = hypothesis.args[2].args
    pairs = [tuple(map(sym, hypothesis.bound))[::way] for way in (1, -1)]
    gaps = [node("abs", node("add", s, node("neg", t))) for s, t in pairs]
    rises = [node("add", node("apply", sym(name), s), node("neg", node("apply", sym(name), t))) for s, t in pairs]
    powers = [part for part in large.walk() if part.op in ("pow", "sqrt") and part.args[0] in gaps]
    if small not in (node("abs", rise) for rise in rises) or len(powers) != 1:
        return None
    line = affine(replaced(large, powers[0], _GAP), _GAP.text)
    exponent = (*powers[0].args, node("div", num(1), num(2)))[1]
    if not line or line[1] != num(0) or node("tuple", line[0], exponent).free & {*hypothesis.bound, name}:
        return None
    return _Modulus(hypothesis, line[0], exponent)


def _cusp(shape: str, centre: Node, width: Node, exponent: Node) -> Node:
    """Its constant is 1, for an exponent up to 1."""
    away = _X if centre == num(0) else node("add", _X, node("neg", centre))
    distance = node("max", away, num(0)) if shape == "one side" else node("abs", away)
    if shape == "odd":
        factor = node("pow", num(2), node("add", exponent, num(-1)))
        return node("mul", factor, node("sign", away), node("pow", distance, exponent))
    rise = node("pow", distance if shape == "a dip with no end" else node("min", distance, width), exponent)
    return node("add", node("pow", width, exponent), node("neg", rise)) if shape.startswith("a peak") else rise


def _rational(value: Value) -> fmpq:
    if not is_exact(value) or shortened(value) == LONG:
        raise Unknown("a cusp is made from short fractions")
    return value


class _Cusps(Maker):
    def __init__(self, demands: Demands, modulus: _Modulus, met: Sequence[Node]) -> None:
        self.name, self.modulus = demands.name, modulus
        self.anchors = [(point, value) for order, point, value in demands.anchors if order == 0][:1]
        self.names, self.granted = (demands.name,), (modulus.hypothesis, *met)
        (lows, highs), sizes = demands.limits[0].ends, demands.limits[0].sizes
        self.ends = {"max": [*lows, *(node("neg", each) for each in sizes)], "min": [*highs, *sizes]}
        anchored = (tree for point, value in self.anchors for tree in (*point, value))
        self.needs = node("tuple", modulus.constant, modulus.exponent, *anchored, *lows, *highs, *sizes).free
        signs = node("ge", modulus.constant, num(0)), node("gt", modulus.exponent, num(0))
        self.requires = tuple(each for each in signs if each.free)

    def parameters(self) -> Mapping[str, Space]:
        own = {"shape": _SHAPES, "centre": Real(decades=1), "width": Positive(1.5)}
        found: dict[str, Space] = {f"{word} {k}": space for k in (1, 2) for word, space in own.items()}
        found |= {"share": Real(-1, 1, decades=1), "rest": Choice((ZERO, ZERO, ONE, -ONE))}
        found |= {"level": Choice((ZERO, ZERO, ONE, -ONE)), "height": Positive(1.5)}
        return {f"{self.name} {word}": space for word, space in found.items()}

    def build(self, values: Values) -> Environment:
        drawn = {word.removeprefix(f"{self.name} "): values.point[word] for word in self.parameters()}
        drawn |= {word: _rational(value) for word, value in drawn.items() if not isinstance(value, str)}
        env = values.of(map(sym, self.needs))
        constant, exponent = (_rational(evaluate(tree, env)) for tree in (self.modulus.constant, self.modulus.exponent))
        if constant < 0 or exponent <= 0:
            raise Unknown("a cusp needs a positive exponent, and a constant that is not negative")
        # With an exponent above 1, only a constant function meets the hypothesis.
        shares = (drawn["share"], drawn["rest"] * (1 - abs(drawn["share"]))) * at_most(exponent, 1)
        terms = []
        for k, size in ((k, share * constant) for k, share in enumerate(shares, 1) if share * constant):
            cusp = _cusp(drawn[f"shape {k}"], *map(number, (drawn[f"centre {k}"], drawn[f"width {k}"], exponent)))
            terms.append(cusp if size == 1 else node("mul", number(size), cusp))
        level = drawn["level"] * drawn["height"]
        for (point,), value in self.anchors:
            there = evaluate_number(node("add", num(0), *terms), {_X.text: evaluate(point, env)})
            level = evaluate_number(value, env) - there
        terms += [shortened(level)] * (not is_zero(level) or not terms)
        body = node("add", *terms) if terms[1:] else terms[0]
        ends = {op: [evaluate_number(tree, env) for tree in trees] for op, trees in self.ends.items()}
        if not all(at_most(low, high) for low in ends["max"] for high in ends["min"]):
            raise Undefined("no function keeps within these bounds")
        for op, end in ((op, end) for op, own in ends.items() for end in own):
            body = node(op, body, number(_rational(end)))
        return {self.name: GivenFunction.of(_X, body, f"{self.name}(x)", level, {})}


def _by_clipping(demands: Demands, links: Sequence[Node]) -> list[Node] | None:
    """All else that is said of the function as a whole, if cutting it off at its bounds sees to that."""
    said = [link for link in links if link.op == "property" and demands.name in link.free]
    ranges = [link for link in links if link.op == "maps" and link.args[0].text == demands.name]
    plain = all(link.args[0].args == (sym(demands.name),) and link.text in _CLIPPED for link in said)
    intervals = all(link.args[2].op == "interval" or link.args[2].text == "R" for link in ranges)
    return [*said, *ranges] if plain and intervals and not any(demands.limits[0].strict) else None


def offer(statement: Statement) -> Iterator[Maker]:
    links = [link for each in statement.hypotheses for link in conjuncts(each)]
    for demands in demands_of(statement, LARGE):
        modulus = next(filter(None, (_modulus(link, demands.name) for link in links)), None)
        met = _by_clipping(demands, links)
        if modulus and met is not None and demands.arguments == [REAL] and demands.value == REAL:
            yield _Cusps(demands, modulus, met)
