"""The order in which a statement's symbols get their values, and the hypotheses that bear on each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from checks.language.declarations import unquantified
from checks.language.notation import INTEGER, REAL, Type
from checks.language.statement import Statement
from checks.language.tree import MATRIX_ORDERS, ORDERS, Node, conjuncts, node, substitute, sym
from checks.search.algebra import residual, solved
from checks.search.maker import Maker
from checks.values.evaluate import evaluate
from checks.values.numbers import Undefined, Unknown, is_exact

ARRAYS = ("vector", "matrix")
_MOST_CONDITIONS = 40
_RATIONAL = frozenset({"num", "sym", "add", "neg", "mul", "div"})


@dataclass
class Step:
    """A symbol is defined by a `formula`, has a `maker`, or else is drawn subject to its `conditions`."""

    name: str
    kind: Type
    conditions: list[Node] = field(default_factory=list)
    formula: Node | None = None
    granted: Node | None = None
    maker: Maker | None = None

    @property
    def is_parameter(self) -> bool:
        """Whether its value is just that of the parameter of its name."""
        return self.kind.kind not in ARRAYS and not self.maker and not equation_of(self)

    @cached_property
    def irrational_ends(self) -> list[tuple[Node, Node]]:
        """The bounds that a real symbol may reach and that need not be rational, each after its condition."""
        reached = [each for each in self.conditions if each.op in ("le", "ge") and self.kind.kind == "real"]
        bounds = [(each, found[1]) for each in reached if (found := solved(each, self.name))]
        return [(each, bound) for each, bound in bounds if any(part.op not in _RATIONAL for part in bound.walk())]


def _made_whole(conditions: Sequence[Node], kinds: Mapping[str, Type]) -> Iterator[tuple[str, Type]]:
    """The symbols that these make whole numbers, or arrays of them."""
    for link in (link for condition in conditions for link in unquantified(condition)):
        if link.op == "in" and link.args[1] == node("domain", text="Z"):
            subject = link.args[0]
            if subject.op == "sym" and subject.text in kinds:
                yield subject.text, INTEGER
            elif subject.op == "index" and (name := subject.args[0].text) in kinds:
                yield name, replace(kinds[name], item=INTEGER)


def _slope_sign(slope: Node) -> int:
    try:
        value = 0 if slope.free else evaluate(slope, {})
    except (Undefined, Unknown):
        return 0
    return (value > 0) - (value < 0) if is_exact(value) else 0


def _projected(name: str, conditions: list[Node]) -> Iterator[Node]:
    """Fourier and Motzkin's step: there is room for the symbol only if its lower bounds are below its upper ones."""
    sides: dict[bool, list[tuple[Node, bool]]] = {True: [], False: []}
    for condition in conditions:
        if condition.op in ORDERS and (found := solved(condition, name)) and (sign := _slope_sign(found[0])):
            sides[(sign > 0) == (condition.op[0] == "g")].append((found[1], condition.op[1] == "t"))
    for (low, strict), (high, also) in product(sides[True], sides[False]):
        yield node("lt" if strict or also else "le", low, high)


class _Planner:
    def __init__(self, statement: Statement, makers: Sequence[Maker], last: Collection[str]) -> None:
        self.statement, self.last = statement, last
        self.makers = {name: maker for maker in makers for name in maker.names}
        links = [link for hypothesis in statement.hypotheses for link in conjuncts(hypothesis)]
        self.pending = [link for link in links if not any(link in maker.granted for maker in makers)]
        required = [each for maker in makers for each in maker.requires]
        self.pending += [each for each in required if each not in self.pending]
        self.needed = frozenset().union(*(maker.needs for maker in makers))
        equations = [link.free for link in self.pending if link.op == "eq" and link.free.isdisjoint(self.makers)]
        for _ in equations:
            self.needed = self.needed.union(*(names for names in equations if names & self.needed))
        trees = [*links, statement.conclusion, *map(sym, sorted(self.needed | self.makers.keys()))]
        found = [part.text for tree in trees for part in tree.walk() if part.op == "sym" and part.text in tree.free]
        self.kinds = {name: statement.notation.get(name, REAL) for name in found if name not in statement.constants}
        sides = [side for kind in self.kinds.values() for side in kind.shape]
        self.sizes = sorted({name for side in sides for name in side.free})
        self.kinds = {name: statement.notation.get(name, REAL) for name in self.sizes} | self.kinds
        self.kinds |= dict(_made_whole(required, self.kinds))
        self.derived: dict[str, Step] = {}

    def _rank(self, name: str) -> tuple[int, int]:
        """Sizes first; a matrix after those that it is said to exceed; what a made symbol bounds after that."""
        kind = self.kinds[name]
        stage = 0 if name in self.sizes else 1 if kind.kind == "integer" else 3 if kind.kind in ARRAYS else 2
        if kind.kind == "real" and any(self._bounded_by_array(name, h) for h in self.pending):
            stage = 4
        if name in self.last:
            stage = 5
        if maker := self.makers.get(name):
            return 6, self._depth(maker)
        if (
            stage
            and name not in self.needed
            and any(name in h.free and h.free & self.makers.keys() for h in self.pending)
        ):
            stage = 7
        return stage, len(self._smaller(name))

    def _depth(self, maker: Maker) -> int:
        """The length of the longest chain of makers that it rests on."""
        return max((1 + self._depth(self.makers[name]) for name in maker.needs & self.makers.keys()), default=0)

    def _smaller(self, name: str) -> set[str]:
        """The symbols that lie below a matrix, directly or along a chain of hypotheses."""
        pairs = [h.args[:: -1 if h.op.startswith("prec") else 1] for h in self.pending if h.op in MATRIX_ORDERS]
        found = {name}
        for _ in pairs:
            found |= {
                other for large, small in pairs if large.op == "sym" and large.text in found for other in small.free
            }
        return found - {name}

    def _bounded_by_array(self, name: str, hypothesis: Node) -> bool:
        """As in L >= ||A||, where it is easier to choose the number afterwards."""
        arrays = any(self.kinds.get(other, REAL).kind in ARRAYS for other in hypothesis.free)
        return hypothesis.op in ORDERS and arrays and sym(name) in hypothesis.args

    def _definition(self, equation: Node, order: list[str]) -> tuple[str, Node] | None:
        for side, other in (equation.args, equation.args[::-1]):
            if side.op == "sym" and side.text in order and side.text not in other.free:
                late = any(self._rank(name)[0] > 1 for name in other.free if name in order)
                if not (late and side.text in self.sizes) and other.op != "rank":
                    return side.text, other
        if all(self.kinds[name].kind not in ARRAYS for name in equation.free & self.kinds.keys()):
            for name in reversed(order):
                if name in equation.free and (found := solved(equation, name)):
                    return name, found[1]
        return None

    def steps(self) -> list[Step]:
        order = sorted(self.kinds, key=self._rank)
        stated = list(self.pending)
        for k in range(len(stated)):
            unmade = [name for name in order if name not in self.makers]
            if self.pending[k].free & self.makers.keys():
                unmade = [name for name in unmade if name not in self.needed and name not in self.sizes]
            if self.pending[k].op == "eq" and (found := self._definition(self.pending[k], unmade)):
                name, formula = found
                order.remove(name)
                # As it is stated, it shares the values of the definitions before it, which may double at each step.
                plain = stated[k].args[0] == sym(name) and self.pending[k].args[1] is formula
                written = stated[k].args[1] if plain else formula
                self.derived[name] = Step(name, self.kinds[name], formula=written, granted=stated[k])
                self.pending[k] = node("and")
                self.pending = [substitute(hypothesis, {name: formula}) for hypothesis in self.pending]
        drawn: list[Step] = []
        for name in reversed(order):
            step = Step(name, self.kinds[name], [each for each in self.pending if name in each.free])
            step.maker = self.makers.get(name)
            self.pending = [each for each in self.pending if name not in each.free]
            if step.kind.kind not in ARRAYS and not step.maker and len(self.pending) < _MOST_CONDITIONS:
                self.pending += _projected(name, step.conditions)
            drawn.insert(0, step)
        return drawn + list(self.derived.values())


def plan(statement: Statement, makers: Sequence[Maker] = (), last: Collection[str] = ()) -> list[Step]:
    """A drawn symbol's conditions mention only the drawn symbols before it. The `last` come after all arrays."""
    return _Planner(statement, makers, last).steps()


def eigenproblems(statement: Statement) -> set[str]:
    """What an equation such as Av = cv or det(A - cI) = 0 has to be solved for: its matrix, or its number.

    For the vector it nearly always gives zero.
    """
    kinds = {name: statement.notation.get(name, REAL).kind for name in statement.free}
    found = set[str]()
    for equation in (each for each in statement.hypotheses if each.op == "eq"):
        left, right = equation.args
        if any(kinds[name] == "vector" for name in left.free & right.free):
            found |= {name for name in equation.free if kinds[name] == "matrix"}
        elif left.op == "det":
            found |= {name for name in left.free if kinds[name] == "real"}
    return found


def equation_of(step: Step) -> Node | None:
    """What is zero at the symbol's value, if an equation that is not linear settles it."""
    found = [each for each in step.conditions if each.op == "eq" and all(n.op != "floor" for n in each.walk())]
    return residual(found[0]) if found and step.kind.kind == "real" else None
