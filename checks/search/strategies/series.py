"""Sequences that are summed to infinity, such as the coefficients of a function. Each is given by a short formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from flint import fmpq

from checks.language.sequences import counts, endless_terms, first_place, terms
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, replaced, substitute, sym
from checks.search.algebra import degree
from checks.search.maker import Maker, Values
from checks.search.spaces import Choice, Integer, Positive, Real, Several, Space, rounded
from checks.search.strategies.formulas import LONG, GivenFunction, number, shortened
from checks.values.evaluate import Environment, Value, evaluate, evaluate_number
from checks.values.functions import log, power
from checks.values.numbers import (
    GREATER,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unsupported,
    compare,
    is_exact,
    is_infinite,
    is_whole,
    is_zero,
    midpoint,
)

_PLACE = sym("j")
_SHARE, _UNDER = Real(0, 1, "(]", decades=2), fmpq(199, 200)
_FURTHEST, _LISTED, _LIST, _FAR = 60, 3, "a list, then a power", "a power, cut off far out"
_FORMS = ("one term", "first terms", "a power", "a power, cut off", "geometric", "one term", _FAR, "alternating", _LIST)
# Under a bound on each term, these multiply the bound.
_SHARES = ("all terms", "first terms", "one term", "all terms", "a power", _LIST)
_POWERS = Choice(tuple(fmpq(k, 4) for k in (4, 8, 2, 3, 6, 12, 1, 5, 16, 24)))


def _factors(form: str, place: Node, fall: fmpq, end: int) -> Iterator[Node]:
    """The `place` counts from 1."""
    if form == "alternating":
        yield node("pow", number(-1), place)
    if form in ("a power", "a power, cut off", _FAR, "alternating"):
        yield node("pow", place, number(-fall))
    if form == _FAR:
        yield node("indicator", node("le", place, node("pow", num(10), num(2 * end))))
    if form == "geometric":
        yield node("pow", number(1 / (1 + fall)), place)
    if form in ("one term", "first terms", "a power, cut off"):
        yield node("indicator", node("eq" if form == "one term" else "le", place, number(end)))


def _listed(entries: Sequence[fmpq], place: Node, fall: fmpq) -> Node:
    """Any first terms, and the last of them falls off as a power."""
    first = [
        node("mul", number(x), node("indicator", node("eq", place, num(k)))) for k, x in enumerate(entries[:-1], 1)
    ]
    later = node("indicator", node("ge", place, num(len(entries))))
    return node("add", *first, node("mul", number(entries[-1]), node("pow", place, number(-fall)), later))


def _limits(name: str, statement: Statement) -> Iterator[tuple[str, Node]]:
    """What the hypotheses on every term put "above" or "below" it, in terms of its place."""
    for law in (each for each in statement.hypotheses if each.op == "forall" and len(each.bound) == 1):
        term = node("apply", sym(name), sym(law.bound[0]))
        for link in (each for each in conjuncts(law.args[2]) if each.op in ("le", "lt", "ge", "gt")):
            small, large = link.args[:: 1 if link.op[0] == "l" else -1]
            if small == node("pow", term, num(2)):
                small, large = term, node("sqrt", large)
            side, other = ("below", small) if large == term else ("above", large)
            if (large == term or small in (term, node("abs", term))) and not any(terms(other, statement.notation)):
                yield side, substitute(other, {law.bound[0]: _PLACE})


def _budget(name: str, statement: Statement) -> Node | None:
    """A hypothesis that a series in this sequence alone is at most something, or equals it."""
    for link in (each for each in statement.hypotheses if each.op in ("le", "lt", "eq") and each.args[0].op == "sum"):
        own, others = ({term.args[0].text for term in terms(side, statement.notation)} for side in link.args)
        if own == {name} and not others and link.args[1].text != "inf":
            return link
    return None


def _fitted(budget: Node, env: Environment, sized: Callable[[Number], Value], name: str) -> Number:
    """The size at which the budget is used up, where the series goes by a power of the size."""
    once, twice = (evaluate_number(budget.args[0], {**env, name: sized(size)}) for size in (ONE, 2 * ONE))
    allowed = evaluate_number(budget.args[1], env)
    if is_infinite(once) or any(compare(*pair) != GREATER for pair in ((once, ZERO), (twice, once), (allowed, ZERO))):
        raise Undefined("no size makes this series meet its hypothesis")
    exponent = rounded(midpoint(log(twice / once) / log(2 * ONE)), 6)
    return power(allowed / once, 1 / exponent)


def _is_homogeneous(budget: Node, name: str) -> bool:
    """Of a whole degree, which the fit then has exactly."""
    term = node("apply", sym(name), sym(budget.args[0].bound[0]))
    found = degree(replaced(budget.args[0].args[2], term, LONG), LONG.text)
    plain = name not in replaced(budget.args[0].args[2], term, LONG).free
    return plain and found is not None and not found.free and is_whole(evaluate(found, {}))


class _Series(Maker):
    def __init__(self, statement: Statement, names: Sequence[str]) -> None:
        trees = (statement.conclusion, *statement.hypotheses)
        self.names, self.start = tuple(names), first_place(trees, statement.notation)
        self.closed = bool(statement.constants)
        self.limits = {name: dict(_limits(name, statement)) for name in names}
        tops = {name: each["above"] for name, each in self.limits.items() if "above" in each}
        self.budgets = {name: link for name in names if name not in tops and (link := _budget(name, statement))}
        self.needs = node("tuple", *tops.values(), *self.budgets.values()).free - {_PLACE.text, *names}
        self.caps = {name: _FURTHEST for tree in trees for name in counts(tree, statement.notation)}

    def parameters(self) -> Mapping[str, Space]:
        found: dict[str, Space] = {}
        for name, limits in self.limits.items():
            size = Positive(decades=3) if "below" in limits else Real(decades=3)
            found[f"{name} form"] = Choice(_SHARES if "above" in limits else _FORMS)
            found[f"{name} size"] = _SHARE if "above" in limits or name in self.budgets else size
            lowest = 0 if "below" in limits and limits["below"].op != "neg" else None if "above" in limits else -1
            found[f"{name} list"] = Several(_LISTED + 1, Real(lowest, 1, decades=1))
            found |= {f"{name} power": _POWERS, f"{name} end": Integer(1, _FURTHEST + 1)}
        return found

    def _sequence(self, name: str, values: Values) -> Value:
        form, size, fall, end = (values.point[f"{name} {word}"] for word in ("form", "size", "power", "end"))
        place, env = _PLACE if self.start else node("add", _PLACE, num(1)), values.of(map(sym, self.needs))
        above = [self.limits[name]["above"]] if "above" in self.limits[name] else []
        listed = [_listed(values.point[f"{name} list"], place, fall)] if form == _LIST else []
        factors = [*above, *listed, *_factors(form, place, fall, end)]

        def sized(size: Number) -> Value:
            parts = [*[shortened(size)] * (not is_zero(size - 1)), *factors] or [num(1)]
            body = node("mul", *parts) if parts[1:] else parts[0]
            return GivenFunction.of(_PLACE, body, f"{name.partition('_')[0]}_j", size, env)

        if budget := self.budgets.get(name):
            full = _fitted(budget, env, sized, name)
            size = (
                full if budget.op == "eq" else size * (full if is_exact(full) else rounded(midpoint(full) * _UNDER, 3))
            )
            values.granted += [budget] * (budget.op == "eq" and _is_homogeneous(budget, name))
        return sized(size)

    def build(self, values: Values) -> Environment:
        if self.closed:
            raise Unsupported("a constant is tested far out, where a series cannot be followed")
        return {name: self._sequence(name, values) for name in self.names}


def offer(statement: Statement) -> Iterator[Maker]:
    """With one such sequence go all the others, unless a recursion or a random term is among them."""
    trees, types = (statement.conclusion, *statement.hypotheses), statement.notation
    if not any(any(endless_terms(tree, types)) for tree in trees):
        return
    names = sorted({term.args[0].text for tree in trees for term in terms(tree, types)})
    plain = all(not types[name].random and (item := types[name].item) and item.kind == "real" for name in names)
    laws = (each.args[2] for each in statement.hypotheses if each.op == "forall")
    if plain and not any(law.op == "eq" and any(terms(law, types)) for law in laws):
        yield _Series(statement, names)
