"""Nothing that is proved has a counterexample, or is undefined, at a point of a small grid."""

import operator
import random
from functools import reduce
from itertools import product

import mpmath
import pytest
from mpmath import mpf

from checks.language.notation import INTEGER, Type
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import node, num, sym
from checks.proof.prove import prove
from checks.proof.steps import Lemma, Premise

NOTATION = {"k": INTEGER, "u": Type("vector", (sym("n"),)), "v": Type("vector", (sym("n"),))}
GRID = {
    "x": [-2, -1, -0.5, 0, 0.25, 1, 3],
    "y": [-4, -1, 0, 0.5, 1, 2],
    "k": [-1, 0, 1, 2],
    "u": [(0, 0), (1, 0), (-3, 4)],
    "v": [(0, 0), (-1, 0), (0, 2)],
}
# At 60 digits, numbers of these small formulas that are this close are equal.
TIE = mpf(10) ** -40


class Undefined(Exception):
    pass


def snapped(x):
    if abs(x) > 1e12 or TIE < abs(x) < 1e-12:
        raise OverflowError
    return mpmath.nint(x) if abs(x - mpmath.nint(x)) < TIE else x


def power(base, exponent):
    if (base < 0 and exponent % 1) or (base == 0 and exponent < 0):
        raise Undefined
    return base**exponent


def log(x):
    if x <= 0:
        raise Undefined
    return mpmath.log(x)


OPERATIONS = {
    "add": operator.add,
    "mul": operator.mul,
    "neg": operator.neg,
    "div": lambda a, b: a * power(b, -1),
    "pow": power,
    "sqrt": lambda a: power(a, mpf(0.5)),
    "exp": mpmath.exp,
    "log": log,
    "abs": abs,
    "max": max,
    "min": min,
    "floor": mpmath.floor,
    "norm": mpmath.norm,
    "inner": mpmath.fdot,
}


def evaluate(tree, point):
    if tree.op == "sym":
        value = point[tree.text]
        return mpmath.matrix(value) if isinstance(value, tuple) else mpf(value)
    if tree.op == "num":
        return reduce(operator.truediv, map(mpf, tree.text.split("/")))
    args = [evaluate(arg, point) for arg in tree.args]
    if tree.op not in OPERATIONS:
        return getattr(operator, tree.op)(snapped(args[0] - args[1]), 0)
    value = OPERATIONS[tree.op](*args)
    return value if isinstance(value, mpmath.matrix) else snapped(value)


def vector(rng, depth):
    if depth <= 0 or rng.random() < 0.3:
        return sym(rng.choice("uv"))
    if rng.random() < 0.5:
        return node("mul", number(rng, depth - 1), vector(rng, depth - 1))
    return node("add", vector(rng, depth - 1), node("neg", vector(rng, depth - 1)))


def number(rng, depth):
    if depth <= 0:
        return rng.choice([sym("x"), sym("x"), sym("y"), sym("y"), sym("k"), num(0), num(1), num(2), num(-1)])
    op = rng.choice([*OPERATIONS, "mul", "add", "pow", "pow", "div"])
    if op in ("norm", "inner"):
        return node(op, *(vector(rng, depth - 1) for _ in range(1 + (op == "inner"))))
    args = [number(rng, depth - rng.choice([1, 1, 2])) for _ in range(1 + (op in ("add", "mul", "div", "max", "min")))]
    if op == "pow":
        args.append(rng.choice([num(2), num(3), num(-1), num(-2), node("div", num(3), num(2)), sym("k"), sym("y")]))
    return node(op, *args)


def tempting(rng, a, b):
    """Two sides that a careless rule of algebra would identify."""
    root, logarithm = (lambda x: node("sqrt", x)), (lambda x: node("log", x))
    both, square = node("mul", a, b), node("pow", a, num(2))
    return rng.choice(
        [
            (a, b),
            (a, num(0)),
            (root(square), a),
            (root(square), node("abs", a)),
            (root(both), node("mul", root(a), root(b))),
            (root(node("mul", square, b)), node("mul", a, root(b))),
            (logarithm(both), node("add", logarithm(a), logarithm(b))),
            (logarithm(square), node("mul", num(2), logarithm(node("abs", a)))),
            (node("exp", logarithm(a)), a),
            (node("div", both, b), a),
            (node("abs", both), node("mul", node("abs", a), b)),
            (node("div", num(1), a), node("div", num(1), b)),
            (node("exp", a), node("exp", b)),
            (square, node("pow", b, num(2))),
        ]
    )


def statement(rng):
    a, b = number(rng, rng.choice([0, 1, 2, 3])), number(rng, rng.choice([0, 1, 2]))
    relations = ["lt", "le", "gt", "ge", "eq", "ne"]
    sides = [(a, b), (a, num(0)), (b, num(0)), (sym("x"), num(0)), (sym("y"), num(0)), (node("mul", a, b), num(0))]
    hypotheses = [
        node(rng.choice([*relations, "gt", "gt", "ge"]), *pair) for pair in rng.sample(sides, rng.randrange(4))
    ]
    return Statement(node(rng.choice(relations), *tempting(rng, a, b)), tuple(hypotheses), NOTATION)


def holds(formula, point):
    try:
        return evaluate(formula, point)
    except Undefined:
        return False


@mpmath.workdps(60)
def counterexample(claim):
    names = sorted(claim.free)
    for values in product(*(GRID[name] for name in names)):
        point = dict(zip(names, values, strict=True))
        try:
            if all(holds(hypothesis, point) for hypothesis in claim.hypotheses) and not holds(claim.conclusion, point):
                return point
        except OverflowError:
            continue
    return None


@pytest.mark.parametrize("seed", range(3))
def test_what_is_proved_has_no_counterexample(seed):
    rng = random.Random(seed)
    proved = [claim for claim in (statement(rng) for _ in range(60)) if prove(claim).proved]
    assert len(proved) >= 5
    for claim in proved:
        assert counterexample(claim) is None, [latex(tree) for tree in (claim.conclusion, *claim.hypotheses)]


def steps_towards(rng, claim):
    """True facts at pieces of the claim, which may be undefined, and lemmas that may be false."""
    pieces = [part for part in claim.conclusion.walk() if part.op in ("div", "log", "sqrt", "pow", "norm", "inner")]
    x = sym("x")
    facts = [
        Statement(node("ge", node("mul", x, x), num(0))),
        Statement(node("le", node("log", x), x), (node("gt", x, num(0)),)),
        Statement(node("ge", node("mul", x, x), x), notation={"x": INTEGER}),
    ]
    premises = [Premise("fact", rng.choice(facts), {"x": piece}) for piece in pieces[:3]]
    return [*premises, Lemma(statement(rng).conclusion)]


def test_true_premises_and_any_lemmas_prove_nothing_false():
    rng = random.Random(0)
    proved = [claim for claim in (statement(rng) for _ in range(80)) if prove(claim, steps_towards(rng, claim)).proved]
    assert len(proved) >= 5
    for claim in proved:
        assert counterexample(claim) is None, [latex(tree) for tree in (claim.conclusion, *claim.hypotheses)]
