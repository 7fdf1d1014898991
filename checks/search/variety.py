"""Whether the instances that met the hypotheses were varied enough to test a statement.

A hypothesis that we can meet only by rejection is met by the plainest instances, on which nearly anything holds.
"""

from collections import Counter

import numpy as np

from checks.language.notation import REAL
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node
from checks.search.model import Point
from checks.search.trial import Trial
from checks.values.mappings.explicit import Explicit
from checks.values.numbers import is_zero

# So many dimensions are varied enough, and so many richer instances have to have been rejected.
_ENOUGH, _OFTEN = 3, 10


def _richness(value: object) -> int:
    """It is 0 for a constant function or a diagonal matrix."""
    if isinstance(value, int):
        return min(value, _ENOUGH)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        spread = any(i != j and not is_zero(entry) for (i, j), entry in np.ndenumerate(value))
        return min(*value.shape, _ENOUGH) * spread
    return 0 if isinstance(value, Explicit) and value.has("constant") is True else _ENOUGH


class Variety:
    def __init__(self, statement: Statement) -> None:
        kinds = {name: statement.notation.get(name, REAL) for name in sorted(statement.conclusion.free)}
        # The symbols that are watched. A dimension has no kind.
        self.kinds = dict.fromkeys(sorted(n for kind in kinds.values() for side in kind.shape for n in side.free), "")
        self.kinds |= {name: t.kind for name, t in kinds.items() if t.kind in ("function", "matrix") and not t.random}
        self.reached, self.rejected = Counter[str](), Counter[tuple[str, int]]()
        # Those of the rejected in which a subscript of a hypothesis left its vector.
        self.undefined = Counter[tuple[str, int]]()
        self.trouble = ""
        nested = (each for each in statement.hypotheses if each.op == "forall" and each.args[2].op == "exists")
        self.successions = [each for each in nested if each.args[2].args[1].free.intersection(each.bound)]
        # Each link with each of its sides that has been other than zero.
        self.stirred = set[tuple[int, int]]()

    def observe(self, point: Point, trial: Trial) -> None:
        for k, link in enumerate(trial.links):
            self.stirred |= {(k, j) for j, side in enumerate(link.sides) if link.holds and not is_zero(side)}
        for name, kind in self.kinds.items():
            if self.reached[name] < _ENOUGH and (value := (trial.env if kind else point).get(name)) is not None:
                if trial.status == "judged":
                    self.reached[name] = max(self.reached[name], _richness(value))
                elif trial.status in ("unmet", "unsupported"):
                    self.rejected[name, _richness(value)] += 1
                    if trial.culprit and trial.culprit.op == "index" and not kind:
                        self.undefined[name, _richness(value)] += 1
                        self.trouble = self.trouble or f"{latex(trial.culprit)} is undefined ({trial.trouble})"

    def _plainest(self, name: str) -> str:
        kind, reached = self.kinds[name], self.reached[name]
        if kind == "matrix":
            return f"{name} diagonal" + f", or at most {reached} by {reached}" * (reached > 1)
        return f"a constant {name}" if kind else f"{name} up to {reached}"

    def off_the_end(self) -> str:
        """Why the hypotheses have a value only in the least dimensions, if so. A proof would rest on that slip."""
        for name in (name for name, kind in self.kinds.items() if not kind and self.reached[name] < _ENOUGH):
            if self.undefined[name, _ENOUGH] >= _OFTEN:
                return f"in a hypothesis {self.trouble}, so they were met only with {self._plainest(name)}"
            if self.successions and self.rejected[name, _ENOUGH] >= _OFTEN:
                return f"{latex(self.successions[0])} was met only with {self._plainest(name)}; say where it ends"
        return ""

    def lack(self, k: int, link: Node) -> str:
        """Why the instances were no test of the k-th link, if they were none."""
        for name, kind in self.kinds.items():
            richer = sum(self.rejected[name, level] for level in range(self.reached[name] + 1, _ENOUGH + 1))
            if richer >= _OFTEN and (name in link.free or not kind):
                return f"we could meet the hypotheses only with {self._plainest(name)}"
        small = int(link.op[0] == "g")
        bounds = (k, 1 - small) in self.stirred or (link.op in ORDERS and link.args[1 - small].free)
        if link.op in ORDERS and link.args[small].free and (k, small) not in self.stirred and bounds:
            return f"{latex(link.args[small])} was zero on every instance, so its bound was not tested"
        return ""
