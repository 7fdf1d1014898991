"""Functions on an interval: their integrals and norms, and what may be asked of one that has a property only there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checks.errors import ReadError
from checks.language.definitions import unused
from checks.language.hypotheses import plain
from checks.language.notation import REAL, Notation, Type
from checks.language.tree import Node, conjunction, node, num, rewrite, sym
from checks.language.typecheck import known_type

_DERIVED = ("prime", "gradient", "hessian", "jacobian", "subdifferential")
_OVER_A_RANGE = ("sum", "prod", "sup", "inf", "argmin", "argmax", "forall", "exists")


def is_everywhere(region: Node) -> bool:
    return region.op == "space" or (region.op, region.text) == ("domain", "R")


def restrictions(trees: Sequence[Node]) -> list[Node]:
    """The parts that confine the properties of a function to a set."""
    said = (part for tree in trees for part in tree.walk() if part.op == "property")
    return [part for part in said if part.text in ("on", "differentiable on")]


def domains(hypotheses: Sequence[Node]) -> Iterator[tuple[str, Node]]:
    """Each function with a set that it is defined on, or that it is said to have its properties on."""
    yield from ((each.args[0].text, each.args[1]) for each in hypotheses if each.op == "maps")
    yield from ((each.args[0].args[0].text, each.args[1]) for each in restrictions(hypotheses) if each.text == "on")


def _is_function(tree: Node, types: Notation) -> bool:
    return (known_type(tree, types) or REAL).kind == "function"


def _at(tree: Node, point: Node, types: Notation) -> Node:
    if tree.op in ("sym", "prime", "compose") and _is_function(tree, types):
        return Node("apply", (tree, point), span=tree.span)
    return tree if tree.op == "apply" or tree.bound else tree.with_args(_at(arg, point, types) for arg in tree.args)


def with_points(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    r"""`\int_0^1f^2` and `\|f\|_2` get a variable. A norm is over the one interval of all its functions."""
    regions = list(domains(trees[1:]))

    def rule(part: Node) -> Node:
        if part.op == "apply" and part.args[0] == sym(r"\int") and len(part.args) == 4:
            x = unused("xtsu", trees, types)
            if (body := _at(part.args[1], x, types)) != part.args[1]:
                return Node("integral", (node("tuple", x), body, *part.args[2:]), span=part.span)
        if part.op != "norm" or not (part.text == "2" or part.args[1:]) or not _is_function(part.args[0], types):
            return part
        functions = {name for name in part.args[0].free if _is_function(sym(name), types)}
        found = {region for name, region in regions if name in functions}
        if len(found) != 1 or (region := found.pop()).op != "interval" or functions - {name for name, _ in regions}:
            return part
        x, order = unused("xtsu", trees, types), (*part.args, num(2))[1]
        size = node("abs", _at(part.args[0], x, types))
        if order.text == "inf":
            return Node("sup", (node("tuple", x), node("and", node("in", x, region)), size), span=part.span)
        integral = node("integral", node("tuple", x), node("pow", size, order), *region.args)
        return replace(node("pow", integral, node("div", num(1), order)), span=part.span)

    for part in restrictions(trees):
        if not _is_function(part.args[0].args[0], types) or part not in trees[1:]:
            raise ReadError("`on` is read only in a hypothesis on a function", part.span or (0, 0))
    wanted = any(part.op == "norm" or part.text == r"\int" for tree in trees for part in tree.walk())
    functions = any(types.get(name, REAL).kind == "function" for tree in trees for name in tree.free)
    return [rewrite(tree, rule) if wanted and functions else tree for tree in trees], {}


def _callee(tree: Node) -> Node:
    return _callee(tree.args[0]) if tree.op in _DERIVED else tree


def within(tree: Node, name: str, region: Node, types: Notation, *, slopes_only: bool) -> Iterator[Node | None]:
    """That the tree takes the function, or only its derivatives, inside the region. None for a use that hides where."""
    if name not in tree.free or tree.op == "maps" or (tree.op == "property" and tree.args[0].args == (sym(name),)):
        return
    called = tree.op == "apply" and _callee(tree.args[0]) == sym(name) and len(tree.args) == 2
    if called and not (slopes_only and tree.args[0].op == "sym"):
        yield conjunction(plain(node("in", tree.args[1], region), types))
    inner = (
        each
        for arg in tree.args[called:]
        for each in within(arg, name, region, types, slopes_only=slopes_only and tree.op != "derivative")
    )
    if tree.op == "sym":
        yield None
    for each in inner:
        if each is None or each.free.isdisjoint(tree.bound):
            yield each
        elif tree.op in _OVER_A_RANGE:
            whole = (node("in", k, node("domain", text="Z")) for k in tree.args[0].args if tree.op in ("sum", "prod"))
            yield node("forall", tree.args[0], node("and", *whole, *tree.args[1].args), each)
        elif tree.op == "integral" and len(tree.args) == 4:
            for ends in (tree.args[2:], tree.args[:1:-1]):
                between = plain(node("in", *tree.args[0].args, node("interval", *ends, text="()")), types)
                if ends[0].text != "inf" and ends[1] != node("neg", node("const", text="inf")):
                    yield node("forall", tree.args[0], node("and", *between), each)
        else:
            yield None
