"""The walk through a document: each link that it asserts, with the context in force there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, product

from checks.documents.model import Document, Frame, Place
from checks.language.notation import Type, function
from checks.language.tree import Node, node, num
from checks.reading.context import EQUATIONS, Context
from checks.reading.conventions import conventions
from checks.reading.descriptions import descriptions
from checks.reading.facts import Fact, Types, slot, slots
from checks.reading.faults import Fault, faults
from checks.reading.learning import Learned, declare, defining, is_head, learned
from checks.reading.relations import LAW_SIGNS, Parsed, Side, parsed, relation, subjects, worded
from checks.reading.roles import Role, is_case, is_plain, is_probable, sets_to_zero, supposes
from checks.reading.sentences import Sentence, sentences
from checks.reading.terms import Usage, letter
from checks.reading.traits import Declared, infer_types

EQUALS = ("eq", "define", "demand")
_LASTING = re.compile(r"\b(?:let|suppos|assum|fix|consider|throughout)", re.IGNORECASE)
_AFRESH = re.compile(r"\b(?:let|any|every|all|arbitrary|fix|given)\s+(?:[a-z-]+\s+){0,3}$", re.IGNORECASE)
_INDEPENDENT = re.compile(r"independen|\bi\.?i\.?d|\bind\b|uncorrelated", re.IGNORECASE)
_EXPLAINS = re.compile(r"\s*(?:where|here|with|in which)\b", re.IGNORECASE)


@dataclass(eq=False)
class Section:
    """The sentences under one heading, which use their letters in one way."""

    sentences: list[Sentence]
    usage: Usage
    declared: Declared
    chains: dict[Sentence, list[Parsed]] = field(default_factory=dict)
    words: dict[Sentence, list[Node]] = field(default_factory=dict)

    @cached_property
    def prose(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences).lower()

    @cached_property
    def trees(self) -> list[Node]:
        chains = [each for found in self.chains.values() for each in found]
        alone = [side.tree for each in chains if not each.relations for side in each.sides if side.readings]
        return [*(tree for each in chains for tree in each.relations), *alone]

    @cached_property
    def once(self) -> set[str]:
        """The letters that stand in one side only, of which the text says nothing."""
        sides = (side for found in self.chains.values() for each in found for side in each.sides if side.readings)
        return {
            name
            for name, count in Counter(name for side in sides for name in set(map(letter, side.tree.free))).items()
            if count == 1
        }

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


@dataclass(eq=False)
class Link:
    """The relation between the sides k and k + 1 of a chain.

    `later` also has what is said after it in its theorem and proof. `unit` is that theorem, or else the section.
    It is `independent` if the text has lately spoken of independence. One with a `fault` stands for a chain that is
    ill-formed, asserted or not.
    """

    parsed: Parsed
    k: int
    role: Role
    sentence: Sentence
    section: Section
    context: Context
    later: Context
    unit: Frame | None
    step: int
    independent: bool
    fault: Fault | None = None

    @property
    def sign(self) -> str:
        return self.parsed.signs[self.k]

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.parsed.sides[self.k], self.parsed.sides[self.k + 1]

    @cached_property
    def compared(self) -> tuple[str, list[Node], list[Node]]:
        """The link as an equation or an inequality between readings, if it can be put so. Otherwise its own sign."""
        left, right = (list(side.readings) for side in self.sides)
        if self.sign in LAW_SIGNS and right[0].op == "law":
            return "eq", [tree if tree.op == "law" else node("moments", tree) for tree in left], right
        if self.sign in ("succeq", "preceq"):
            least = [
                node(
                    "eigenvalue",
                    node("add", *((a, node("neg", b)) if self.sign == "succeq" else (b, node("neg", a)))),
                    text="min",
                )
                for a, b in product(left, right)
            ]
            return "ge", least, [num(0)]
        heads = [side.tree for side in self.parsed.sides[:1] if side.readings and side.tree.op in ("density", "apply")]
        if self.sign == "propto" and heads:
            groups = [group.args for group in heads[0].args[1:3]] if heads[0].op == "density" else [heads[0].args[1:]]
            # A likelihood is proportional as a function of what is given.
            likelihood = (
                len(groups) > 1
                and bool(groups[1])
                and re.search(r"likelihood", self.sentence.text)
                and not re.search(r"posterior", self.sentence.text)
            )
            variables = groups[bool(likelihood)]
            return "eq", *([node("proportion", tree, *variables) for tree in side] for side in (left, right))  # type: ignore[return-value]
        return self.sign, left, right

    @property
    def text(self) -> str:
        chain = self.parsed.chain
        return (self.sides[0].written if chain.after and not self.k else "") + chain.text(self.k, self.k + 1)

    @property
    def place(self) -> Place:
        """That of its sign, which begins its row."""
        chain = self.parsed.chain
        between = chain.formula.latex[chain.spans[self.k][1] : chain.spans[self.k + 1][0]]
        return chain.formula.locate(chain.spans[self.k + 1][0] - len(between.lstrip()))

    @property
    def labels(self) -> list[str]:
        """Those that its sentence, or a reason beside one of its rows, refers to."""
        reasons = self.parsed.chain.formula.reasons
        return [*self.sentence.labels, *(label for reason in reasons for label in reason.references)]

    @property
    def title(self) -> str:
        return self.sentence.block.title

    @property
    def is_stated(self) -> bool:
        """Whether it is a theorem's conclusion, which its proof may not use."""
        return bool(self.sentence.unit) and self.sentence.unit.kind == "theorem" and self.role == "asserted"  # type: ignore[union-attr]

    def with_side(self, k: int, tree: Node) -> Link:
        """As it would be with another tree for its left (0) or right (1) side, as an audit asks."""
        sides = list(self.parsed.sides)
        sides[self.k + k] = replace(self.sides[k], readings=(tree,))
        return replace(self, parsed=replace(self.parsed, sides=tuple(sides)))

    @property
    def is_case(self) -> bool:
        return is_case(self.sentence.text)

    @cached_property
    def is_understood(self) -> bool:
        """Whether every sentence of its section that supposes anything, or speaks of its symbols, was read in full."""
        named = frozenset().union(*(slots(tree) for side in self.sides for tree in side.readings))
        return all(self.section.says_nothing_more(each, named) for each in self.section.sentences)

    @property
    def is_probable(self) -> bool:
        return is_probable(self.sentence.text)


def _notation(declared: Declared) -> dict[str, Type]:
    kinds = {"function": function(), "density": Type("density")}
    return {
        name: kinds[trait] for name, traits in declared.traits.items() for trait in sorted(traits & kinds.keys())[:1]
    }


def _section(group: list[Sentence], inherited: Declared, aliases: Sequence[str]) -> Section:
    """Words may declare a function, which changes how terms are read. So they are read first."""
    texts = [chain.text() for sentence in group for chain in sentence.chains]
    declared, usage = inherited.copy(), Usage(texts, {}, aliases)
    words = {each: [tree for said in descriptions(each) for tree in worded(said, usage)] for each in group}
    for tree in (tree for found in words.values() for tree in found):
        declare(tree, declared)
    section = Section(group, Usage(texts, _notation(declared), aliases), declared, words=words)
    section.usage.entropy = "entropy" in section.prose
    if re.search(r"densit|probability mass|likelihood|entropy|marginal", section.prose):
        for name in ("p", "q"):
            declared.add(name, "density")
    for sentence in group:
        section.chains[sentence] = [parsed(chain, section.usage) for chain in sentence.chains]
        for each, role in zip(section.chains[sentence], sentence.roles, strict=True):
            for tree in each.relations if role != "void" else ():
                declare(tree, declared)
    return section


def _is_asserted(each: Parsed, k: int, role: Role) -> bool:
    """Of a chain that is supposed or that defines, what follows the first equation is still asserted."""
    if each.signs[k] in ("define", "demand") or role == "void":
        return False
    if role in ("asserted", "used"):
        return True
    return (k > 0 and each.signs[0] in EQUALS and role == "defined") or (
        k > 0
        and set(each.signs[: k + 1]) <= {*EQUALS}
        and not all(s.readings and is_head(s.tree) for s in each.sides[: k + 1])
    )


class _Walk:
    def __init__(self) -> None:
        self.context, self.links = Context(), list[Link]()
        self.step = 0
        self.frame: Frame | None = None
        self.outer = self.context
        self.unit: Frame | None = None
        self.theorems: dict[Frame, Context] = {}
        self.units: dict[Frame | None, list[Link]] = {}
        self.independent: tuple[int, Frame | None] = -100, None
        self.passing: dict[Fact, int] = {}
        self.stated: dict[Frame | None, list[Fact]] = {}

    def _fact(
        self, found: Learned, text: str, place: Place, *, derived: bool = False, labels: tuple[str, ...] = ()
    ) -> Fact:
        return Fact(*found, text, place, unit=self.unit, step=self.step, derived=derived, labels=labels)

    def _enter(self, sentence: Sentence) -> None:
        """What a theorem or an example supposes ends with it and its proof. Its new definitions stay."""
        frame = sentence.unit
        if frame != self.frame:
            if self.frame and self.frame.kind == "theorem":
                self.theorems[self.frame] = self.context
            if self.frame:
                self._finish()
                lasting = self.context.keeping(lambda fact: fact.kind in (*EQUATIONS, "law") and _outlasts(fact))
                lasting = lasting.knowing(fact for fact in self.stated.get(self.unit, ()) if fact.kind in EQUATIONS)
                open_ = self.frame.kind in ("definition", "assumption") or not self.frame.delimited
                self.context = self.context if open_ and self.frame.kind != "theorem" else lasting.under(self.outer)
            self.outer, self.frame = self.context, frame
            if frame and frame.proves in self.theorems:
                own = self.outer.keeping(lambda fact: fact.unit != frame.proves)
                self.context = own.under(self.theorems[frame.proves])
        self.unit = (frame.proves or frame) if frame else sentence.section

    def _finish(self) -> None:
        """The links of a theorem and of its proof learn what was said after them."""
        for link in self.units.get(self.unit, ()) if self.frame else ():
            link.later = self.context

    def _equations(self, each: Parsed, role: Role, before: int | None = None) -> Iterator[Fact]:
        """Each head in a run of equal sides takes its value from the others."""
        runs, sides = [[0]], each.sides[:before]
        for k, sign in enumerate(each.signs[: len(sides) - 1]):
            runs[-1:] = [[*runs[-1], k + 1]] if sign in EQUALS else [runs[-1], [k + 1]]
        for k, sign in enumerate(each.signs[: len(sides) - 1]):
            if sign in LAW_SIGNS and sides[k].readings and sides[k + 1].readings and sides[k + 1].tree.op == "law":
                text = rf"{sides[0].written}\sim {sides[k + 1].written}"
                for subject in dict.fromkeys(
                    side.tree for side in sides[: k + 1] if side.readings and side.tree.op != "law"
                ):
                    found: Learned = "value", node("moments", subject), sides[k + 1].tree
                    yield self._fact(found, text, sides[k + 1].place(), derived=role == "asserted")
        for run in ([sides[k] for k in run if sides[k].readings] for run in runs):
            heads = [side for side in run if is_head(side.tree)]
            fresh = [side for side in heads[1:] if side.tree.op == "sym" and not self.context.equations(side.tree)]
            if fresh and (not is_head(run[0].tree) or self.context.equations(run[0].tree)):
                heads = fresh[-1:]
            elif len(run) > 1 and len(heads) == len(run):
                heads = heads[:-1]
            for head in heads:
                for body in (side for side in run if side not in heads or run.index(side) > run.index(head)):
                    text = f"{head.written.strip()}={body.written.strip()}"
                    if head.tree != body.tree and (
                        head is run[0] or head.tree.op != "sym" or head in fresh or len(run) == 2
                    ):
                        yield from (
                            self._fact(found, text, body.place(), derived=role in ("asserted", "used"))
                            for found in defining(head.tree, body.tree)
                        )

    def _facts(self, each: Parsed, role: Role) -> list[Fact]:
        if role == "void":
            return []
        facts, supposed = list(self._equations(each, role)), role in ("supposed", "defined")
        trees = list(each.relations)
        if len(trees) == len(each.signs) > 1 and not supposed:
            orders = {sign[0] for sign in each.signs if sign not in EQUALS}
            if set(each.signs) <= {*EQUALS, "le", "lt", "ge", "gt"} and len(orders) < 2:
                trees = [relation(orders.pop() + "e" if orders else "eq", each.sides[0].tree, each.sides[-1].tree)]
        for tree in trees:
            if tree.op == "eq" and not each.signs and is_head(tree.args[0]):
                facts += [self._fact(found, each.chain.text(), each.sides[0].place()) for found in defining(*tree.args)]
            if tree.op == "sim" and each.signs[:1] == ("eq",):
                continue
            found = learned(tree, lambda head: not self.context.equations(head), supposed=supposed or _is_bound(tree))
            facts += [
                self._fact(
                    one,
                    each.chain.text(),
                    each.sides[-1].place(),
                    derived=not supposed,
                    labels=each.chain.formula.labels,
                )
                for one in found
            ]
        return facts

    def _forget(self, sentence: Sentence, section: Section) -> None:
        """A symbol that is introduced afresh loses its definition."""
        for k, chain in enumerate(sentence.chains):
            introduces = not chain.signs or chain.signs[0] in ("in", *LAW_SIGNS)
            if introduces and _AFRESH.search(sentence.text[: sentence.text.index(f"§{k} ")]):
                names = {slot(each) for each in subjects(chain, section.usage)}
                if any(name in self.context.about for name in names):
                    self.context = self.context.keeping(lambda fact: slot(fact.head) not in names)  # noqa: B023

    def sentence(self, sentence: Sentence, section: Section, following: Sentence | None) -> None:
        self._enter(sentence)
        self.step += 1
        if expired := {fact for fact, last in self.passing.items() if last < self.step}:
            self.context = self.context.keeping(lambda fact: fact not in expired)
            self.passing = {fact: last for fact, last in self.passing.items() if fact not in expired}
        self._forget(sentence, section)
        for frame, context in self.theorems.items() if sentence.labels and supposes(sentence.text) else ():
            if not set(frame.labels).isdisjoint(sentence.labels):  # "with f as in Theorem 2"
                taken = [
                    fact
                    for facts in context.about.values()
                    for fact in facts
                    if fact.unit == frame and not fact.derived
                ]
                self.context = self.context.knowing(replace(fact, unit=self.unit, step=self.step) for fact in taken)
        place = sentence.chains[0].place(0) if sentence.chains else None
        for tree in section.words[sentence]:
            found = [*learned(tree, lambda _: True, supposed=True)]
            found += defining(*tree.args) if tree.op == "eq" and is_head(tree.args[0]) else ()
            self.context = self.context.knowing(self._fact(each, "", place) for each in found if place)
        pairs = list(zip(section.chains[sentence], sentence.roles, strict=True))
        trailing = list(pairs)
        if following and _EXPLAINS.match(following.text):
            trailing += zip(section.chains[following], following.roles, strict=True)
        if _INDEPENDENT.search(" ".join([sentence.text, *(sign for each in sentence.chains for sign in each.signs)])):
            self.independent = self.step, sentence.unit and self.unit
        independent = self.step - self.independent[0] < 8 or self.independent[1] == self.unit
        ahead = {each: self._facts(each, role) for each, role in trailing if role in ("supposed", "defined")}
        for position, (each, role) in enumerate(pairs):
            after = [fact for other, _ in trailing[position + 1 :] for fact in ahead.get(other, ())]
            context = self.context.knowing(after) if after else self.context
            commented = any(each.chain.formula.place == other.place for other in sentence.commented)
            if sets_to_zero(sentence.text) and "0" in (side.written for side in each.sides) and role != "void":
                role = (
                    "used"
                    if pairs[position - 1 : position]
                    and pairs[position - 1][0].chain.formula.group == each.chain.formula.group
                    and each.chain.formula.display
                    else "supposed"
                )
            fault = None if commented else next(faults(each), None)
            if fault:
                k = max(each.sides.index(fault.side) - 1, 0)
                self.links.append(
                    Link(each, k, role, sentence, section, context, context, self.unit, self.step, False, fault)
                )
            for k in (k for k in range(len(each.signs)) if _is_asserted(each, k, role) and not commented):
                if fault and k == max(each.sides.index(fault.side) - 1, 0):
                    continue
                own = context.knowing(self._equations(each, role, k)) if k > 1 else context
                self.links.append(Link(each, k, role, sentence, section, own, own, self.unit, self.step, independent))
                self.units.setdefault(self.unit, []).append(self.links[-1])
            self._learn(ahead[each] if each in ahead else self._facts(each, role), sentence, role)

    def _learn(self, facts: Sequence[Fact], sentence: Sentence, role: Role) -> None:
        frame = sentence.unit
        if frame and frame.kind == "theorem" and role == "asserted":
            self.stated.setdefault(frame, []).extend(facts)
            self.context = self.context.knowing(replace(fact, kind="claim") for fact in facts if fact.kind in EQUATIONS)
            facts = [fact for fact in facts if fact.kind not in (*EQUATIONS, "premise", "mean", "variance")]
        self.context = self.context.knowing(facts)
        special = [
            fact for fact in facts if fact.kind in EQUATIONS and not fact.body.free and fact.head.op in ("sym", "pow")
        ]
        self.passing |= dict.fromkeys(special, self.step + 8)
        if role == "supposed" and not _LASTING.search(sentence.text) and not (frame and frame.kind == "theorem"):
            brief = [fact for fact in facts if fact.kind != "definition" or not fact.body.free]
            self.passing |= dict.fromkeys(brief, self.step + (3 if is_case(sentence.text) else 6))

    def section(self, section: Section) -> None:
        """Definitions and laws outlast a heading. Bounds do if they are signs, and numbers given to symbols do not."""
        self.context = self.context.keeping(_outlasts)
        first = next((each.chains[0].place(0) for each in section.sentences if each.chains), None)
        usual = [
            Fact(*found, text, first, "guessed", step=-1)
            for found, text in conventions(section.trees, section.types, section.prose)
            if first
        ]
        self.context = Context().knowing(usual).under(self.context.keeping(lambda fact: fact.origin != "guessed"))
        count = len(self.links)
        for sentence, following in zip(section.sentences, [*section.sentences[1:], None], strict=True):
            self.sentence(sentence, section, following)
        self._finish()
        for link in self.links[count:]:
            if link.later is link.context:
                link.later = self.context


def _outlasts(fact: Fact) -> bool:
    if fact.kind in ("lower", "upper"):
        return fact.kind == "lower" and fact.body == num(0)
    return fact.kind in (*EQUATIONS, "law", "mean", "variance") and bool(fact.body.free)


def _is_bound(tree: Node) -> bool:
    """A bound such as `t>0` says where we are, whatever the words around it."""
    return tree.op != "eq" and len(slots(tree)) == 1 and all(len(list(side.walk())) <= 2 for side in tree.args)


def links(document: Document) -> list[Link]:
    walk, declared, aliases = _Walk(), Declared(), list[str]()
    for _, group in groupby(sentences(document), lambda sentence: sentence.section):
        found = list(group)
        aliases += [alias for sentence in found for alias in sentence.aliases]
        section = _section(found, declared, aliases)
        walk.section(section)
        declared = section.declared
    return walk.links
