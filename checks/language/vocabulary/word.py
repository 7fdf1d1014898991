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
    type of the parameters where they are no plain numbers, and `positive` says that they are above zero. A word may
    `also` mean a further formula.

    `pairs` is a formula in any two subjects x and y, with z for a parameter, and `onward` one in each term x of a
    sequence and the next, y. A `whole` word speaks of a list as one vector. A `secondary` one is meant only where its
    subject is known to fit it. A `turned` one gives its property to its parameter, and takes its subject for that.
    A `narrowed` word is read as a special case, which it names: that can refute a statement, but not support it.
    """

    pattern: str
    subject: Type | None
    name: str = ""
    means: str = ""
    joint: bool = False
    parameter: Type | None = None
    positive: bool = False
    also: str = ""
    pairs: str = ""
    onward: str = ""
    secondary: bool = False
    turned: bool = False
    whole: bool = False
    narrowed: str = ""
    in_notes: bool = True

    def fits(self, kind: Type) -> bool:
        if self.subject is None or self.subject.random:
            return self.subject is None or kind.random
        return self.subject.kind == {"integer": "real", "density": "function"}.get(kind.kind) or (
            self.subject.kind == kind.kind
        )
