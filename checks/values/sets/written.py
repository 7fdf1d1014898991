"""Sets that a formula writes out, and the propositions that say what belongs to them."""

import math
from contextlib import suppress
from dataclasses import dataclass

from checks.language.printer import latex
from checks.language.tree import Node, conjuncts, node, num, substitute, sym
from checks.values.arrays.linear import describe, shape_of
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, evaluate_number, judge
from checks.values.judgement import Judgement, order
from checks.values.numbers import Number, Symbolic, Undefined, Unknown, is_germ, is_scalar, whole
from checks.values.sets.regions import Region

# No formula has a space in a name.
_POINT, _PLACE = sym("the point"), sym("the place")
_JUNCTIONS = {"cup": "or", "cap": "and", "union": "exists", "intersection": "forall"}


def membership(point: Node, region: Node) -> Node | None:
    """That the point is in the set, in terms of the parts of its formula, if it has any."""
    parts = region.args
    match region.op:
        case "interval":
            above, below = ("le" if end in "[]" else "lt" for end in region.text)
            return node("and", node(above, parts[0], point), node(below, point, parts[1]))
        case "domain":
            integral = [] if region.text == "R" else [node("eq", node("floor", point), point)]
            return node("and", *integral, *[node("ge", point, num(0))] * (region.text == "N"))
        case "space":
            return node("and")
        case "ball":
            return node("le", node("norm", point), parts[0])
        case "cup" | "cap":
            return node(_JUNCTIONS[region.op], *(node("in", point, part) for part in parts))
        case "union" | "intersection" if point.free.isdisjoint(region.bound):
            return node(_JUNCTIONS[region.op], *parts[:2], node("in", point, parts[2]))
        case "setminus":
            return node("and", node("in", point, parts[0]), *(node("notin", point, part) for part in parts[1:]))
        case "complement":
            return node("notin", point, parts[0])
        case "cartesian":
            return node("and", *(node("in", node("index", point, num(k)), side) for k, side in enumerate(parts, 1)))
        case "pow":
            places = node("and", node("le", num(1), _PLACE), node("le", _PLACE, parts[1]))
            return node("forall", node("tuple", _PLACE), places, node("in", node("index", point, _PLACE), parts[0]))
        case "setof":
            entries = [node("index", point, num(k + 1)) for k in range(len(region.bound))]
            return substitute(parts[1], dict(zip(region.bound, entries if entries[1:] else [point], strict=True)))
    return None


@dataclass(frozen=True, eq=False)
class Written(Region):
    """An interval, a number system, a space, a set builder, or what the operations on sets make of others."""

    tree: Node
    env: Environment

    def __str__(self) -> str:
        if self.tree.op == "interval":
            with suppress(Unknown, Undefined):
                return ", ".join(describe(evaluate(end, self.env)) for end in self.tree.args).join(self.tree.text)
        return latex(self.tree)

    def shape(self) -> tuple[int, ...] | None:
        """Of its members, if its formula shows that they are arrays."""
        tree, env = self.tree, self.env
        if tree.op in ("space", "pow"):
            return tuple(whole(evaluate(side, env)) for side in tree.args[tree.op == "pow" :])
        inside = [link.args[1] for link in conjuncts(tree.args[1]) if link.op == "in"] if tree.op == "setof" else []
        regions = (evaluate(part, env) for part in inside if part.free <= env.keys())
        return next((shape for each in regions if isinstance(each, Written) and (shape := each.shape())), None)

    def _proposition(self, point: Value) -> tuple[Node, Environment]:
        if self.tree.op == "setof" and len(self.tree.bound) == 1:
            return self.tree.args[1], {**self.env, self.tree.bound[0]: point}
        if (proposition := membership(_POINT, self.tree)) is None:
            raise Unsupported(f"membership in {self} cannot be decided")
        return proposition, {**self.env, _POINT.text: point}

    def contains(self, point: Value) -> Judgement | bool:
        if self.tree.op == "space":
            sides = [evaluate(side, self.env) for side in self.tree.args]
            return list(shape := shape_of(point)) == sides or (math.prod(shape) == 1 and set(sides) == {1})
        if self.tree.op == "domain" and not is_scalar(point):
            return False
        if self.tree.op == "domain" and isinstance(point, Symbolic) and is_germ(point):
            from checks.values.germs import is_whole_along

            if is_whole_along(point):
                return self.tree.text != "N" or order("ge", point, 0)
        return judge(*self._proposition(point))

    def indicator(self, point: Value) -> Number:
        proposition, env = self._proposition(point)
        return evaluate_number(node("indicator", proposition), env)
