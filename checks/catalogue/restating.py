"""Finding the labels of a rewritten clause in its new wording: formulas, hypotheses put in words, and properties."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from checks.catalogue.claims import SLOT, Catalogue
from checks.catalogue.clauses import Clause, ClausePart
from checks.catalogue.editions import OwnText, reference
from checks.catalogue.gists import Gist
from checks.catalogue.likeness import similarity
from checks.catalogue.passages import Part
from checks.catalogue.phrases import SIGNS, Phrasing, Stated, Unit, glossary
from checks.catalogue.renaming import Renaming, renamed, renamed_tokens, units
from checks.catalogue.revisions import Revision
from checks.errors import ReadError
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tokens import spelling
from checks.language.tree import MIRRORED, Node, conjuncts, node


def _plain(link: Node) -> list[Node]:
    """As comparisons that point upwards."""
    if link.op == "in" and (interval := link.args[1]).op == "interval":
        sides = ((interval.args[0], link.args[0]), (link.args[0], interval.args[1]))
        ends = zip(interval.text, sides, interval.args, strict=True)
        return [node("le" if bracket in "[]" else "lt", *pair) for bracket, pair, end in ends if end.text != "inf"]
    return [node(MIRRORED[link.op], *link.args[::-1]) if link.op in ("gt", "ge") else link]


@dataclass
class Restatement:
    """`parts` has the formulas of the whole document by label, and is brought up to date.

    `formulas` gets the labels that are now stated in words or in pieces, `properties` those of properties, and
    `explained` the tokens that these account for. `taken` has the formulas that something else accounts for.
    """

    catalogue: Catalogue
    revision: Revision
    parts: dict[str, Part]
    taken: set[Part]
    renaming: Renaming
    formulas: dict[str, str] = field(default_factory=dict)
    properties: dict[str, tuple[str, ...]] = field(default_factory=dict)
    explained: set[ClausePart] = field(default_factory=set)

    def __post_init__(self) -> None:
        if not self._in_place():
            self._match_formulas()
            self._match_hypotheses()
        self._match_properties()

    @property
    def own(self) -> OwnText:
        return reference(self.catalogue)

    @cached_property
    def tokens(self) -> list[ClausePart]:
        return [token for clause in self.revision.new for token in clause.tokens]

    @cached_property
    def phrasings(self) -> list[Phrasing]:
        return [Phrasing(clause, glossary(self.catalogue)) for clause in self.revision.new]

    @cached_property
    def named(self) -> dict[tuple[str, ...], Unit]:
        """The formulas that words of the new clauses can stand for."""
        things = (unit for each in self.phrasings for unit in each.units if not unit.tokens[0].part)
        return {spelling(formula): unit for unit in things for formula in unit.formulas}

    @cached_property
    def framed(self) -> tuple[Gist, Clause] | None:
        """The clause before and after, if only formulas and properties have changed."""
        old, new = self.revision.old, self.revision.new
        return (old[0], new[0]) if len(old) == len(new) == 1 and old[0].frame == new[0].frame else None

    def spelled(self, part: Part) -> tuple[str, ...]:
        return renamed_tokens(part.latex.rstrip(" .,;"), self.renaming)

    def free(self) -> list[ClausePart]:
        """The formulas that nothing accounts for."""
        bound = {*self.parts.values(), *self.taken}
        formulas = ((token, token.part) for token in self.tokens if token.part and token not in self.explained)
        return [token for token, part in formulas if part not in bound and not part.directives]

    def _bind(self, label: str, part: Part) -> None:
        for other in [other for other, each in self.parts.items() if each is part]:
            del self.parts[other]
        self.parts[label] = part

    def _unbind(self, label: str) -> None:
        if any(
            token.part is self.parts.get(label) and token.part and not token.part.directives for token in self.tokens
        ):
            del self.parts[label]

    def _in_place(self) -> bool:
        """In an unchanged frame, each formula is what its position says, unless they have only changed their order."""
        if not self.framed:
            return False
        gist, clause = self.framed
        before = [(offset, text) for offset, text in gist.marks if text[0] in "@$"]
        bound = {part: label for label, part in self.parts.items()}
        after = [
            (t.offset, t.part) for t in clause.tokens if t.part and not (t.part.formula.display and t.part in bound)
        ]
        if [offset for offset, _ in before] != [offset for offset, _ in after]:
            return False
        for (offset, text), (_, part) in zip(before, after, strict=True):
            if text[0] == "@" and not part.directives:
                same = (p for at, p in after if at == offset and self.spelled(p) == self.own.parts[text[1:]].tokens)
                self._bind(text[1:], next(same, part))
        return True

    def _is_hypothesis(self, label: str) -> bool:
        ours = self.own.parts[label]
        return label in self.catalogue.assuming and ours.relation and not ours.formula.display

    def _match_formulas(self) -> None:
        """Unchanged formulas in any order, then changed ones, then those that a name of their own stands for."""
        ours = {label: self.own.parts[label] for label in self.revision.labels if label in self.own.parts}
        for label in ours:
            if label in self.parts and self.spelled(self.parts[label]) != ours[label].tokens:
                self._unbind(label)
        for least in (1, 0.5):
            pairs = [
                (
                    similarity(mine.tokens, self.spelled(part)) + (mine.formula.display and part.formula.display) / 2,
                    label,
                    part,
                )
                for label, mine in ours.items()
                for part in (token.part for token in self.free())
                if part and part.relation == mine.relation and (least < 1 or self.spelled(part) == mine.tokens)
            ]
            for alike, label, part in sorted(pairs, key=lambda pair: -pair[0]):
                unused = label not in self.parts and part not in self.parts.values()
                if unused and alike >= least and (least == 1 or not self._is_hypothesis(label)):
                    self.parts[label] = part
        for label, mine in ours.items():
            if label not in self.parts and (unit := self.named.get(mine.tokens)) and len(unit.formulas) <= 2:
                self.formulas[label] = mine.latex
                self.explained.update(unit.tokens)
        self._match_subjects()

    def _match_subjects(self) -> None:
        """A formula that has the properties of a lost one has taken its place."""
        for gist, label in ((each, slot) for each in self.revision.old for slot in each.slots):
            slot = SLOT.fullmatch(self.catalogue.subjects.get(label, ""))
            if slot and slot[1] in gist.labels and slot[1] not in {*self.parts, *self.formulas}:
                runs = ((phrasing, run) for phrasing in self.phrasings for run in phrasing.clause.runs())
                subjects = [each.subject(run) for each, run in runs if run[0].name in gist.properties(label)]
                tokens = [unit.tokens[0] for unit in subjects if unit and unit.tokens[0] in self.free()]
                if len(tokens) == 1 and tokens[0].part and not tokens[0].part.relation:
                    self.parts[slot[1]] = tokens[0].part

    def links(self, text: str, label: str) -> list[Node]:
        """Those of a formula in the label's scope, or none if it cannot be read there."""
        with suppress(ReadError, KeyError):
            tree = parse(renamed(text, self.renaming), self.catalogue.scopes[label].notation)
            return [part for link in conjuncts(tree) for part in _plain(link)]
        return []

    def _offered(self, labels: list[str]) -> Iterator[Stated]:
        """The relations in formulas that have no label, and in words."""
        known = {spelling(formula) for formulas in self.catalogue.glossary.values() for formula in formulas}
        for token in self.free():
            if token.part and token.part.relation and self.spelled(token.part) not in known:
                yield Stated(token.part.latex, [token])
        wanted = {" ".join(spelling(unit)) for label in labels for unit in units(self.own.parts[label].latex)}
        worded = (stated for phrasing in self.phrasings for stated in phrasing.relations(wanted))
        yield from (
            stated for stated in worded if stated.tokens[0].cue != "then" or stated.tokens[0].kind == "property"
        )

    def _match_hypotheses(self) -> None:
        """Each relation goes to the lost label that has its symbols. One in words may also restate an equation."""
        lost = [label for label in self.revision.labels if label in self.own.parts and label not in self.parts]
        lost = [label for label in lost if label not in self.formulas and self.own.parts[label].relation]
        ours = {label: links for label in lost if (links := self.links(self.own.parts[label].latex, label))}
        symbols = {label: set[str]().union(*(link.free for link in links)) for label, links in ours.items()}
        found: dict[str, list[tuple[Node, Stated]]] = {}

        def home(link: Node, stated: Stated) -> str | None:
            if link.op == "eq" and len(stated.tokens) > 1:
                return next((k for k in ours if ours[k][0].op == "eq" and ours[k][0].args[0] == link.args[0]), None)
            homes = [label for label in ours if self._is_hypothesis(label) and symbols[label] & link.free]
            return min(homes, key=lambda k: (len(link.free - symbols[k]), len(symbols[k])), default=None)

        for stated in list(self._offered(lost)) if ours else ():
            links = self.links(stated.latex, next(iter(ours)))
            homes = [label for link in links if (label := home(link, stated))]
            if len(homes) == len(links):
                for label, link in zip(homes, links, strict=True):
                    found.setdefault(label, []).append((link, stated))
        for label, entries in found.items():
            links, sources = [link for link, _ in entries], {token for _, stated in entries for token in stated.tokens}
            shared = any(sources & {*s.tokens} for other in found if other != label for _, s in found[other])
            self.explained |= sources
            if set(links) == set(ours[label]) or (links[0].op == "eq" and links[0].args[0] == links[0].args[1]):
                self.formulas[label] = self.own.parts[label].latex
            elif len(sources) == 1 and not shared and (part := sources.pop().part):
                self.parts[label] = part
            else:
                notation = self.catalogue.scopes[label].notation
                self.formulas[label] = r"\land ".join(f"({latex(link, notation)})" for link in dict.fromkeys(links))

    def _is_about(self, label: str, unit: Unit) -> bool:
        subject = self.catalogue.subjects.get(label, "")
        if slot := SLOT.fullmatch(subject):
            if unit.tokens[0].part and unit.tokens[0].part is self.parts.get(slot[1]):
                return True
            subject = self.own.reading[slot[1]].latex
        # A formula such as `f:D\to\mathbb R` or `h\in S` is about its first symbol.
        texts = [renamed(text, self.renaming) for text in unit.formulas]
        heads = [units(text)[0] for text in texts if units(text)[1:2] in ([":"], [r"\colon"], [r"\in"], [r"\subset"])]
        heads += [text.partition("_")[0] for text in texts if spelling(text)[1:3] in (("_", "i"), ("_", "1"))]
        return spelling(subject) in map(spelling, [*texts, *heads])

    def _slot_of(
        self, token: ClausePart, subject: Unit | None, slots: dict[str, tuple[str, ...]], fixed: set[str]
    ) -> str:
        if token.compares:
            following = next((each.part for each in self.tokens[self.tokens.index(token) :] if each.part), None)
            sides = (label for label in slots if self.parts.get(self.own.formula_after(label) or "") is following)
            return next((label for label in sides if following and slots[label][0] in MIRRORED), "")
        had = [label for label in slots if token.name in slots[label]]
        about = [
            label for label in slots if subject and slots[label][0] not in MIRRORED and self._is_about(label, subject)
        ]
        noun = subject.tokens[0] if subject and not subject.tokens[0].part else None
        before_noun = noun is not None and self.tokens.index(noun) > self.tokens.index(token)
        if about:
            label = min(about, key=lambda label: label not in had)
            # While the old properties stand elsewhere, a new one before a mere noun describes something else.
            others = {each.name for each in self.tokens if each.kind == "property" and each.offset != token.offset}
            return label if had or not ((before_noun and others & set(slots[label])) or token.name in fixed) else ""
        # In "a class of convex functions" it is not the class that is convex.
        foreign = before_noun or (subject and not noun and subject.tokens[0].part not in self.parts.values())
        named = all(self.catalogue.subjects.get(label, "").startswith(("@", "\\math")) for label in had)
        return had[0] if len(had) == 1 and not (foreign and named) else ""

    def _waiver(self, token: ClausePart) -> ClausePart | None:
        """The words before a property that do without it, as in "not necessarily convex"."""
        before = (each for each in reversed(self.tokens[: self.tokens.index(token)]) if each.content or each.part)
        return next((each if each.sense == "rider:waived" else None for each in before), None)

    def _stands_for(self, part: Part, name: str) -> bool:
        """Whether the glossary gives the formula for words that include the property."""
        entries = self.catalogue.glossary.items()
        return any(
            name.replace("-", " ") in words and self.spelled(part) in map(spelling, texts) for words, texts in entries
        )

    def _match_properties(self) -> None:
        slots = {label: gist.properties(label) for gist in self.revision.old for label in gist.slots}
        offsets = {
            (g.marks[k][0], g.marks[k][1] in MIRRORED): label
            for g in self.revision.old
            for label, ks in g.slots.items()
            for k in ks
        }
        fixed = {
            text
            for gist in self.revision.old
            for k, (_, text) in enumerate(gist.marks)
            if not any(k in slot for slot in gist.slots.values())
        }
        found: dict[str, list[str]] = {label: [] for label in slots}
        for phrasing in self.phrasings:
            for run in phrasing.clause.runs():
                for token in run:
                    label = offsets.get((token.offset, token.compares), "") if self.framed else ""
                    crowded = (
                        sum(
                            any(g.marks[k][0] == token.offset for k in ks)
                            for g in self.revision.old
                            for ks in g.slots.values()
                        )
                        > 1
                    )
                    if not label or crowded:
                        label = self._slot_of(token, phrasing.subject(run), slots, fixed) or label
                    if label and (token.compares or token not in self.explained):
                        waiver = self._waiver(token)
                        self.explained.update(filter(None, (token, waiver)))
                        found[label] += [] if waiver else [token.name]
        for token, label in product(self.free(), slots):
            subject = spelling(self.catalogue.subjects.get(label, ""))
            signs = [
                name
                for name, sign in SIGNS.items()
                if token.part and self.spelled(token.part) == subject + spelling(sign)
            ]
            signs += [name for name in slots[label] if token.part and self._stands_for(token.part, name)]
            found[label] += signs
            self.explained.update([token] if signs else ())
        for label, names in found.items():
            self.properties[label] = slots[label] if set(names) == set(slots[label]) else tuple(dict.fromkeys(names))
