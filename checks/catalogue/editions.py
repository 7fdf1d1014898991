"""Fingerprints of the sentences around a catalogue's labels. They recognise a wording without keeping it.

To record another edition, name a few words of its sentence for each label that is not a formula:

    python -m checks.catalogue.editions CATALOGUE NOTES 'LABEL=a few words' ...
"""

from __future__ import annotations

import hashlib
import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypedDict

from checks.catalogue.claims import Catalogue
from checks.catalogue.passages import Part, Passage, Word, read_passage, spelled
from checks.catalogue.reading import Quote
from checks.documents.read import read_document

# These words come and go with a hypothesis, so a sentence keeps its fingerprint when one is deleted.
FILLER = frozenset(
    "a all also an and any are assume be each every fixed for if in is let of on such suppose that the then when "  # noqa: SIM905
    "whenever where which with".split()
)
Runs = dict[str, list[str]]


class Mark(TypedDict):
    """`runs` has the clause's known properties by the number of words before them, or "@" and a label for a slot."""

    clause: str
    runs: Runs
    context: list[str]


Edition = dict[str, Mark]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10] if text else ""


def fingerprint(passage: Passage, clause: range, written: Callable[[Part], str]) -> tuple[str, Runs]:
    """`written` gives nothing for a formula that is bound to a label, and so masked."""
    words: list[str] = []
    runs: Runs = {}
    for item in passage.items[clause.start : clause.stop]:
        if isinstance(item, Part):
            words += filter(None, [written(item)])
        elif item.kind == "property":
            runs.setdefault(str(len(words)), []).append(item.text)
        elif item.kind == "word" and item.text not in FILLER:
            words.append(item.text)
    return digest(" ".join(words)), runs


def _learn(passage: Passage, positions: Mapping[str, int], properties: Mapping[str, tuple[str, ...]]) -> Edition:
    """`positions` has an item of each label's clause, which is the formula itself where the label names one."""
    masked = {position for label, position in positions.items() if label not in properties}
    whole: dict[int, range] = {}
    for clause in passage.clauses():
        whole |= {k: clause for k in clause if k not in whole}
    prints = {
        clause: fingerprint(passage, clause, lambda part: "" if part.position in masked else " ".join(part.tokens))
        for clause in {whole[position] for position in positions.values()}
    }
    edition: Edition = {}
    for label, position in positions.items():
        text, runs = prints[whole[position]]
        if properties.get(label):
            slot = next((key for key, run in runs.items() if tuple(run) == properties[label]), None)
            if slot is None:
                raise ValueError(f"the sentence of {label} does not say {' '.join(properties[label])}")
            runs[slot] = ["@", label]
        context = [] if label in properties else [digest(words) for words in passage.neighbours(position)]
        edition[label] = {"clause": text, "runs": runs, "context": context}
    return edition


@dataclass(frozen=True)
class Reference:
    """The catalogue's own statements: the labels of each section in order, and the editions that we know."""

    passage: Passage
    sections: list[list[str]]
    parts: dict[str, Part]
    reading: dict[str, Quote]
    editions: list[Edition]

    @property
    def properties(self) -> dict[str, tuple[str, ...]]:
        return {label: quote.properties or () for label, quote in self.reading.items() if label not in self.parts}


@cache
def reference(catalogue: Catalogue) -> Reference:
    passage = read_passage(read_document(catalogue.statements), catalogue.vocabulary)
    own = Reference(passage, [[]], {}, {}, [])
    positions = {}
    before: list[Part | Word] = []
    for position, item in enumerate(passage.items):
        if isinstance(item, Word) and item.kind == "heading":
            own.sections.append([])
        elif isinstance(item, Word) and item.kind == "label":
            own.sections[-1].append(label := item.text)
            if before and isinstance(part := before[-1], Part):
                own.parts[label], positions[label] = part, part.position
                own.reading[label] = Quote(
                    "found", part.latex, None, True, part.place, part.formula, part.start, part.end
                )
            else:
                names = tuple(word.text for word in before if isinstance(word, Word))
                own.reading[label], positions[label] = Quote("found", properties=names, place=item.place), position
            before = []
        elif isinstance(item, Part) or item.kind == "property":
            before = [item] if isinstance(item, Part) else [*(w for w in before if isinstance(w, Word)), item]
        elif item.kind == "word" and (item.text != "and" or (before and isinstance(before[-1], Part))):
            before = []
    own.editions.append(_learn(passage, positions, own.properties))
    if catalogue.editions and catalogue.editions.exists():
        own.editions.extend(json.loads(catalogue.editions.read_text("utf-8")))
    return own


def record(catalogue: Catalogue, notes: Path, pointers: Mapping[str, str]) -> Edition:
    """The fingerprints of an edition whose formulas are the catalogue's own."""
    from checks.catalogue.alignment import align

    own, passage = reference(catalogue), read_passage(read_document(notes), catalogue.vocabulary)
    positions = {label: part.position for label, part in align(own, passage, {}).items()}
    words = [(k, item.text) for k, item in enumerate(passage.items) if isinstance(item, Word) and item.kind == "word"]
    for label, pointer in pointers.items():
        wanted = [spelled(word) for word in pointer.split()]
        starts = [k for n, (k, _) in enumerate(words) if [text for _, text in words[n : n + len(wanted)]] == wanted]
        if len(starts) != 1:
            raise ValueError(f"the words for {label} occur {len(starts)} times")
        formula = (k for k in range(starts[0], len(passage.items)) if isinstance(passage.items[k], Part))
        positions[label] = next(formula) if label in own.parts else starts[0]
    if unplaced := [label for label in own.reading if label not in positions]:
        raise ValueError(f"name some words for {', '.join(unplaced)}")
    return _learn(passage, {label: positions[label] for label in own.reading}, own.properties)


def _main(name: str, notes: str, *pointers: str) -> None:
    from checks.catalogue.loading import load_catalogue

    catalogue = load_catalogue(name)
    assert catalogue.editions is not None, "the catalogue names no file for its editions"
    edition = record(catalogue, Path(notes), dict(pointer.split("=", 1) for pointer in pointers))
    rows = [
        ",\n".join(f"{json.dumps(label)}: {json.dumps(mark)}" for label, mark in each.items())
        for each in (*reference(catalogue).editions[1:], edition)
    ]
    catalogue.editions.write_text("[{\n" + "\n}, {\n".join(rows) + "\n}]\n", "utf-8")


if __name__ == "__main__":
    _main(*sys.argv[1:])
