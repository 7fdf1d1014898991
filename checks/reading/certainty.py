"""When a suspect is certain enough to be refuted: the text around it was understood, and it stands on its own."""

from __future__ import annotations

from typing import Any

from checks.language.facts import Fact, mentions, slots
from checks.language.printer import latex
from checks.language.tree import sym
from checks.reading.cases import Suspicion, Worlds
from checks.reading.links import Link
from checks.reading.roles import is_implication
from checks.reading.screen.world import STAND_IN, TABLE
from checks.reading.setting import Guess


def closed(link: Link, evidence: Suspicion, worlds: Worlds) -> dict[str, Any] | None:
    """The link with its hypotheses, as `claim` takes them. They confine a witness to ordinary values."""
    case = evidence.case
    sure = (
        evidence.kind != "misfit"
        and not link.exact
        and link.role == "asserted"
        and link.is_understood
        and not (case.other or link.is_probable)
    )
    if (
        not sure
        or any(len(side.readings) > 1 for side in link.sides)
        or case.relation.args != tuple(s.tree for s in link.sides)
    ):
        return None
    seen, types = worlds.gap(case, worlds.first).seen, case.setting.types
    keys = {each[0] for each in seen if isinstance(each, tuple)}
    guessed = any(isinstance(each, Guess) or (isinstance(each, Fact) and not each.is_stated) for each in seen)
    if (
        guessed
        or not {STAND_IN, TABLE}.isdisjoint(seen)
        or any(name.endswith("()") or name in types.shapes for name in keys)
    ):
        return None
    # The witness has to meet all that was supposed of its symbols, and so all that was supposed of theirs.
    named, given = set(slots(case.relation)), dict[str, None]()
    stated = [fact for facts in link.scope.about.values() for fact in facts] + list(link.scope.relations)
    for _ in stated:
        new = [f for f in stated if f.text not in given and f.kind != "premise" and not named.isdisjoint(slots(f.head))]
        if not new:
            break
        given |= dict.fromkeys(fact.text for fact in new)
        named.update(*(slots(fact.body) for fact in new))
    if "" in given:
        return None
    drawn = [latex(sym(each[0])) for each in seen if isinstance(each, tuple) and len(each) == 1]
    free = [
        name for name in sorted(drawn) if not any(("lower", name) == f.key or ("upper", name) == f.key for f in stated)
    ]
    ordinary = [rf"{name}\in\mathbb Z,\ {name}\ge2" if name in types.wholes else f"{name}>0" for name in free]
    ordinary += [f"{name}<1" for name in free if "chance" in types.traits.get(name, ())]
    return {"statement": link.text, "given": [*given, *ordinary]}


def implication(link: Link) -> str:
    """The whole formula, if it says what follows for any random variables, of which nothing else is supposed."""
    chains = link.section.chains[link.sentence]
    if not is_implication(link.sentence.text) or chains[0].chain.formula is not link.parsed.chain.formula:
        return ""
    trees = [tree for each in chains for tree in each.relations]
    supposed = link.scope.bearing(mentions(*trees), ("definition", "law", "lower", "upper", "trait"))
    known = all(part.op not in ("apply", "density", "opaque", "index") for tree in trees for part in tree.walk())
    of_chance = any(part.op in ("prob", "expect", "var", "cov", "corr") for tree in trees for part in tree.walk())
    return link.parsed.chain.formula.latex if known and of_chance and all(fact.derived for fact in supposed) else ""
