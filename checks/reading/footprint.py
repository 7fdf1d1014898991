"""All that the outcome of a link depends on, so that an edit elsewhere leaves it in the cache."""

from __future__ import annotations

from functools import lru_cache
from hashlib import sha256

from checks.language.facts import Fact, mentions, slots, subjects
from checks.language.tree import Node
from checks.reading import NEAR
from checks.reading.links import Link
from checks.reading.roles import is_implication, speaks_of_density
from checks.reading.terms import letter


@lru_cache(maxsize=2048)
def reached(link: Link) -> list[Fact]:
    """The facts, hidden or later ones too, that its chain and the relations before it lead to."""
    link = link.exact or link
    trees = [tree for side in link.parsed.sides for tree in side.readings]
    own, scopes = mentions(*trees), dict.fromkeys((link.scope, link.later))
    definitions = [fact for scope in scopes for fact in scope.bearing(own, ("definition",))]
    named = frozenset().union(*map(slots, trees), *(slots(fact.body) for fact in definitions))
    found = dict.fromkeys(fact for scope in scopes for fact in scope.relations if not named.isdisjoint(fact.mentions))
    mentioned = mentions(*trees, *(step for fact in found for step in (fact.body, *fact.steps)))
    pending = sorted(
        {*subjects(mentioned), *(letter(each) for each in mentioned if isinstance(each, str))}, key=_spelled
    )
    visited = set(pending)
    for subject in pending:
        for fact in (*link.scope.about.get(subject, ()), *link.later.about.get(subject, ())):
            if fact not in found:
                found[fact] = None
                new = sorted(set(subjects(fact.mentions)) - visited, key=_spelled)
                visited.update(new)
                pending += new
    return list(found)


@lru_cache(maxsize=50_000)
def _spelled(subject: str | Node) -> str:
    return subject if isinstance(subject, str) else sha256(repr(subject).encode()).hexdigest()[:24]


def footprint(link: Link) -> str:
    """It changes when the link's text or its scope does, and not when the link only moves."""
    section, facts = link.section, reached(link)
    names = {name for side in link.parsed.sides for tree in side.readings for name in slots(tree)}
    names |= {name for fact in facts for name in fact.mentions | slots(fact.head) if isinstance(name, str)}
    last = link.scope.relations[-1:]
    flags = (
        link.independent,
        link.is_stated,
        link.is_case,
        link.is_criterion,
        link.is_probable,
        link.is_understood,
        link.fault and link.fault.message,
        speaks_of_density(link.sentence.text),
        is_implication(link.sentence.text) and link.parsed.chain.formula.latex,
    )
    parts: list[object] = [
        link.k,
        link.role,
        link.parsed.signs,
        link.parsed.chain.formula.display,
        flags,
        link.imbalance,
    ]
    parts += [(side.text, [_spelled(tree) for tree in side.readings]) for side in link.parsed.sides]
    for fact in facts:
        said = fact.kind, _spelled(fact.head), _spelled(fact.body), fact.text, fact.origin.how, fact.derived, fact.loose
        when: tuple[int, ...] = fact.unit == link.unit, max(-NEAR - 1, min(fact.step - link.step, 1)), fact in last
        when += (link.exact or link).scope.has(fact), link.draws_on(fact)
        parts.append(
            (
                said,
                when,
                fact.general,
                list(map(_spelled, fact.steps)),
                set(fact.labels).isdisjoint(link.sentence.cited),
            )
        )
    types, declared = section.types, section.declared
    for name in sorted(names):
        kind = types.shapes.get(name), sorted(types.traits.get(name, ())), declared.sides.get(name)
        parts.append((name, kind, section.is_stray(name, link.sentence)))
    return sha256(repr((parts, types.wholes)).encode()).hexdigest()
