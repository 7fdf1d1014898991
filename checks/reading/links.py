"""The walk through a document: each link that it asserts, with the context in force there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from checks.documents.model import Document, Frame
from checks.language.facts import Fact, Origin, slot
from checks.language.scope import Scope
from checks.language.tokens import canonical
from checks.language.tree import Node, sym
from checks.reading.cells import with_cells
from checks.reading.confidence import misstated_chance
from checks.reading.conventions import conventions, index_sets
from checks.reading.faults import faults
from checks.reading.gleaning import Gleaning
from checks.reading.learning import decomposition, defining, is_head, learned
from checks.reading.link import Link
from checks.reading.loose import is_passage, looseness, tightened
from checks.reading.memory import Memory
from checks.reading.relations import EQUALS, LAW_SIGNS, Parsed, subjects
from checks.reading.roles import (
    Role,
    exhibited,
    explains,
    introduces,
    is_antecedent,
    is_general,
    is_implication,
    plugs_in,
    sets_to_zero,
    speaks_of_density,
    speaks_of_independence,
    speaks_of_spectrum,
    supposes,
)
from checks.reading.scaling import imbalances
from checks.reading.sections import Section, read_section
from checks.reading.sentences import Sentence, sentences
from checks.reading.traits import Declared

__all__ = ["Link", "links"]

# Independence is taken to hold for so many sentences after a word of it, or to the end of that theorem's proof.
_INDEPENDENCE = 8


def _is_asserted(each: Parsed, k: int, role: Role) -> bool:
    """Of a chain that is supposed or that defines, what follows the first equation is still asserted."""
    if each.signs[k] in ("define", "demand") or role == "void" or is_passage(each, k):
        return False
    if role in ("asserted", "used"):
        return True
    names = all(side.readings and is_head(side.tree) for side in each.sides[: k + 1])
    equal = set(each.signs[: k + 1]) <= {*EQUALS}
    return k > 0 and (each.signs[0] in EQUALS if role == "defined" else equal and not names)


def _gives_density(each: Parsed, role: Role, sentence: Sentence) -> bool:
    """Whatever its role, it then asserts that its formula is one."""
    called = all(side.readings for side in each.sides[:2]) and each.sides[0].tree.op in ("apply", "density")
    return called and role != "void" and each.signs[0] in EQUALS and speaks_of_density(sentence.text)


def _names(tree: Node) -> bool:
    return tree.op in ("sym", "index") or (tree.op == "apply" and tree.args[0].op == "sym")


def _is_quoted(each: Gleaning) -> bool:
    return each.role == "used" and not each.parsed.chain.formula.display and "eq" not in each.parsed.signs


def _is_exhibited(sentence: Sentence, k: int, scope: Scope) -> bool:
    """Whether it says that a symbol which has just been defined is one such that its k-th formula holds."""
    term = exhibited(sentence.text, k)
    return term is not None and bool(scope.equations(sym(canonical(sentence.chains[term].text()))))


def _roles(sentence: Sentence, section: Section, scope: Scope) -> Iterator[tuple[Parsed, Role]]:
    """Where something is set to zero, the first row of a display is the equation to solve."""
    group = None
    for k, (each, role) in enumerate(zip(section.chains[sentence], sentence.roles, strict=True)):
        formula = each.chain.formula
        simple = len(each.relations) == 1 and each.relations[0].args[0].op in ("sym", "index")
        if not k and is_implication(sentence.text) and not formula.display:
            role = "void"
        elif role == "asserted" and is_antecedent(sentence.text, k) and (simple or is_general(sentence.text)):
            role = "void" if simple else "supposed"
        elif role == "supposed" and formula.display and _is_exhibited(sentence, k, scope):
            role = "asserted"
        elif simple and role == "used" and each.signs == ("eq",) and plugs_in(sentence.text, k):
            role = "defined"
        if role != "void" and any(side.written == "0" for side in each.sides) and sets_to_zero(sentence.text):
            role = "used" if formula.display and formula.group == group else "supposed"
        group = formula.group
        yield each, role


class _Walk:
    def __init__(self, sets: frozenset[str]) -> None:
        self.sets = sets
        self.memory, self.links = Memory(), list[Link]()
        self.written = list[Link]()
        self.units: dict[Frame | None, list[Link]] = {}
        self.independent: tuple[int, Frame | None] = -_INDEPENDENCE, None

    def _words(self, sentence: Sentence, section: Section) -> None:
        """What the sentence says in words holds for all of its formulas."""
        memory = self.memory
        for k, chain in enumerate(sentence.chains):
            if (not chain.signs or chain.signs[0] in ("in", *LAW_SIGNS)) and introduces(sentence.text, k):
                memory.forget({slot(each) for each in subjects(chain, section.usage)})
        memory.recall(sentence.cited)
        if sentence.labels and supposes(sentence.text):
            memory.borrow(sentence.labels)
        for text, tree in section.words[sentence]:
            found = [*learned(tree, lambda _: True, supposed=True)]
            found += defining(*tree.args) if tree.op == "eq" and is_head(tree.args[0]) else ()
            origin = Origin(place=sentence.chains[0].place(0))
            memory.describe([Fact(*each, text, origin, unit=memory.unit, step=memory.step) for each in found])
        for each in section.chains[sentence] if speaks_of_spectrum(sentence.text) else ():
            found = [learned for tree in each.relations if tree.op == "eq" for learned in decomposition(tree)]
            said = each.chain.text(), Origin(place=each.chain.place(0))
            memory.describe([Fact(*fact, *said, unit=memory.unit, step=memory.step) for fact in found])
        if speaks_of_independence(
            " ".join([sentence.text, *(sign for each in sentence.chains for sign in each.signs)])
        ):
            self.independent = memory.step, sentence.unit and memory.unit

    def _chain(self, gleaning: Gleaning, sentence: Sentence, section: Section, ahead: list[Fact]) -> Iterator[Link]:
        """`ahead` is what the sentence goes on to suppose or define."""
        each, role, memory = gleaning.parsed, gleaning.role, self.memory
        since, unit = self.independent
        independent = memory.step - since < _INDEPENDENCE or (unit is not None and unit == memory.unit)
        scope = memory.scope.knowing(ahead) if ahead else memory.scope
        fault = next(faults(each, sentence.text), None)
        for k in range(len(each.signs)):
            faulty = fault if fault and k == max(each.sides.index(fault.side) - 1, 0) else None
            asserted = bool(faulty) or _is_asserted(each, k, role) or (not k and _gives_density(each, role, sentence))
            own = scope.knowing(gleaning.equations(k)) if k > 1 and asserted else scope
            link = Link(each, k, role, sentence, section, own, own, memory.unit, memory.step, independent, faulty)
            self.written += [link] * (role != "void" and all(side.readings for side in link.sides))
            if asserted and not faulty and (kind := looseness(each, k)) and (tight := tightened(each)):
                link.exact = replace(link, parsed=tight, scope=own.loosened(), looseness=kind)
            yield from [link] * (asserted or link.is_criterion)
            if k == len(each.signs) - 1 and role != "void" and (slip := misstated_chance(each, sentence, section)):
                yield replace(link, fault=slip, exact=None)

    def weigh(self) -> None:
        """Of relations that are supposed, only one that is out of balance becomes a link. A definition sets a scale."""
        trees = [link.relation for link in self.written]
        wanted = {k for k, tree in enumerate(trees) if tree.op != "eq" or self.written[k].k or not _names(tree.args[0])}
        wanted -= {k for k, tree in enumerate(trees) if tree.op == "sim"}
        asserted = set(self.links)
        for k, found in imbalances(trees, wanted).items():
            link = self.written[k]
            link.imbalance = replace(found, peer=self.written[found.peer].place.line)
            if link not in asserted:
                self.links.insert(sum(each.step <= link.step for each in self.links), link)

    def _sentence(self, sentence: Sentence, section: Section, following: Sentence | None) -> None:
        self._words(sentence, section)
        general = is_general(sentence.text) or (sentence.unit is not None and sentence.unit.kind != "proof")
        own = [
            Gleaning(each, role, self.memory, general) for each, role in _roles(sentence, section, self.memory.scope)
        ]
        after = _roles(following, section, self.memory.scope) if following and explains(following.text) else ()
        every = [*own, *(Gleaning(each, role, self.memory, False) for each, role in after)]
        given = [each.facts() if each.role in ("supposed", "defined") else [] for each in every]
        # "Where we use $a\ge1$" gives a reason for the display before it.
        quoted = [replace(each, role="supposed").facts() if _is_quoted(each) else [] for each in every]
        for k, each in enumerate(own):
            if all(each.parsed.chain.formula.place != other.place for other in sentence.commented):
                ahead = [fact for facts in (*given[k + 1 :], *quoted[k + 1 :]) for fact in facts]
                found = list(self._chain(each, sentence, section, ahead))
                self.links += found
                self.units.setdefault(self.memory.unit, []).extend(found)
            self.memory.learn(given[k] or each.facts(), sentence, each.role)

    def _finish(self) -> None:
        """The links of a theorem and its proof, or of a section, learn what was said after them."""
        for link in self.units.get(self.memory.unit, ()):
            link.later = self.memory.scope
            if link.exact:
                link.exact.later = link.later.loosened()

    def section(self, section: Section) -> None:
        memory, places = self.memory, [each.chains[0].place(0) for each in section.sentences if each.chains]
        usual = conventions(section.trees, section.types, section.prose, self.sets) if places else ()
        memory.open_section(Fact(*found, text, Origin("guessed", places[0]), step=-1) for found, text in usual)
        for sentence, following in zip(section.sentences, [*section.sentences[1:], None], strict=True):
            if sentence.unit != memory.frame:
                self._finish()
            memory.advance(sentence)
            before = memory.scope
            self._sentence(sentence, section, following)
            memory.scope = before if sentence.aside else memory.scope
        self._finish()


def links(document: Document) -> list[Link]:
    every = list(with_cells(list(sentences(document))))
    walk = _Walk(index_sets(" ".join(chain.text() for sentence in every for chain in sentence.chains)))
    declared, aliases = Declared(), list[str]()
    for _, group in groupby(every, lambda sentence: sentence.section):
        found = list(group)
        aliases += [alias for sentence in found for alias in sentence.aliases]
        section = read_section(found, declared, aliases)
        walk.section(section)
        declared = section.declared
    walk.weigh()
    return walk.links
