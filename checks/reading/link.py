"""One asserted relation between two neighbouring sides, with the context in force there."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import cast

from checks.documents.model import Frame, Place
from checks.language.facts import Fact, slots
from checks.language.scope import Scope
from checks.language.tree import Node, node, num
from checks.reading.faults import Fault
from checks.reading.loose import Looseness
from checks.reading.relations import LAW_SIGNS, Parsed, Side, relation
from checks.reading.roles import Role, contrasts, infers, is_case, is_criterion, is_probable
from checks.reading.scaling import Imbalance
from checks.reading.sections import Section
from checks.reading.sentences import Sentence

_BOUNDS = (("le",), ("ge",), ("preceq",), ("succeq",))


def place_of(fact: Fact) -> Place:
    """Of a fact that was read from a document."""
    return cast(Place, fact.origin.place)


@dataclass(eq=False)
class Link:
    """The relation between the sides k and k + 1 of a chain.

    `later` also has what is said after it in its theorem and proof. `unit` is that theorem, or else the section.
    It is `independent` if the text has lately spoken of independence. One with a `fault` stands for a chain that is
    ill-formed, asserted or not. So does one with an `imbalance`, if it is only supposed. A limit, an approximation or a
    rate has an `exact` twin, whose `looseness` says which it stands for.
    """

    parsed: Parsed
    k: int
    role: Role
    sentence: Sentence
    section: Section
    scope: Scope
    later: Scope
    unit: Frame | None
    step: int
    independent: bool
    fault: Fault | None = None
    imbalance: Imbalance | None = None
    exact: Link | None = None
    looseness: Looseness = ""

    @property
    def sign(self) -> str:
        return self.parsed.signs[self.k]

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.parsed.sides[self.k], self.parsed.sides[self.k + 1]

    @cached_property
    def relation(self) -> Node:
        """By the likeliest reading."""
        return relation(self.sign, *(side.tree for side in self.sides))

    @cached_property
    def compared(self) -> tuple[str, list[Node], list[Node]]:
        """The link as an equation or an inequality between readings, if it can be put so. Otherwise its own sign."""
        left, right = (list(side.readings) for side in self.sides)
        if self.sign in LAW_SIGNS and right[0].op == "law":
            return "eq", [tree if tree.op == "law" else node("moments", tree) for tree in left], right
        if self.sign in ("succeq", "preceq"):
            pairs = product(left, right) if self.sign == "succeq" else product(right, left)
            return "ge", [node("eigenvalue", node("add", a, node("neg", b)), text="min") for a, b in pairs], [num(0)]
        if self.sign == "propto" and (variables := self._variables()):
            left, right = ([node("proportion", tree, *variables) for tree in side] for side in (left, right))
            return "eq", left, right
        return self.sign, left, right

    def _variables(self) -> tuple[Node, ...]:
        """Those in which the chain's first side is said to be proportional. For a likelihood, they follow the bar."""
        head, words = self.parsed.sides[0].readings[:1], self.sentence.text
        if not head or head[0].op != "density":
            return head[0].args[1:] if head and head[0].op == "apply" else ()
        of, given = (group.args for group in head[0].args[1:3])
        return given if given and "likelihood" in words and "posterior" not in words else of

    @property
    def text(self) -> str:
        chain = self.parsed.chain
        text = chain.text(self.k, self.k + 1).strip()
        if chain.after and not self.k:
            return f"{self.sides[0].written} {'= ' * (text == self.sides[1].written.strip())}{text}"
        return text

    @property
    def place(self) -> Place:
        """That of its sign, which begins its row."""
        chain = self.parsed.chain
        between = chain.formula.latex[chain.spans[self.k][1] : chain.spans[self.k + 1][0]]
        return chain.formula.locate(chain.spans[self.k + 1][0] - len(between.lstrip()))

    @property
    def title(self) -> str:
        return self.sentence.block.title

    @property
    def is_stated(self) -> bool:
        """Whether it is a theorem's conclusion, which its proof may not use."""
        unit = self.sentence.unit
        return unit is not None and unit.kind == "theorem" and self.role == "asserted"

    def with_side(self, k: int, tree: Node) -> Link:
        """As it would be with another tree for its left (0) or right (1) side, as an audit asks."""
        sides = list(self.parsed.sides)
        sides[self.k + k] = replace(self.sides[k], readings=(tree,))
        return replace(self, parsed=replace(self.parsed, sides=tuple(sides)), exact=None)

    def bridged(self) -> Link | None:
        """From the side before its left one, if that is said to be equal."""
        parsed, k = self.parsed, self.k
        if not k or parsed.signs[k - 1] != "eq" or not (parsed.sides[k - 1].readings and self.sides[1].readings):
            return None
        sides = (*parsed.sides[:k], parsed.sides[k - 1], *parsed.sides[k + 1 :])
        return replace(self, parsed=replace(parsed, sides=sides), exact=None)

    @property
    def is_criterion(self) -> bool:
        if self.role != "supposed" or self.parsed.signs not in _BOUNDS or any(side.trouble for side in self.sides):
            return False
        chains = self.section.chains[self.sentence]
        return self.parsed in chains and is_criterion(self.sentence.text, chains.index(self.parsed))

    @property
    def is_case(self) -> bool:
        return is_case(self.sentence.text)

    def draws_on(self, fact: Fact) -> bool:
        """Whether the text presents it as a consequence of the fact, and not as an alternative to it."""
        chain = self.parsed.chain
        row = fact.step == self.step and chain.formula.display and not contrasts(self.sentence.text)
        return row or self.is_stated or len(chain.signs) > 1 or infers(self.sentence.text)

    @cached_property
    def is_understood(self) -> bool:
        """Whether every sentence of its section that supposes anything, or speaks of its symbols, was read in full."""
        named = frozenset().union(*(slots(tree) for side in self.sides for tree in side.readings))
        return all(self.section.says_nothing_more(each, named) for each in self.section.sentences)

    @property
    def is_probable(self) -> bool:
        return is_probable(self.sentence.text)
