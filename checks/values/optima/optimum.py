"""What solving a problem gives."""

from dataclasses import dataclass

from checks.values.numbers import Number, Unknown


@dataclass(frozen=True)
class Optimum:
    """`point` lists the entries of the variables at one optimiser, if one is known, and `unique` that it is alone."""

    value: Number
    point: tuple[Number, ...] | None = None
    unique: bool = False


class NoForm(Unknown):
    def __init__(self, message: str = "this extremum has no closed form that we know") -> None:
        super().__init__(message)
