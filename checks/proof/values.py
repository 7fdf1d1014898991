"""Reads an expression into its normal form."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from checks.language.notation import INTEGER, MATRIX, REAL, SET, Type, function
from checks.language.tree import CONNECTIVES, RELATIONS, Node, node, num, sym
from checks.proof.binding import INFINITY, instantiate, minus
from checks.proof.calculus import derivative_at
from checks.proof.linear import Linear
from checks.proof.scalars import HALF, NONNEGATIVE, POSITIVE, UNKNOWN
from checks.proof.terms import (
    ONE,
    ZERO,
    Combination,
    Poly,
    Rational,
    Table,
    Term,
    Unsupported,
    Value,
    constant,
    lift,
    terms,
    tree,
)

SETS = frozenset({"ball", "cap", "cup", "space", "interval", "set", "setof", "domain", "setminus"})
SIGNS = {"width": NONNEGATIVE, "norm": NONNEGATIVE, "rank": NONNEGATIVE, "Phi": POSITIVE}
AT_ZERO: dict[str, Rational] = {"sin": 0, "cos": 1, "arctan": 0, "arcsin": 0, "Phi": HALF}


def _hyperbolic(x: Node, sign: int) -> Node:
    return node("div", node("add", node("exp", x), node("mul", num(sign), node("exp", node("neg", x)))), num(2))


def _covariance(x: Node, y: Node) -> Node:
    return minus(node("expect", node("mul", x, y)), node("mul", node("expect", x), node("expect", y)))


# Operations that are read as other operations.
SPELLED_OUT: dict[str, Callable[..., Node]] = {
    "neg": lambda x: node("mul", Node("num", text="-1"), x),
    "sqrt": lambda x: node("pow", x, num(HALF)),
    "pos": lambda x: node("max", x, num(0)),
    "ceil": lambda x: node("neg", node("floor", node("neg", x))),
    "sign": lambda x: minus(node("indicator", node("gt", x, num(0))), node("indicator", node("lt", x, num(0)))),
    "factorial": lambda x: node("gamma", node("add", x, num(1))),
    "tan": lambda x: node("div", node("sin", x), node("cos", x)),
    "sinh": lambda x: _hyperbolic(x, -1),
    "cosh": lambda x: _hyperbolic(x, 1),
    "tanh": lambda x: node("div", _hyperbolic(x, -1), _hyperbolic(x, 1)),
    "var": lambda x: _covariance(x, x),
    "cov": _covariance,
}


class Values(Linear):
    """`definitions` replace atoms by trees, and `origins` keep the tree that each binder was read from."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.definitions: dict[Term, Node] = {}
        self.origins: dict[Term, Node] = {}
        self._values: dict[Node, Value] = {}
        self._unfolding: list[Term] = []

    def holds(self, formula: Node, positive: bool = True) -> Term:
        raise NotImplementedError

    def value(self, expression: Node) -> Value:
        result = self._values.get(expression)
        if result is None:
            result = self._values[expression] = self._read(expression)
        return result

    def number(self, expression: Node) -> Poly:
        result = self.value(expression)
        if not isinstance(result, Poly):
            raise Unsupported("a number is expected")
        return result

    def array(self, expression: Node) -> Combination:
        result = self.value(expression)
        if not isinstance(result, Combination):
            raise Unsupported("a vector or a matrix is expected")
        return result

    def _read(self, expression: Node) -> Value:
        op, args = expression.op, expression.args
        if op in SPELLED_OUT:
            if op in ("var", "cov"):
                self.number(args[0])
            return self.value(SPELLED_OUT[op](*args))
        if op in RELATIONS or op in CONNECTIVES or op in ("forall", "exists"):
            return self.holds(expression)
        if op in ("exp", "log", "abs", "floor", "gamma"):
            return getattr(self, op)(self.number(args[0]))
        if op in AT_ZERO and not (x := self.number(args[0])):
            return constant(AT_ZERO[op])
        if op in ("sin", "cos") and (turns := self.divide(x, self.pi()).times(2).number) is not None and turns % 1 == 0:
            return constant((0, 1, 0, -1)[int(turns + (op == "cos")) % 4])
        if op in ("max", "min"):
            return self.extreme(op, map(self.number, args))
        return getattr(self, f"_read_{op}", self._opaque)(expression)

    def wrap(self, term: Term) -> Value:
        """An atom as a value, or what is known to be equal to it."""
        if term in self.definitions and term not in self._unfolding:
            self._unfolding.append(term)
            try:
                return self.value(self.definitions[term])
            finally:
                self._unfolding.pop()
        if term.type.kind in ("vector", "matrix"):
            return self.letter(term)
        return lift(term) if term.type.kind in ("real", "integer") else term

    def made(self, op: str, *args: Value, text: str = "", type: Type = REAL, sign: int = UNKNOWN) -> Value:
        term = self.table.term(op, *self.arguments(*args), text=text, type=type)
        self.atom(op, *term.args, text=text, sign=sign)
        return self.wrap(term)

    def _opaque(self, expression: Node) -> Value:
        op, args = expression.op, [self.value(arg) for arg in expression.args]
        if op in ("project", "slice", "vec"):
            rows = self.array(expression.args[1]).shape[0] if op == "project" else None
            type = Type("vector", () if rows is None else (tree(rows),))
        elif op == "diag":
            type = MATRIX if self.array(expression.args[0]).kind == "vector" else Type("vector")
        elif op in SETS or op in ("tuple", "law", "kron", "prime"):
            type = SET if op in SETS else MATRIX if op == "kron" else function()
        elif op in SIGNS or op == "support" or all(isinstance(arg, Poly) for arg in args):
            type = REAL
        else:
            raise Unsupported(f"{op} is applied to something other than numbers")
        if op in ("cap", "cup"):
            flat = (part for arg in args if isinstance(arg, Term) for part in (terms(arg) if arg.op == op else [arg]))
            args = [*sorted(set(flat))]
        return self.made(op, *args, text=expression.text, type=type, sign=SIGNS.get(op, UNKNOWN))

    def _read_num(self, expression: Node) -> Value:
        return constant(Fraction(expression.text))

    def _read_sym(self, expression: Node) -> Value:
        return self.wrap(self.table.term("sym", text=expression.text, type=self.table.type(expression.text)))

    def _read_const(self, expression: Node) -> Value:
        if expression.text == "inf":
            return self.table.term("const", text="inf", type=function())
        return {"pi": self.pi(), "e": self.exp(ONE)}[expression.text]

    def _read_add(self, expression: Node) -> Value:
        values = [self.value(arg) for arg in expression.args]
        if all(isinstance(value, Poly) for value in values):
            return ZERO.plus(*(value for value in values if isinstance(value, Poly)))
        others = [value for value in values if not isinstance(value, Combination) and value != ZERO]
        arrays = [value for value in values if isinstance(value, Combination)]
        if not others:
            return self.add(arrays)
        return self._formal("add", [*others, *([self.add(arrays)] if arrays else [])])

    def _formal(self, op: str, values: list[Value]) -> Value:
        """Arithmetic on sets and functions."""
        first = next((value for value in values if isinstance(value, Term)), None)
        if first is None:
            raise Unsupported("a number is added to a vector or a matrix")
        return first if len(values) == 1 else self.made(op, *values, type=first.type)

    def _read_mul(self, expression: Node) -> Value:
        factor, rest = ONE, list[Value]()
        for value in map(self.value, expression.args):
            if isinstance(value, Combination) and rest and isinstance(last := rest[-1], Combination):
                rest.pop()
                value = self.product(last, value)
            if isinstance(value, Poly):
                factor = self.mul(factor, value)
            else:
                rest.append(value)
        if len(rest) == 1 and isinstance(rest[0], Combination):
            return self.scale(rest[0], factor)
        return self._formal("mul", rest if factor == ONE else [factor, *rest]) if rest else factor

    def _read_div(self, expression: Node) -> Value:
        self.number(expression.args[1])
        return self.value(node("mul", expression.args[0], node("pow", expression.args[1], num(-1))))

    def _read_pow(self, expression: Node) -> Value:
        base, exponent = expression.args
        value, power = self.value(base), self.number(exponent)
        whole = power.number is not None and power.offset.denominator == 1
        if isinstance(value, Combination) and value.kind == "matrix":
            return self.matrix_power(value, int(power.offset)) if whole else self.made("pow", value, power, type=MATRIX)
        if not isinstance(value, Poly):
            return self._formal("pow", [value, power])
        if whole and power.offset < 0:
            # A denominator keeps the factors that it was written with.
            if base.op == "mul" and all(isinstance(self.value(factor), Poly) for factor in base.args):
                return self.mul(*(self.number(node("pow", factor, exponent)) for factor in base.args))
            if base.op == "pow" and (inner := self.number(base.args[1])).offset > 0 and inner.number in range(9):
                return self.power(self.number(node("pow", base.args[0], exponent)), inner.offset)
        return self.raised(value, power)

    def _read_binom(self, expression: Node) -> Value:
        top, bottom = map(self.number, expression.args)
        if bottom.number in range(9):
            falling = self.mul(*(top.minus(constant(k)) for k in range(int(bottom.offset))))
            return self.divide(falling, self.gamma(bottom.plus(ONE)))
        sizes = [size.plus(ONE) for size in (top, bottom, top.minus(bottom))]
        if all(self.sign(size) == POSITIVE for size in sizes):
            return self.divide(self.gamma(sizes[0]), self.mul(*map(self.gamma, sizes[1:])))
        return self.made("binom", top, bottom)

    def _read_indicator(self, expression: Node) -> Value:
        return self.indicator(self.holds(expression.args[0]))

    def _read_inner(self, expression: Node) -> Value:
        left, right = expression.args
        if left.op == "ones" and not left.args:
            left, right = right, left
        if isinstance(self.value(left), Term):
            return self.made("inner", *map(self.value, expression.args))
        if isinstance(self.value(left), Poly):
            return self.mul(self.number(left), self.number(right))
        first = self.array(left)
        fitted = right.op == "ones" and not right.args and first.shape[0] is not None
        return self.inner(first, self.ones(first.shape[0]) if fitted else self.array(right))

    def _read_norm(self, expression: Node) -> Value:
        value = self.value(expression.args[0])
        if isinstance(value, Poly):
            return self.abs(value)
        if not isinstance(value, Combination):
            return self._opaque(expression)
        order = expression.args[1:]
        if (expression.text == "F" if value.kind == "matrix" else order in ((), (num(2),))) and expression.text != "op":
            return self.norm(value)
        if value.kind == "vector" and order and value.shape[0] is not None:
            i = sym(self.table.fresh("i", INTEGER))
            indices = node("tuple", i), node("and", node("le", num(1), i), node("le", i, tree(value.shape[0])))
            size = node("abs", node("index", expression.args[0], i))
            if order[0] == INFINITY:
                return self.value(node("sup", *indices, size, text="attained"))
            total = node("sum", *indices, node("pow", size, order[0]))
            return self.value(node("pow", total, node("div", num(1), order[0])))
        return self._opaque(expression)

    def _read_transpose(self, expression: Node) -> Value:
        value = self.value(expression.args[0])
        return value if isinstance(value, Poly) else self.transpose(self.array(expression.args[0]))

    def _read_tr(self, expression: Node) -> Value:
        value = self.value(expression.args[0])
        return value if isinstance(value, Poly) else self.trace(self.array(expression.args[0]))

    def _read_det(self, expression: Node) -> Value:
        return self.det(self.array(expression.args[0]))

    def _read_identity(self, expression: Node) -> Value:
        return self.identity(self.number(expression.args[0]) if expression.args else None)

    def _read_zeros(self, expression: Node) -> Value:
        return Combination("vector", (), (self.number(expression.args[0]) if expression.args else None, ONE))

    def _read_ones(self, expression: Node) -> Value:
        arrays = [type for type in self.table.types.values() if type.kind in ("vector", "matrix")]
        sizes = expression.args or {size for type in arrays for size in type.shape}
        return self.ones(self.number(*sizes) if len(sizes) == 1 else None)

    def _read_unit(self, expression: Node) -> Value:
        return self.unit(*(int(arg.text) for arg in expression.args))

    def _read_matrix(self, expression: Node) -> Value:
        rows = [[self.number(entry) for entry in row.args] for row in expression.args]
        height, width = len(rows), len(rows[0])
        if height == width == 1:
            return rows[0][0]
        parts = []
        for i, row in enumerate(rows):
            for j, entry in enumerate(row):
                sides = (self.unit(i + 1, height), self.transpose(self.unit(j + 1, width)))
                basis = sides[0] if width == 1 else sides[1] if height == 1 else self.matmul(*sides)
                parts.append(self.scale(basis, entry))
        return self.add(parts)

    def _read_index(self, expression: Node) -> Value:
        if isinstance(self.value(expression.args[0]), Term):
            return self._read_apply(expression)
        return self.entry(self.array(expression.args[0]), *map(self.number, expression.args[1:]))

    def derivatives(self, call: Node) -> list[Node]:
        """As `derivative_at`, whose rules are those of a real variable and of powers of numbers."""
        orders = derivative_at(call)
        if orders:
            curve = call.args[0].args[0]
            varying = (part for part in curve.walk() if part.op == "pow" and part.free.intersection(curve.bound))
            if not all(isinstance(self.value(part), Poly) for part in (*curve.args[0].args, *varying)):
                return []
        return orders

    def _read_apply(self, expression: Node) -> Value:
        head, *points = expression.args
        if head.op == "lambda":
            return self.value(instantiate(head.args[1], dict(zip(head.bound, points, strict=True)), self.table))
        if slope := self.derivatives(expression):
            return self.value(slope[0])
        callee = self.value(head)
        if not isinstance(callee, Term):
            return self.made("apply", callee, *map(self.value, points))
        if callee.op in ("add", "mul") and callee.type.kind == "function":
            parts = [
                tree(part) if isinstance(part, Poly) else node("apply", tree(part), *points) for part in callee.args
            ]
            return self.value(node(callee.op, *parts))
        sign = NONNEGATIVE if head.text.startswith(r"\|") else UNKNOWN
        return self.made("apply", callee, *map(self.value, points), type=callee.type.item or REAL, sign=sign)
