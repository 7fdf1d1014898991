"""What is true of the atoms of a problem, as formulas for z3."""

from collections.abc import Iterator, Sequence

from checks.language.notation import BOOLEAN
from checks.proof.algebra.scalars import POSITIVE
from checks.proof.algebra.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    constant,
    lift,
    literals,
    polys,
    single,
    terms,
)
from checks.proof.solver.congruence import congruences
from checks.proof.solver.inner_products import gram_axioms
from checks.proof.solver.problem import Encoding
from checks.proof.solver.transcendental import bracket, graph_axioms, power_axioms
from checks.proof.translation.reader import Reader


def with_axioms(reader: Reader, formulas: Sequence[Term], rich: bool) -> list[Term]:
    """The `rich` axioms are nonlinear and seldom needed. Each stage may bring new atoms into play."""
    problem = Encoding(reader, formulas)
    problem.extend(gram_axioms(problem, rich))
    problem.extend(congruences(problem))
    problem.extend(axiom for atom in problem.atoms if atom.op == "pow" for axiom in power_axioms(problem, atom))
    problem.extend(graph_axioms(problem, rich))
    return _completed(problem)


def _completed(problem: Encoding) -> list[Term]:
    """With what holds of each atom by itself."""
    found = [
        *problem.formulas,
        *(axiom for atom in problem.atoms for axiom in _definition(problem, atom)),
        *_signs(problem),
    ]
    return [formula for formula in dict.fromkeys([*found, *_integers(problem, found)]) if formula != problem.table.true]


def in_logarithms(reader: Reader, denial: Term, clauses: Sequence[Term]) -> list[Term]:
    """If the goal compares two products of high powers, a problem in which all such comparisons are linear."""

    def logarithmic(formula: Term) -> Term:
        poly = polys(formula)[0] if formula.op in COMPARISONS else ZERO
        if (
            len(poly) != 2
            or poly[0][1] * poly[1][1] > 0
            or any(reader.scalars.atom_sign(x) < POSITIVE for x in poly.atoms)
        ):
            return formula
        low, high = (reader.scalars.log(single(m, max(c, -c))) for m, c in sorted(poly, key=lambda part: part[1]))
        return reader.table.term(formula.op, reader.scalars.cleared(high.minus(low)), type=BOOLEAN)

    powers = [factor for monomial, _ in polys(denial)[0] for factor in monomial] if denial.op in COMPARISONS else []
    if not any(atom.op == "exp" or k.denominator > 2 for atom, k in powers) or logarithmic(denial) == denial:
        return []
    signs = [
        reader.table.term("gt" if sign == POSITIVE else "ge", poly, type=BOOLEAN)
        for poly, sign in reader.scalars.signs.items()
    ]
    formulas = [logarithmic(x) for x in (denial, *clauses, *signs) if logarithmic(x) != x]
    plain = [x for x in clauses if x.op in COMPARISONS and all(k == 1 for m, _ in polys(x)[0] for _, k in m)]
    return _completed(Encoding(reader, formulas + plain))


def _signs(problem: Encoding) -> Iterator[Term]:
    reader = problem.reader
    for atom in problem.atoms:
        if atom.type.kind != "boolean" and atom.op != "group" and (sign := reader.scalars.atom_sign(atom)):
            yield problem.table.term("gt" if sign == POSITIVE else "ge", lift(atom), type=BOOLEAN)
    symbols = {atom for poly in reader.scalars.signs for atom in poly.atoms if atom.op == "sym"}
    for known, present in (
        (reader.scalars.signs, problem.present | symbols),
        (reader.scalars.evident, problem.present),
    ):
        for poly, sign in list(known.items()):
            if not poly.atom and present.issuperset(poly.atoms):
                yield problem.where([poly], problem.raw("gt" if sign == POSITIVE else "ge", poly))
    for atom in sorted(symbols - problem.present):
        if sign := reader.scalars.atom_sign(atom):
            yield problem.table.term("gt" if sign == POSITIVE else "ge", lift(atom), type=BOOLEAN)
    for poly, guard in list(reader.arrays.squares.items()):
        if problem.present.issuperset(poly.atoms):
            yield problem.table.implies(guard, problem.raw("ge", poly))


def _definition(problem: Encoding, atom: Term) -> Iterator[Term]:
    table, op, x, args = problem.table, atom.op, lift(atom), polys(atom)
    if op == "group":
        # `whole` stands for the first power of the group, which arithmetic would multiply out.
        defined = problem.raw("eq", lift(table.term("whole", atom)).minus(args[0]))
        yield problem.where(args, table.implies(problem.compared("ge", args[0]), defined))
    elif op in ("abs", "max", "min"):
        values = [args[0], args[0].times(-1)] if op == "abs" else args
        above = [problem.raw("ge", x.minus(value).times(-1 if op == "min" else 1)) for value in values]
        yield problem.where(args, *above, table.some(problem.raw("eq", x.minus(value)) for value in values))
    elif op == "indicator":
        event = terms(atom)[0]
        yield table.implies(event, problem.raw("eq", x.minus(ONE)))
        yield table.some([event, problem.raw("eq", x)])
    elif op == "floor":
        yield problem.where(args, problem.raw("ge", args[0].minus(x)), problem.raw("gt", x.plus(ONE).minus(args[0])))
    elif op in ("prob", "Phi", "sin", "cos"):
        yield problem.raw("gt" if op == "Phi" else "ge", ONE.minus(x))
        yield problem.raw("ge", ONE.plus(x))
        opposite = _opposite(problem, atom)
        if opposite in problem.present:
            power = 2 if op in ("sin", "cos") else 1
            yield problem.raw("eq", lift(atom, power).plus(lift(opposite, power)).minus(ONE))
    if not atom.free and atom.type.kind != "boolean" and op != "group":
        yield bracket(problem, atom)


def _opposite(problem: Encoding, atom: Term) -> Term:
    if atom.op == "prob":
        return problem.table.term("prob", problem.table.negate(terms(atom)[0]))
    if atom.op == "Phi":
        return problem.table.term("Phi", polys(atom)[0].times(-1))
    return problem.table.term("sin" if atom.op == "cos" else "cos", *atom.args)


def _integers(problem: Encoding, formulas: list[Term]) -> Iterator[Term]:
    for literal in dict.fromkeys(literal for formula in formulas for literal, _ in literals(formula)):
        if literal.op in COMPARISONS and problem.reader.scalars.is_integer(poly := polys(literal)[0]):
            varying = poly.minus(constant(poly.offset))
            level = -poly.offset // varying.content if varying else 0
            gap = varying.primitive.minus(constant(level))
            yield problem.table.some(
                [problem.raw("eq", gap), *(problem.raw("ge", side.minus(ONE)) for side in (gap, gap.times(-1)))]
            )
