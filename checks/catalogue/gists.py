"""What we keep of a clause: digests that recognise its wording, and the senses that another wording has to keep."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from checks.catalogue.clauses import Clause, ClausePart, digest
from checks.catalogue.passages import Part
from checks.catalogue.renaming import Renaming, renamed_tokens

Mark = tuple[int, str]
_IMPLYING = ("implies", "forces", "requires", "entails", "guarantees", "ensures")


@dataclass(eq=False)
class Gist:
    """`frame` is a digest of the clause's words, `outline` one that leaves out its terms, and `order` one of those.

    marks      its properties, `@labels` and other `$formulas` in order, each with the number of words before it
    labels     those of its formulas, its properties and itself; `slots` says which marks a label of properties has
    senses     those of its words, and `reasons` those that it has only in the reasons that it gives
    subjects   the formulas with no label that it says something of
    supposed   the labels and senses that stand under a condition, and `derived` those that stand in a conclusion
    near       for each label of an expression, the senses of the words that lead up to it
    """

    frame: str = ""
    outline: str = ""
    order: str = ""
    sentence: int = 0
    size: int = 0
    marks: list[Mark] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    slots: dict[str, list[int]] = field(default_factory=dict)
    senses: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)
    supposed: list[str] = field(default_factory=list)
    derived: list[str] = field(default_factory=list)
    near: dict[str, list[str]] = field(default_factory=dict)

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for two clauses that are the same in all but their displays."""
        return self.frame, *map(tuple, self.marks)

    def properties(self, label: str) -> tuple[str, ...]:
        return tuple(self.marks[k][1] for k in self.slots[label])


def bare(part: Part, renaming: Renaming = ()) -> str:
    return "$" + " ".join(renamed_tokens(part.latex.rstrip(" .,;"), renaming))


def marked(clause: Clause, labels: Mapping[Part, str]) -> list[ClausePart]:
    """A display with a label leaves no mark, since a text may have lost it."""
    return [
        token
        for token in clause.tokens
        if token.kind == "property" or (token.part and not (token.part.formula.display and token.part in labels))
    ]


def marks(clause: Clause, labels: Mapping[Part, str], renaming: Renaming = ()) -> list[Mark]:
    def text(token: ClausePart) -> str:
        if token.part is None:
            return token.name
        return f"@{labels[token.part]}" if token.part in labels else bare(token.part, renaming)

    return [(token.offset, text(token)) for token in marked(clause, labels)]


def leading_up(clause: Clause, token: ClausePart) -> list[str]:
    """The senses between a formula and the one before it, or if there are none, those up to the next."""
    k = clause.tokens.index(token)
    for side in (reversed(clause.tokens[:k]), clause.tokens[k + 1 :]):
        if found := {each.sense for each in takewhile(lambda each: not each.part, side) if each.content}:
            return sorted(found)
    return []


def _is_subject(clause: Clause, token: ClausePart) -> bool:
    after = (each for each in clause.tokens[clause.tokens.index(token) + 1 :] if each.sense != "cue:be")
    return next((each.kind in ("property", "term", "marked", "unknown") for each in after), False)


def _under(cues: Sequence[str], tokens: Iterable[ClausePart], labels: Mapping[Part, str]) -> list[str]:
    governed = [token for token in tokens if token.cue in cues]
    return sorted({labels[t.part] if t.part else t.sense for t in governed if t.content or t.part in labels})


def _premises(tokens: Sequence[ClausePart]) -> list[str]:
    """The senses that are said to imply something."""
    return [each.sense for each, verb in pairwise(tokens) if each.content and verb.written in _IMPLYING]


def gist(clause: Clause, labels: Mapping[Part, str], renaming: Renaming = ()) -> Gist:
    """With the labels of its formulas only."""
    tokens = clause.tokens
    content = [token for token in tokens if token.content]
    terms = [t for t in tokens if (t.part and t.part not in labels) or (t.content and t.kind != "property")]
    outline = ("_" if t in terms else t.written for t in tokens if t in terms or t.kind in ("plain", "cue"))
    formulas = [(token, token.part) for token in tokens if token.part]
    return Gist(
        clause.frame,
        digest(" ".join(outline)),
        digest(" ".join(bare(t.part, renaming) if t.part else t.sense for t in terms)),
        clause.sentence,
        len(clause.items),
        marks(clause, labels, renaming),
        [labels[part] for part in clause.parts if part in labels],
        senses=sorted(token.sense for token in content),
        reasons=sorted({t.sense for t in content} - {t.sense for t in content if t.cue != "why"}),
        subjects=[bare(part, renaming) for t, part in formulas if part not in labels and _is_subject(clause, t)],
        supposed=_under(("if", "let", "unless"), tokens, labels) + _premises(tokens),
        derived=_under(("then",), tokens, labels),
        near={labels[part]: leading_up(clause, t) for t, part in formulas if part in labels and not part.relation},
    )
