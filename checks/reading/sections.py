"""The sentences under one heading, with their formulas read and their symbols typed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from checks.language.facts import slots
from checks.language.notation import Type, function
from checks.language.tree import Node
from checks.reading import NEAR
from checks.reading.descriptions import descriptions
from checks.reading.learning import declare
from checks.reading.relations import EQUALS, Parsed, parsed, worded
from checks.reading.roles import is_plain, speaks_of_spectrum, supposes
from checks.reading.sentences import Sentence
from checks.reading.setting import Types
from checks.reading.terms import CALLS, Usage, letter
from checks.reading.traits import Declared, infer_types


@dataclass(eq=False)
class Section:
    """The sentences under one heading, which use their letters in one way."""

    sentences: list[Sentence]
    usage: Usage
    declared: Declared
    chains: dict[Sentence, list[Parsed]] = field(default_factory=dict)
    words: dict[Sentence, list[tuple[str, Node]]] = field(default_factory=dict)

    @cached_property
    def prose(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences).lower()

    @cached_property
    def trees(self) -> list[Node]:
        chains = [each for found in self.chains.values() for each in found]
        alone = [side.tree for each in chains if not each.relations for side in each.sides if side.readings]
        return [*(tree for each in chains for tree in each.relations), *alone]

    @cached_property
    def _uses(self) -> dict[str, list[int]]:
        """For each side that has a letter, the number of its sentence. The parameters of a function do not count."""
        uses = defaultdict(list)
        for k, each in ((k, each) for k, sentence in enumerate(self.sentences) for each in self.chains[sentence]):
            trees = [side.tree for side in each.sides if side.readings]
            called = trees and trees[0].op in CALLS and {*each.signs[:1]} <= {*EQUALS}
            formal = {arg.text for arg in trees[0].args} if called else set()
            for name in (name for tree in trees for name in set(map(letter, tree.free - formal))):
                uses[name].append(k)
        return uses

    def is_stray(self, name: str, sentence: Sentence) -> bool:
        """Whether its letter stands in one side of this sentence, and nowhere else near it."""
        here = self.sentences.index(sentence)
        return [k for k in self._uses.get(letter(name), ()) if abs(k - here) <= NEAR] == [here]

    @cached_property
    def _unread(self) -> dict[Sentence, frozenset[str] | None]:
        """The symbols of each sentence that was not read in full. None for one that may be about any of them."""
        found: dict[Sentence, frozenset[str] | None] = {}
        for sentence in self.sentences:
            sides = [side for each in self.chains[sentence] for side in each.sides]
            if not is_plain(
                sentence.text, [said.words for said in descriptions(sentence) if not said.description.unknown]
            ):
                named = frozenset().union(*(slots(side.tree) for side in sides if side.readings))
                found[sentence] = None if supposes(sentence.text) and not named else named
            if any(side.trouble for side in sides):
                found[sentence] = None
        return found

    def says_nothing_more(self, sentence: Sentence, names: frozenset[str]) -> bool:
        about = self._unread.get(sentence, frozenset())
        return not names or (about is not None and about.isdisjoint(names))

    @cached_property
    def types(self) -> Types:
        return infer_types(self.trees, self.declared)


def _notation(declared: Declared) -> dict[str, Type]:
    kinds = {"function": function(), "density": Type("density")}
    return {
        name: kinds[trait] for name, traits in declared.traits.items() for trait in sorted(traits & kinds.keys())[:1]
    }


def read_section(group: list[Sentence], inherited: Declared, aliases: Sequence[str]) -> Section:
    """Words may declare a function, which changes how terms are read. So they are read first."""
    texts = [chain.text() for sentence in group for chain in sentence.chains]
    declared, usage = inherited.copy(), Usage(texts, {}, aliases)
    words = {each: [(said.text, tree) for said in descriptions(each) for tree in worded(said, usage)] for each in group}
    for _, tree in (pair for found in words.values() for pair in found):
        declare(tree, declared)
    section = Section(group, Usage(texts, _notation(declared), aliases), declared, words=words)
    section.usage.entropy, section.usage.spectral = "entropy" in section.prose, speaks_of_spectrum(section.prose)
    if re.search(r"densit|probability mass|likelihood|entropy|marginal", section.prose):
        for name in ("p", "q"):
            declared.add(name, "density")
    for sentence in group:
        section.chains[sentence] = [parsed(chain, section.usage) for chain in sentence.chains]
        for each, role in zip(section.chains[sentence], sentence.roles, strict=True):
            for tree in each.relations if role != "void" else ():
                declare(tree, declared)
    return section
