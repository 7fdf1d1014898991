"""What is declared about an operator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from checks.language.notation import Type
from checks.language.operators.kinds import of_numbers
from checks.language.operators.writing import Form
from checks.language.tree import Node

Rule = Callable[[Node, Sequence[Type]], Type]


@dataclass(frozen=True)
class Operator:
    r"""The mathematics is LaTeX in x, y and z, which stand for the arguments. `meanings.py` makes trees of it.

    spellings   the names that it is called by, parted by spaces: a command, a letter, or a word for `\operatorname`.
                A letter counts only before a parenthesis, and only if it has no meaning of its own.
    rule        its type, from those of its arguments
    form        how it prints, if not as a call of its first spelling
    arity       the numbers of arguments that it is called with; operators may share a spelling if these differ
    domain      where it is defined, if not everywhere
    partials    its derivative in each argument, right wherever both are defined; empty for one that is not known
    definition  its value in terms of other operators, which is all that is needed to evaluate and to prove
    inverse     the operator that `^{-1}` makes of it
    slope       1 if it is strictly increasing on its domain, and -1 if strictly decreasing
    library     its name in mpmath, with the same arguments
    """

    op: str
    spellings: str = ""
    rule: Rule = of_numbers
    form: Form | None = None
    arity: Sequence[int] = (1,)
    domain: str = ""
    partials: tuple[str, ...] = ()
    definition: str = ""
    inverse: str = ""
    slope: int = 0
    library: str = ""

    @property
    def tokens(self) -> list[str]:
        """The spellings as the tokenizer gives them."""
        return [
            rf"\operatorname{{{word}}}" if word[0] != "\\" and len(word) > 1 else word
            for word in self.spellings.split()
        ]
