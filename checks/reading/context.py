"""The facts in force at one place of a document, and those of them that bear on a term."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from checks.language.tree import Node
from checks.reading.facts import Fact, slot, slots

EQUATIONS = ("definition", "value")
RELATIONS = ("condition", "premise")
# What was said within so many sentences is near.
NEAR = 12
_VERSIONS, _RELATIONS = 8, 40
_VARIABLE = re.compile(r"[fpFM]_\{?([A-Za-z])")


@dataclass(frozen=True, eq=False)
class Context:
    """`about` has, for each slot or term, its facts in the order said. Later ones hide earlier ones of their key.

    The `loose` facts are kept apart, since nothing exact follows from them.
    """

    about: Mapping[str | Node, tuple[Fact, ...]] = field(default_factory=dict)
    relations: tuple[Fact, ...] = ()
    loose: tuple[Fact, ...] = ()

    def knowing(self, facts: Iterable[Fact], *, loosely: bool = False) -> Context:
        about, relations, loose = dict(self.about), list(self.relations), list(self.loose)
        for fact in facts:
            if fact.loose and not loosely:
                loose.append(fact)
            elif fact.kind in RELATIONS:
                relations.append(fact)
            else:
                kept = about.get(fact.subject, ())
                about[fact.subject] = (*kept[:1], *kept[1:][-_VERSIONS:], fact)
        return Context(about, tuple(relations[-_RELATIONS:]), tuple(loose[-_RELATIONS:]))

    def loosened(self) -> Context:
        """With the loose facts in force like the others."""
        facts = (*(fact for found in self.about.values() for fact in found), *self.relations, *self.loose)
        return Context().knowing(sorted(facts, key=lambda fact: fact.step), loosely=True)

    def keeping(self, wanted: Callable[[Fact], bool]) -> Context:
        about = {subject: kept for subject, facts in self.about.items() if (kept := tuple(filter(wanted, facts)))}
        return Context(about, tuple(filter(wanted, self.relations)), tuple(filter(wanted, self.loose)))

    def under(self, other: Context) -> Context:
        """With the facts of the other in force wherever it has any."""
        return Context({**self.about, **other.about}, other.relations, tuple(dict.fromkeys(self.loose + other.loose)))

    def has(self, fact: Fact) -> bool:
        return fact in self.relations or fact in self.loose or fact in self.about.get(fact.subject, ())

    def equations(self, head: Node) -> list[Fact]:
        """What the term has been said to equal, the latest first."""
        facts = (*self.about.get(slot(head), ()), *self.about.get(head, ()))
        return sorted((fact for fact in reversed(facts) if fact.kind in EQUATIONS), key=lambda fact: -fact.step)

    def bearing(self, mentions: Iterable[str | Node], kinds: Sequence[str], *, first: bool = False) -> tuple[Fact, ...]:
        """The latest facts of these kinds, or the `first` ones, on what is mentioned and on what those rest on.

        Of facts that rest on each other in a circle, the one reached last is left out.
        """
        chosen: list[Fact] = []
        state: dict[str | Node, bool] = {}

        def visit(subject: str | Node, depth: int) -> None:
            state[subject] = False
            keys = set()
            facts = self.about.get(subject, ())
            for fact in facts if first else reversed(facts):
                if fact.kind not in kinds or fact.key in keys or depth > 60:
                    continue
                needs = [each for each in subjects(fact.mentions) if each in self.about]
                if fact.kind == "trait" or all(
                    state.get(each, True) for each in fact.mentions if not _recurs(fact, each)
                ):
                    keys.add(fact.key)
                    chosen.append(fact)
                    for each in sorted(needs, key=str) if fact.kind != "trait" else ():
                        if each not in state:
                            visit(each, depth + 1)
            state[subject] = True

        for subject in sorted((each for each in subjects(mentions) if each in self.about), key=self._age):
            if subject not in state:
                visit(subject, 0)
        return tuple(sorted(chosen, key=lambda fact: (fact.step, fact.place, str(fact.key))))

    def _age(self, subject: str | Node) -> tuple[int, str]:
        return self.about[subject][0].step, str(subject)


def _recurs(fact: Fact, mention: str | Node) -> bool:
    """Members may be defined through earlier members, of their own sequence or of another."""
    members = isinstance(mention, str) and (mention.endswith("_") or mention in fact.head.free)
    return members and fact.kind == "definition" and fact.head.op == "index"


def subjects(mentioned: Iterable[str | Node]) -> Iterator[str | Node]:
    """What is mentioned, with the members of an array, the curvature of a function and the variable of a density."""
    for each in mentioned:
        yield each
        if isinstance(each, str):
            yield from (each + "_", each + "__", each + "()", each + "'", each + "''", *_VARIABLE.findall(each))


def mentions(*trees: Node) -> set[str | Node]:
    terms = {part for tree in trees for part in tree.walk() if part.args}
    return set[str | Node]().union(terms, *map(slots, trees))
