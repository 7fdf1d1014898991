"""What a search found, and the count behind it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from checks.language.notation import INTEGER, REAL
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts
from checks.search.blind_spots import (
    INFINITY,
    coincidences,
    depends_on_convergence,
    depends_on_edge,
    depends_on_poles,
    depends_on_tail,
    exemptions,
    hidden_growth,
    is_nearly_tight,
    moduli,
    takes_high_moment,
)
from checks.search.model import Model, Point
from checks.search.trial import GRANTED, Trial
from checks.search.variety import Variety
from checks.search.witness import Instance, record
from checks.values.judgement import OPEN

# A statement is not supported if more than this share of its instances could not be judged.
_MOST = 0.6
# Or this share of those of one model that was written for it could not be computed at all.
_MANY = 0.4
# Or this share, if it says that something is finite or exists: what cannot be computed is just where that fails.
# It holds too for a link in numbers alone, which a model has no excuse to leave open.
_FEW = 0.1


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
    nearly_tight: bool = False

    def __post_init__(self) -> None:
        self.coincidences, self.moduli = coincidences(self.statement), moduli(self.statement)
        links = enumerate(conjuncts(self.statement.conclusion))
        self.high_moments = {k for k, link in links if takes_high_moment(link, self.statement)}
        self.variety, self.exemptions = Variety(self.statement), list(exemptions(self.statement))

    def add(self, model: Model, point: Point, trial: Trial) -> None:
        self.tried += 1
        self.automatic &= model.automatic
        if self.automatic:
            self.variety.observe(point, trial)
            for each in self.coincidences:
                each.observe(trial)
            for exemption in self.exemptions:
                exemption.observe(trial)
        if trial.status == "unsupported":
            self.unsupported.setdefault(model.name, trial.trouble)
        elif trial.status == "undefined":
            self.undefined = self.undefined or (model, point, trial)
        elif trial.status == "judged":
            self.met += 1
            self.moduli = [each for each in self.moduli if each not in (GRANTED.of(trial.env) or ())]
            self.computed.add(model.name)
            for k, link in enumerate(trial.links):
                if link.holds and not link.trivial:
                    self.tested[k] += 1
                    self.nearly_tight |= k in self.high_moments and is_nearly_tight(link)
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
        plain = all(self.statement.notation.get(name, REAL) in (REAL, INTEGER) for name in tree.free)
        share = _FEW if plain and all(part.op != "apply" for part in tree.walk()) else _MANY
        return next((each for each in unknown if counts[each[0].name] > max(share * met[each[0].name], 4)), None)

    def _blind_spot(self, link: Node) -> str:
        if name := depends_on_tail(link, self.statement) or depends_on_convergence(link, self.statement):
            return f"it depends on how {name} behaves far out, which our instances hardly vary"
        if name := depends_on_edge(link, self.statement):
            return f"it depends on how {name} behaves at an open end of its interval, where our instances stay bounded"
        if name := depends_on_poles(link, self.statement):
            return f"it depends on whether {name} is bounded, as all our instances are"
        if growing := hidden_growth(self.statement):
            return f"the constant may have to grow with {growing}, which stays small in our instances"
        if self.nearly_tight:
            return "it is nearly tight, and a sub-Gaussian law may have higher moments than our instances do"
        if self.moduli:
            return f"we cannot build functions that are as rough as {latex(self.moduli[0])} allows, with the rest"
        if untried := next((each for each in self.exemptions if each.held and not each.tried), None):
            return f"our instances met {latex(untried.hypothesis)} outside its range too, so that was not tested"
        if found := next((each for each in self.coincidences if each.crosses), None):
            meeting = f"{latex(found.left)} meets {latex(found.right)}"
            return (
                f"it turns on whether {meeting} in whole numbers: they cross, and a sample cannot rule out a rare case"
            )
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
        if slip := self.variety.off_the_end():
            return self._undecided(slip, inconclusive=False)
        if self.doubt:
            return self._undecided(*self.doubt)
        for k, link in enumerate(conjuncts(self.statement.conclusion)):
            if not self.tested[k]:
                return self._undecided(f"{latex(link)} was trivial, or could not be told, on every instance")
            if reason := self.automatic and (self._blind_spot(link) or self.variety.lack(k, link)):
                return self._undecided(reason)
            if blank := self._mostly_blank(k):
                message = f"{latex(link)} could be judged in special cases only, and not on this instance"
                return self._undecided(message, record(self.statement, *blank, OPEN))
        assert self.tightest is not None
        _, model, point, trial, k = self.tightest
        tightest = record(self.statement, model, point, trial, trial.links[k])
        return Evidence("supported", tried=self.tried, met=self.met, tightest=tightest)
