"""The random terms of a worked example: each as a multiple of one variable, with the working of its mean and tail."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checks.language.printer import latex
from checks.language.tree import Node, node, num, sym
from checks.search.narration import Bounds, Narrator
from checks.search.worked.numerals import as_numeral, equated, is_rounded
from checks.values.digits import show
from checks.values.evaluate import Value
from checks.values.numbers import ZERO, Number, Unknown, ball, bounds, is_exact
from checks.values.probability.chi import Chi
from checks.values.probability.quantities import Law, Quantity

_LETTERS = ("W", "V", "U", r"\xi", r"\zeta")


class Told(NamedTuple):
    tree: Node
    rounded: bool


@dataclass(eq=False)
class _Asked:
    """Stands in for a law, to learn at which levels an event asks for its tail."""

    levels: list[Number] = field(default_factory=list)

    def tail(self, level: Number) -> Number:
        self.levels.append(level)
        return ZERO

    def moment(self, power: Number) -> Number:
        raise Unknown("an event has no use for a moment")


class Laws:
    """A variable that is not a chi one gets a letter that is not `taken`. What is said of it goes into `derived`."""

    def __init__(self, narrator: Narrator | None, taken: Container[str], derived: dict[Node, str], digits: int) -> None:
        self.narrator, self.derived, self.digits = narrator, derived, digits
        self._free = [letter for letter in _LETTERS if letter not in taken]
        self._letters: dict[Bounds, str] = {}
        self._unsaid: dict[str, str] = {}

    def names(self, symbol: str) -> bool:
        """Whether it is one of the variables."""
        return symbol.startswith(r"\chi") or symbol in self._letters.values()

    def _variable(self, law: Law, power: Number = 1) -> Node | None:
        if isinstance(law, Chi):
            return sym(rf"\chi{'^2' * (power == 2)}_{{{show(law.freedom)}}}")
        lower, upper = ends = self.narrator.variable(law) if self.narrator else ("", "")
        if ends not in self._letters:
            if not (lower and upper and self._free):
                return None
            letter = self._letters[ends] = self._free.pop(0)
            self._unsaid[letter] = (
                f"${letter}={lower}$" if lower == upper else f"${letter}$ lies between ${lower}$ and ${upper}$"
            )
        variable = sym(self._letters[ends])
        return node("pow", variable, num(2)) if power == 2 else variable

    def _introduce(self, tree: Node, opening: str) -> None:
        for letter in tree.free & self._unsaid.keys():
            self.derived[sym(letter)] = f"{opening} {self._unsaid.pop(letter)}"

    def multiple(self, term: Value, subject: str) -> Told | None:
        """`subject` is prose that names the term."""
        if not (isinstance(term, Quantity) and len(term.terms) == 1 and not term.signed):
            return None
        ((power, factor),) = term.terms.items()
        scale = as_numeral(factor, self.digits)
        if not (power in (1, 2) and scale and (variable := self._variable(term.law, power))):
            return None
        tree = variable if scale == num(1) else node("mul", scale, variable)
        self._introduce(tree, f"{subject} is ${latex(tree)}$, where")
        return Told(tree, is_rounded(factor))

    def _note(self, tree: Node, working: Bounds, value: Number, end: int | None = None) -> None:
        if working[0] == working[1] != "":
            lines = [equated(f"{latex(tree)}={working[0]}", value, self.digits)]
        else:
            ends = [k for k in (0, 1) if working[k] and end in (k, None)]
            signs = (r"\ge ", r"\le ")
            lines = [equated(latex(tree) + signs[k] + working[k], bounds(value)[k], self.digits) for k in ends]
        if lines:
            self.derived[tree] = " and ".join(f"${line}$" for line in lines)

    def note_mean(self, term: Value, subject: str) -> None:
        if not (self.narrator and self.multiple(term, subject) and isinstance(term, Quantity)):
            return
        if not isinstance(law := term.law, Chi):
            (power,) = term.terms
            if variable := self._variable(law, power):
                with suppress(Unknown):
                    self._note(node("expect", variable), self.narrator.moment(law, power), law.moment(power))

    def solved(self, gap: Value, relation: str, end: int | None) -> Told | None:
        """The chance that `gap` stands in the relation to zero, as one that its variable passes a level."""
        if not isinstance(gap, Quantity) or gap.signed:
            return None
        asked, law = _Asked(), gap.law
        try:
            below = replace(gap, law=asked).relate(relation, 0).probability
        except Unknown:
            return None
        power = 2 if isinstance(law, Chi) and set(gap.terms) <= {0, 2} else 1
        raised = [level * level if power == 2 else level for level in asked.levels]
        if (
            len({as_numeral(ball(each), self.digits) for each in raised}) != 1
            or not is_exact(below)
            or not (variable := self._variable(law, power))
        ):
            return None
        level = asked.levels[0]
        if not (numeral := as_numeral(raised[0], self.digits)):
            return None
        self._introduce(variable, "the event rests on one variable, and")
        if self.narrator and not isinstance(law, Chi):
            wanted = 1 - end if below and end is not None else end
            with suppress(Unknown):
                tail = node("prob", node("gt", variable, numeral))
                self._note(tail, self.narrator.tail(law, level), law.tail(level), wanted)
        sign = ("l" if below else "g") + relation[1]
        return Told(node("prob", node(sign, variable, numeral)), is_rounded(raised[0]))
