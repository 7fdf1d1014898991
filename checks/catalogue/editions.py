"""The wordings that a catalogue knows: its own statements, and the gists of other editions, which keep no sentence.

To record an edition, name a few words of the clause of each label that is not a formula and that cannot be placed:

    python -m checks.catalogue.editions CATALOGUE NOTES 'LABEL=a few words' ...
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path

from checks.catalogue.claims import Catalogue
from checks.catalogue.clauses import Clause, clauses, digest
from checks.catalogue.gists import Gist, gist, marked
from checks.catalogue.passages import Part, Passage, PassageWord, read_passage
from checks.catalogue.reading import Quote
from checks.errors import InputError


@dataclass
class Edition:
    """`context` has digests of the words before and after each labelled formula."""

    gists: list[Gist]
    context: dict[str, list[str]]

    @cached_property
    def frames(self) -> set[str]:
        return {each.frame for each in self.gists} - {""}

    @cached_property
    def labels(self) -> set[str]:
        return {label for each in self.gists for label in each.labels}


@dataclass
class OwnText:
    """The catalogue's own statements: the labels of each section in order, and the editions that we know."""

    passage: Passage
    recorded: Path | None
    sections: list[list[str]] = field(default_factory=lambda: [[]])
    titles: list[str] = field(default_factory=lambda: [""])
    parts: dict[str, Part] = field(default_factory=dict)
    reading: dict[str, Quote] = field(default_factory=dict)

    @cached_property
    def editions(self) -> list[Edition]:
        """Our own comes first."""
        recorded = _load(self.recorded) if self.recorded else []
        return [learn(self, self.passage, self.parts, clauses(self.passage)), *recorded]

    def formula_after(self, label: str) -> str | None:
        order = list(self.reading)
        return next((other for other in order[order.index(label) :] if other in self.parts), None)


def _slot(own: OwnText, label: str, clause: Clause, found: Gist, labels: Mapping[Part, str]) -> list[int]:
    """The marks that have the label's properties: by preference, those just before the formula that follows ours."""
    wanted, tokens = own.reading[label].properties, marked(clause, labels)
    taken = {k for slot in found.slots.values() for k in slot}
    runs = [[tokens.index(token) for token in run] for run in clause.runs() if tuple(t.name for t in run) == wanted]
    if not (runs := [run for run in runs if taken.isdisjoint(run)]):
        raise InputError(f"the sentence of {label} does not say {' '.join(wanted or ())}")
    following = f"@{own.formula_after(label)}"
    return next((run for run in runs if [text for _, text in found.marks[run[-1] + 1 :][:1]] == [following]), runs[0])


def learn(own: OwnText, passage: Passage, parts: Mapping[str, Part], cut: Sequence[Clause]) -> Edition:
    """The clauses list the labels in them that are not formulas."""
    labels, gists = {part: label for label, part in parts.items()}, []
    for clause in cut:
        gists.append(found := gist(clause, labels))
        for label in (label for label in clause.labels if label not in own.parts):
            found.labels.append(label)
            if own.reading[label].properties:
                found.slots[label] = _slot(own, label, clause, found, labels)
    context = {label: [digest(words) for words in passage.neighbours(part.position)] for label, part in parts.items()}
    return Edition(gists, context)


def _load(path: Path) -> list[Edition]:
    saved = json.loads(path.read_text("utf-8")) if path.exists() else []
    if any("gists" not in each for each in saved):
        raise InputError(f"{path}: recorded by an earlier lemmacheck; delete it, and record each edition again")
    return [Edition([Gist(**fields) for fields in each["gists"]], each["context"]) for each in saved]


def save(path: Path, editions: Sequence[Edition]) -> None:
    """One clause to a line."""

    def written(edition: Edition) -> str:
        rows = (json.dumps({name: value for name, value in asdict(each).items() if value}) for each in edition.gists)
        return '{"gists": [\n' + ",\n".join(rows) + f'\n], "context": {json.dumps(edition.context)}}}'

    path.write_text(f"[{', '.join(map(written, editions))}]\n", "utf-8")


@cache
def reference(catalogue: Catalogue) -> OwnText:
    own = OwnText(read_passage(catalogue.document, catalogue.vocabulary), catalogue.editions)
    before: list[Part | PassageWord] = []
    for item in own.passage.items:
        if isinstance(item, PassageWord) and item.kind == "heading":
            own.sections.append([])
            own.titles.append(item.text)
        elif isinstance(item, PassageWord) and item.kind == "label":
            own.sections[-1].append(label := item.text)
            if before and isinstance(part := before[-1], Part):
                own.parts[label] = part
                own.reading[label] = Quote(
                    "found", part.latex, None, "", part.place, part.formula, part.start, part.end
                )
            else:
                names = tuple(word.text for word in before if isinstance(word, PassageWord))
                own.reading[label] = Quote("found", properties=names, place=item.place)
            before = []
        elif isinstance(item, Part) or item.kind == "property":
            before = [item] if isinstance(item, Part) else [*(w for w in before if isinstance(w, PassageWord)), item]
        elif item.kind == "word" and (item.text != "and" or (before and isinstance(before[-1], Part))):
            before = []
    return own


if __name__ == "__main__":
    from checks.catalogue.recording import main

    main()
