"""Binding a document to a catalogue: what it has at each label, and whether its sentences still say the same."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from checks.catalogue.aliases import shown_by
from checks.catalogue.alignment import align
from checks.catalogue.claims import Catalogue, Claim
from checks.catalogue.editions import OwnText, reference
from checks.catalogue.passages import Part, Passage, PassageWord, read_passage
from checks.catalogue.reading import Quote
from checks.catalogue.renaming import Renaming, infer_renamings, renamed, renamed_tokens
from checks.catalogue.wording import Wording, read_wording
from checks.documents.model import Document, Place
from checks.language.names import is_letter
from checks.language.tokens import spelling

# How many words from a formula its vicinity reaches. Paragraphs alone would not do: plain text may have none.
_REACH = 120


@dataclass
class Binding:
    """`stated` lists the claims whose unstated assumption the document has added, in the formulas `additions`."""

    catalogue: Catalogue
    document: Document
    passage: Passage
    parts: dict[str, Part]
    renamings: dict[str, Renaming]
    stated: set[str] = field(default_factory=set)
    additions: set[Part] = field(default_factory=set)

    @property
    def own(self) -> OwnText:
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
        """See whether the text now states what the claim needs, and keep those words out of the comparison."""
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
            (k, item)
            for k, item in enumerate(self.passage.items)
            if isinstance(item, PassageWord) and item.text and k in near
        ]
        text = " ".join(word.text for _, word in words)
        for match in re.finditer(claim.unstated.words, text, re.IGNORECASE) if claim.unstated.words else ():
            self.stated.add(claim.id)
            first = text.count(" ", 0, match.start())
            for k, word in words[first : first + match[0].count(" ") + 1]:
                self.passage.items[k] = replace(word, kind="reference")

    @cached_property
    def wording(self) -> Wording:
        for claim in self.catalogue.claims:
            if claim.unstated:
                self._note_additions(claim)
        return read_wording(self.catalogue, self.passage, self.parts, self.additions, self.renamings)

    @cached_property
    def accounted(self) -> set[Part]:
        """The formulas that have a label, or that only repeat or narrow what has one."""
        return {*self.wording.accounted, *self.parts.values(), *self.additions}

    @cached_property
    def sections(self) -> dict[str, list[str]]:
        """The labels of each section of the statements, under the name that a comment gives it."""
        names = ("section:" + "-".join(re.findall(r"\w+", title.lower())) for title in self.own.titles)
        return {name: labels for name, labels in zip(names, self.own.sections, strict=True) if labels}

    def _quote(self, label: str) -> Quote:
        wording = self.wording
        home, doubt = wording.homes.get(label), wording.doubts.get(label, "")
        ours, part, place = self.own.parts.get(label), self.parts.get(label), home.place if home else None
        if home is None and (ours is None or label in self.catalogue.guarded):
            doubt = "a sentence that it rests on is gone, or is worded in a way that we do not know"
        if ours is None:
            properties = wording.properties.get(label, ()) if home and not doubt else None
            return Quote("found" if home else "absent", properties=properties, doubt=doubt, place=place)
        if part:
            latex = renamed(part.latex, self.renamings.get(label, ()))
            return Quote("found", latex, None, doubt, part.place, part.formula, part.start, part.end)
        if label in wording.formulas:
            return Quote("found", wording.formulas[label], doubt=doubt, place=place)
        # A lost display leaves a hole after the words that lead to it.
        place = home.end if home and ours.formula.display else place
        if label in self.catalogue.defining or (ours.formula.display and not self._display_remains(label)):
            return Quote("assumed", ours.latex, doubt=doubt, place=place)
        # With its whole section gone, a conclusion is no longer asserted. A hypothesis may still be meant.
        gone = (
            (home and not doubt)
            or ours.formula.display
            or not (label in self.catalogue.assuming or self.vicinity(label))
        )
        return Quote("deleted" if gone else "absent", doubt=doubt if home else "", place=place)

    def _display_remains(self, label: str) -> bool:
        """Whether another formula of the label's display is there."""
        together = (other for each in self.wording.edition.gists if label in each.labels for other in each.labels)
        return any(other in self.parts and self.parts[other].formula.display for other in together)

    @cached_property
    def reading(self) -> dict[str, Quote]:
        """What the document has at each label, with what the author vouches for."""
        reading = {label: self._quote(label) for label in self.own.reading}
        for name in self.directed("accept") & self.catalogue.by_id.keys():
            for label in self.catalogue.by_id[name].labels:
                quote = reading[label]
                if quote.state == "absent":
                    quote = Quote("assumed" if label in self.own.parts else "found", self.own.reading[label].latex)
                reading[label] = replace(quote, doubt="")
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


def shapes(parts: Iterable[Part]) -> set[tuple[str, ...]]:
    """Those of the longer formulas, with whatever letters."""
    return {tuple("" if is_letter(token) else token for token in part.tokens) for part in parts if part.tokens[5:]}


def bind(catalogue: Catalogue, document: Document) -> Binding:
    own, formulas = reference(catalogue), [part.latex for part in read_passage(document, {}).parts]
    defined = (own.parts[label].latex for label in sorted(catalogue.defining & own.parts.keys()))
    known = [part.latex for part in own.parts.values()]
    aliases = [each for ours in defined for each in shown_by(ours, formulas, known)]
    passage = read_passage(document, catalogue.vocabulary, aliases)
    forced = _forced(catalogue, passage.parts)
    parts = align(own, passage, {}, forced)
    if renamings := infer_renamings(catalogue, own.parts, parts, own.sections):
        parts = align(own, passage, renamings, forced)
    return Binding(catalogue, document, passage, parts, renamings)
