"""Projections and localized suprema against cvxpy and against ready-made calls: python -m benchmarks.kernels [N...]

Times are process CPU time a draw, set-up excluded. The others take one draw a call. Ours are timed both ways: on a
batch, as the simulations call them, and on one draw a call, like for like.
A ready-made projection yields a supremum through the same search as ours. The classes are those that `check` simulates.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np

from benchmarks.kernel_cases import SIMULATED, Case, cvxpy_projection, cvxpy_supremum
from theorems import FunctionClass
from theorems.classes.arrays import Array
from theorems.classes.base import Cone

SIZES = (5, 8)  # Those at which `check` simulates, on batches of as many draws as a search takes.
DRAWS = 2000
DELTA = 0.2
SECONDS = 0.15  # Each timing is the best of the repeats that fit in this time, and at least one.

warnings.filterwarnings("ignore", "Solution may be inaccurate")  # The last column shows how inaccurate.


class Row(NamedTuple):
    """Microseconds a draw: ours in a batch and alone, and the others', which are None where there is no timing."""

    name: str
    task: str
    n: int
    batched: float
    single: float
    cvxpy: float | None
    ready: float | None
    ready_name: str
    difference: float | None  # The largest between our answers and the others', relative to the largest answer.


def kernel_rows(sizes: Sequence[int] = SIZES) -> list[Row]:
    return [row for build in SIMULATED for n in sizes for row in _class_rows(build, n)]


def _class_rows(build: Callable[..., Case], n: int) -> Iterator[Row]:
    rng = np.random.default_rng(n)
    case, radius = build(n, rng), DELTA * n**0.5
    g = rng.standard_normal((DRAWS, n))
    name = case.ready[0] if case.ready else ""
    ready = _ready_class(case.cls, case.ready[1]()) if case.ready else None

    def supremum(cls: FunctionClass, g: Array) -> Array:
        return cls.local_supremum(g, radius, one_sided=True).lower

    for task, call, solver in (
        ("projection", lambda cls, y: cls.project(y), cvxpy_projection(case)),
        ("supremum", supremum, cvxpy_supremum(case, radius)),
    ):
        others = _each(solver), partial(call, ready) if ready else None
        yield _row(build.__name__, task, g, partial(call, case.cls), *others, name)


def _ready_class(cls: FunctionClass, project: Callable[[Array], Array]) -> FunctionClass:
    base = Cone if isinstance(cls, Cone) else FunctionClass
    return type("Ready", (base,), {"project": staticmethod(_each(project))})(cls.n, cls.properties)


def _each(call: Callable[[Array], Any]) -> Callable[[Array], Array]:
    return lambda rows: np.array([call(row) for row in rows])


def _row(name: str, task: str, g: Array, ours: Callable, solver: Any, ready: Any, ready_name: str) -> Row:
    seconds, answers = _time(ours, g)
    times: list[float | None] = []
    differences = []
    for other in (solver, ready):
        if other is None:
            times.append(None)
            continue
        other_seconds, theirs = _time_few(other, g)
        times.append(other_seconds * 1e6)
        differences.append(float(np.abs(theirs - answers[: len(theirs)]).max() / np.abs(answers).max()))
    single = _time_few(_each(lambda row: ours(row[None])), g)[0]
    ours_times = seconds * 1e6, single * 1e6
    return Row(name, task, g.shape[1], *ours_times, times[0], times[1], ready_name, max(differences, default=None))


def _time_few(call: Callable[[Array], Array], g: Array) -> tuple[float, Array]:
    """On as many draws as there is time for."""
    call(g[:1])  # The first call may compile.
    affordable = int(SECONDS / 2 / max(_time(call, g[:1], 0)[0], 1e-6))
    return _time(call, g[: max(affordable, 2)])


def _time(call: Callable[[Array], Array], g: Array, budget: float = SECONDS) -> tuple[float, Array]:
    times: list[float] = []
    while not times or sum(times) < budget:
        start = time.process_time()
        answers = call(g)
        times.append(time.process_time() - start)
    return min(times) / len(g), answers


def markdown(rows: Sequence[Row]) -> str:
    """One line for each class and task, with the sizes side by side, and a summary of each comparison."""

    def ratios(group: Sequence[Row], other: str, ours: str) -> list[float | None]:
        return [getattr(row, other) and getattr(row, other) / getattr(row, ours) for row in group]

    def cell(values: Sequence[float | None]) -> str:
        return " / ".join("-" if value is None else f"{float(f'{value:.2g}'):g}" for value in values)

    lines = [
        "| Class | Task | Ours in a batch, µs a draw | Times faster than cvxpy: batched | single "
        "| Than a ready call: batched | single | Largest difference |",
        "|---|---|---|---|---|---|---|---|",
    ]
    for name, task in dict.fromkeys((row.name, row.task) for row in rows):
        group = [row for row in rows if (row.name, row.task) == (name, task)]
        against = [cell(ratios(group, other, ours)) for other in ("cvxpy", "ready") for ours in ("batched", "single")]
        against[2:] = [f"{group[0].ready_name} {against[2]}", against[3]] if group[0].ready_name else ["", ""]
        difference = max(row.difference or 0 for row in group)
        cells = [name.replace("_", " "), task, cell([row.batched for row in group]), *against, f"{difference:.0e}"]
        lines.append(f"| {' | '.join(cells)} |")
    sizes = " / ".join(map(str, dict.fromkeys(row.n for row in rows)))
    lines += ["", f"Cells give n = {sizes}."]
    for other, label in (("cvxpy", "cvxpy"), ("ready", "the ready calls")):
        for ours in ("batched", "single"):
            found = [ratio for ratio in ratios(rows, other, ours) if ratio]
            lines.append(
                f"Against {label}, {ours}: geometric mean {geometric_mean(found):.1f}, least {min(found):.2f}."
            )
    return "\n".join(lines)


if __name__ == "__main__":
    print(markdown(kernel_rows([int(n) for n in sys.argv[1:]] or SIZES)))
