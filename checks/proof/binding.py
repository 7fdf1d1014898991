"""Bound and random symbols: trees are made explicit before the prover reads them, and instantiated with care."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from checks.language.notation import INTEGER, REAL, Notation
from checks.language.tree import BINDERS, Node, conjuncts, node, num, substitute, sym
from checks.language.typecheck import UNKNOWN, bound_types
from checks.proof.terms import AVERAGES, Table, Unsupported

INFINITY = Node("const", text="inf")
NEGATIVE_INFINITY = node("neg", INFINITY)
OVER_OUTCOMES = AVERAGES | {"var", "cov"}
Laws = list[tuple[frozenset[str], frozenset[str]]]
INDEXED = frozenset({"sum", "prod", "sup", "inf", "forall", "exists"})


def exposed(tree: Node) -> frozenset[str]:
    """The free symbols that stand outside every P and E."""
    if tree.op in OVER_OUTCOMES:
        return frozenset()
    return tree.free if tree.op == "sym" else tree.free & frozenset().union(*map(exposed, tree.args))


def averaged(tree: Node) -> frozenset[str]:
    """The free symbols that stand under some P or E."""
    return tree.free if tree.op in OVER_OUTCOMES else tree.free & frozenset().union(*map(averaged, tree.args))


def instantiate(tree: Node, values: Mapping[str, Node], table: Table) -> Node:
    """Substitute, but never put a random value where P or E took the symbol for a constant."""
    random = [name for name, value in values.items() if exposed(value) & table.random]
    if random and averaged(tree).intersection(random):
        raise Unsupported("a random value is given to a symbol that is constant under P or E")
    return substitute(tree, values)


def differentiates(tree: Node) -> bool:
    return any(part.op == "derivative" or (part.op == "prime" and part.args[0].op == "lambda") for part in tree.walk())


def law_parameters(hypotheses: Sequence[Node]) -> Laws:
    """For each law, the symbols that it is the law of and the symbols that it depends on."""
    laws = [(part, hypothesis.free) for hypothesis in hypotheses for part in hypothesis.walk() if part.op == "sim"]
    return [(law.args[0].free & free, law.args[1].free & free) for law, free in laws]


def explicit(tree: Node, notation: Notation, table: Table, laws: Laws) -> Node:
    """The same tree with a new typed name for every bound symbol, and a range for every index."""
    if tree.op == "derivative":
        body, variable, order = tree.args
        if variable.op != "sym":
            raise Unsupported("a derivative is taken in a component")
        tree = node("apply", node("prime", node("lambda", node("tuple", variable), body), order), variable)
    if tree.op not in BINDERS:
        return tree.with_args(explicit(arg, notation, table, laws) for arg in tree.args) if tree.args else tree
    types = bound_types(tree, notation)
    if any(types[name].random and name in averaged(arg) for name in types for arg in tree.args[1:]):
        raise Unsupported("a bound symbol is random")
    if any(subjects & tree.free and not parameters.isdisjoint(tree.bound) for subjects, parameters in laws):
        raise Unsupported("a law varies with a bound symbol")
    args = list(tree.args)
    if tree.op in INDEXED:
        conditions = conjuncts(args[1])
        for name in tree.bound:
            size = _extent(name, args[2], notation)
            if size is not None:
                types[name] = INTEGER
            if any(name in c.free and c.op != "ne" for c in conditions):
                continue
            if size is None and tree.op in ("sum", "prod"):
                raise Unsupported(f"the range of {name} is not known")
            if size is not None:
                conditions += [node("le", num(1), sym(name)), node("le", sym(name), size)]
        args[1] = node("and", *conditions)
    names = {name: table.fresh(name, replace(types[name], random=False)) for name in types}
    renaming = {name: sym(new) for name, new in names.items()}
    inside = {**notation, **{new: table.types[new] for new in names.values()}}
    scope = 2 if tree.op in ("integral", "limit") else len(args)
    return tree.with_args(
        explicit(substitute(arg, renaming) if k < scope else arg, inside, table, laws) for k, arg in enumerate(args)
    )


def _extent(name: str, body: Node, notation: Notation) -> Node | None:
    """The declared length of what `name` subscripts."""
    for part in body.walk():
        if part.op in ("index", "apply") and sym(name) in part.args[1:]:
            place = part.args.index(sym(name), 1) - 1
            shape = _shape(part.args[0], notation, part.op)
            if place < len(shape) and shape[place] != UNKNOWN:
                return shape[place]
    return None


def _shape(head: Node, notation: Notation, op: str) -> tuple[Node, ...]:
    if op == "apply":
        type = notation.get(head.text, REAL)
        return type.shape if type.kind == "family" else ()
    if head.op == "apply":
        return (notation.get(head.args[0].text, REAL).item or REAL).shape
    if head.op in ("add", "neg", "project", "sum"):
        return next((shape for arg in head.args[::-1] if (shape := _shape(arg, notation, op))), ())
    type = notation.get(head.text, REAL) if head.op == "sym" else REAL
    return type.shape if type.kind in ("vector", "matrix") else ()


def bounds(name: str, conditions: list[Node]) -> tuple[Node | None, Node | None, list[Node]]:
    """The least and greatest value that conditions give an integer index, and the conditions left over."""
    lower, upper, rest = None, None, []
    for condition in conditions:
        sides = condition.args[::-1] if condition.op in ("gt", "ge") else condition.args
        strict = condition.op in ("lt", "gt")
        ordered = condition.op in ("lt", "le", "gt", "ge")
        if ordered and lower is None and sides[1] == sym(name) and name not in sides[0].free:
            lower = node("add", sides[0], num(1)) if strict else sides[0]
        elif ordered and upper is None and sides[0] == sym(name) and name not in sides[1].free:
            upper = node("add", sides[1], num(-1)) if strict else sides[1]
        else:
            rest.append(condition)
    return lower, upper, rest


def forall(names: list[str], conditions: list[Node], body: Node) -> Node:
    return node("forall", node("tuple", *map(sym, names)), node("and", *conditions), body)


def minus(left: Node, right: Node) -> Node:
    return node("add", left, node("neg", right))
