"""The brackets that the entropy claims rest on hold the values that can be found directly."""

import json

import pytest
from flint import fmpq

from checks.language.notation import SET, function
from checks.language.parser import parse
from checks.values.arrays.linear import norm, squared_norm
from checks.values.evaluate import Unsupported, evaluate
from checks.values.numbers import HALF, ONE, bounds
from checks.values.sets import EuclideanBall, Intersection
from theorems.catalogue import catalogue
from theorems.estimators.coding import encode, least_bound, smooth_member, successors
from theorems.facts.smoothness import SMOOTH
from theorems.models.covering import Covering, covering_number
from theorems.models.shapes import ExactStar, ExactSubspace
from theorems.models.smoothness import SEMINORMS, ExactSmoothClass

LINE = Intersection(ExactSubspace(ONE), EuclideanBall(ONE))


def smooth_class(conditions=r"\|f\|_\infty\le1\land\|f'\|_\infty\le1\land\operatorname{Lip}(f')\le1"):
    return ExactSmoothClass.of(evaluate(parse(rf"\{{f:{conditions}\}}", SMOOTH), SEMINORMS), ONE)


def test_a_segment_is_counted_exactly_in_a_rescaled_norm():
    assert [covering_number(fmpq(k, 12), LINE, lambda h: norm(h) / 2) for k in (1, 2, 4, 6, 7)] == [6, 3, 2, 1, 1]


@pytest.mark.parametrize(("radius", "known"), [(fmpq(9, 10), 3), (fmpq(3, 4), 4), (fmpq(62, 100), 5), (HALF, 7)])
def test_known_covers_of_the_disc_lie_in_the_bracket(radius, known):
    lower, upper = bounds(covering_number(radius, Intersection(ExactSubspace(2 * ONE), EuclideanBall(ONE)), norm))
    assert lower <= known <= upper


def test_a_star_needs_a_ball_for_each_far_tip():
    lower, upper = bounds(covering_number(ONE / 3, ExactStar(5 * ONE, 5 * ONE, ONE), norm))
    assert (lower, upper) == (10, 11)


def test_other_norms_are_refused():
    with pytest.raises(Unsupported):
        covering_number(HALF, LINE, squared_norm)


def test_upper_and_lower_sums_close_in_on_a_step_function():
    tree = parse(r"\int_{1/5}^1N(u,S,m)\,du", {"N": function(), "S": SET, "m": function()})
    lower, upper = bounds(evaluate(tree, {"N": Covering(40), "S": LINE, "m": norm}))
    assert lower <= sum(fmpq(k, k * (k - 1)) for k in range(2, 6)) <= upper < lower + fmpq(1, 100)


def test_limits_are_read_from_the_set():
    conditions = r"2\|f\|_\infty+\|f'\|_\infty\le1\land3\ge\operatorname{Lip}(f')"
    assert smooth_class(conditions).limits == (HALF, 1, 3)


def test_bumps_are_members_and_as_high_as_the_packing_takes_them():
    width = fmpq(1, 3)
    c = smooth_class().curvature(width)
    bumps = smooth_member([c * sign * part for sign in (1, -1, 1) for part in (1, -1, -1, 1)])
    assert least_bound(bumps) <= 1
    assert (bumps.sup_norm(), bumps.derivative().sup_norm()) == (c * width**2 / 16, c * width / 4)


def test_successors_of_real_codes_lie_in_the_bracket():
    h = fmpq(1, 8)
    seen = {encode(smooth_member([fmpq(k, 10)]), 8).pairs[1] for k in range(-10, 11)}
    lower, upper = bounds(smooth_class().successors(h, h * h, h))
    assert seen <= set(successors((0, 0), 1))
    assert lower <= len(seen) <= len(successors((0, 0), 1)) <= upper


@pytest.mark.parametrize(
    ("old", "new", "remarks"),
    [
        ("", "", 1),
        ("its root leaves", "its root leaves, up to a constant,", 0),
        (r"\sqrt{r/n}\int_0^1\sqrt{\log", r" n^{-1/2}\int_0^1\sqrt{\log2+r\log", 0),
    ],
)
def test_the_dropped_log_2_is_remarked_until_the_text_allows_for_it(lemmacheck, folder, old, new, remarks):
    (folder / "notes.md").write_text(catalogue.statements.read_text("utf-8").replace(old, new, 1), "utf-8")
    status, out, _ = lemmacheck("check", "notes.md", "--only", "linear-integral", "--format", "json")
    found = [finding for finding in json.loads(out)["findings"] if finding["kind"] == "unstated-hypothesis"]
    assert (status, [finding["witness"]["kind"] for finding in found]) == (0, ["enclosure"] * remarks)
