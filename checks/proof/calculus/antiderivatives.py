"""Asks sympy for an antiderivative. The answer is only a guess, which the caller checks by differentiating it."""

import sys
from fractions import Fraction
from inspect import CO_GENERATOR
from types import FrameType

import sympy

from checks.language.tree import Node, node, num
from checks.proof.algebra.terms import Untranslatable

# sympy has no budget of its own, so its calls of Python functions are counted.
MAX_CALLS = 400_000
OPERATIONS = {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "arctan": sympy.atan, "arcsin": sympy.asin} | {
    name: getattr(sympy, name) for name in ("exp", "log", "sin", "cos")
}
NAMES = {operation: name for name, operation in OPERATIONS.items()}


class _OutOfCalls(BaseException):
    """Not an Exception, which sympy would catch."""


def guess(body: Node, name: str) -> Node:
    symbols: dict[Node, sympy.Symbol] = {}

    def converted(tree: Node) -> sympy.Expr:
        if tree.op == "num":
            return sympy.Rational(*Fraction(tree.text).as_integer_ratio())
        if tree.op == "neg":
            return -converted(tree.args[0])
        if tree.op in OPERATIONS:
            return OPERATIONS[tree.op](*map(converted, tree.args))
        if name in tree.free and tree.op != "sym":
            raise Untranslatable(f"{tree.op} is not integrated")
        return symbols.setdefault(tree, sympy.Symbol(f"x{len(symbols)}", positive=True))

    def restored(value: sympy.Expr) -> Node:
        if value.is_Rational:
            return num(Fraction(value.p, value.q))
        if value.is_Symbol:
            return next(tree for tree, symbol in symbols.items() if symbol == value)
        if value in (sympy.pi, sympy.E):
            return Node("const", text=str(value).lower())
        if value.func not in NAMES:
            raise Untranslatable("no elementary antiderivative was found")
        return node(NAMES[value.func], *map(restored, value.args))

    calls = 0

    def count(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls += 1
        # An exception in a generator that is being closed would be lost, and the count with it.
        if calls > MAX_CALLS and not frame.f_code.co_flags & CO_GENERATOR:
            raise _OutOfCalls

    integrand, variable, tracer = converted(body), converted(Node("sym", text=name)), sys.gettrace()
    sympy.core.cache.clear_cache()
    sys.settrace(count)
    try:
        result = sympy.integrate(integrand, variable, conds="none", meijerg=False, heurisch=False)
    except (_OutOfCalls, Exception) as error:
        raise Untranslatable("no elementary antiderivative was found") from error
    finally:
        sys.settrace(tracer)
    return restored(result)
