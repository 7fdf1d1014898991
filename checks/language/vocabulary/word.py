"""The record of one property that prose can state."""

from dataclasses import dataclass

from checks.language.notation import Type


@dataclass(frozen=True)
class Word:
    """`pattern` is a regular expression for its wordings: lower case, a space for a hyphen, no dots, `#` for a formula.

    The formulas are its parameters, in the order written. `subject` is the type of what has the property; of several
    words with one wording, the first that fits the subject is meant. The word becomes a `property` node with its
    `name`, unless it `means` a formula in x, the subject, and y and z, the parameters. A word with neither, such as
    "matrix", only gives a type.

    A `joint` property holds of its subjects together, and its parameters are further subjects. `parameter` is the
    type of the parameters where they are no plain numbers, and `positive` says that they are above zero. A named word
    may `also` mean a formula.
    """

    pattern: str
    subject: Type | None
    name: str = ""
    means: str = ""
    joint: bool = False
    parameter: Type | None = None
    positive: bool = False
    also: str = ""

    def fits(self, kind: Type) -> bool:
        if self.subject is None or self.subject.random:
            return self.subject is None or kind.random
        return self.subject.kind == {"integer": "real", "density": "function"}.get(kind.kind) or (
            self.subject.kind == kind.kind
        )
