"""Statements with unspecified constants: only a family that defeats every value of them is a counterexample."""

from collections.abc import Sequence
from itertools import product
from random import Random

from flint import fmpq

from checks.language.statement import Statement
from checks.search.evidence import Evidence, Tally
from checks.search.model import Model, Point
from checks.search.optimise import shrink
from checks.search.trial import SEARCH_BITS, Trial, along, attempt
from checks.search.witness import Instance, record
from checks.values.numbers import precision, symbolically

# Far enough out for a thirtieth of a power of t to outgrow the generous constants tried below.
_FAR = fmpq(2) ** 512
_FAR_BITS = 9000
_CERTIFICATIONS = 5


def _generous(constants: Sequence[str]) -> list[dict[str, fmpq]]:
    """Each constant very large or very small, and the later ones more so, since they may depend on the earlier."""
    return [
        {name: fmpq(2) ** (20 * (k + 1) * sign) for k, (name, sign) in enumerate(zip(constants, signs, strict=True))}
        for signs in product((1, -1), repeat=len(constants))
    ]


def _try_far(statement: Statement, model: Model, family: Point, constants: dict[str, fmpq]) -> Trial:
    for bits in (SEARCH_BITS, _FAR_BITS):
        with precision(bits):
            trial = attempt(statement, model, along(family, _FAR), constants)
        if not (trial.blurred or trial.vague):
            break
    return trial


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


def _defeats_all(statement: Statement, model: Model, family: Point) -> bool:
    trials = (_try_far(statement, model, family, constants) for constants in _generous(statement.constants))
    return all(trial.failure is not None for trial in trials)


def search_families(statement: Statement, models: Sequence[Model], draws: int, seed: int) -> Evidence:
    families = []
    for model in models:
        rng = Random(f"{seed} {model.name}")
        for k in range(round(draws * model.weight)):
            growing = model.assemble(lambda _, space, rng=rng: space.draw_growing(rng)) if k % 4 else None  # type: ignore[misc]
            families.append((k / model.weight, model, growing or model.draw(rng)))
    families.sort(key=lambda entry: entry[0])
    certifications = 0
    for constants in _generous(statement.constants):
        tally = Tally(statement)
        for _, model, family in families:
            trial = _try_far(statement, model, family, constants)
            if trial.failure is None or not trial.failure.certain:
                tally.add(model, family, trial)
                continue
            message = "the constant that it needs seems to grow without bound, but that could not be proved"
            tally.doubt = (message, record(statement, model, family, Trial("unknown"), trial.failure, "family"))
            if certifications >= _CERTIFICATIONS or not _defeats_all(statement, model, family):
                break
            certifications += 1
            plain = shrink(model, family, lambda point, model=model: _defeats_all(statement, model, point), 100)  # type: ignore[misc]
            if witness := certify_family(statement, model, plain):
                return tally.refuted(witness)
        if not tally.doubt:
            return tally.conclude()
    assert tally.doubt is not None
    return Evidence("undecided", tally.doubt[0], tally.tried, tally.met, inconclusive=True)
