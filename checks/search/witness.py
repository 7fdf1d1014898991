"""Instances as JSON: the parameters that rebuild one, and its values as a person would check them."""

from typing import Any, Literal, TypedDict

from flint import fmpq

from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import RELATIONS
from checks.search.complements import OneMinus
from checks.search.model import Model, Point
from checks.search.spaces import Growing
from checks.search.trial import Trial
from checks.values.arrays.linear import describe
from checks.values.judgement import Judgement
from checks.values.numbers import Symbolic, ball, is_exact, is_number, show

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


def _saved(value: Any) -> Any:
    if isinstance(value, Growing):
        return {"offset": str(value.offset), "exponent": value.exponent}
    if isinstance(value, list):
        return [_saved(entry) for entry in value]
    return {"rational": str(value)} if isinstance(value, fmpq) else value


def _loaded(value: Any) -> Any:
    if isinstance(value, list):
        return [_loaded(entry) for entry in value]
    if isinstance(value, dict) and "rational" in value:
        return fmpq(value["rational"])
    if isinstance(value, dict):
        return Growing(fmpq(value["offset"]), int(value["exponent"]))
    return value


def load_point(model: Model, instance: Instance) -> Point:
    """The saved parameters. A ValueError says that they are not of this model, whose ranges a statement relies on."""
    saved = {name: _loaded(value) for name, value in instance["parameters"].items()}
    point = model.assemble(lambda name, space: saved[name] if space.admits(saved[name]) else None)
    if point != saved:
        raise ValueError("a parameter is out of range")
    return point


def _written(value: Any, digits: int) -> str:
    if isinstance(value, OneMinus):
        return f"1 - {_written(value.value, digits)}"
    if isinstance(value, Symbolic) and value.ball is not None:
        return " ≈ ".join(dict.fromkeys([show(value, digits), show(ball(value), digits)]))
    return describe(value, digits)


def _sides(judgement: Judgement) -> list[str]:
    """With enough digits to tell them apart."""
    for digits in (6, 12, 24, 48):
        sides = [_written(side, digits) for side in judgement.sides]
        if len(set(sides)) == len(sides):
            return sides
    return [_written(side, 6) for side in judgement.sides]


def _exact(value: Any) -> bool:
    if isinstance(value, OneMinus):
        return _exact(value.value)
    if hasattr(value, "flat"):
        return all(map(_exact, value.flat))
    return not is_number(value) or is_exact(value) or isinstance(value, Symbolic)


def record(
    statement: Statement, model: Model, point: Point, trial: Trial, deciding: Judgement, kind: Kind | None = None
) -> Instance:
    shown = {name: value for name, value in trial.env.items() if name in statement.free and _worth_showing(value)}
    link = deciding.link
    span = None
    if link and link.op in RELATIONS and link.span:
        span = list(link.span)
    return {
        "kind": kind or ("exact" if all(map(_exact, deciding.sides)) else "enclosure"),
        "model": model.name,
        "parameters": {name: _saved(value) for name, value in point.items()},
        "values": {name: _written(value, 6) for name, value in (*shown.items(), *deciding.at)},
        "link": latex(link) if link else "",
        "span": span,
        "sides": _sides(deciding),
    }


def _worth_showing(value: Any) -> bool:
    """Numbers, arrays, and objects that describe themselves; not a model's functions."""
    if any(hasattr(entry, "variables") for entry in getattr(value, "flat", [value])):
        return False  # a random variable has no value
    return is_number(value) or type(value).__str__ is not object.__str__
