"""Instances as JSON: the parameters that rebuild one, and its values as a person would check them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NotRequired, TypedDict

from flint import fmpq

from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import RELATIONS
from checks.search.complements import OneMinus
from checks.search.model import Model, Point
from checks.search.showing import worth_showing, written
from checks.search.spaces import Closed, Growing, Space
from checks.search.trial import Trial
from checks.values.arrays.linear import is_array
from checks.values.judgement import Judgement
from checks.values.numbers import Symbolic, is_exact, is_number
from checks.values.probability.chance import with_laws

Kind = Literal["exact", "enclosure", "confidence", "family"]


class Instance(TypedDict):
    """`link` is the deciding relation, `span` where its sign stands in the formula, and `sides` its values."""

    kind: Kind
    model: str
    parameters: dict[str, Any]
    values: dict[str, str]
    link: str
    span: list[int] | None
    sides: list[str]
    worked: NotRequired[list[dict[str, str]]]


def _saved(value: Any) -> Any:
    if isinstance(value, Growing):
        return {"offset": str(value.offset), "exponent": value.exponent}
    if isinstance(value, Closed):
        return {"closed": value.latex}
    if isinstance(value, list):
        return [_saved(entry) for entry in value]
    return {"rational": str(value)} if isinstance(value, fmpq) else value


def _loaded(value: Any) -> Any:
    if isinstance(value, list):
        return [_loaded(entry) for entry in value]
    if isinstance(value, dict) and "rational" in value:
        return fmpq(value["rational"])
    if isinstance(value, dict) and "closed" in value:
        return Closed(value["closed"])
    if isinstance(value, dict):
        return Growing(fmpq(value["offset"]), int(value["exponent"]))
    return value


class Misfit(ValueError):
    """A saved instance is not one of the model, whose ranges a statement relies on."""


@contextmanager
def _as_saved() -> Iterator[None]:
    """Around the handling of saved data alone, which may be any JSON."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise Misfit("a parameter is missing, or of another kind") from error


def load_point(model: Model, instance: Instance) -> Point:
    """The saved parameters. Raises Misfit."""

    def chosen(name: str, space: Space) -> object:
        with _as_saved():
            if space.admits(saved[name]):
                return saved[name]
        raise Misfit("a parameter is out of range")

    with _as_saved():
        saved = {name: _loaded(value) for name, value in instance["parameters"].items()}
    if saved.keys() != model.parameters.keys():
        raise Misfit("its parameters are those of another model")
    return model.assemble(chosen)


def load_instance(models: Iterable[Model], instance: Instance) -> tuple[Model, Point]:
    """Raises Misfit."""
    named = {model.name: model for model in models}
    with _as_saved():
        model = named[instance["model"]]
    return model, load_point(model, instance)


def _sides(judgement: Judgement) -> list[str]:
    """With enough digits to tell them apart."""
    for digits in (6, 12, 24, 48):
        sides = [written(side, digits) for side in judgement.sides]
        if len(set(sides)) == len(sides):
            return sides
    return [written(side, 6) for side in judgement.sides]


def _exact(value: Any) -> bool:
    if isinstance(value, OneMinus):
        return _exact(value.value)
    if is_array(value):
        return all(map(_exact, value.flat))
    return not is_number(value) or is_exact(value) or isinstance(value, Symbolic)


def record(
    statement: Statement, model: Model, point: Point, trial: Trial, deciding: Judgement, kind: Kind | None = None
) -> Instance:
    shown = {name: value for name, value in trial.env.items() if name in statement.free and worth_showing(value)}
    shown = with_laws(shown, statement.conclusion, trial.env)
    link = deciding.link
    span = None
    if link and link.op in RELATIONS and link.span:
        span = list(link.span)
    return {
        "kind": kind or ("exact" if all(map(_exact, deciding.sides)) else "enclosure"),
        "model": model.name,
        "parameters": {name: _saved(value) for name, value in point.items()},
        "values": {name: written(value, 6) for name, value in (*shown.items(), *deciding.at)},
        "link": latex(link) if link else "",
        "span": span,
        "sides": _sides(deciding),
    }
