"""How a mean, a chance or an entropy follows from a joint law: by its outcomes, or by a named law's formulas."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from checks.language.laws import LAWS
from checks.language.laws.formulas import filled
from checks.language.meanings import as_quotient
from checks.language.tree import ORDERS, PROPOSITIONS, Node, node, num, replaced, sym
from checks.search.worked import integrals
from checks.search.worked.folding import folded
from checks.search.worked.laws import MOST_ATOMS, chances
from checks.search.worked.numerals import MOST_TERMS, total
from checks.values.arrays.linear import as_number, scalar
from checks.values.evaluate import Value, evaluate
from checks.values.numbers import ONE, ZERO, Number, Undefined, Unknown, is_number, is_same, is_zero
from checks.values.probability.blocks import Named
from checks.values.probability.chance import given, parted, source_of
from checks.values.probability.comparisons import table_of
from checks.values.probability.laws import Normal, random_variables
from checks.values.probability.tables import gathered, same
from checks.values.probability.world import World
from checks.values.terms import coefficients

if TYPE_CHECKING:
    from checks.search.worked.worksheet import Worksheet

Rows = list[tuple[Number, list[Value]]]
_OPENED = ("expect", "prob", "var", "cov", "entropy", "information", "mass")


def stages(sheet: Worksheet, tree: Node) -> list[Node]:
    """What a tree equals, each nearer to its value. There are none if no such working is known."""
    if tree.op not in _OPENED or not isinstance(world := source_of(tree, sheet.env), World):
        return []
    with suppress(Unknown, Undefined):
        return _Means(sheet, world).of(tree)
    return []


def _less(left: Node, right: Node) -> Node:
    return node("add", left, node("neg", right))


def _in_unit(entropy: Node, nats: Node) -> Node:
    return node("div", nats, node("log", num(2))) if entropy.text == "bits" else nats


class _Means:
    def __init__(self, sheet: Worksheet, world: World) -> None:
        self.sheet, self.world = sheet, world

    def of(self, tree: Node) -> list[Node]:
        terms, conditions = parted(tree, several=tree.op in ("cov", "entropy", "information"))
        if tree.text == "either":
            self.sheet.derive(nats := replace(tree, text=""))
            if nats in self.sheet.derived:
                self.sheet.derived[nats] += r" in nats, and that over $\log2$ in bits"
            return []
        if tree.op == "information" or (tree.op == "entropy" and conditions):
            return self.by_parts(self._as_entropies(tree, terms, conditions))
        if tree.op == "mass":
            return [] if conditions else integrals.convolved(self.sheet, tree)
        if tree.op == "prob" and (quotient := as_quotient(tree)) and self.sheet.value(quotient) is not None:
            return self.by_parts(quotient)
        if (rows := self._rows(terms, conditions)) is not None:
            return self._by_outcomes(tree, terms, rows)
        if conditions or tree.op == "entropy":
            return []
        if tree.op == "prob":
            return integrals.chance(self.sheet, self.world, terms[0])
        return self._mean(terms[0]) if tree.op == "expect" else self._spread(terms[0], terms[-1])

    def by_parts(self, formula: Node | None) -> list[Node]:
        """A formula in other means, each of which is derived."""
        return [formula, self.sheet.with_numbers(formula)] if formula else []

    def _as_entropies(self, tree: Node, terms: Sequence[Node], conditions: Sequence[Node]) -> Node | None:
        def joint(*groups: Node) -> Node:
            members = [*groups, *conditions]
            flat = (each for member in members for each in (member.args if member.op == "tuple" else [member]))
            return Node("entropy", tuple(dict.fromkeys(flat)), tree.text)

        if any(condition.op in PROPOSITIONS for condition in conditions):
            return None
        rest = [node("neg", joint())] if conditions else []
        if tree.op == "entropy":
            return node("add", joint(*terms), *rest)
        return node("add", joint(terms[0]), joint(terms[1]), node("neg", joint(*terms)), *rest)

    def _rows(self, terms: Sequence[Node], conditions: Sequence[Node]) -> Rows | None:
        """The outcomes that meet the conditions, with their chances given those. None if they are not finitely many."""
        with suppress(Unknown):
            closed = [self.sheet.closed(each) for each in (*terms, *conditions)]
            if table_of(closed, self.sheet.env) is None:
                return None
            levels = [ONE if each.op in PROPOSITIONS else self.sheet.value(each) for each in conditions]
            rows = self.world.values(closed, self.sheet.env)
            rows = [(mass, row[: len(terms)]) for mass, row in rows if same(row[len(terms) :], levels)]
            share = sum((mass for mass, _ in rows), ZERO)
            return [(mass / share, row) for mass, row in rows if not is_zero(mass)]
        return None

    def _by_outcomes(self, tree: Node, terms: Sequence[Node], rows: Rows) -> list[Node]:
        """A few outcomes stay apart, so that the terms answer to the law as it is listed."""
        if tree.op == "prob":
            return self._chance(terms[0], rows)
        rows = gathered(rows) if len(rows) > MOST_TERMS or tree.op == "entropy" else rows
        figure = self.sheet.figure
        if tree.op == "entropy" and rows[1:] and all(is_same(mass, rows[0][0]) for mass, _ in rows):
            return [_in_unit(tree, node("log", num(len(rows))))]
        if not 1 < len(rows) <= MOST_ATOMS:
            return []
        if tree.op == "entropy":
            nats = node("neg", total(node("mul", figure(mass), node("log", figure(mass))) for mass, _ in rows))
            return [_in_unit(tree, nats)]
        if not all(is_number(value) for _, row in rows for value in row):
            return []
        if tree.op == "expect":
            return [total(node("mul", figure(mass), figure(row[0])) for mass, row in rows)]
        means = [sum((mass * row[k] for mass, row in rows), ZERO) for k in range(len(terms))]

        def moved(row: Sequence[Value]) -> list[Node]:
            gaps = [_less(figure(value), figure(mean)) for value, mean in zip(row, means, strict=True)]
            return gaps if gaps[1:] else [node("pow", gaps[0], num(2))]

        return [total(node("mul", figure(mass), *moved(row)) for mass, row in rows)]

    def _chance(self, event: Node, rows: Rows) -> list[Node]:
        """With the law of each side that is more than a symbol."""
        sides = [side for side in event.args if event.op in (*ORDERS, "eq", "ne") and self.world.is_random(side)]
        compound = [self.sheet.closed(each) for each in (*sides, event)] if len(sides) == 1 and sides[0].args else []
        if compound and (table := table_of(compound, self.sheet.env)):
            rows = [(mass, row[1:]) for mass, row in table]
            if len(table) <= MOST_ATOMS and all(is_number(row[0]) for _, row in table):
                atoms = [(self.sheet.written(row[0]), self.sheet.written(mass)) for mass, row in table]
                self.sheet.derived[node("sim", sides[0])] = f"${self.sheet.latex(sides[0])}$ is {chances(atoms)}"
        masses = [self.sheet.figure(mass) for mass, row in rows if not is_zero(row[0])]
        return [total(masses)] if 1 < len(masses) <= MOST_ATOMS else []

    def _record(self, symbol: Node, moment: str) -> Node | None:
        """The `mean` or the `variance` of a number with a named law, given the parameters of that law."""
        block = self.world.owners.get(symbol.text) if symbol.op == "sym" else None
        if not isinstance(block, Named) or block.shape or block.law.op != "law":
            return None
        formula = getattr(LAWS[block.law.text], moment)
        return folded(filled(block.law, formula)) if formula else None

    def _mean(self, body: Node) -> list[Node]:
        squared = body.op == "pow" and body.args[1] == num(2)
        symbol = body.args[0] if squared else body
        mean, variance = self._record(symbol, "mean"), self._record(symbol, "variance")
        formula = folded(node("add", variance, node("pow", mean, num(2)))) if squared and mean and variance else mean
        if formula and (variance or not squared) and self.world.is_random(formula):
            (law,) = self.world.owners[symbol.text].hypothesis.args[1:]  # type: ignore[attr-defined]
            parents = [sym(name) for name in sorted(self.world.varying(law))]
            inner = self.sheet.numbered(formula)
            return [node("expect", given("expect", body, parents)), node("expect", inner), *self._mean(inner)]
        if formula and not squared and is_number(self.sheet.value(formula)):
            return [formula, self.sheet.with_numbers(formula)]
        if body.op == "exp" and self._is_normal(power := body.args[0]):
            return self.by_parts(
                node("exp", node("add", node("expect", power), node("div", node("var", power), num(2))))
            )
        return integrals.mean(self.sheet, self.world, body)

    def _is_normal(self, term: Node) -> bool:
        """Whether it is linear in normal variables."""
        (_, inner), *others = self.world.outcomes(closed := self.sheet.closed(term), self.sheet.env)
        value = scalar(evaluate(closed, inner))
        if others or self.world.coupling or not (variables := random_variables(value)):
            return False
        lines = [coefficients(as_number(value), x) or () for x in variables]
        normal = all(isinstance(x.law, Normal) and not x.law.is_random for x in variables)
        return normal and all(len(line) == 2 and is_number(line[1]) for line in lines)

    def _are_apart(self, *terms: Node) -> bool:
        first, second = (set(self.world.lineage(term.free)) for term in terms)
        return not self.world.coupling and first.isdisjoint(second)

    def _spread(self, left: Node, right: Node) -> list[Node]:
        """A variance, or a covariance."""
        if not all(is_number(self.sheet.value(node("expect", term))) for term in (left, right)):
            return []
        formula = self._record(left, "variance") if left == right else None
        if formula and not self.world.is_random(formula):
            return self.by_parts(formula)
        if left == right and (terms := self.sheet.terms(left)).op == "add":
            parts = [term for term in terms.args if self.world.is_random(term)]
            sizes = [part.args[0] if part.op == "neg" else part for part in parts]
            spreads = [node("var", size) for size in sizes]
            for i, j in combinations(range(len(parts)), 2):
                if not self._are_apart(parts[i], parts[j]):
                    twice = node("mul", num(2), node("cov", sizes[i], sizes[j]))
                    spreads.append(node("neg", twice) if (parts[i].op == "neg") != (parts[j].op == "neg") else twice)
            return self.by_parts(total(spreads))
        if self._is_normal(left) and self._is_normal(right):
            return []  # it can be read off the parameters
        means = node("mul", node("expect", left), node("expect", right))
        if left == right:
            squares = node("pow", left, num(2))
            return self.by_parts(_less(node("expect", squares), replaced(squares, left, node("expect", left))))
        return self.by_parts(_less(node("expect", node("mul", left, right)), means))
