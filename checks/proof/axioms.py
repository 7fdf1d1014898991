"""What is true of the atoms of a problem: their definitions, monotonicity, and congruence."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations as pairs
from itertools import product

from flint import arb, ctx, fmpq

from checks.language.notation import BOOLEAN
from checks.language.tree import BINDERS
from checks.proof.formulas import Reader
from checks.proof.scalars import POSITIVE
from checks.proof.terms import (
    AVERAGES,
    COMPARISONS,
    ONE,
    ZERO,
    Combination,
    Poly,
    Term,
    Value,
    combinations,
    constant,
    lift,
    literals,
    polys,
    single,
    split,
    terms,
)

# Atoms whose axioms determine them, or order them, so that they need no congruence.
ARITHMETIC = frozenset({"group", "abs", "max", "min", "indicator", "exp", "log", "floor"})
MAX_TANGENTS = MAX_MEASURED = 4


def atoms_of(formulas: Iterable[Term]) -> list[Term]:
    """The boolean and numeric atoms, with those inside arithmetic atoms."""
    found: dict[Term, None] = {}

    def visit(value: Value) -> None:
        if isinstance(value, Poly):
            for atom in value.atoms:
                if atom not in found:
                    found[atom] = None
                    for arg in atom.args if atom.op in ARITHMETIC or atom.op == "pow" else ():
                        visit(arg)
        elif isinstance(value, Term):
            for literal, _ in literals(value):
                if literal.op in COMPARISONS:
                    visit(literal.args[0])
                else:
                    found[literal] = None

    for formula in formulas:
        visit(formula)
    return list(found)


def in_logarithms(reader: Reader, denial: Term, clauses: Sequence[Term]) -> list[Term]:
    """If the goal compares two products of high powers, a problem in which all such comparisons are linear."""

    def logarithmic(formula: Term) -> Term:
        poly = polys(formula)[0] if formula.op in COMPARISONS else ZERO
        if len(poly) != 2 or poly[0][1] * poly[1][1] > 0 or any(reader.atom_sign(x) < POSITIVE for x in poly.atoms):
            return formula
        low, high = (reader.log(single(m, max(c, -c))) for m, c in sorted(poly, key=lambda part: part[1]))
        return reader.table.term(formula.op, reader.cleared(high.minus(low)), type=BOOLEAN)

    powers = [factor for monomial, _ in polys(denial)[0] for factor in monomial] if denial.op in COMPARISONS else []
    if not any(atom.op == "exp" or k.denominator > 2 for atom, k in powers) or logarithmic(denial) == denial:
        return []
    signs = [
        reader.table.term("gt" if sign == POSITIVE else "ge", poly, type=BOOLEAN) for poly, sign in reader.signs.items()
    ]
    formulas = [logarithmic(x) for x in (denial, *clauses, *signs) if logarithmic(x) != x]
    plain = [x for x in clauses if x.op in COMPARISONS and all(k == 1 for m, _ in polys(x)[0] for _, k in m)]
    return [*formulas, *plain, *Axioms(reader, formulas + plain).plain([])]


class Axioms:
    def __init__(self, reader: Reader, formulas: Sequence[Term]) -> None:
        self.reader, self.table = reader, reader.table
        self.formulas = formulas
        self.atoms = atoms_of(formulas)
        self.present = set(self.atoms)

    def all(self, rich: bool) -> list[Term]:
        """The `rich` ones are nonlinear and seldom needed."""
        found = list(self._vectors(rich))
        self._extend(found)
        for a, b in pairs(self.atoms, 2):
            if a.op == b.op and a.op not in ARITHMETIC and a.op != "sym":
                same = self.table.iff(a, b) if a.type.kind == "boolean" else self._is("eq", lift(a), lift(b))
                found.append(self.table.implies(self._congruent(a, b, frozenset()), same))
        found += [axiom for atom in self.atoms if atom.op == "pow" for axiom in self._power(atom)]
        self._extend(found)
        found += self._transcendental(rich)
        self._extend(found)
        return self.plain(found)

    def plain(self, found: list[Term]) -> list[Term]:
        """Adds what holds of each atom by itself."""
        found += [axiom for atom in self.atoms for axiom in self._definition(atom)]
        found += self._signs()
        found += self._integers([*self.formulas, *found])
        return [axiom for axiom in dict.fromkeys(found) if axiom != self.table.true]

    def _extend(self, formulas: list[Term]) -> None:
        self.atoms += [atom for atom in atoms_of(formulas) if atom not in self.present]
        self.present = set(self.atoms)

    def _is(self, op: str, left: Poly, right: Poly = ZERO) -> Term:
        return self.reader.compare(op, left.minus(right))

    def _raw(self, op: str, poly: Poly) -> Term:
        """A comparison that is kept even if the reader knows its answer."""
        return self.table.term(op, self.reader.cleared(poly), type=BOOLEAN)

    def _where(self, values: Iterable[Poly], *claims: Term) -> Term:
        return self.table.implies(self.reader.proper(*values), self.table.every(claims))

    def _signs(self) -> Iterator[Term]:
        reader = self.reader
        for atom in self.atoms:
            if atom.type.kind != "boolean" and atom.op != "group" and (sign := reader.atom_sign(atom)):
                yield self.table.term("gt" if sign == POSITIVE else "ge", lift(atom), type=BOOLEAN)
        symbols = {atom for poly in reader.signs for atom in poly.atoms if atom.op == "sym"}
        for known, present in ((reader.signs, self.present | symbols), (reader.evident, self.present)):
            for poly, sign in list(known.items()):
                if not poly.atom and present.issuperset(poly.atoms):
                    yield self._where([poly], self._raw("gt" if sign == POSITIVE else "ge", poly))
        for atom in sorted(symbols - self.present):
            if sign := reader.atom_sign(atom):
                yield self.table.term("gt" if sign == POSITIVE else "ge", lift(atom), type=BOOLEAN)
        for poly, guard in list(reader.squares.items()):
            if self.present.issuperset(poly.atoms):
                yield self.table.implies(guard, self._raw("ge", poly))

    def _definition(self, atom: Term) -> Iterator[Term]:
        table, op, x, args = self.table, atom.op, lift(atom), polys(atom)
        if op == "group":
            # `whole` stands for the first power of the group, which arithmetic would multiply out.
            defined = self._raw("eq", lift(table.term("whole", atom)).minus(args[0]))
            yield self._where(args, table.implies(self._is("ge", args[0]), defined))
        elif op in ("abs", "max", "min"):
            values = [args[0], args[0].times(-1)] if op == "abs" else args
            above = [self._raw("ge", x.minus(value).times(-1 if op == "min" else 1)) for value in values]
            yield self._where(args, *above, table.some(self._raw("eq", x.minus(value)) for value in values))
        elif op == "indicator":
            event = terms(atom)[0]
            yield table.some(
                [
                    table.every([event, self._raw("eq", x.minus(ONE))]),
                    table.every([table.negate(event), self._raw("eq", x)]),
                ]
            )
        elif op == "floor":
            yield self._where(args, self._raw("ge", args[0].minus(x)), self._raw("gt", x.plus(ONE).minus(args[0])))
        elif op in ("prob", "Phi", "sin", "cos"):
            yield self._raw("gt" if op == "Phi" else "ge", ONE.minus(x))
            yield self._raw("ge", ONE.plus(x))
            opposite = self._opposite(atom)
            if opposite in self.present:
                power = 2 if op in ("sin", "cos") else 1
                yield self._raw("eq", lift(atom, power).plus(lift(opposite, power)).minus(ONE))
        if not atom.free and atom.type.kind != "boolean" and op != "group" and (ball := _enclosure(x)) is not None:
            lower, upper = _ends(ball)
            yield table.every([self._raw("gt", x.minus(constant(lower))), self._raw("gt", constant(upper).minus(x))])

    def _opposite(self, atom: Term) -> Term:
        if atom.op == "prob":
            return self.table.term("prob", self.table.negate(terms(atom)[0]))
        if atom.op == "Phi":
            return self.table.term("Phi", polys(atom)[0].times(-1))
        return self.table.term("sin" if atom.op == "cos" else "cos", *atom.args)

    def _power(self, atom: Term) -> Iterator[Term]:
        reader = self.reader
        base, exponent = polys(atom)
        value = reader.exp(reader.mul(exponent, reader.log(base)))
        yield self._where([base, exponent], self.table.implies(self._is("gt", base), self._is("eq", lift(atom), value)))
        at_zero = self.table.every([self._is("eq", base), self._is("gt", exponent)])
        yield self._where([base, exponent], self.table.implies(at_zero, self._raw("eq", lift(atom))))

    def _transcendental(self, rich: bool) -> Iterator[Term]:
        """Each exponential and logarithm is a point on the graph of exp, which rises and lies above its tangent."""
        reader, table = self.reader, self.table
        points = [(polys(atom)[0], lift(atom)) for atom in self.atoms if atom.op == "exp"]
        exponentials = len(points)
        points += [
            (log, x)
            for x, log in list(reader.logarithms.items())
            if any(atom.op == "log" for atom in log.atoms) and self.present.issuperset(log.atoms) and x.free
        ]

        points += self._scaled_exponentials()

        def on_graph(chosen: Sequence[tuple[Poly, Poly]], *claims: Term) -> Term:
            positive = table.every(self._is("gt", y) for _, y in chosen)
            return self._where(
                [part for point in chosen for part in point], table.implies(positive, table.every(claims))
            )

        def ordered(left: Poly, right: Poly) -> Term:
            return table.every(table.iff(self._is(op, left), self._is(op, right)) for op in ("gt", "ge"))

        for x, y in points:
            yield on_graph(
                [(x, y)], ordered(x, y.minus(ONE)), table.some([self._is("gt", y, x.plus(ONE)), self._is("eq", x)])
            )
            if rich:
                yield on_graph([(x, y)], self._is("ge", ONE, reader.mul(y, ONE.minus(x))))
        for (k, (x, y)), (m, (u, v)) in pairs(enumerate(points), 2):
            yield on_graph([(x, y), (u, v)], ordered(x.minus(u), y.minus(v)))
            if rich and len(points) <= MAX_TANGENTS:
                tangents = (
                    self._is("ge", y, reader.mul(v, ONE.plus(x).minus(u))),
                    self._is("ge", v, reader.mul(y, ONE.plus(u).minus(x))),
                )
                yield on_graph([(x, y), (u, v)], *tangents)
            if m >= exponentials and (k < exponentials or rich):
                yield on_graph(
                    [(x, y), (u, v)],
                    ordered(x.plus(u), reader.mul(y, v).minus(ONE)),
                )
        yield from self._products([atom for atom in self.atoms if atom.op == "exp"])
        for a, b in pairs([atom for atom in self.atoms if atom.op == "Phi"], 2):
            yield self._where(polys(a) + polys(b), ordered(polys(a)[0].minus(polys(b)[0]), lift(a).minus(lift(b))))

    def _scaled_exponentials(self) -> list[tuple[Poly, Poly]]:
        """Points of the graph for products of an exponential with one atom whose logarithm is in play."""
        found = (literal for formula in self.formulas for literal, _ in literals(formula) if literal.op in COMPARISONS)
        points = []
        for monomial in dict.fromkeys(monomial for literal in found for monomial, _ in polys(literal)[0]):
            others = [lift(atom, k) for atom, k in monomial if atom.op != "exp"]
            if (
                len(monomial) == 2
                and len(others) == 1
                and others[0].atom
                and self.table.term("log", *others) in self.present
            ):
                points.append((self.reader.log(single(monomial)), single(monomial)))
        return points

    def _products(self, exponentials: list[Term]) -> Iterator[Term]:
        """Products that arithmetic would merge are written as they stand."""
        by_exponent = {polys(atom)[0]: lift(atom) for atom in exponentials} | {ZERO: ONE}
        for k, a in enumerate(exponentials):
            for b in exponentials[k:]:
                total = by_exponent.get(polys(a)[0].plus(polys(b)[0]))
                if total is not None:
                    both = single([(a, 2)] if a == b else sorted([(a, 1), (b, 1)]))
                    yield self._where(polys(a) + polys(b), self.table.term("eq", both.minus(total), type=BOOLEAN))

    def _vectors(self, rich: bool) -> Iterator[Term]:
        reader, table = self.reader, self.table
        grams = [atom for atom in self.atoms if atom.op == "inner" and combinations(atom)]
        vectors = list(dict.fromkeys(vector for atom in grams for vector in combinations(atom)))
        for atom in [atom for atom in self.atoms if atom.op == "zero"]:
            value = combinations(atom)[0]
            coefficients = [c for _, c in value.parts]
            yield self._where(coefficients, table.implies(table.every(self._is("eq", c) for c in coefficients), atom))
            if value.kind == "vector":
                yield self._where(coefficients, table.iff(atom, self._is("eq", reader.square(value))))
                for inner in [reader.inner(value, v) for v in vectors if v.shape[0] == value.shape[0]]:
                    if self.present.intersection(inner.atoms) & set(grams):
                        yield self._where(coefficients, table.implies(atom, self._is("eq", inner)))
        for (matrix, sign), v in product(list(reader.definite.items()), vectors):
            if matrix.shape[0] == v.shape[0] and self.present.issuperset(
                (form := reader.inner(v, reader.matmul(matrix, v))).atoms
            ):
                null = self._is("eq", reader.square(v)) if sign == POSITIVE else table.true
                yield self._where([form], self._raw("ge", form), table.implies(self._raw("eq", form), null))
        for word, parts in list(reader.rules.items()) if any(atom.op == "det" for atom in self.atoms) else []:
            matrix = reader.spelled(word, "matrix")
            if (
                len(parts) == 1
                and all(x.type.kind == "matrix" for x, _ in word)
                and matrix.shape[0] == matrix.shape[1] is not None
            ):
                yield self._is("eq", reader.det(matrix), reader.det(Combination("matrix", parts, matrix.shape)))
        for zero in reader.overlaps() if grams else ():
            if zero.shape == (ONE, ONE) and [word for word, _ in zero.parts] == [()]:
                yield self._is("eq", zero.parts[0][1])
        yield from self._triangles()
        if rich:
            yield from self._cauchy_schwarz(grams)

    def _measured(self) -> list[Combination]:
        """The vectors whose norms are in play."""
        squares = self.reader.measured.items()
        return [
            v for v, square in squares if v.kind == "vector" and square.atoms and self.present.issuperset(square.atoms)
        ]

    def _triangles(self) -> Iterator[Term]:
        reader = self.reader
        for sides in pairs(self._measured()[: 2 * MAX_MEASURED], 3):
            u, v, w = sides
            signed = (
                [u, reader.scale(v, constant(a)), reader.scale(w, constant(b))] for a, b in product((1, -1), repeat=2)
            )
            if any(not reader.add(vectors).parts for vectors in signed):
                lengths = [reader.norm(side) for side in sides]
                bounds = (self._is("ge", ZERO.plus(*lengths), length.times(2)) for length in lengths)
                yield self._where([c for side in sides for _, c in side.parts], *bounds)

    def _cauchy_schwarz(self, grams: list[Term]) -> Iterator[Term]:
        """For the vectors whose norms are in play, and for the two ends of a word with a matrix between them."""
        reader = self.reader
        candidates = list(pairs(self._measured()[:MAX_MEASURED], 2))
        for atom in grams:
            left, right = combinations(atom)
            middle = right.parts[0][0][:-1]
            candidates.append((left, right))
            if middle and (matrix := reader.spelled(middle, "matrix")).shape[0] == matrix.shape[1]:
                candidates.append((reader.matmul(matrix, left), right))
        for u, v in candidates:
            if u.shape[0] == v.shape[0]:
                both, first, second = reader.inner(u, v), reader.inner(u, u), reader.inner(v, v)
                if self.present.issuperset(first.atoms + second.atoms + both.atoms):
                    bound = self._is("ge", reader.mul(first, second), reader.mul(both, both))
                    yield self._where([c for _, c in u.parts + v.parts], bound)

    def _integers(self, formulas: list[Term]) -> Iterator[Term]:
        for literal in dict.fromkeys(literal for formula in formulas for literal, _ in literals(formula)):
            if literal.op in COMPARISONS and self.reader.is_integer(poly := polys(literal)[0]):
                varying = poly.minus(constant(poly.offset))
                level = -poly.offset // varying.content if varying else 0
                gap = varying.primitive.minus(constant(level))
                yield self.table.some(
                    [self._raw("eq", gap), *(self._raw("ge", side.minus(ONE)) for side in (gap, gap.times(-1)))]
                )

    def _equal(self, a: Value, b: Value, hidden: frozenset[str]) -> Term:
        """A condition under which two values are equal, whatever the `hidden` symbols are."""
        table = self.table
        if a == b:
            return table.true
        visible = not (a.free | b.free) & hidden
        if isinstance(a, Poly) and isinstance(b, Poly):
            if visible:
                return table.every([self.reader.proper(a, b), self._is("eq", a, b)])
            return self._matched(split(a, hidden), split(b, hidden), hidden)
        if isinstance(a, Combination) and isinstance(b, Combination) and a.kind == b.kind:
            options = [self._matched(dict(a.parts), dict(b.parts), hidden)]
            if visible and (zero := self.reader.vanishes(self.reader.subtract(a, b))) in self.present:
                options.append(table.every([self.reader.proper(*(c for _, c in a.parts + b.parts)), zero]))
            return table.some(options)
        if not isinstance(a, Term) or not isinstance(b, Term):
            return table.false
        stated = [table.term("apply", table.term("sym", text="eq"), x, y, type=BOOLEAN) for x, y in ((a, b), (b, a))]
        return table.some(
            [self._congruent(a, b, hidden), *(atom for atom in stated if visible and atom in self.present)]
        )

    def _congruent(self, a: Term, b: Term, hidden: frozenset[str]) -> Term:
        if (a.op, a.text, len(a.args)) != (b.op, b.text, len(b.args)):
            return self.table.false
        hidden |= a.args[0].free if a.op in BINDERS else self.table.random if a.op in AVERAGES else frozenset()
        return self._all(lambda x=x, y=y: self._equal(x, y, hidden) for x, y in zip(a.args, b.args, strict=True))

    def _all(self, conditions: Iterable[Callable[[], Term]]) -> Term:
        parts = []
        for condition in conditions:
            parts.append(condition())
            if parts[-1] == self.table.false:
                break
        return self.table.every(parts)

    def _matched(self, left: Mapping, right: Mapping, hidden: frozenset[str]) -> Term:
        """Two sums of products are equal if their coefficients are, once the products that differ are paired off."""
        table = self.table
        own = [[key for key in one if key and key not in other] for one, other in ((left, right), (right, left))]
        shared = [key for key in {**left, **right} if key not in own[0] + own[1]]
        common = table.every(self._equal(left.get(key, ZERO), right.get(key, ZERO), hidden) for key in shared)
        if common == table.false or not own[0] + own[1]:
            return common
        options = [table.every(self._equal({**left, **right}[key], ZERO, hidden) for key in own[0] + own[1])]
        if [[k for _, k in key] for key in own[0]] == [[k for _, k in key] for key in own[1]]:
            factors = [(x, y) for u, v in zip(*own, strict=True) for (x, _), (y, _) in zip(u, v, strict=True)]
            parts = [*factors, *((left[u], right[v]) for u, v in zip(*own, strict=True))]
            options.append(self._all(lambda x=x, y=y: self._equal(x, y, hidden) for x, y in parts))
        return table.every([common, table.some(options)])


def _enclosure(poly: Poly) -> arb | None:
    """A ball around a number, if it is made of functions that Arb has."""
    with ctx.workprec(128):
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
        return total if total.is_finite() and abs(total) < 10**30 else None


FUNCTIONS: dict[str, Callable[[arb], arb]] = {
    name: getattr(arb, name) for name in ("exp", "log", "gamma", "digamma", "sin", "cos")
} | {"group": lambda x: x, "abs": abs, "arctan": arb.atan, "Phi": lambda x: (-x / arb(2).sqrt()).erfc() / 2}


def _ends(ball: arb) -> tuple[Fraction, Fraction]:
    """Short fractions strictly below and above a ball."""
    scale = 10**10
    with ctx.workprec(256):
        lower, upper = (ball * scale).lower().floor(), (ball * scale).upper().ceil()
    return Fraction(int(lower.unique_fmpz()) - 1, scale), Fraction(int(upper.unique_fmpz()) + 1, scale)
