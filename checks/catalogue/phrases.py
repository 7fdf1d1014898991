"""Relations that a clause states in words, such as "$t$ is positive and less than $1/2$", and what a property is of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from checks.catalogue.claims import Catalogue
from checks.catalogue.clauses import Clause, ClausePart, written_words
from checks.catalogue.lexicon import Phrases, listed
from checks.language.tokens import spelling

_RELATIONS = {"le": r"\le", "ge": r"\ge", "lt": "<", "gt": ">", "in": r"\in"}
SIGNS = {"positive": ">0", "nonnegative": r"\ge0", "nonzero": r"\ne0"}
_NUMBERS = {"zero": "0", "one": "1", "two": "2", "half": "1/2"}
# A clause is matched as a string with one letter for each unit:
# x a thing, 0 a number, s a sign, < a relation, b between, e every, & and, = is, p another property, ? anything else.
# A comma is itself.
_PREDICATE = r"(?:e?s|<e?[x0]|b[x0]&[x0])"
_STATEMENT = re.compile(
    rf"(?P<after>x(?:&x)*)=*(?:{_PREDICATE}(?:&?=*{_PREDICATE})*|0|(?<==)x(?![0<s]))|s(?P<before>x(?:&x)*)"
)


@cache
def glossary(catalogue: Catalogue) -> Phrases[Sequence[str]]:
    return listed(catalogue.glossary)


@dataclass(eq=False)
class Unit:
    """A thing has the `formulas` that it may stand for."""

    letter: str
    tokens: list[ClausePart]
    formulas: Sequence[str] = ()


@dataclass
class Stated:
    """A relation in LaTeX, and the tokens that state it."""

    latex: str
    tokens: list[ClausePart]


def _letter(token: ClausePart) -> str:
    if token.name in SIGNS and token.content:
        return "s"
    if token.name in _NUMBERS and token.content:
        return "0"
    if token.compares or token.sense == "cue:in":
        return "<"
    cues = {"cue:between": "b", "cue:every": "e", "cue:and": "&", "cue:be": "=", "cue:where": "", "comma:": ","}
    return cues.get(token.sense, "p" if token.kind == "property" else "" if token.kind in ("plain", "name") else "?")


@dataclass
class Phrasing:
    clause: Clause
    names: Phrases[Sequence[str]]

    def _named(self, start: int) -> Unit | None:
        """The phrase of the glossary that starts at this token."""
        tokens = self.clause.tokens[start:]
        length, formulas = self.names.at(written_words([item for t in tokens[:6] for item in t.items]), 0) or (0, ())
        count = next(k for k in range(len(tokens) + 1) if sum(len(t.items) for t in tokens[:k]) >= length)
        return Unit("x", tokens[:count], formulas) if count and not tokens[0].compares else None

    @cached_property
    def units(self) -> list[Unit]:
        """A name just before a formula only describes it."""
        units: list[Unit] = []
        tokens, k = self.clause.tokens, 0
        while k < len(tokens):
            token = tokens[k]
            unit = Unit("x", [token], [token.part.latex]) if token.part else self._named(k)
            unit = unit or Unit(_letter(token), [token])
            k += len(unit.tokens)
            if (
                token.part
                and units
                and units[-1].letter == "x"
                and not units[-1].tokens[0].part
                and units[-1].tokens[-1] is tokens[k - 2]
            ):
                unit.tokens += units.pop().tokens
            units += [unit] if unit.letter else []
        return units

    def subject(self, run: Sequence[ClausePart]) -> Unit | None:
        """What the properties are said of: the thing after them, unless they follow "is"."""
        inside = [k for k, unit in enumerate(self.units) if set(unit.tokens) & set(run)]
        if not inside or self.units[inside[0]].letter == "x":
            return None
        letters = "".join("&" if unit.tokens[0].written == "with" else unit.letter for unit in self.units)
        before = re.search(r"(x)(?:(=+)[ps&,]*|[ps&]*)$", letters[: inside[0]])
        after = re.match(r"(?:&?[ps])*(x)", letters[inside[-1] + 1 :])
        if before and (before[2] or not after):
            return self.units[before.start(1)]
        return self.units[inside[-1] + 1 + after.start(1)] if after else None

    def relations(self, wanted: set[str]) -> Iterator[Stated]:
        """A name that may stand for several symbols is taken for one of those `wanted`."""

        def term(unit: Unit) -> str | None:
            if unit.letter == "0":
                return _NUMBERS[unit.tokens[0].name]
            if part := unit.tokens[0].part:
                return None if part.relation else part.latex
            sure = len(unit.formulas) == 1
            return next((each for each in unit.formulas if sure or " ".join(spelling(each)) in wanted), None)

        for match in _STATEMENT.finditer("".join(unit.letter for unit in self.units)):
            units = self.units[match.start() : match.end()]
            things = self.units[slice(*match.span("after" if match["after"] else "before"))]
            said = [unit for unit in units if unit not in things]
            subjects = [term(unit) for unit in things if unit.letter == "x"]
            objects = {unit: term(unit) for unit in said if unit.letter in "x0"}
            if None in objects.values():
                continue
            tokens = [token for unit in units for token in unit.tokens]
            links = [link for subject in filter(None, subjects) for link in _links(subject, said, objects)]
            if tokens[0].cue == "unless":
                links = [links[0].replace("=", r"\ne ")] if len(links) == 1 and "=" in links[0] else []
            yield from (Stated(link, tokens) for link in links)


def _links(subject: str, said: Sequence[Unit], terms: dict[Unit, str | None]) -> Iterator[str]:
    if not said[-1].tokens[0].part and said[-1] in terms and {unit.letter for unit in said[:-1]} <= {"="}:
        yield f"{subject}={terms[said[-1]]}"
    for k, unit in enumerate(said):
        name = unit.tokens[0].name
        if unit.letter == "s":
            yield subject + SIGNS[name]
        elif unit.letter == "b":
            yield f"{terms[said[k + 1]]}<{subject}<{terms[said[k + 3]]}"
        elif unit.letter == "<":
            every = said[k + 1].letter == "e"
            other = terms[said[k + 1 + every]] or ""
            index = spelling(other)[-1] if every and spelling(other)[-2:-1] == ("_",) else ""
            link = f"{subject}{_RELATIONS[name]} {other}"
            yield rf"(\forall {index}:{link})" if index else link
