"""What a law or its density takes for granted, as conditions within which the other symbols are drawn."""

from collections.abc import Iterator

from checks.language.laws import LAWS, Role
from checks.language.laws.densities import DIVERGENCES
from checks.language.laws.formulas import requirements, support
from checks.language.notation import Notation
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, sym
from checks.language.typecheck import ARRAYS, type_of
from checks.search.maker import Maker, Values
from checks.values.evaluate import Environment, judge
from checks.values.numbers import Undefined
from checks.values.probability.blocks import components

_INTEGERS = node("domain", text="Z")
_INDEX = sym("the index")


def _entrywise(relation: str, vector: Node, other: Node) -> Node:
    return node("forall", node("tuple", _INDEX), node("and"), node(relation, node("index", vector, _INDEX), other))


def _total(vector: Node, level: Node) -> Node:
    return node("eq", node("sum", node("tuple", _INDEX), node("and"), node("index", vector, _INDEX)), level)


def _valid(law: Node, *, of_arrays: bool) -> Iterator[Node]:
    record = LAWS[law.text]
    yield from requirements(law, of_arrays=of_arrays)
    for role, parameter in zip(record.parameters.values(), law.args, strict=True):
        if role in (Role.COUNT, Role.INTEGER) and parameter.op == "sym":
            yield node("in", parameter, _INTEGERS)
        elif role in (Role.WEIGHTS, Role.CHANCES) and parameter.op == "sym":
            yield _entrywise("gt" if role == Role.WEIGHTS else "ge", parameter, num(0))
            yield from [_total(parameter, num(1))] * (role == Role.CHANCES)


def conditions_of(hypothesis: Node, types: Notation) -> Iterator[Node]:
    """Of a hypothesis that gives a law."""
    if hypothesis.op == "forall":
        found = conditions_of(hypothesis.args[2], types)
        yield from (
            hypothesis.with_args((*hypothesis.args[:2], c)) if c.free & {*hypothesis.bound} else c for c in found
        )
        return
    subject, parts = hypothesis.args[0], components(hypothesis.args[1])
    for weight, law in parts:
        yield from _valid(law, of_arrays=type_of(subject, types).kind in ARRAYS)
        yield from [node("ge", weight, num(0))] * (len(parts) > 1)


def _at_point(law: Node, x: Node, types: Notation) -> Iterator[Node]:
    record, of_arrays = LAWS[law.text], type_of(x, types).kind in ARRAYS
    for each in _valid(law, of_arrays=of_arrays):
        degenerate = each.op == "succeq" or (each.op == "ge" and Role.VARIANCE in record.parameters.values())
        yield node({"succeq": "succ", "ge": "gt"}[each.op], *each.args) if degenerate else each
    if not of_arrays and not record.types:
        yield from conjuncts(support(law, x))
    elif law.text == "wishart":
        yield node("succ", x, num(0))
    elif law.text == "dirichlet":
        yield from (_entrywise("gt", x, num(0)), _total(x, num(1)))
    elif law.text == "multinomial":
        yield from (_entrywise("ge", x, num(0)), _entrywise("in", x, _INTEGERS), _total(x, law.args[0]))


def _of_densities(tree: Node, types: Notation) -> Iterator[Node]:
    """A condition on a bound symbol is kept only if that is an index, and is then for every index."""
    if tree.op == "pdf":
        yield from _at_point(tree.args[0], tree.args[1], types)
    elif tree.op == "order" and tree.args[1].op == "sym":
        yield node("in", tree.args[1], _INTEGERS)
    elif tree.op in (*DIVERGENCES, "entropy", "converges"):
        for law in (arg for arg in tree.args if arg.op == "law"):
            yield from _valid(law, of_arrays=any(type_of(each, types).kind in ARRAYS for each in law.args))
    for found in (each for arg in tree.args for each in _of_densities(arg, types)):
        bound = sorted(found.free.intersection(tree.bound))
        uses = [part for part in found.walk() if any(arg.op == "sym" and arg.text in bound for arg in part.args)]
        if not bound:
            yield found
        elif all(use.op == "index" for use in uses):
            yield node("forall", node("tuple", *map(sym, bound)), node("and"), found)


class Valid(Maker):
    """Makes no symbol, but keeps each named density to valid parameters and to a point where it lives."""

    large = True

    def __init__(self, conditions: tuple[Node, ...]) -> None:
        self.requires = conditions

    def build(self, values: Values) -> Environment:
        return {}

    def check(self, env: Environment) -> None:
        if not all(judge(each, env).holds for each in self.requires):
            raise Undefined("a density is taken outside its support")


def offer(statement: Statement) -> Iterator[Maker]:
    random = {name for name, kind in statement.notation.items() if kind.random}
    found = (
        each
        for tree in (statement.conclusion, *statement.hypotheses)
        for each in _of_densities(tree, statement.notation)
    )
    if conditions := tuple(each for each in dict.fromkeys(found) if each.free.isdisjoint(random)):
        yield Valid(conditions)
