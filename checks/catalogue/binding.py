"""Binding a document to a catalogue: what it has at each label, and whether its sentences still say the same."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from checks.catalogue.alignment import align
from checks.catalogue.claims import Catalogue, Claim
from checks.catalogue.editions import Mark, Reference, fingerprint, reference
from checks.catalogue.passages import Part, Passage, Word, read_passage
from checks.catalogue.reading import Quote
from checks.catalogue.renaming import Renaming, infer_renamings, renamed, renamed_tokens
from checks.documents.model import Document, Place
from checks.language.tokens import spelling

# How many words from a formula its vicinity reaches. Paragraphs alone would not do: plain text may have none.
_REACH = 120


@dataclass
class Binding:
    """`stated` lists the claims whose unstated assumption the document has added, in the formulas `additions`."""

    catalogue: Catalogue
    passage: Passage
    parts: dict[str, Part]
    renamings: dict[str, Renaming]
    stated: set[str] = field(default_factory=set)
    additions: set[Part] = field(default_factory=set)

    @property
    def own(self) -> Reference:
        return reference(self.catalogue)

    @property
    def applies(self) -> bool:
        return 3 * len(self.parts) >= len(self.own.parts) and bool(self.parts)

    def directed(self, verb: str) -> set[str]:
        return {
            name
            for each in self.passage.directives
            if each.verb == verb
            for name in each.argument.replace(",", " ").split()
        }

    def vicinity(self, *labels: str) -> set[int]:
        """The positions of the items around the formulas of these labels' sections, a paragraph away at most."""
        items, found = self.passage.items, set[int]()
        for section in self.own.sections:
            for part in (
                (self.parts[label] for label in section if label in self.parts) if {*labels} & {*section} else ()
            ):
                window = range(max(0, part.position - _REACH), min(len(items), part.position + _REACH))
                found.update(k for k in window if abs(items[k].paragraph - part.paragraph) <= 1)
        return found

    def nearest(self, label: str) -> Place | None:
        """Where the label would be: at the last formula before it that the document has."""
        earlier = takewhile(lambda other: other != label, self.own.reading)
        return next((self.parts[other].place for other in reversed(list(earlier)) if other in self.parts), None)

    def unchanged(self, label: str) -> bool:
        return renamed_tokens(self.parts[label].latex, self.renamings.get(label, ())) == self.own.parts[label].tokens

    def _note_additions(self, claim: Claim) -> None:
        """See whether the text now states what the claim needs, and keep those words out of the fingerprints."""
        assert claim.unstated is not None
        innermost = claim.context.lineage()[-2:]
        own = (label for label in claim.labels if self.catalogue.scopes.get(label) in innermost)
        near = self.vicinity(claim.label, *claim.unstated.near, *own)
        signs = [" ".join(["", *spelling(sign), ""]) for sign in claim.unstated.formulas]
        for part in self.passage.parts:
            if (
                part.position in near
                and part not in self.parts.values()
                and any(sign in " ".join(["", *part.tokens, ""]) for sign in signs)
            ):
                self.stated.add(claim.id)
                self.additions.add(part)
        words = [
            (k, item) for k, item in enumerate(self.passage.items) if isinstance(item, Word) and item.text and k in near
        ]
        text = " ".join(word.text for _, word in words)
        for match in re.finditer(claim.unstated.words, text, re.IGNORECASE) if claim.unstated.words else ():
            self.stated.add(claim.id)
            first = text.count(" ", 0, match.start())
            for k, word in words[first : first + match[0].count(" ") + 1]:
                self.passage.items[k] = replace(word, kind="label")

    def _print(self, clause: range, renaming: Renaming) -> tuple[str, dict[str, list[str]]]:
        return fingerprint(
            self.passage,
            clause,
            lambda part: "" if part in self._masked else " ".join(renamed_tokens(part.latex, renaming)),
        )

    @cached_property
    def _masked(self) -> set[Part]:
        return {*self.parts.values(), *self.additions}

    @cached_property
    def _clauses(self) -> dict[str, list[tuple[range, dict[str, list[str]]]]]:
        """The clauses by fingerprint, under each renaming that is in force somewhere."""
        index: dict[str, list[tuple[range, dict[str, list[str]]]]] = {}
        for renaming in {(), *self.renamings.values()}:
            for clause in self.passage.clauses():
                text, runs = self._print(clause, renaming)
                index.setdefault(text, []).append((clause, runs))
        return index

    def _placed(self, clause: range) -> Word | Part | None:
        items = self.passage.items[clause.start : clause.stop]
        return next((item for item in items if isinstance(item, Part) or item.place), None)

    def _sentences(self, label: str) -> Iterator[tuple[Place | None, tuple[str, ...]]]:
        """Where the label's sentence stands in a wording that we know, and the properties in the label's slot there."""
        marks: list[Mark] = [edition[label] for edition in self.own.editions]
        part = self.parts.get(label)
        near = set[int]() if part else self.vicinity(label)
        candidates = [(mark, *entry) for mark in marks for entry in self._clauses.get(mark["clause"], ())]
        placed = [(first, *entry) for entry in candidates if (first := self._placed(entry[1]))]
        for first, mark, clause, runs in sorted(placed, key=lambda entry: (near.isdisjoint(entry[2]), entry[2].start)):
            slots = {key for key, run in mark["runs"].items() if run[0] == "@"}
            same = all(runs.get(key) == mark["runs"].get(key) for key in {*runs, *mark["runs"]} - slots)
            # A sentence that is all known properties, or that has lost its formula, has to stand in its section.
            anywhere = mark["clause"] and label not in self.own.parts
            known = anywhere or ((mark["clause"] or slots & runs.keys()) and not near.isdisjoint(clause))
            if same and (part.position in clause if part else known):
                mine = [key for key in slots if mark["runs"][key][1] == label]
                yield first.place, tuple(runs.get(mine[0], ())) if mine else ()

    def _quote(self, label: str) -> Quote:
        sentence = next(self._sentences(label), None)
        ours, part = self.own.parts.get(label), self.parts.get(label)
        if ours is None:
            return (
                Quote("found", properties=sentence[1], place=sentence[0]) if sentence else Quote("absent", worded=False)
            )
        if part:
            latex = renamed(part.latex, self.renamings.get(label, ()))
            return Quote("found", latex, None, sentence is not None, part.place, part.formula, part.start, part.end)
        place = sentence[0] if sentence else None
        if label in self.catalogue.defining or (ours.formula.display and not self._display_remains(label)):
            return Quote("assumed", ours.latex, worded=sentence is not None, place=place)
        # With its whole section gone, a conclusion is no longer asserted. A hypothesis may still be meant.
        gone = sentence or ours.formula.display or not (label in self.catalogue.assuming or self.vicinity(label))
        return Quote("deleted" if gone else "absent", worded=sentence is not None, place=place)

    def _display_remains(self, label: str) -> bool:
        """Whether another formula of the label's display is there."""
        return any(
            part.formula.display and edition[other]["clause"] == edition[label]["clause"] != ""
            for edition in self.own.editions
            for other, part in self.parts.items()
        )

    @cached_property
    def reading(self) -> dict[str, Quote]:
        for claim in self.catalogue.claims:
            if claim.unstated:
                self._note_additions(claim)
        reading = {label: self._quote(label) for label in self.own.reading}
        for claim in (self.catalogue.by_id[name] for name in self.directed("accept") if name in self.catalogue.by_id):
            for label in claim.labels:
                if reading[label].state == "absent":
                    state = "assumed" if label in self.own.parts else "found"
                    reading[label] = Quote(state, self.own.reading[label].latex)  # type: ignore[arg-type]
                reading[label] = replace(reading[label], worded=True)
        return reading


def _forced(catalogue: Catalogue, parts: Sequence[Part]) -> Mapping[str, Part]:
    """The formulas that a comment assigns to a claim."""
    named = [
        (each.argument.strip(), part) for part in reversed(parts) for each in part.directives if each.verb == "claim"
    ]
    return {
        catalogue.by_id[name].label: part
        for name, part in named
        if name in catalogue.by_id and catalogue.by_id[name].label in reference(catalogue).parts
    }


def bind(catalogue: Catalogue, document: Document) -> Binding:
    own, passage = reference(catalogue), read_passage(document, catalogue.vocabulary)
    forced = _forced(catalogue, passage.parts)
    parts = align(own, passage, {}, forced)
    if renamings := infer_renamings(catalogue, own.parts, parts, own.sections):
        parts = align(own, passage, renamings, forced)
    return Binding(catalogue, passage, parts, renamings)
