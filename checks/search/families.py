"""Statements with unspecified constants: only a family that defeats every value of them is a counterexample."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product

from flint import arb, fmpq

from checks.language.statement import Statement
from checks.search.choices import Draw, pick, strategy_of
from checks.search.engine import examples
from checks.search.evidence import Evidence, Tally
from checks.search.model import Model, Point
from checks.search.optimise import shrink
from checks.search.spaces import Growing, Space
from checks.search.trial import SEARCH_BITS, Trial, along, attempt
from checks.search.witness import Instance, record
from checks.values.judgement import OPEN
from checks.values.numbers import Number, precision, symbolically

# Far enough out for a thirtieth of a power of t to outgrow the generous constants tried below.
_FAR, _FAR_BITS = fmpq(2) ** 512, 9000
# Far enough out for a root of log t to do so. Only a ball can hold it, and exp(-t) is lost there, so both are tried.
_REMOTE, _REMOTE_BITS = arb((1, 2**200)), 512
_CERTIFICATIONS, _SELDOM = 5, 0.2

Constants = dict[str, fmpq]


def _generous(constants: Sequence[str]) -> list[Constants]:
    """Each constant very large or very small, and the later ones more so, since they may depend on the earlier."""
    return [
        {name: fmpq(2) ** (20 * (k + 1) * sign) for k, (name, sign) in enumerate(zip(constants, signs, strict=True))}
        for signs in product((1, -1), repeat=len(constants))
    ]


def _fails(trial: Trial) -> bool:
    return trial.failure is not None and trial.failure.certain


@dataclass(frozen=True)
class _Family:
    statement: Statement
    model: Model
    point: Point

    def _at(self, t: Number, bits: int, constants: Constants) -> Trial:
        with precision(bits):
            return attempt(self.statement, self.model, along(self.point, t), constants)

    def far_out(self, constants: Constants) -> Trial:
        trial = self._at(_FAR, SEARCH_BITS, constants)
        if trial.blurred or trial.vague:
            trial = self._at(_FAR, _FAR_BITS, constants)
        if _fails(trial) or not any(isinstance(value, Growing) for value in self.point.values()):
            return trial
        return remote if _fails(remote := self._at(_REMOTE, _REMOTE_BITS, constants)) else trial

    def defeats_all(self) -> bool:
        return all(self.far_out(constants).failure is not None for constants in _generous(self.statement.constants))


def _defeats_all(statement: Statement, model: Model, point: Point) -> bool:
    return _Family(statement, model, point).defeats_all()


def certify_family(statement: Statement, model: Model, family: Point) -> Instance | None:
    """Prove that, whatever the constants, the hypotheses hold and the conclusion fails for all large t."""
    from checks.values.germs import GROWING, any_positive

    if not _defeats_all(statement, model, family):
        return None
    constants = {name: any_positive(name.replace("\\", "")) for name in statement.constants}
    with precision(SEARCH_BITS), symbolically():
        trial = attempt(statement, model, along(family, GROWING), constants)
        if not (trial.refutes and trial.failure is not None):
            return None
        instance = record(statement, model, family, trial, trial.failure, "family")
    instance["values"] = {name: value for name, value in instance["values"].items() if name not in constants}
    return instance


def _family(statement: Statement, model: Model, draw: Draw) -> Point:
    """One in four is a single instance, for a failure that no constant can mend.

    The symbols that the constants may depend on stay plain, with the parameters that are named after them.
    """
    single = pick(draw, (False, False, False, True))

    def choose(name: str, space: Space) -> object:
        if any(name == symbol or name.startswith(f"{symbol} ") for symbol in statement.parameters):
            return space.draw_plain(draw)
        return space.draw(draw) if single else space.draw_growing(draw)

    return model.assemble(choose)


def _draw(statement: Statement, models: Sequence[Model], draws: int, seed: int) -> list[_Family]:
    """The models take turns."""
    drawn = []
    for model in models:
        points = examples(
            strategy_of(partial(_family, statement, model)), math.ceil(draws * model.weight), f"{seed} {model.name}"
        )
        drawn += [(k / model.weight, _Family(statement, model, point)) for k, point in enumerate(points)]
    return [family for _, family in sorted(drawn, key=lambda entry: entry[0])]


def _witnesses(suspects: Iterator[_Family]) -> Iterator[Instance | None]:
    for family in suspects:
        statement, model = family.statement, family.model
        plain = shrink(model, family.point, partial(_defeats_all, statement, model), 100)
        yield certify_family(statement, model, plain) or (
            certify_family(statement, model, family.point) if plain != family.point else None
        )


def _out_of_reach(trials: Sequence[tuple[_Family, Trial]]) -> str:
    """A parameter of an automatic model along which the statement could seldom be judged."""
    judged: dict[str, list[bool]] = {}
    for family, trial in trials:
        if family.model.automatic and trial.status not in ("unmet", "undefined"):
            for name in (name for name, value in family.point.items() if isinstance(value, Growing)):
                judged.setdefault(name, []).append(all(link.holds is not None for link in trial.links or [OPEN]))
    return next((name for name, told in judged.items() if sum(told) < _SELDOM * len(told)), "")


def search_families(
    statement: Statement, models: Sequence[Model], draws: int, seed: int, probe: Callable[[Tally, Constants], None]
) -> Evidence:
    """Look for constants that serve every family drawn, and if there are none, for one family that defeats them all.

    Constants that serve are put to the `probe`, which may add a doubt.
    """
    families, culprits = _draw(statement, models, draws, seed), list[_Family]()
    for constants in _generous(statement.constants):
        tally, trials = Tally(statement), []
        for family in [*culprits, *families]:
            trial = family.far_out(constants)
            tally.add(family.model, family.point, trial)
            trials.append((family, trial))
            if _fails(trial):
                culprits.append(family)
                break
        else:
            if name := _out_of_reach(trials):
                tally.doubt = (
                    f"the constant is tested as {name} goes far out, where the sides could not be computed",
                    None,
                )
            else:
                probe(tally, constants)
            return tally.conclude()
    suspects = filter(_Family.defeats_all, [*culprits[:1], *families])
    if witness := next(filter(None, _witnesses(islice(suspects, _CERTIFICATIONS))), None):
        return tally.refuted(witness)
    message = "the constant that it needs seems to grow without bound, but that could not be proved"
    return Evidence("undecided", message, tally.tried, tally.met, inconclusive=True)
