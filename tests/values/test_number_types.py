"""Exact, ball and symbolic evaluation agree on random trees."""

from contextlib import nullcontext, suppress

from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import checks.values  # noqa: F401
from checks.language.tree import node, num, sym
from checks.values.evaluate import evaluate
from checks.values.numbers import Bracket, Undefined, Unknown, ball, precision, symbolically
from checks.values.terms import Variable, at

UNARY = ("neg", "abs", "sqrt", "log", "pos", "floor", "sin", "arctan", "tanh", "Phi")
trees = st.recursive(
    st.one_of(st.just(sym("x")), st.integers(-3, 4).map(num)),
    lambda inner: st.one_of(
        st.builds(node, st.sampled_from(UNARY), inner),
        st.builds(node, st.sampled_from(("add", "mul", "div", "max", "min")), inner, inner),
        st.builds(lambda base, k: node("pow", base, num(k)), inner, st.integers(-2, 3)),
        st.builds(lambda base: node("exp", node("tanh", base)), inner),
    ),
    max_leaves=7,
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(trees, st.builds(fmpq, st.integers(-9, 9), st.integers(1, 5)))
def test_every_type_encloses_the_same_value(tree, x):
    with precision(512):
        try:
            truth = ball(evaluate(tree, {"x": x}))
        except (Undefined, Unknown):
            return
    variable, near = Variable(), fmpq(1, 10**6)
    ways = [
        (nullcontext, lambda: evaluate(tree, {"x": arb(x)})),
        (nullcontext, lambda: evaluate(tree, {"x": Bracket(x - near, x + near)})),
        (nullcontext, lambda: at(evaluate(tree, {"x": variable}), variable, x)),
        (symbolically, lambda: evaluate(tree, {"x": x})),
    ]
    for mode, way in ways:
        with precision(64), mode(), suppress(Unknown):
            assert ball(way()).overlaps(truth)
