"""The models' Hypothesis strategies build, and reach the corners where a misstatement would show."""

from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, Phase, find, given, settings

from checks.catalogue.compile import Compiler
from checks.catalogue.editions import reference
from checks.search.trial import try_point
from checks.values.arrays.linear import array, rank
from checks.values.numbers import Undefined, Unknown, at_most, bounds
from theorems.catalogue import catalogue

SEEDED = settings(
    derandomize=True, database=None, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
OWN = reference(catalogue).reading
COMPILER = Compiler(catalogue, OWN, OWN)
MODELS = {id(model): (claim.id, model) for claim in catalogue.claims for model in claim.over}


@pytest.mark.parametrize(("name", "model"), MODELS.values(), ids=[f"{k} {m.name}" for k, m in MODELS.values()])
def test_draws_build(name, model):
    built = []

    def build(point):
        assert all(space.admits(point[key]) for key, space in model.spaces(point))
        with suppress(Undefined, Unknown):  # a model may decline a draw
            built.append(model.build(**point))

    # Hypothesis starts with the plainest draws, all of which a model may decline.
    for count in (12, 500):
        if not built:
            settings(SEEDED, max_examples=count)(given(model.strategy())(lambda point: build(point)))()
    assert any(env.keys() & COMPILER.statement(catalogue.by_id[name]).free for env in built)


def distinct(points):
    return len({str(point) for point in points})


def tied(p):
    return 1 < distinct(p.x) < len(p.x)


def curved(p):
    """The data lie on no line."""
    return distinct(p.x) > 2 and rank(array([[1, x, y] for x, y in zip(p.x, p.Y, strict=True)])) == 3


def deep(p):
    return at_most(bounds(p.trial.links[0].sides[0])[1], 1e-60) and p.rank > 0


# A claim, its model, and what an instance has to show, from its parameters, its symbols `env` and its `trial`.
CORNERS = {
    "a segment shorter than s": ("shrink-inclusion", "segments", lambda p: p.length < p.r < p.env["s"]),
    "equality on a subspace": ("star-shaped-monotonicity", "subspaces", lambda p: p.rank > 0),
    "strict on a segment": ("star-shaped-monotonicity", "constant functions", lambda p: p.size < p.r),
    "a large whole space": ("complexity-upper", "subspaces", lambda p: p.spare == 0 and p.rank > 1000),
    "a whole space": ("radius-two-sigma", "subspaces", lambda p: p.spare == 0 and p.rank >= 20),
    "a finite class and loud noise": ("basic-inequality", "finite sets", lambda p: p.sigma > 2),
    "zero error": ("basic-inequality", "segments", lambda p: not any(p.g)),
    "a curved variation": ("spline-first-order", "splines and a variation", lambda p: curved(p) and p.form == "bent"),
    "tied observations": ("spline-first-order", "splines and a variation", tied),
    "three knots": ("spline-cubic", "splines on a stretch", curved),
    "an interior knot": ("spline-c2", "splines on a stretch", lambda p: curved(p) and 0 < p.env["a"] < 1),
    "a residual": ("spline-jumps", "splines on a stretch", curved),
    "observations at both ends": ("spline-natural", "splines on a stretch", lambda p: curved(p) and {0, 1} <= {*p.x}),
    "an observation at one end": ("spline-tails", "splines on a stretch", lambda p: 0 in p.x and 1 not in p.x),
    "none at an end": ("spline-tails", "splines on a stretch", lambda p: {0, 1}.isdisjoint(p.x)),
    "ties on affine pieces": ("subgradient-system", "quadratics with kinks", lambda p: tied(p) and p.curvature == 0),
    "several planes at a tie": ("max-affine", "values and slopes", tied),
    "ties in the plane": ("convex-polyhedron", "values and slopes", lambda p: tied(p) and p.d == 2),
    "infeasible values": ("convex-polyhedron", "values and slopes", lambda p: not p.env["V"].contains(p.env["a"])),
    "orthogonal lines": ("compat-orthogonal", "lines through given vectors", lambda p: rank(array(p.vectors)) >= 2),
    "duplicated centred columns": (
        "centering-not-orthogonal",
        "lines through given vectors",
        lambda p: p.d == 2 and rank(array(p.env[r"h_\cdot"].members)) == 1 and all(map(any, p.env[r"h_\cdot"].members)),
    ),
    "rank three and loud noise": ("error-tail-bound", "subspaces", lambda p: p.rank >= 3 and p.sigma > 4),
    "a cone, far from the radius": ("error-tail-bound", "circular cones", lambda p: p.beyond > 10),
    "a tail below 1e-60": ("error-tail-bound", "subspaces", deep),
}


def reach(name, model_name, wanted, status="judged"):
    """Raises NoSuchExample, unless the strategy draws such an instance."""
    claim = catalogue.by_id[name]
    (model,) = (model for model in claim.over if model.name == model_name)

    def shows(point):
        trial = try_point(COMPILER.statement(claim), model, point)
        return trial.status == status and wanted(SimpleNamespace(**point, env=trial.env, trial=trial))

    return find(model.strategy(), shows, settings=settings(SEEDED, max_examples=2000))


@pytest.mark.parametrize("corner", CORNERS)
def test_corner_is_reached_under_the_hypotheses(corner):
    assert reach(*CORNERS[corner])


def test_a_truth_outside_the_class_is_offered():
    assert reach("basic-inequality", "finite sets", lambda p: p.zero == "without", "unmet")
