"""What a search found, and the count behind it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from checks.language.notation import REAL
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node, conjuncts
from checks.search.blind_spots import (
    INFINITY,
    coincidences,
    depends_on_convergence,
    depends_on_tail,
    hidden_growth,
    moduli,
)
from checks.search.model import Model, Point
from checks.search.trial import GRANTED, Trial
from checks.search.witness import Instance, record
from checks.values.judgement import OPEN
from checks.values.mappings.explicit import Explicit
from checks.values.numbers import is_exact

# A statement is not supported if more than this share of its instances could not be judged.
_MOST = 0.6
# Or this share of those of one model that was written for it could not be computed at all.
_MANY = 0.4
# Or this share, if it says that something is finite or exists: what cannot be computed is just where that fails.
_FEW = 0.1
# Or if the hypotheses were met in so few dimensions only, and missed so often in one more.
_FEW_DIMENSIONS, _OFTEN = 2, 10


def _is_constant(function: object) -> bool:
    return isinstance(function, Explicit) and function.has("constant") is True


def _is_nought(side: object) -> bool:
    return is_exact(side) and not side


@dataclass(frozen=True)
class Evidence:
    """`met` counts the instances that met the hypotheses. A proof can overrule an `inconclusive` search.

    It cannot overrule one that is `suspected`: the statement seems to fail on `tightest`, which could not be certified.
    Nor one that found the statement `undefined` there.
    """

    verdict: Literal["supported", "refuted", "undecided"]
    message: str = ""
    tried: int = 0
    met: int = 0
    witness: Instance | None = None
    tightest: Instance | None = None
    inconclusive: bool = False
    suspected: bool = False
    undefined: bool = False


@dataclass
class Tally:
    statement: Statement
    tried: int = 0
    met: int = 0
    tested: Counter[int] = field(default_factory=Counter)
    computed: set[str] = field(default_factory=set)
    unsupported: dict[str, str] = field(default_factory=dict)
    undefined: tuple[Model, Point, Trial] | None = None
    doubt: tuple[str, Instance | None] | None = None
    suspected: Instance | None = None
    surveyed: list[tuple[Model, Point, Trial]] = field(default_factory=list)
    tightest: tuple[float, Model, Point, Trial, int] | None = None
    automatic: bool = True
    # The links with a side that was other than zero, by that side.
    stirred: set[tuple[int, int]] = field(default_factory=set)
    # For each dimension, its largest value where the hypotheses held, and its values where they did not.
    reached: Counter[str] = field(default_factory=Counter)
    missed: Counter[tuple[str, int]] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.coincidences, self.moduli = coincidences(self.statement), moduli(self.statement)
        kinds = (kind for name, kind in self.statement.notation.items() if name in self.statement.conclusion.free)
        # Those that have been constant on every instance that met the hypotheses.
        notation = self.statement.notation
        self.flat = [
            name for name in sorted(self.statement.conclusion.free) if notation.get(name, REAL).kind == "function"
        ]
        self.dimensions = sorted({name for kind in kinds for side in kind.shape for name in side.free})

    def add(self, model: Model, point: Point, trial: Trial) -> None:
        self.tried += 1
        self.automatic &= model.automatic
        for each in self.coincidences if self.automatic else ():
            each.observe(trial)
        for name in self.dimensions if model.automatic else ():
            if isinstance(size := point.get(name), int) and trial.status == "judged":
                self.reached[name] = max(self.reached[name], size)
            elif isinstance(size, int) and trial.status == "unmet":
                self.missed[name, min(size, _FEW_DIMENSIONS + 1)] += 1
        if trial.status == "unsupported":
            self.unsupported.setdefault(model.name, trial.trouble)
        elif trial.status == "undefined":
            self.undefined = self.undefined or (model, point, trial)
        elif trial.status == "judged":
            self.met += 1
            self.moduli = [each for each in self.moduli if each not in (GRANTED.of(trial.env) or ())]
            self.computed.add(model.name)
            self.flat = [name for name in self.flat if _is_constant(trial.env.get(name))]
            for k, link in enumerate(trial.links):
                if link.holds and not link.trivial:
                    self.tested[k] += 1
                    self.stirred |= {(k, j) for j, side in enumerate(link.sides) if not _is_nought(side)}
                    if self.tightest is None or link.margin < self.tightest[0]:
                        self.tightest = (link.margin, model, point, trial, k)

    def survey(self, model: Model, point: Point, trial: Trial) -> None:
        """Keep a drawn instance of moderate values, on which it should be possible to judge the statement."""
        on_the_edge = trial.met.holds is None and bool(trial.met.sides)  # of a hypothesis
        if trial.status not in ("unmet", "undefined") and not on_the_edge:
            self.surveyed.append((model, point, trial))

    def _mostly_blank(self, link: int) -> tuple[Model, Point, Trial] | None:
        """An instance on which the link could not be judged, if that is so of too many."""
        blank = [each for each in self.surveyed if not each[2].links or each[2].links[link].holds is None]
        tree = conjuncts(self.statement.conclusion)[link]
        one_sided = INFINITY in tree.args or (tree.op == "exists" and self.automatic)
        if len(blank) > (_FEW if one_sided else _MOST) * len(self.surveyed):
            return blank[0]
        met = Counter(model.name for model, _, trial in self.surveyed if trial.links)
        unknown = [each for each in blank if each[2].links and each[2].links[link] is OPEN and not each[0].automatic]
        counts = Counter(model.name for model, _, _ in unknown)
        return next((each for each in unknown if counts[each[0].name] > max(_MANY * met[each[0].name], 4)), None)

    def _blind_spot(self, link: Node) -> str:
        if not self.automatic:
            return ""
        if name := depends_on_tail(link, self.statement) or depends_on_convergence(link, self.statement):
            return f"it depends on how {name} behaves far out, which our instances hardly vary"
        if growing := hidden_growth(self.statement):
            return f"the constant may have to grow with {growing}, which stays small in our instances"
        if self.moduli:
            return f"we cannot build functions that are as rough as {latex(self.moduli[0])} allows, with the rest"
        if found := next((each for each in self.coincidences if each.crosses), None):
            meeting = f"{latex(found.left)} meets {latex(found.right)}"
            return (
                f"it turns on whether {meeting} in whole numbers: they cross, and a sample cannot rule out a rare case"
            )
        return ""

    def _too_plain(self, k: int, link: Node) -> str:
        """Why the instances that met the hypotheses were no test of the link, if they were none."""
        if not self.automatic:
            return ""
        for name, size in self.reached.items():
            if size <= _FEW_DIMENSIONS and self.missed[name, size + 1] >= _OFTEN:
                return f"we could meet the hypotheses only with {name} up to {size}"
        if flat := [name for name in self.flat if name in link.free]:
            return f"we could meet the hypotheses only with a constant {flat[0]}"
        small = int(link.op[0] == "g")
        if link.op in ORDERS and link.args[small].free and {(k, 0), (k, 1)} & self.stirred == {(k, 1 - small)}:
            return f"{latex(link.args[small])} was zero on every instance, so its bound was not tested"
        return ""

    def _undecided(self, message: str, instance: Instance | None = None, *, inconclusive: bool = True) -> Evidence:
        return Evidence("undecided", message, self.tried, self.met, tightest=instance, inconclusive=inconclusive)

    def refuted(self, witness: Instance) -> Evidence:
        return Evidence("refuted", tried=self.tried, met=self.met, witness=witness)

    def conclude(self) -> Evidence:
        """The verdict of a search that certified no counterexample."""
        if self.suspected:
            message = "it seems to fail on an instance that could not be certified"
            return Evidence("undecided", message, self.tried, self.met, tightest=self.suspected, suspected=True)
        if self.undefined:
            model, point, trial = self.undefined
            place = f"{latex(trial.culprit)} is" if trial.culprit else "a side is"
            instance = record(self.statement, model, point, trial, OPEN)
            message = f"{place} undefined under the hypotheses ({trial.trouble}); add one that rules this out"
            return Evidence("undecided", message, self.tried, self.met, tightest=instance, undefined=True)
        for name, trouble in self.unsupported.items():
            if name not in self.computed:
                return self._undecided(f"it cannot be evaluated on {name}: {trouble}", inconclusive=self.met > 0)
        if not self.met:
            message = f"none of {self.tried} instances met the hypotheses; check that they are consistent"
            return self._undecided(message, inconclusive=False)
        if self.doubt:
            return self._undecided(*self.doubt)
        for k, link in enumerate(conjuncts(self.statement.conclusion)):
            if not self.tested[k]:
                return self._undecided(f"{latex(link)} was trivial, or could not be told, on every instance")
            if reason := self._blind_spot(link) or self._too_plain(k, link):
                return self._undecided(reason)
            if blank := self._mostly_blank(k):
                message = f"{latex(link)} could be judged in special cases only, and not on this instance"
                return self._undecided(message, record(self.statement, *blank, OPEN))
        assert self.tightest is not None
        _, model, point, trial, k = self.tightest
        tightest = record(self.statement, model, point, trial, trial.links[k])
        return Evidence("supported", tried=self.tried, met=self.met, tightest=tightest)
