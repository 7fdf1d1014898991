"""Each record of a function against mpmath: its values, its domain, its derivatives and its slope."""

from itertools import pairwise, product

import mpmath as mp
import pytest
from flint import fmpq
from values.formulas import encloses

from checks.language import meanings
from checks.language.operators import OPERATORS, functions
from checks.language.tree import node, num, sym
from checks.values.evaluate import evaluate, judge
from checks.values.numbers import GREATER, LESS, Undefined, compare, precision, symbolically

# For those that mpmath has under no one name.
REFERENCES = {
    "pos": lambda x: max(x, 0),
    "relu": lambda x: max(x, 0),
    "oddroot": lambda x, n: mp.sign(x) * abs(x) ** (mp.mpf(1) / n),
    "mod": lambda x, y: mp.chop(x - y * mp.floor(mp.mpf(x) / y + 1e-30), 1e-30),  # a third is rounded
    "min": min,
    "max": max,
    "logit": lambda x: mp.log(x / (1 - x)),
    "softplus": lambda x: mp.log1p(mp.exp(x)),
    "probit": lambda x: mp.sqrt(2) * mp.erfinv(2 * x - 1),
    "gamma_below": lambda s, x: mp.gammainc(s, 0, x),
    "beta_below": lambda x, a, b: mp.betainc(a, b, 0, x),
}
POINTS = [fmpq(-7, 3), fmpq(-1), fmpq(-2, 5), fmpq(0), fmpq(1, 3), fmpq(3, 4), fmpq(1), fmpq(5, 2), fmpq(4), fmpq(7)]
each_record = pytest.mark.parametrize("record", functions.RECORDS, ids=lambda record: record.op)


def reference(record):
    return REFERENCES.get(record.op) or getattr(mp, record.library)


def real(point):
    return [int(x) if x.q == 1 else mp.mpf(int(x.p)) / int(x.q) for x in point]


def call(record):
    return node(record.op, *map(sym, "xyz"[: record.arity[0]]))


def values(record):
    """Each point at which it has a value, as an environment, with that value."""
    count = record.arity[0]
    for point in product(POINTS if count == 1 else POINTS[2::2] if count == 2 else POINTS[4::2], repeat=count):
        env = dict(zip("xyz", point, strict=False))
        try:
            with precision(128):
                result = evaluate(call(record), env)
        except Undefined:
            continue
        yield env, result


@each_record
def test_values(record):
    found = list(values(record))
    assert len(found) >= 2
    for env, result in found:
        assert encloses(result, lambda env=env: reference(record)(*real(env.values()))), env


@each_record
def test_domain(record):
    if (domain := meanings.domain(call(record))) is not None:
        defined = [env for env, _ in values(record)]
        assert all(judge(domain, env).true for env in defined)
        if record.arity == (1,):
            assert [{"x": x} for x in POINTS if judge(domain, {"x": x}).true] == defined


@each_record
def test_derivatives(record):
    for k in range(record.arity[0]):
        if (partial := meanings.partial(call(record), k)) is None and not (record.definition and record.arity == (1,)):
            continue
        for env, _ in values(record):
            if env["xyz"[k]].q == 1:
                continue  # the ends of domains, and kinks

            def slope(env=env, k=k):
                point = real(env.values())
                return mp.diff(lambda u: reference(record)(*point[:k], u, *point[k + 1 :]), point[k])

            with precision(128):
                for tree in filter(None, (partial, node("derivative", call(record), sym("xyz"[k]), num(1)))):
                    assert encloses(evaluate(tree, env), slope), (tree, env)


@each_record
def test_slope(record):
    results = [result for _, result in values(record)] if record.slope else []
    orders = {compare(after, before) for before, after in pairwise(results)}
    assert orders <= {GREATER if record.slope > 0 else LESS}


@pytest.mark.parametrize("op", [op for op, record in OPERATORS.items() if record.library and record.arity == (1,)])
def test_closed_forms(op):
    env, plain = list(values(OPERATORS[op]))[-2]
    with precision(128), symbolically():
        assert compare(evaluate(call(OPERATORS[op]), env), plain) not in (LESS, GREATER)
