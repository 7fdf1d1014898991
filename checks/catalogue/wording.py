"""Reading a document's sentences against the edition that it is most like."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from checks.catalogue.claims import Catalogue
from checks.catalogue.clauses import Clause, ClausePart, clauses
from checks.catalogue.editions import Edition, reference
from checks.catalogue.gists import Gist, gist
from checks.catalogue.meaning import Meaning
from checks.catalogue.passages import Part, Passage
from checks.catalogue.reading import ANY
from checks.catalogue.renaming import Renaming
from checks.catalogue.restating import Restatement
from checks.catalogue.revisions import Revision, joined, revisions, telling, unchanged

# How many clauses on either side make up the topic of one.
_TOPIC = 8


@dataclass
class Wording:
    """What the sentences give for each label.

    `homes` has the clause that stands where the label's did, `formulas` the labels that are restated in words or in
    pieces, and `doubts` those whose sentence may have changed its meaning. `unread` has the other clauses that say
    something new, and `accounted` the relations that only repeat or narrow what the text had.
    """

    edition: Edition
    clauses: list[Clause]
    unchanged: set[Clause]
    recognised: bool
    homes: dict[str, Clause] = field(default_factory=dict)
    formulas: dict[str, str] = field(default_factory=dict)
    properties: dict[str, tuple[str, ...]] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    unread: dict[Clause, str] = field(default_factory=dict)
    accounted: set[Part] = field(default_factory=set)

    def settle(self, old: Gist, clause: Clause) -> None:
        self.homes |= dict.fromkeys(old.labels, clause)
        self.properties |= {label: old.properties(label) for label in old.slots}


def _nearest(editions: Sequence[Edition], passage: Passage) -> Edition:
    frames = {clause.frame for clause in clauses(passage)}
    return max(editions, key=lambda edition: len(edition.frames & frames))


def _renamings(cut: Sequence[Clause], labels: Mapping[Part, str], by_label: Mapping[str, Renaming]) -> list[Renaming]:
    """For each clause, that of the last labelled formula."""
    found: list[Renaming] = []
    for clause in cut:
        mine = [by_label.get(labels[part], ()) for part in clause.parts if part in labels]
        found.append(mine[0] if mine else found[-1] if found else ())
    return found


def _is_telling(token: ClausePart) -> bool:
    """Mathematics, or a word whose force we know. A relation is judged by itself."""
    return not token.part.relation if token.part else token.kind != "unknown" or not token.written.isascii()


def _weigh(wording: Wording, meaning: Meaning) -> None:
    restated, revision = meaning.restated, meaning.restated.revision
    for each in revision.old:
        wording.settle(each, next((c for c in revision.new if c.frame == each.frame), revision.new[-1]))
    wording.formulas |= restated.formulas
    wording.properties |= restated.properties
    for label in set(revision.labels) & restated.catalogue.guarded if meaning.freed else ():
        wording.properties[label] = tuple(ANY + name for name in meaning.freed)
    accounted = (*restated.explained, *meaning.restated_formulas, *filter(meaning.narrows, meaning.gained))
    wording.accounted |= {token.part for token in accounted if token.part and revision.labels}
    difference = meaning.difference()
    labels = revision.labels or revision.beside
    if difference and labels:
        wording.doubts |= dict.fromkeys(labels, f"its sentence {difference}")
    elif meaning.lost or any(map(_is_telling, meaning.gained)) or (difference and not meaning.gained):
        wording.unread[revision.new[0]] = difference or "has a new condition or reason"


def read_wording(
    catalogue: Catalogue, passage: Passage, parts: dict[str, Part], taken: set[Part], by_label: Mapping[str, Renaming]
) -> Wording:
    """Brings `parts` up to date. `taken` has the formulas that are accounted for otherwise."""
    own = reference(catalogue)
    edition = _nearest(own.editions, passage)
    # Labels that the edition was recorded without are compared with our own clauses.
    later = [each for each in own.editions[0].gists if each.labels and edition.labels.isdisjoint(each.labels)]
    old, cut = [*edition.gists, *later], clauses(passage, edition.frames)
    labels = {part: label for label, part in parts.items()}
    renamings = dict(zip(cut, _renamings(cut, labels, by_label), strict=True))
    new = {clause: gist(clause, labels, renamings[clause]) for clause in cut}
    same = unchanged(old, new)
    wording = Wording(edition, cut, set(same), recognised=2 * len(same) > min(len(edition.gists), len(cut)))
    for clause, each in same.items():
        wording.settle(each, clause)

    def meaning(revision: Revision, run: Sequence[Revision]) -> Meaning:
        at = [old.index(each) for other in run for each in other.old]
        topic = {sense for k in at for each in old[max(0, k - _TOPIC) : k + _TOPIC] for sense in telling(each)}
        return Meaning(Restatement(catalogue, revision, parts, taken, renamings[revision.new[0]]), topic)

    for run in revisions(old, new, same):
        bound = dict(parts)
        meanings = [meaning(revision, run) for revision in run if revision.new]
        if len(run) > 1 and any(each.dropped or "marked:universal" in each.lost for each in meanings):
            # What one clause has lost, another may have taken up.
            parts.clear()
            parts |= bound
            meanings = [meaning(joined(run, cut), run)]
        for found in meanings:
            _weigh(wording, found)
    # In a text that we have never seen, a formula is taken as it stands unless a claim asks for its words.
    foreign = set(own.parts) - (edition.labels if wording.recognised else set()) - catalogue.guarded
    doubts = {label: doubt for label, doubt in wording.doubts.items() if label not in foreign}
    return replace(wording, doubts=doubts, unread=wording.unread if wording.recognised else {})
