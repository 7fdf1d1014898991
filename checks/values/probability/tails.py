"""How large a variable gets: its essential supremum, its order statistics, and constants for its tails."""

import math
from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq

from checks.language.laws import LAWS
from checks.language.tree import Node, node
from checks.values.arrays import linear
from checks.values.calculus.piecewise import crossings
from checks.values.evaluate import Environment, Unsupported, evaluate, evaluate_number, rule
from checks.values.functions import absolute, exp, log, power, sqrt
from checks.values.numbers import (
    EQUAL,
    GREATER,
    HALF,
    INFINITY,
    LESS,
    ONE,
    ZERO,
    Number,
    Undefined,
    Unknown,
    at_most,
    ball,
    between,
    compare,
    is_exact,
    is_infinite,
    is_number,
    is_zero,
    maximum,
    midpoint,
    minimum,
    reciprocal,
    whole,
)
from checks.values.probability.chance import thawed, world_of
from checks.values.probability.extremes import Ranked
from checks.values.probability.joint import Sample
from checks.values.probability.laws import Beta, Binomial, Normal, listed_values, random_variables
from checks.values.probability.named import draw
from checks.values.probability.tables import fingerprint, gathered
from checks.values.terms import Compound, Variable, as_term, at, coefficients, expand, step

Atoms = Sequence[tuple[Number, Number]]
_HALVINGS = 40


def _supremum(value: Number) -> Number:
    if not isinstance(value, Compound):
        return value
    if value.op == "abs":
        return maximum(_supremum(value.args[0]), _supremum(-value.args[0]))
    ends = []
    for monomial, c in expand(value).items():
        x = monomial[0][0] if monomial else None
        if x and not (isinstance(x, Variable) and monomial == ((x, 1),) and x.law and not x.law.is_random):
            raise Unknown("the largest value of this term is not known")
        end = ONE if not isinstance(x, Variable) else x.law.high if compare(c, 0) == GREATER else x.law.low
        ends.append(INFINITY if is_infinite(end) else c * end)
    return INFINITY if any(map(is_infinite, ends)) else sum(ends, ZERO)


@rule("largest", "esssup")
def _largest(tree: Node, env: Environment) -> Number:
    """`largest` keeps the sign, and is taken over the components of a vector too."""
    term = tree.args[0] if tree.op == "largest" else node("abs", *tree.args)
    if (world := world_of(term, env)).coupling:
        raise Unknown("the largest value under a coupling is not known")
    return maximum(
        *(_supremum(linear.as_number(v)) for _, values in world.values([term], env) for v in linear.entries(values))
    )


def atoms_of(term: Node, env: Environment) -> Atoms | None:
    def found() -> Atoms | None:
        rows = [(mass, linear.scalar(value)) for mass, (value,) in world.values([term], env)]
        atoms = [(mass, value) for mass, value in rows if is_number(mass) and is_number(value)]
        return gathered(atoms) if len(atoms) == len(rows) else None

    return (world := world_of(term, env)).remembered(node("atom", term), env, found)


@rule("atom")
def _atom(tree: Node, env: Environment) -> Number:
    if not (rank := whole(evaluate(tree.args[1], env))) or not (atoms := atoms_of(tree.args[0], env)):
        raise Unknown("there is no atom of this rank")
    values = sorted((value for _, value in atoms), key=midpoint, reverse=rank > 0)
    return values[min(abs(rank), len(values)) - 1]


def _rounded_up(value: Number) -> Number:
    """To three digits, unless it is rational. A constant for a tail stays one when it is raised."""
    if is_exact(value) or is_infinite(value):
        return value
    top = midpoint(ball(value).upper())
    unit = fmpq(10) ** (math.floor(float(ball(top).log()) / math.log(10)) - 2)
    return (top / unit).ceil() * unit


def variance_proxy(atoms: Atoms) -> Number:
    """A v with E exp(tX) <= exp(v t^2/2) for all t, for a centred law: the least one, on two points."""
    values = [value for _, value in atoms]
    half = (maximum(*values) - minimum(*values)) * HALF
    if len(atoms) == 2 and compare(gap := atoms[0][0] - atoms[1][0], 0) in (LESS, GREATER):  # Kearns and Saul
        return 2 * power(half, 2) * gap * reciprocal(log(atoms[0][0] / atoms[1][0]))
    if len(atoms) < 3 or not all(map(is_exact, (*values, *(mass for mass, _ in atoms)))):
        return power(half, 2)  # Hoeffding
    if {fingerprint([mass, -x]) for mass, x in atoms} != set(map(fingerprint, atoms)):
        return power(half, 2)
    return _symmetric_proxy(tuple(atoms), half)


@lru_cache(64)
def _symmetric_proxy(atoms: tuple[tuple[Number, Number], ...], half: Number) -> Number:
    """No even moment may exceed the normal one. From where that exceeds the largest value's power, none does."""
    best = sum((mass * x * x for mass, x in atoms), ZERO)
    for k in range(2, 40):
        normal = math.prod(range(1, 2 * k, 2))
        if (moment := sum((mass * power(x, 2 * k) for mass, x in atoms), ZERO)) > normal * best**k:
            best = _rounded_up(power(moment / normal, fmpq(1, k)))
        if power(half, 2 * k) <= normal * best**k and power(half, 2) <= (2 * k + 1) * best:
            return minimum(best, power(half, 2))
    return power(half, 2)


def _is_normal(atom: Compound) -> bool:
    return isinstance(atom, Variable) and isinstance(atom.law, Normal) and not atom.law.is_random


@rule("proxy")
def _proxy(tree: Node, env: Environment) -> Number:
    """A v with E exp(t(X - EX)) <= exp(v^2 t^2/2) for all t or, given a second argument b, for |t| <= 1/b."""
    centred = node("add", tree.args[0], node("neg", node("expect", tree.args[0])))
    if (atoms := atoms_of(tree.args[0], env)) is None:
        (_, (value,)), *others = world_of(centred, env).values([centred], env)
        polynomial = expand(linear.as_number(value))
        parts = [atom for monomial in polynomial for atom, count in monomial for _ in range(count)]
        if not others and len(parts) == len(polynomial) and all(map(_is_normal, parts)):
            return sqrt(evaluate_number(node("var", tree.args[0]), env))
        ends = [evaluate_number(node("largest", side), env) for side in (centred, node("neg", centred))]
        return INFINITY if any(map(is_infinite, ends)) else (ends[0] + ends[1]) * HALF
    mean = sum((mass * x for mass, x in atoms), ZERO)
    found = variance_proxy(atoms := [(mass, x - mean) for mass, x in atoms])
    if tree.args[1:] and len(atoms) > 1:  # as in Bennett's inequality
        u = maximum(*(absolute(x) for _, x in atoms)) * reciprocal(evaluate(tree.args[1], env))
        variance = sum((mass * x * x for mass, x in atoms), ZERO)
        found = minimum(found, 2 * variance * (exp(u) - 1 - u) * power(u, -2))
    return _rounded_up(sqrt(found))


@rule("orlicz")
def _orlicz(tree: Node, env: Environment) -> Number:
    """The least t with E exp(|X/t|^p) <= 2."""
    p = evaluate_number(tree.args[1], env)
    if (atoms := atoms_of(node("pow", node("abs", tree.args[0]), tree.args[1]), env)) is None:
        x = tree.args[0]
        law = world_of(x, env).law_of(x)
        if p != 2 or not law or law.text != "normal" or not is_zero(evaluate(law.args[0], env)):
            raise Unsupported("an Orlicz norm is known only for a table of outcomes and for a centred normal law")
        return sqrt(evaluate_number(node("var", x), env) * fmpq(8, 3))
    atoms = [(mass, x) for mass, x in atoms if not is_zero(x)]
    if len(atoms) < 2:
        return power(atoms[0][1] * reciprocal(log(1 + 1 / atoms[0][0])), 1 / p) if atoms else ZERO
    top = maximum(*(x for _, x in atoms))
    low, high = HALF, midpoint(log(1 + 1 / minimum(*(mass for mass, _ in atoms)))) + 1
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        side = compare(sum((mass * (exp(middle * x / top) - 1) for mass, x in atoms), ZERO), 1)
        if side not in (LESS, GREATER):
            break
        low, high = (middle, high) if side == LESS else (low, middle)
    return between(power(top / high, 1 / p), power(top / low, 1 / p))


def _ranked(member: Number, rank: int, count: Number) -> tuple[Number, Variable]:
    (x,) = random_variables(member)
    if len(points := listed_values(x.law) or []) == 2:  # it is the larger value if enough members are
        low, high = points if at_most(*(at(member, x, each) for each in points)) else points[::-1]
        larger = Binomial(count, x.law.density(high)).variable()
        return at(member, x, low + (high - low) * step("gt", larger - count + rank)), larger
    factors = coefficients(member, x)
    if x.law.discrete or x.law.is_random or not factors or len(factors) != 2 or compare(factors[1], 0) != GREATER:
        raise Unknown("the law of this order statistic is not known")
    uniform = x.law == Beta(ONE, ONE)
    y = (Beta(fmpq(rank), count - rank + 1) if uniform else Ranked(x.law, fmpq(rank), count)).variable()
    return at(member, x, y), y


def order_statistic(tree: Node, env: Environment) -> Number | None:
    """Of independent copies of a variable with a density, as one variable. None leaves it to be sorted out."""
    sample, rank = evaluate(tree.args[0], env), whole(evaluate(tree.args[1], env))
    if isinstance(sample, Sample):
        if rank < 1 or compare(rank, sample.size) == GREATER:
            raise Undefined("there is no order statistic of this rank")
        if (key := ("order", rank)) not in sample.summaries:
            sample.summaries[key], variable = _ranked(sample.member(), rank, sample.size)
            variable.origin = sample
        return sample.summaries[key]
    entries = [each for each in linear.entries([sample]) if isinstance(each, Compound)]
    if 1 < rank < len(entries) == len(linear.entries([sample])) and (variables := _copies(entries)):
        if (key := ("order", rank)) not in (made := variables[0].terms):
            value, variable = _ranked(entries[0], rank, fmpq(len(entries)))
            made[key] = as_term(value)
            variable.origin = frozenset(variables)
        return made[key]
    return None


def _copies(entries: Sequence[Number]) -> list[Variable] | None:
    """Their variables, if they are one affine function of independent variables with one law."""
    found = [random_variables(entry) for entry in entries]
    if any(len(each) != 1 for each in found) or len(set(variables := [x for (x,) in found])) < len(entries):
        return None
    lines = [coefficients(entry, x) for entry, x in zip(entries, variables, strict=True)]
    alike = all(line == lines[0] and x.law == variables[0].law for line, x in zip(lines, variables, strict=True))
    return variables if alike and lines[0] else None


@rule("quantile")
def _quantile(tree: Node, env: Environment) -> Number:
    tree, env = thawed(tree, env)
    term, level = tree.args[0], evaluate_number(tree.args[1], env)
    if compare(level, 0) != GREATER or compare(level, 1) != LESS:
        raise Unknown("a quantile is known within (0, 1) only")
    if atoms := atoms_of(term, env):
        below = [(x, sum((mass for mass, y in atoms if at_most(y, x)), ZERO)) for _, x in atoms]
        return minimum(*(x for x, chance in below if at_most(level, chance)))
    if not (law := world_of(term, env).law_of(term)) or LAWS[law.text].discrete:
        raise Unknown("this quantile is not known")
    value = draw(law, env)
    (x,) = random_variables(value)
    slope = compare(at(value, x, fmpq(2, 3)), at(value, x, fmpq(1, 3)))  # the named laws are monotone in x
    share = level if slope == GREATER else 1 - level
    roots = [root for root in crossings(x.law.below(x) - share, x) if compare(root, x.law.low) == GREATER]
    if len(roots := [root for root in roots if compare(x.law.below(root), share) & EQUAL]) != 1:
        raise Unknown("this quantile is not known")
    return at(value, x, roots[0])
