"""Making a function meet equations on its integrals, as a kernel does: that it has mass one, and moments of zero."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from flint import fmpq_mat

from checks.language.tree import Node, num, rewrite, sym
from checks.search.algebra import degree
from checks.search.maker import Values
from checks.values.arrays import linear
from checks.values.evaluate import evaluate_number
from checks.values.mappings.explicit import Explicit
from checks.values.mappings.polynomials import Exponents, Polynomial
from checks.values.mappings.ridges import Ridges
from checks.values.numbers import GREATER, ONE, ZERO, Number, compare, is_infinite, is_same, is_zero


def equations_on(name: str, links: Sequence[Node]) -> Iterator[Node]:
    """Those that give the value of an integral which is linear in the function."""

    def bare(part: Node) -> Node:
        called = part.op == "apply" and part.args[0] == sym(name)
        return part.args[0] if called and all(name not in each.free for each in part.args[1:]) else part

    for link in (each for each in links if each.op == "eq" and each.args[0].op == "integral"):
        integrand, *rest = link.args[0].args[1:]
        alone = all(name not in part.free for part in (*rest, link.args[1])) and link.args[1].op != "sym"
        if alone and degree(rewrite(integrand, bare), name) == num(1):
            yield link


def _sides(function: Explicit, name: str, equation: Node, values: Values) -> list[Number]:
    env = {**values.of([equation], but=name), name: function}
    return [evaluate_number(side, env) for side in equation.args]


def corrected(
    polynomial: Polynomial, exponents: Sequence[Exponents], name: str, equations: Sequence[Node], values: Values
) -> Polynomial:
    """With its lowest terms changed until the equations hold, if their coefficients are rational."""
    gaps = [wanted - found for found, wanted in (_sides(polynomial, name, each, values) for each in equations)]
    if polynomial.floor is not None or all(map(is_zero, gaps)):
        return polynomial
    basis = [Polynomial([(ONE, each)], damped=polynomial.damped) for each in exponents]
    rows = [[_sides(term, name, each, values)[0] for term in basis] for each in equations]
    if not linear.all_exact(system := np.column_stack([np.array(rows, dtype=object), np.array(gaps, dtype=object)])):
        return polynomial
    reduced, rank = fmpq_mat(system.tolist()).rref()
    terms = dict.fromkeys(exponents, ZERO) | {each: factor for factor, each in polynomial.terms}
    for row in reduced.tolist()[:rank]:
        if (pivot := next(k for k, entry in enumerate(row) if entry != 0)) < len(exponents):
            terms[exponents[pivot]] += row[-1]
    return Polynomial([(factor, each) for each, factor in terms.items()], damped=polynomial.damped)


def normalised(function: Explicit, name: str, equations: Sequence[Node], values: Values) -> Explicit:
    """Scaled to meet the first equation that asks for more than zero, which it then does by construction."""
    for equation in equations:
        found, wanted = _sides(function, name, equation, values)
        if is_same(found, wanted) or is_infinite(found) or any(compare(each, 0) != GREATER for each in (found, wanted)):
            continue
        if isinstance(function, Polynomial):
            function = function.times(wanted / found)
        elif isinstance(function, Ridges):
            function = Ridges([spline.plus((), wanted / found) for spline in function.splines], function.frame)
        else:
            break
        values.granted.append(equation)
        break
    return function
