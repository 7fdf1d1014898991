"""Hypothesis does the generating, the targeting and the shrinking, and nothing around a search changes its result."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import checks
from checks.search.engine import aim, examples, hunt, instances
from checks.search.model import Model
from checks.search.spaces import Choice, Integer, Near, Positive, Ratio, Real, Scale, Several, Whole

VECTORS = Model("vectors", {"n": Integer(1, 6), "x": lambda p: Several(p["n"], Real())}, dict)
SEARCH = r"""
from checks.language.standalone import read_statement
from checks.search.automatic import automatic_models
from checks.search.search import search
statement = read_statement(r"x^2+y^2\ge xy", [])
print(search(statement, automatic_models(statement), effort="quick"))
"""


def test_a_failure_is_shrunk_in_its_dimension_too():
    def fails(point):
        return len(point["x"]) > 1 and max(point["x"]) > 0

    assert next(hunt(VECTORS.strategy(), fails, fails, 100, 0))["n"] == 2


@pytest.mark.parametrize("aimed", [True, False])
def test_targeting_finds_what_draws_miss(aimed):
    def fails(pair):
        distance = abs(pair[0] - 171) + abs(pair[1] + 93)
        if aimed:
            aim(distance)
        return distance == 0

    pairs = st.tuples(st.integers(-250, 250), st.integers(-250, 250))
    assert next(hunt(pairs, fails, fails, 480, 0), None) == ((171, -93) if aimed else None)


def test_an_error_of_ours_is_not_taken_for_a_failure():
    with pytest.raises(ZeroDivisionError):
        list(hunt(st.integers(0, 9), lambda k: 1 / k < 0, bool, 10, 0))


def test_instances_are_distinct_and_depend_on_the_seed_alone():
    first = instances(VECTORS, 30, 1)
    assert len({repr(point) for point in first}) == 30
    assert first == instances(VECTORS, 30, 1) != instances(VECTORS, 30, 2)


@pytest.mark.parametrize(
    "space",
    [
        *(Real(), Real(0, 1, "()"), Real(None, -3), Real(2, 2), Positive(), Ratio(), Near(0, 2, centre=1), Whole()),
        *(Scale(), Scale(small=True), Integer(), Integer(0, 13), Integer(3, 150), Several(3, Choice(("a", "b")))),
    ],
    ids=repr,
)
def test_a_space_draws_what_it_admits(space):
    values = examples(space.strategy(), 60, 0)
    assert values
    for value in values:
        assert space.admits(value)
        assert space.admits(space.decode(space.encode(value), value))


OUTSIDE = instances(VECTORS, 12)


@settings(max_examples=2, deadline=None, database=None, derandomize=True)
@given(st.booleans())
def test_it_runs_inside_a_property_test(_):
    assert instances(VECTORS, 12) == OUTSIDE


def test_local_modules_change_nothing_and_nothing_is_written(tmp_path):
    (tmp_path / "mine.py").write_text(f"NUMBERS = {list(range(101, 255, 7))}")
    env = {**os.environ, "PYTHONPATH": str(Path(checks.__file__).parents[1]), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(code, hashing):
        command = [sys.executable, "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, env={**env, "PYTHONHASHSEED": hashing})

    assert run(SEARCH, "1") == run("import mine" + SEARCH, "2")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]
