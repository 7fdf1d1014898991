"""Facts that sharpen the normal form itself: signs, definitions, equations of matrices, definiteness and moments."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from operator import attrgetter

from checks.language.tree import Node
from checks.proof.algebra.scalars import NONNEGATIVE, POSITIVE
from checks.proof.algebra.terms import (
    ONE,
    ZERO,
    Combination,
    Poly,
    Rational,
    Term,
    Untranslatable,
    Value,
    combinations,
    lift,
    polys,
    single,
    terms,
    tree,
)
from checks.proof.translation.moments import weight, weights_from
from checks.proof.translation.reader import Reader

MAX_PASSES = 6


def learn(reader: Reader, new: Sequence[Node], known: Sequence[Node]) -> Reader:
    """A reader that has drawn what it can from facts that hold for every outcome; the same one if that is nothing."""
    for formulas in [new] + [known] * MAX_PASSES:
        start = reader
        for formula in formulas:
            with suppress(Untranslatable):
                reader = _taught(reader, formula)
        if reader is start:
            break
    return reader


def _with(reader: Reader, record: str, entries: Mapping) -> Reader:
    if not entries:
        return reader
    pupil = reader.fork()
    attrgetter(record)(pupil).update(entries)
    return pupil


def _taught(reader: Reader, formula: Node) -> Reader:
    whole = reader.holds(formula)
    if formula.op == "eq" and (definition := _definition(reader, *map(reader.value, formula.args))):
        return _with(reader, "definitions", dict([definition]))
    for literal in terms(whole) if whole.op == "and" else [whole]:
        if literal.op in ("gt", "ge"):
            reader = _with(reader, "scalars.signs", _signs(reader, literal))
            reader = _with(reader, "weights", _weights(reader, _capped(reader, polys(literal)[0]), 0))
        elif literal.op == "defined" and (mean := terms(literal)[0]).op == "expect" and polys(mean):
            reader = _with(reader, "weights", _weights(reader, polys(mean)[0], 1))
        elif literal.op in ("zero", "succ", "succeq") and _matrix_lesson(pupil := reader.fork(), literal):
            reader = pupil.fork()
        elif literal.op == "eq":
            reader = _with(reader, "arrays.definite", _full_rank(reader, polys(literal)[0]))
        elif literal.op == "not" and terms(literal)[0].op == "eq":
            atom = polys(terms(literal)[0])[0].atom
            if atom and atom.op == "det" and combinations(atom)[0] not in reader.arrays.regular:
                reader = _with(reader, "arrays.regular", {combinations(atom)[0]: None})
    for poly, sign in list(reader.scalars.signs.items()):
        reader = _with(reader, "scalars.signs", _implied(reader, poly, sign))
    return reader


def _weights(reader: Reader, power: Poly, own: int) -> dict[Term, Rational]:
    return {atom: new for atom, new in weights_from(reader, power, own).items() if new < weight(reader, atom)}


def _capped(reader: Reader, nonnegative: Poly) -> Poly:
    """The variable that this keeps bounded, as 1 - |X| does |X|; otherwise zero."""
    varying = Poly(part for part in nonnegative if single(part[0]).free & reader.table.random).times(-1)
    return varying if reader.scalars.sign(varying) else ZERO


def _full_rank(reader: Reader, zero: Poly) -> dict[Combination, int]:
    """If the rank of X is its number of columns, its Gram matrix is definite."""
    found = {}
    for atom in zero.atoms:
        for matrix in combinations(atom) if atom.op == "rank" else []:
            for x in (matrix, reader.arrays.transpose(matrix)):
                if x.shape[1] is not None and lift(atom).minus(x.shape[1]) in (zero, zero.times(-1)):
                    found[reader.arrays.matmul(reader.arrays.transpose(x), x)] = POSITIVE
    return {gram: sign for gram, sign in found.items() if reader.arrays.definiteness(gram) < sign}


def _lone(value: Value) -> Term | None:
    if isinstance(value, Combination):
        lone = len(value.parts) == 1 and value.parts[0][1] == ONE and len(value.parts[0][0]) == 1
        return value.parts[0][0][0][0] if lone and not value.parts[0][0][0][1] else None
    atom = value.atom if isinstance(value, Poly) else value
    return atom if atom and atom.op in ("sym", "conditional") else None


def _definition(reader: Reader, left: Value, right: Value) -> tuple[Term, Node] | None:
    """A side that is one atom, to be replaced by the other side. A compound atom goes before a symbol."""
    sides = [(atom, other) for side, other in ((left, right), (right, left)) if (atom := _lone(side))]
    for atom, other in sorted(sides, key=lambda side: side[0].op == "sym"):
        fits = (
            type(left) is type(right) and atom.op not in ("ones", "unit", "inverse") and atom not in reader.definitions
        )
        whole = atom.type.kind != "integer" or (isinstance(other, Poly) and reader.scalars.is_integer(other))
        if fits and whole and atom.text not in reader.table.random and tree(atom) not in tree(other).walk():
            return atom, tree(other)
    return None


def _signs(reader: Reader, literal: Term) -> dict[Poly, int]:
    poly, sign = polys(literal)[0], POSITIVE if literal.op == "gt" else NONNEGATIVE
    if poly.atom and poly.atom.op == "group":
        return {}
    if poly.atom or all(atom.op == "sym" for atom in poly.atoms):
        return {poly: sign} if reader.scalars.sign(poly) < sign else {}
    return _implied(reader, poly, sign)


def _implied(reader: Reader, poly: Poly, sign: int) -> dict[Poly, int]:
    """What is above a nonnegative number is nonnegative: the symbol x in x - y, or x - 1 in x - 2."""
    found = {}
    for monomial, c in poly:
        if c > 0 and len(monomial) == 1 and monomial[0][1] == 1 and monomial[0][0].op != "exp":
            symbol = lift(monomial[0][0])
            if rest := reader.scalars.sign(symbol.times(c).minus(poly)):
                found[symbol] = max(sign, rest)
    return {symbol: sign for symbol, sign in found.items() if reader.scalars.sign(symbol) < sign}


def _matrix_lesson(reader: Reader, literal: Term) -> bool:
    value = combinations(literal)[0]
    if literal.op == "zero":
        learned = reader.arrays.orient(value)
        longest = max(map(len, reader.arrays.rules), default=0)
        for zero in list(reader.arrays.overlaps()) if learned else []:
            if zero.shape != (ONE, ONE) and all(len(word) <= longest for word, _ in zero.parts):
                reader.arrays.orient(zero)
        return learned
    sign = POSITIVE if literal.op == "succ" else NONNEGATIVE
    if len(value.parts) == 1 and reader.scalars.sign(value.parts[0][1]) == POSITIVE:
        value = reader.arrays.spelled(value.parts[0][0], "matrix") if value.parts[0][0] else value
    if reader.arrays.definiteness(value) >= sign:
        return False
    reader.arrays.orient(reader.arrays.subtract(value, reader.arrays.transpose(value)))
    reader.arrays.definite[reader.arrays.combine("matrix", value.parts, value.shape)] = sign
    return True
