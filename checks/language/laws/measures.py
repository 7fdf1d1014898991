r"""Laws written as measures, as in P(A), dP/dQ and P\otimes Q, in terms of their densities."""

from collections.abc import Sequence
from dataclasses import replace

from checks.errors import ReadError
from checks.language.laws.densities import DIVERGENCES
from checks.language.notation import DENSITY, INTEGER, REAL, Notation, Type, function
from checks.language.tree import Node, node, num, rewrite, sym
from checks.language.usage.letters import letter

_POINT = sym("x'")
_SETS = frozenset("ABCES")


def _membership(region: Node) -> Node | None:
    """One or zero at the point, with each named set as its indicator function."""
    if region.op == "sym":
        return node("apply", region, _POINT) if letter(region.text) in _SETS else None
    negated = region.op in ("complement", "not") or (region.op == "pow" and region.args[1] in (sym("c"), sym("C")))
    parts = [part for arg in region.args[: 1 if negated else None] if (part := _membership(arg))]
    if negated and parts:
        return node("add", num(1), node("neg", *parts))
    joins = {"cap": "min", "and": "min", "cup": "max", "or": "max"}
    return node(joins[region.op], *parts) if region.op in joins and len(parts) == len(region.args) else None


class _MeasureWriter:
    def __init__(self, types: Notation) -> None:
        self.types, self.found, self.sets = types, dict[str, Type](), set[str]()

    def _is_measure(self, tree: Node) -> bool:
        return letter(tree.text) in ("P", "Q") and self.types.get(tree.text, REAL).kind == "density"

    def _measured(self, part: Node) -> tuple[Node, Node] | None:
        """The measure, and the set that it is taken of."""
        plain = part.op == "density" and [len(each.args) for each in part.args[1:]] == [1, 0, 0]
        region = part.args[1].args[0] if plain and self._is_measure(part.args[0]) else None
        fixed = region and not any(self.types.get(name, REAL).random for name in region.free)
        return (part.args[0], region) if region and fixed and _membership(region) else None

    def _product(self, law: Node) -> Node:
        if law.op == "pow" and law.args[0].op == "sym":
            self.found |= {law.args[0].text: DENSITY} | dict.fromkeys(law.args[1].free, INTEGER)
        if law.op != "kron" or any(each.op != "sym" for each in law.args):
            return law
        self.found |= dict.fromkeys(law.free, DENSITY)
        points = [sym("x" + "'" * k) for k in range(len(law.args))]
        factors = (node("apply", each, x) for each, x in zip(law.args, points, strict=True))
        return Node("lambda", (node("tuple", *points), node("mul", *factors)), span=law.span)

    def distance(self, part: Node) -> Node:
        """The largest difference over all sets is the total variation."""
        measured = filter(None, map(self._measured, part.walk() if part.op == "sup" else ()))
        if not any(region.free.intersection(part.bound) for _, region in measured):
            return part
        gap = part.args[2].args[0] if part.args[2].op == "abs" else part.args[2]
        sides = gap.args[0], *(gap.args[-1].args[:1] if gap.op == "add" and gap.args[-1].op == "neg" else ())
        laws = [each[0] for each in map(self._measured, sides) if each and each[1] == part.args[0].args[0]]
        if len(laws) != 2 or len(gap.args) != 2 or any(each.op != "in" for each in part.args[1].args):
            raise ReadError("a supremum over all sets is read only as the total variation", part.span or (0, 0))
        return Node("tv", tuple(laws), span=part.span)

    def rule(self, part: Node) -> Node:
        if part.op in DIVERGENCES:
            return part.with_args(map(self._product, part.args))
        if part.op == "derivative" and self._is_measure(part.args[1]) and part.args[0].args:
            return Node("div", (part.args[0].args[0], part.args[1]), span=part.span)
        if (found := self._measured(part)) and (inside := _membership(found[1])):
            self.sets |= {each.args[0].text for each in inside.walk() if each.op == "apply"}
            body = node("mul", inside, node("apply", found[0], _POINT))
            return replace(node("integral", node("tuple", _POINT), body), span=part.span)
        return part


def with_measures(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    writer = _MeasureWriter(types)
    result = [rewrite(rewrite(tree, writer.distance), writer.rule) for tree in trees]
    bits = node("domain", text="R"), node("set", num(0), num(1))
    indicators = [node("maps", sym(name), *bits) for name in sorted(writer.sets)]
    return [*result, *indicators], writer.found | dict.fromkeys(writer.sets, function())
