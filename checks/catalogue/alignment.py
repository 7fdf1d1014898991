"""Matching a catalogue's labelled formulas to a document's: sections in any order, formulas within one in order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from checks.catalogue.clauses import digest
from checks.catalogue.editions import OwnText
from checks.catalogue.likeness import Tokens, similarity
from checks.catalogue.passages import Part, Passage
from checks.catalogue.renaming import Renaming, renamed_tokens

Weigh = Callable[[str, Part], float]
# What a section pays for each formula of the document that it passes over.
_GAP = 0.06


@dataclass
class _Scorer:
    own: OwnText
    passage: Passage
    renamings: Mapping[str, Renaming]

    def __post_init__(self) -> None:
        self.around = {part: [digest(w) for w in self.passage.neighbours(part.position)] for part in self.passage.parts}
        self.expected = {
            label: [
                {each.context[label][side] for each in self.own.editions if label in each.context} - {""}
                for side in (0, 1)
            ]
            for label in self.own.parts
        }

    def tokens(self, label: str, part: Part) -> Tokens:
        return renamed_tokens(part.latex, renaming) if (renaming := self.renamings.get(label)) else part.tokens

    def context(self, label: str, part: Part) -> float:
        """How well the words on both sides match those in an edition that we know."""
        (before, after), (befores, afters) = self.around[part], self.expected[label]
        return 0.6 * (before in befores) + 0.25 * (after in afters)

    def loose(self, label: str, part: Part) -> float:
        ours = self.own.parts[label]
        alike, context = similarity(ours.tokens, self.tokens(label, part)), self.context(label, part)
        if alike < 0.5 and context < 0.5:
            return 0.0
        kind = 0.15 if ours.relation == part.relation else -0.3
        return alike * (0.6 + 0.06 * min(len(ours.tokens), 15)) + context + kind - 0.5

    def exact(self, label: str, part: Part) -> float:
        return self.loose(label, part) if self.own.parts[label].tokens == self.tokens(label, part) else 0.0

    def convincing(self, label: str, part: Part) -> bool:
        """Whether this pair could hardly be chance, wherever it stands."""
        ours, context = self.own.parts[label].tokens, self.context(label, part)
        alike = similarity(ours, self.tokens(label, part))
        return (
            (alike == 1 and (len(ours) > 4 or context > 0.5))
            or (alike > 0.5 and context > 0.5)
            or (alike > 0.7 and len(ours) > 14)
        )


def _local(
    labels: Sequence[str], parts: Sequence[Part], weigh: Weigh, eligible: Sequence[bool]
) -> tuple[float, dict[str, Part]]:
    """The best run of pairs in order: a local alignment in which a label may be skipped for free."""
    open_parts = [(n, part) for n, part in enumerate(parts) if eligible[n]]
    pairs = [(k, n, w) for k, label in enumerate(labels) for n, part in open_parts if (w := weigh(label, part)) > 0]
    best: list[tuple[float, int]] = []
    for k, n, weight in pairs:
        earlier = (
            (best[m][0] - _GAP * (n - pairs[m][1] - 1), m)
            for m in range(len(best))
            if pairs[m][0] < k and pairs[m][1] < n
        )
        score, previous = max((0.0, -1), max(earlier, default=(0.0, -1)))
        best.append((score + weight, previous))
    total, last = max(((score, -m) for m, (score, _) in enumerate(best)), default=(0.0, 1))
    found, m = {}, -last
    while m >= 0:
        found[labels[pairs[m][0]]] = parts[pairs[m][1]]
        m = best[m][1]
    return total, found


def align(
    own: OwnText, passage: Passage, renamings: Mapping[str, Renaming], forced: Mapping[str, Part] | None = None
) -> dict[str, Part]:
    """Unchanged formulas are placed first, so that a lost formula cannot take one that merely looks like it."""
    scorer, forced = _Scorer(own, passage, renamings), forced or {}
    free = [part for part in passage.parts if not part.directives]
    sections = [[label for label in section if label in own.parts and label not in forced] for section in own.sections]
    wanted = [{own.parts[label].tokens for label in labels} for labels in sections]
    firsts = [
        _local(labels, free, scorer.exact, [bool(renamings) or part.tokens in tokens for part in free])
        for labels, tokens in zip(sections, wanted, strict=True)
    ]
    bound: dict[str, Part] = {}
    for weigh in (scorer.exact, scorer.loose):
        for labels, (_, found) in sorted(zip(sections, firsts, strict=True), key=lambda entry: -entry[1][0]):
            others = {part for label, part in bound.items() if label not in labels}
            if (
                len(found) < len(labels)
                or not all(scorer.context(*pair) for pair in found.items() if len(pair[1].tokens) < 9)
                or others & {*found.values()}
            ):
                anchors = [k for k, part in enumerate(free) if any(bound.get(label) is part for label in labels)]
                margin = 3 * len(labels) + 9
                window = range(anchors[0] - margin, anchors[-1] + margin) if anchors else range(len(free))
                _, found = _local(
                    labels, free, weigh, [k in window and part not in others for k, part in enumerate(free)]
                )
            bound = {label: part for label, part in bound.items() if label not in labels}
            if any(scorer.convincing(*pair) for pair in found.items()):
                bound |= found
    # What is left may have moved by itself.
    taken = set(bound.values())
    lost = [label for labels in sections for label in labels if label not in bound]
    strays = [(label, part) for label in lost for part in free if part not in taken and scorer.convincing(label, part)]
    for label, part in sorted(strays, key=lambda pair: -scorer.loose(*pair)):
        if label not in bound and part not in taken:
            bound[label] = part
            taken.add(part)
    return bound | dict(forced)
