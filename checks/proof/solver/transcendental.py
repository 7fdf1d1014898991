"""Exponentials and logarithms as points on one rising, convex graph; and constants as intervals."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations as pairs

from flint import arb, ctx, fmpq

from checks.language.notation import BOOLEAN
from checks.proof.algebra.terms import (
    AVERAGES,
    COMPARISONS,
    ONE,
    ZERO,
    Poly,
    Term,
    constant,
    lift,
    literals,
    polys,
    single,
)
from checks.proof.solver.problem import Encoding

MAX_TANGENTS = 4
SCALE = 10**10
Point = tuple[Poly, Poly]
FUNCTIONS: dict[str, Callable[[arb], arb]] = {
    name: getattr(arb, name) for name in ("exp", "log", "gamma", "digamma", "sin", "cos")
} | {"group": lambda x: x, "abs": abs, "arctan": arb.atan, "Phi": lambda x: (-x / arb(2).sqrt()).erfc() / 2}


def power_axioms(problem: Encoding, atom: Term) -> Iterator[Term]:
    reader = problem.reader
    base, exponent = polys(atom)
    value = reader.scalars.exp(reader.scalars.mul(exponent, reader.scalars.log(base)))
    yield problem.where(
        [base, exponent], problem.table.implies(problem.compared("gt", base), problem.compared("eq", lift(atom), value))
    )
    at_zero = problem.table.every([problem.compared("eq", base), problem.compared("gt", exponent)])
    yield problem.where([base, exponent], problem.table.implies(at_zero, problem.raw("eq", lift(atom))))


def graph_axioms(problem: Encoding, rich: bool) -> Iterator[Term]:
    reader, table, compared = problem.reader, problem.table, problem.compared
    exponentials = [atom for atom in problem.atoms if atom.op == "exp"]
    points = [(polys(atom)[0], lift(atom)) for atom in exponentials]
    for x, log in list(reader.scalars.logarithms.items()):
        if (
            (x.free or any(atom.op in AVERAGES for atom in x.atoms))
            and any(atom.op == "log" for atom in log.atoms)
            and problem.covers(log)
        ):
            points.append((log, x))
    points += _scaled_exponentials(problem)

    def on_graph(chosen: Sequence[Point], claims: Sequence[Term]) -> Term:
        positive = table.every(compared("gt", y) for _, y in chosen)
        return problem.where([part for point in chosen for part in point], table.implies(positive, table.every(claims)))

    def ordered(left: Poly, right: Poly) -> Term:
        return table.every(table.iff(compared(op, left), compared(op, right)) for op in ("gt", "ge"))

    def above_tangent(point: Point, touching: Point) -> Term:
        return compared("ge", point[1], reader.scalars.mul(touching[1], ONE.plus(point[0]).minus(touching[0])))

    for x, y in points:
        claims = [ordered(x, y.minus(ONE)), table.some([compared("gt", y, x.plus(ONE)), compared("eq", x)])]
        yield on_graph([(x, y)], [*claims, above_tangent((ZERO, ONE), (x, y))] if rich else claims)
    for (k, (x, y)), (m, (u, v)) in pairs(enumerate(points), 2):
        claims = [ordered(x.minus(u), y.minus(v))]
        if rich and len(points) <= MAX_TANGENTS:
            claims += [above_tangent((x, y), (u, v)), above_tangent((u, v), (x, y))]
        if m >= len(exponentials) and (k < len(exponentials) or rich):
            claims.append(ordered(x.plus(u), reader.scalars.mul(y, v).minus(ONE)))
        yield on_graph([(x, y), (u, v)], claims)
    yield from _products(problem, exponentials)
    for a, b in pairs([atom for atom in problem.atoms if atom.op == "Phi"], 2):
        yield problem.where(polys(a) + polys(b), ordered(polys(a)[0].minus(polys(b)[0]), lift(a).minus(lift(b))))


def _scaled_exponentials(problem: Encoding) -> Iterator[Point]:
    """Points for the products of an exponential with one atom whose logarithm is in play."""
    found = (literal for formula in problem.formulas for literal, _ in literals(formula) if literal.op in COMPARISONS)
    for monomial in dict.fromkeys(monomial for literal in found for monomial, _ in polys(literal)[0]):
        rest = single(factor for factor in monomial if factor[0].op != "exp")
        if len(monomial) == 2 and rest.atom and problem.table.term("log", rest) in problem.present:
            yield problem.reader.scalars.log(single(monomial)), single(monomial)


def _products(problem: Encoding, exponentials: list[Term]) -> Iterator[Term]:
    """Products that arithmetic would merge are written as they stand."""
    by_exponent = {polys(atom)[0]: lift(atom) for atom in exponentials} | {ZERO: ONE}
    for k, a in enumerate(exponentials):
        for b in exponentials[k:]:
            total = by_exponent.get(polys(a)[0].plus(polys(b)[0]))
            if total is not None:
                both = single([(a, 2)] if a == b else sorted([(a, 1), (b, 1)]))
                yield problem.where(polys(a) + polys(b), problem.table.term("eq", both.minus(total), type=BOOLEAN))


def bracket(problem: Encoding, atom: Term) -> Term:
    """Short fractions strictly below and above an atom that is a number."""
    with ctx.workprec(128):
        ball = _enclosure(lift(atom))
        if ball is None:
            return problem.table.true
        lower, upper = (
            int(end.unique_fmpz()) for end in ((ball * SCALE).lower().floor(), (ball * SCALE).upper().ceil())
        )
    gaps = (
        lift(atom).minus(constant(Fraction(lower - 1, SCALE))),
        constant(Fraction(upper + 1, SCALE)).minus(lift(atom)),
    )
    return problem.table.every(problem.raw("gt", gap) for gap in gaps)


def _enclosure(poly: Poly) -> arb | None:
    """A ball around a number, if it is made of functions that Arb has."""
    total = arb(0)
    for monomial, c in poly:
        part = arb(fmpq(c.numerator, c.denominator))
        for atom, k in monomial:
            inside = _enclosure(polys(atom)[0]) if len(atom.args) == len(polys(atom)) == 1 else None
            if atom.op == "const":
                factor = arb.pi()
            elif inside is not None and atom.op in FUNCTIONS:
                factor = FUNCTIONS[atom.op](inside)
            else:
                return None
            part *= factor ** int(k) if k.denominator == 1 else factor ** arb(fmpq(k.numerator, k.denominator))
        total += part
    return total if total.is_finite() and abs(total) < SCALE**2 else None
