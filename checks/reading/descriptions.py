"""What a sentence says of its symbols in words: "a convex function §0", "§0 and §1 are independent"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from checks.language.phrases import Description, described
from checks.reading.clauses import Chain
from checks.reading.roles import MARK
from checks.reading.sentences import Sentence

_LIST = r"§\d+(?:\s*(?:,\s*and|,|and)\s*§\d+(?!\s*-))*"
_VERB = r"(?:be|is|are|denotes?|has|have|follows?)"
# A comma between two adjectives ends nothing.
_COMMA = r",(?!\s*(?:and\s+)?(?:§\d+\s*-|(?:\w+ly )?(?:convex|differentiable|smooth|continuous)\b))"
_LINKING = "then|where|such|so|that|which|if|since|we|let|for|in|on|over|given|from|to|between"
_END = rf"(?=$|[;:()]|{_COMMA}|\b(?:{_LINKING})\b)"
_PREDICATE = re.compile(rf"({_LIST})\s*\b{_VERB}\b(.*?)(?:{_END}|(?=(?:and\s+)?{_LIST}\s*{_VERB}\b))", re.IGNORECASE)
_NOUNS = r"variables?|vectors?|matrix|matrices|functions?|density|densities|constants?|scalars?|integers?|events?|signs"
_APPOSITION = re.compile(
    rf"((?:[\w§-]+\s+){{0,6}}(?:{_NOUNS}))\s+(?:as\s+)?({_LIST})(\s*with\b.*?{_END})?", re.IGNORECASE
)
_NOUN = re.compile(rf"(?:{_NOUNS})\s+(?:as\s+)?§", re.IGNORECASE)
_ASIDE = re.compile(r"(?<=\d)\s+with (?:\w+ ){1,2}\s*§\d+\s*(?=is\b|are\b)")
_ARTICLE = re.compile(r".*\b(?:an?|the|any|every|all|some|two|for|of|and|with|given|consider)\s", re.IGNORECASE)


@dataclass(frozen=True)
class Said:
    """`words` is the phrase, with its formulas between dollar signs."""

    subjects: tuple[Chain, ...]
    words: str

    @property
    def text(self) -> str:
        """As a hypothesis would put it."""
        words = re.sub(r"\s+", " ", re.sub(r"\$([^$]*)\$", r"}\1\\text{", self.words))
        return rf"{','.join(chain.side(0) for chain in self.subjects)}\text{{ is {words}}}".replace(r"\text{}", "")

    @property
    def description(self) -> Description:
        return described(re.sub("optimi[sz]er", "minimiser", self.words), in_notes=True)


def descriptions(sentence: Sentence) -> Iterator[Said]:
    def said(subjects: str, phrase: str) -> Said:
        chains = tuple(sentence.chains[int(k)] for k in MARK.findall(subjects))
        return Said(
            chains, MARK.sub(lambda mark: f"${sentence.chains[int(mark[1])].text()}$", phrase.replace(",", " ")).strip()
        )

    for match in _PREDICATE.finditer(_ASIDE.sub(" ", sentence.text)):
        if not re.search(r"\b(?:not|no|never)\b", match[2]) and not match.string[: match.start()].rstrip().endswith(
            " of"
        ):
            yield said(match[1], match[2])
    for match in _APPOSITION.finditer(sentence.text) if _NOUN.search(sentence.text) else ():
        if not sentence.chains[int(MARK.findall(match[2])[0])].formula.display:
            yield said(match[2], _ARTICLE.sub("", match[1]) + (match[3] or ""))
