"""Of all that has been said about some symbols, the facts that fit together."""

from collections.abc import Iterable, Mapping, Sequence

from checks.language.facts import Fact, subjects
from checks.language.tree import Node

About = Mapping[str | Node, tuple[Fact, ...]]
_DEEPEST = 60


def _recurs(fact: Fact, mention: str | Node) -> bool:
    """Members may be defined through earlier members, of their own sequence or of another."""
    members = isinstance(mention, str) and (mention.endswith("_") or mention in fact.head.free)
    return members and fact.kind == "definition" and fact.head.op == "index"


def bearing(about: About, mentions: Iterable[str | Node], kinds: Sequence[str], *, first: bool) -> tuple[Fact, ...]:
    """Of facts that rest on each other in a circle, the one reached last is left out."""
    chosen: list[Fact] = []
    state: dict[str | Node, bool] = {}

    def visit(subject: str | Node, depth: int) -> None:
        state[subject] = False
        keys = set()
        for fact in about[subject] if first else reversed(about[subject]):
            if fact.kind not in kinds or fact.key in keys or depth > _DEEPEST:
                continue
            if fact.kind == "trait" or all(state.get(each, True) for each in fact.mentions if not _recurs(fact, each)):
                keys.add(fact.key)
                chosen.append(fact)
                needs = (each for each in subjects(fact.mentions) if each in about and fact.kind != "trait")
                for each in sorted(needs, key=str):
                    if each not in state:
                        visit(each, depth + 1)
        state[subject] = True

    known = (each for each in subjects(mentions) if each in about)
    for subject in sorted(known, key=lambda each: (about[each][0].step, str(each))):
        if subject not in state:
            visit(subject, 0)
    return tuple(sorted(chosen, key=lambda fact: (fact.step, fact.origin.place, str(fact.key))))
