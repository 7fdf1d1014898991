"""Slips in the probability with which a bound is said to hold."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from checks.language.facts import slot
from checks.language.tree import Node, num
from checks.reading.faults import Fault
from checks.reading.relations import Parsed, Side
from checks.reading.scaling import has_generic_constant, is_count
from checks.reading.sections import Section
from checks.reading.sentences import Sentence

_BOUNDS = frozenset({"le", "lt", "lesssim"})
_USUAL = ("t", "u", "x", r"\delta")


def _levels(chance: Node) -> list[str]:
    """The letters in 1 - exp(-t) or 1 - δ that can bring it to 1."""
    if chance.op != "add" or chance.args[0] != num(1):
        return []
    return [name for name in _USUAL if name in chance.free]


def _is_tied(level: str, bound: Parsed, said: Iterable[Parsed]) -> bool:
    """Whether one of the bound's symbols, or a sample size, was chosen with an eye to the level."""
    names = frozenset().union(*(tree.free for tree in bound.relations))
    for tree in (tree for each in said for tree in each.relations if level in tree.free and len(tree.args) == 2):
        subject, other = tree.args
        if subject.text == level and tree.op not in ("ge", "gt", "in") and other.free:
            return True
        if (
            subject.op in ("sym", "index")
            and subject.text != level
            and (is_count(slot(subject)) or subject.free & names)
        ):
            return True
    return False


def _chance(each: Parsed, sentence: Sentence, section: Section) -> Side | None:
    """That of a displayed bound whose sentence goes on "with probability at least"."""
    chains = section.chains[sentence]
    said = re.search(rf"§{chains.index(each)}[\s,]*with probability (?:at least |\S+ than )?\s*§(\d+)", sentence.text)
    if not (said and each.chain.formula.display and each.relations and set(each.signs) <= _BOUNDS):
        return None
    return side if (side := chains[int(said[1])].sides[-1]).readings and each.sides[-1].readings else None


def _kept(chance: Side, sentence: Sentence, section: Section, before: Sequence[Sentence]) -> str:
    """The symbol that the sentence replaces, if the probability has it just as it did in the sentence before."""
    if not (before and (said := re.search(r"[Rr]eplac\w+\s+§(\d+)\s+(?:by|with)\s+§", sentence.text))):
        return ""
    name = sentence.chains[int(said[1])].text().strip()
    earlier = (side.readings for each in section.chains[before[-1]] for side in each.sides)
    return name if name in chance.tree.free and chance.readings in earlier else ""


def misstated_chance(each: Parsed, sentence: Sentence, section: Section) -> Fault | None:
    """A probability that can be brought as near to 1 as we like has to be paid for in the bound."""
    if (chance := _chance(each, sentence, section)) is None:
        return None
    last, before = each.sides[-1], section.sentences[: section.sentences.index(sentence)]
    if name := _kept(chance, sentence, section, before):
        return Fault(chance, 0, f"${name}$ is replaced in this bound, and not in its probability ${chance.written}$")
    said = [chain for other in (*before, sentence) for chain in section.chains[other]]
    for level in () if has_generic_constant(last.tree) else _levels(chance.tree):
        if all(level not in tree.free for tree in each.relations) and not _is_tied(level, each, said):
            return Fault(chance, 0, f"its probability tends to 1 with ${level}$, while it does not rest on ${level}$")
    return None
