"""Reads a proposition into a formula. A relation holds only where both of its sides are defined.

Five propositions are the prover's own:
    given(a, b)     b holds wherever a holds; unlike `implies`, it asks nothing where a is undefined
    unless(a)       a is false or undefined
    always(a)       a holds for every outcome; with the text "almost", it is to be shown but gives nothing
    defined(x)      the mean, supremum, integral, series or limit x exists and is finite
    invertible(A)
"""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from checks.language.notation import BOOLEAN, REAL, Type
from checks.language.tree import CONNECTIVES, MIRRORED, ORDERS, RELATIONS, Node, conjuncts, node, num, sym
from checks.proof.binders import Binders
from checks.proof.binding import INFINITY, bounds, exposed, forall, instantiate, minus
from checks.proof.scalars import NONNEGATIVE, POSITIVE
from checks.proof.terms import (
    Combination,
    Poly,
    Table,
    Term,
    Unsupported,
    Value,
    children,
    polys,
    terms,
    tree,
)
from checks.proof.values import SETS, SPELLED_OUT

# The name of the arbitrary member by which one set is shown to lie in another.
ELEMENT = r"\xi"
# These grow no faster than a polynomial in their arguments.
MODERATE = frozenset(
    {"sym", "inner", "index", "tr", "abs", "max", "min", "group", "floor", "width", "support", "project", "sum", "sup"}
    | {"norm", "slice", "and", "ge", "gt", "tuple"}
)
BOUNDED = frozenset({"indicator", "sin", "cos", "Phi", "arctan"})
# These are defined wherever their arguments are, or have conditions of their own. Anything else must be known to exist.
TOTAL = frozenset(
    {"sym", "num", "const", "add", "mul", "exp", "log", "abs", "max", "min", "floor", "group", "pow", "prob", "unless"}
    | {"inner", "norm", "index", "slice", "transpose", "tr", "det", "rank", "vec", "diag", "kron", "inverse", "unit"}
    | {"identity", "ones", "zeros", "matrix", "tuple", "apply", "project", "law", "given"}
    | BOUNDED
    | SETS
    | RELATIONS
    | CONNECTIVES
)


class Reader(Binders):
    """`laws` holds the law that the hypotheses give a symbol, after its length if that is a law for each component.

    `heavy` names the random symbols whose law may lack moments. One without a law is taken to have them all.
    """

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.laws: dict[str, tuple[Node, ...]] = {}
        self.heavy: frozenset[str] = frozenset()
        self.congruent: dict[frozenset[Term], dict[tuple[Value, Value, frozenset[str]], Term]] = {}
        self._formulas: dict[tuple[Node, bool], Term] = {}
        self._domains: dict[Node, list[Node]] = {}

    def fork(self) -> Reader:
        """A reader that can learn more without this one knowing it."""
        other = copy(self)
        vars(other).update({name: copy(value) for name, value in vars(self).items() if isinstance(value, dict)})
        other.forget()
        return other

    def forget(self) -> None:
        super().forget()
        self._values, self._formulas, self._domains, self.congruent = {}, {}, {}, {}

    def holds(self, formula: Node, positive: bool = True) -> Term:
        """That the proposition is defined and true, or defined and false."""
        result = self._formulas.get((formula, positive))
        if result is None:
            result = self._formulas[formula, positive] = self._holds(formula, positive)
        return result

    def _holds(self, formula: Node, positive: bool) -> Term:
        table, op, args = self.table, formula.op, formula.args
        if op in ("and", "or"):
            return (table.every if (op == "and") == positive else table.some)(self.holds(a, positive) for a in args)
        if op == "not":
            return self.holds(args[0], not positive)
        if op == "given":
            condition, consequence = self.holds(args[0]), self.holds(args[1], positive)
            return table.implies(condition, consequence) if positive else table.every([condition, consequence])
        if op == "unless":
            return table.negate(self.holds(args[0]))
        if op in ("forall", "exists"):
            body = args[2] if positive else node("not", args[2])
            if (op == "forall") == positive:
                return self._forall(node("forall", args[0], args[1], body))
            return table.negate(self._forall(node("forall", args[0], args[1], node("unless", body))))
        if (plain := self.unfolded(formula)) is not None:
            return self.holds(plain, positive)
        relation = self._relation(formula)
        return table.every([*map(self.holds, self.domain(formula)), relation if positive else table.negate(relation)])

    def unfolded(self, formula: Node) -> Node | None:
        """The proposition in terms of simpler ones, if it has such a form."""
        op, args = formula.op, formula.args
        if op == "implies":
            return node("or", node("not", args[0]), args[1])
        if op == "iff":
            return node("and", node("implies", *args), node("implies", *args[::-1]))
        if op in ("ne", "notin"):
            return node("not", node("eq" if op == "ne" else "in", *args))
        if op in ("supset", "prec", "preceq"):
            return node(MIRRORED[op], *args[::-1])
        if op == "subset":
            element = self.table.fresh(ELEMENT, self._member_type(formula))
            inclusion = forall([element], [node("in", sym(element), args[0])], node("in", sym(element), args[1]))
            return node("and", *self.domain(formula), inclusion)
        if op in ORDERS and INFINITY in args:
            finite = args[0] if op in ("lt", "le") else args[1]
            return None if finite == INFINITY else node("eq", finite, finite)
        return None

    def _member_type(self, inclusion: Node) -> Type:
        for part in inclusion.walk():
            if part.op == "space":
                return Type("vector" if len(part.args) == 1 else "matrix", part.args)
            if part.op == "setof" and self.table.type(part.bound[0]).kind != "integer":
                return self.table.type(part.bound[0])
            listed = part.op == "set" and part.args and isinstance(self.value(part.args[0]), Poly)
            if listed or part.op in ("interval", "domain", "setof"):
                return REAL
        sizes = {type.shape for type in self.table.types.values() if type.kind == "vector"}
        usual = Type("vector", sizes.pop() if len(sizes) == 1 else ())
        return replace(self.table.types.get(ELEMENT, usual), random=False)

    def _forall(self, formula: Node) -> Term:
        binder = self.canonical(formula)
        condition, body = self.holds(binder.args[1]), self.holds(binder.args[2])
        whole = self.table.implies(condition, body)
        if not whole.free.intersection(binder.bound):
            return whole
        term = self.table.term("forall", self.variables(binder), condition, body, type=BOOLEAN)
        self.origins.setdefault(term, formula)
        return term

    def _relation(self, formula: Node) -> Term:
        table, op, args = self.table, formula.op, formula.args
        if op == "always":
            inside = self.holds(args[0])
            if inside == table.true or not (formula.text or inside.free & table.random):
                return inside
            return table.term("always", inside, type=BOOLEAN)
        if op == "defined":
            return table.every(map(self._defined, children(self.value(args[0]))))
        if op == "invertible":
            regular = node("ne", node("det", args[0]), num(0))
            return table.true if self.invertible(self.array(args[0])) else self.holds(regular)
        if op == "in":
            collection = self.value(args[1])
            if not isinstance(collection, Term):
                raise Unsupported("a set is expected")
            return self.member(self.value(args[0]), collection)
        values = [self.value(arg) for arg in args]
        if op in ("eq", "succ", "succeq", *ORDERS) and not any(isinstance(value, Term) for value in values):
            gap = self.value(minus(*(args[::-1] if op in ("lt", "le") else args)))
            if isinstance(gap, Poly):
                return self.compare({"lt": "gt", "le": "ge", "succ": "gt", "succeq": "ge"}.get(op, op), gap)
            assert isinstance(gap, Combination)
            if op == "eq":
                return self.vanishes(gap)
            if op not in ORDERS:
                shown = self.definiteness(gap) >= (POSITIVE if op == "succ" else NONNEGATIVE)
                return table.true if shown else table.term(op, gap, type=BOOLEAN)
        if op == "eq" and values[0] == values[1]:
            return table.true
        if op in ("sym", "apply"):
            atom = self.value(formula)
            if not isinstance(atom, Term) or atom.type.kind != "boolean":
                raise Unsupported("a proposition is expected")
            return atom
        if op in ("eq", *ORDERS):
            # Arguments that are polynomials belong to comparisons, so these get a name of their own.
            return table.term("apply", table.term("sym", text=op), *self.arguments(*values), type=BOOLEAN)
        return table.term(op, *self.arguments(*values), text=formula.text, type=BOOLEAN)

    def member(self, x: Value, collection: Term) -> Term:
        table, op, args = self.table, collection.op, collection.args
        point = tree(x)

        def inside(element: Node, smaller: Value) -> Term:
            assert isinstance(smaller, Term)
            return self.member(self.value(element), smaller)

        def atom() -> Term:
            return table.term("in", *self.arguments(x), collection, type=BOOLEAN)

        if op in ("cap", "cup"):
            return (table.every if op == "cap" else table.some)(self.member(x, part) for part in terms(collection))
        if op == "ball":
            return self.compare("ge", polys(collection)[0].minus(self.number(node("norm", point))))
        if op == "setminus":
            return table.every([inside(point, args[0]), table.negate(inside(point, args[1]))])
        if op == "set":
            return table.some(self._relation(node("eq", point, tree(arg))) for arg in args)
        if op == "setof" and len((origin := self.origins[collection]).bound) == 1:
            whole = [node("in", point, Node("domain", text="Z"))] * (table.type(origin.bound[0]).kind == "integer")
            return self.holds(node("and", *whole, instantiate(origin.args[1], {origin.bound[0]: point}, table)))
        if op == "add" and len(args) == 2 and len(terms(collection)) == 1:
            shift = next(arg for arg in args if not isinstance(arg, Term))
            return inside(minus(point, tree(shift)), terms(collection)[0])
        if op == "mul" and len(args) == 2 and isinstance(args[0], Poly):
            flat = self.compare("eq", args[0])
            scaled = inside(node("div", point, tree(args[0])), args[1])
            return table.some([table.every([table.negate(flat), scaled]), table.every([flat, atom()])])
        if op == "interval" and isinstance(x, Poly):
            gaps = [
                (x.minus(end) if k == 0 else end.minus(x), collection.text[k])
                for k, end in enumerate(args)
                if isinstance(end, Poly)
            ]
            return table.every(self.compare("ge" if bracket in "[]" else "gt", gap) for gap, bracket in gaps)
        if op == "domain" and isinstance(x, Poly):
            integer = (
                table.true
                if collection.text == "R" or self.is_integer(x)
                else self.compare("eq", x.minus(self.floor(x)))
            )
            return table.every([integer, self.compare("ge", x) if collection.text == "N" else table.true])
        if op == "space" and isinstance(x, Combination) and x.kind == ("vector" if len(args) == 1 else "matrix"):
            sizes = [
                (known, size) for known, size in zip(x.shape, polys(collection), strict=False) if known is not None
            ]
            if len(sizes) == len(args):
                return table.every(self.compare("eq", known.minus(size)) for known, size in sizes)
        return atom()

    def domain(self, expression: Node) -> list[Node]:
        """Propositions that together say that the expression is defined, from the inside out."""
        result = self._domains.get(expression)
        if result is None:
            conditions = dict.fromkeys(self._domain(expression))
            result = self._domains[expression] = [c for c in conditions if self.holds(c) != self.table.true]
        return result

    def _domain(self, expression: Node) -> list[Node]:
        op, args = expression.op, expression.args
        if op in ("defined", "invertible", "always", "lambda", "setof", "prime", "sim", "to"):
            return []
        if op in ("forall", "exists"):
            return [node("forall", *args[:2], c) for c in self.domain(args[2])]
        if op in ("and", "or", "implies", "given"):
            # A later part matters only where the earlier ones leave the answer open.
            earlier = [node("not", arg) if op == "or" else arg for arg in args]
            return [
                node("given", node("and", *earlier[:k]), c) if k else c
                for k, arg in enumerate(args)
                for c in self.domain(arg)
            ]
        if op in SPELLED_OUT:
            return self.domain(SPELLED_OUT[op](*args))
        if op in ("prob", "expect"):
            inside = [node("always", c) if exposed(c) & self.table.random else c for c in self.domain(args[0])]
            return [*inside, node("defined", expression)]
        if op in ("sum", "prod", "sup", "inf", "integral", "limit"):
            return self._binder_domain(expression)
        if op == "apply" and args[0].op == "lambda":
            return self.domain(
                instantiate(args[0].args[1], dict(zip(args[0].bound, args[1:], strict=True)), self.table)
            )
        if op == "apply" and (orders := self.derivatives(expression)):
            return [c for order in reversed(orders) for c in self.domain(order)]
        return [c for arg in args for c in self.domain(arg)] + self._own_domain(expression)

    def _own_domain(self, expression: Node) -> list[Node]:
        op, args, zero = expression.op, expression.args, num(0)
        if op == "div":
            return [node("ne", args[1], zero)]
        if op == "log":
            return [node("gt", args[0], zero)]
        if op in ("gamma", "digamma"):
            return [node("or", node("gt", args[0], zero), node("defined", expression))]
        if op == "pow":
            return self._power_domain(expression)
        if op in ("arcsin", "arccos"):
            return [node("le", node("abs", args[0]), num(1))]
        if op == "binom":
            return [node("or", node("and", node("ge", args[1], zero), node("ge", *args)), node("defined", expression))]
        if op == "norm" and len(args) == 2 and args[1] != INFINITY:
            return [node("gt", args[1], zero)]
        if op == "index" and isinstance(array := self.value(args[0]), Combination):
            sizes = array.shape[1:] if array.kind == "row" else array.shape
            ends = [
                node("le", place, tree(size)) for place, size in zip(args[1:], sizes, strict=False) if size is not None
            ]
            return ends + [
                c for i in args[1:] for c in (node("in", i, Node("domain", text="Z")), node("ge", i, num(1)))
            ]
        differentiated = op == "apply" and args[0].op == "prime" and args[0].args[0].op == "lambda"
        return [] if op in TOTAL and not differentiated else [node("defined", expression)]

    def _power_domain(self, expression: Node) -> list[Node]:
        (base, exponent), zero = expression.args, num(0)
        value, power = self.value(base), self.number(exponent).number
        if power is not None and power.denominator == 1:
            return (
                []
                if power >= 0
                else [node("invertible", base) if isinstance(value, Combination) else node("ne", base, zero)]
            )
        if isinstance(value, Combination):
            return [node("succeq" if power is not None and power > 0 else "succ", base, zero)]
        whole = node("in", exponent, Node("domain", text="Z"))
        if power is not None:
            return [node("ge" if power > 0 else "gt", base, zero)]
        return [
            node(
                "or",
                node("gt", base, zero),
                node("and", node("ge", base, zero), node("gt", exponent, zero)),
                node("and", whole, node("or", node("ne", base, zero), node("ge", exponent, zero))),
            )
        ]

    def _binder_domain(self, binder: Node) -> list[Node]:
        names, exists = list(binder.bound), [node("defined", binder)]
        if binder.op == "limit":
            return exists
        if binder.op == "integral":
            body, *ends = binder.args[1:]
            finite = [end for end in ends if INFINITY not in end.walk()]
            sides = [node("gt", node("mul", minus(sym(names[0]), ends[0]), minus(ends[1], sym(names[0]))), num(0))]
            if len(finite) < 2:
                sides = [node("gt" if end is ends[0] else "lt", sym(names[0]), end) for end in finite]
            exists = [c for end in finite for c in self.domain(end)] + exists
        else:
            sides, body = conjuncts(binder.args[1]), binder.args[2]
            exists = self._finite_range(binder) or exists
        inside = [forall(names, sides, c) for c in self.domain(body)]
        # An integral can do with less, so these suffice but are not to be inferred from it.
        return [node("always", c, text="almost") if binder.op == "integral" else c for c in inside] + exists

    def _finite_range(self, binder: Node) -> list[Node]:
        """If the binder runs over finitely many integers, all that it takes for it to have a value."""
        names, sides = binder.bound, conjuncts(binder.args[1])
        ranges = [bounds(name, sides)[:2] for name in names if self.table.type(name).kind == "integer"]
        ends = [end for pair in ranges for end in pair if end is not None and INFINITY not in end.walk()]
        if len(ends) < 2 * len(names) or any(end.free.intersection(names) for end in ends[:2]):
            return []
        if binder.op in ("sum", "prod"):
            return [node("eq", end, end) for end in ends[:2]]
        return [node("le", *ends)] * (len(sides) == 2 and all(self.is_integer(self.number(end)) for end in ends))

    def _defined(self, atom: Term) -> Term:
        if atom.op in ("sup", "inf", "prod") and (conditions := self._finite_range(self.origins[atom])):
            return self.holds(node("and", *conditions))
        if atom.op in ("width", "support"):
            evident = _bounded(terms(atom)[0])
        elif atom.op == "expect":
            evident = self._moderate(atom.args[0])
        elif atom.op == "gamma":
            evident = self.sign(polys(atom)[0]) == POSITIVE
        elif atom.op == "apply":
            evident = not any(head.op == "prime" and terms(head)[0].op == "lambda" for head in terms(atom)[:1])
        else:
            evident = atom.op in TOTAL or atom.text == "range"
        return self.table.true if evident else self.table.term("defined", atom, type=BOOLEAN)

    def _moderate(self, value: Value) -> bool:
        """Whether the value is at most a polynomial in random symbols that have all their moments."""
        random = self.table.random
        if not value.free & random:
            return True
        if isinstance(value, Poly):
            return all(k > 0 and self._moderate(atom) for m, _ in value for atom, k in m if atom.free & random)
        if isinstance(value, Combination):
            return all(self._moderate(c) and all(self._moderate(x) for x, _ in word) for word, c in value.parts)
        if value.op in BOUNDED:
            return True
        if value.op == "sym":
            return value.text not in self.heavy
        if value.op == "apply":
            return not any(arg.free & random for arg in value.args[1:]) and self._moderate(value.args[0])
        finite = value.op not in ("sum", "sup") or value.text in ("range", "attained")
        return value.op in MODERATE and finite and all(map(self._moderate, value.args))


def _bounded(collection: Term) -> bool:
    parts = terms(collection)
    if collection.op == "cap":
        return any(map(_bounded, parts))
    return collection.op in ("ball", "set") or (collection.op in ("cup", "add", "mul") and all(map(_bounded, parts)))
