"""Noun phrases, such as "an $L$-smooth convex function", read by the vocabulary."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from checks.language.notation import Type
from checks.language.vocabulary import WORDS
from checks.language.vocabulary.structures import NORMAL, SIZED
from checks.language.vocabulary.word import Word

_FORMULA = re.compile(r"\$([^$]*)\$|(?<![A-Za-z])([0-9]+(?:\.[0-9]+)?)")
_FILLERS = re.compile("an?|the|and|is|are|be|has|have|with|both|all|each|also|some|any|arbitrary|forms?")
_SIZE = re.compile(r"\w ?\\times ?\w")
_QUALIFYING = re.compile("(strictly )?(non ?)?(positive|negative|zero)|bounded|distinct")
_NORMAL = re.compile(r"\\mathcal ?\{?N\}?\(")
_LONGEST = 8


@dataclass(frozen=True)
class Trait:
    """One property: the words that are spelled so, and the LaTeX of its parameters."""

    words: tuple[Word, ...]
    parameters: tuple[str, ...]

    @property
    def is_plain(self) -> bool:
        """Whether its wording shows what kind of thing the subject is."""
        return all(word.secondary for word in self.words[1:])

    def word(self, subject: Type | None) -> Word:
        return next((word for word in self.words if subject and word.fits(subject)), self.words[0])


@dataclass(frozen=True)
class Description:
    """`unknown` has the runs of words that the vocabulary lacks."""

    traits: tuple[Trait, ...]
    unknown: tuple[str, ...]

    def kind(self, known: Type | None = None, *, guessing: bool = False) -> Type | None:
        """What the phrase adds to the subject's type. "Convex" says "function" only if we are `guessing`."""
        for trait in sorted(self.traits, key=lambda trait: not trait.is_plain):
            if (guessing or known or trait.is_plain) and trait.words[0].name != "on":
                known = merged(known, trait.word(known).subject)
        return known


def merged(known: Type | None, new: Type | None) -> Type | None:
    """The more particular of two types of one symbol."""
    if known is None or new is None:
        return known or new
    vaguer = known.kind == "real" or (known.kind, new.kind) == ("function", "density")
    return replace(new if vaguer else known, random=known.random or new.random)


@cache
def _spelled(words: str, in_notes: bool) -> tuple[Word, ...]:
    return tuple(word for word in WORDS if (word.in_notes or not in_notes) and re.fullmatch(word.pattern, words))


def _longest(words: Sequence[str], in_notes: bool) -> tuple[int, tuple[Word, ...]]:
    sizes = range(min(len(words), _LONGEST), 0, -1)
    return next(((size, found) for size in sizes if (found := _spelled(" ".join(words[:size]), in_notes))), (1, ()))


def _is_of_another(words: Sequence[str], k: int, size: int) -> bool:
    """Whether these words speak of a parameter, as in "with positive mean m" and "with parameter at most 1"."""
    before, own, after = " ".join(words[:k]), " ".join(words[k : k + size]), words[k + size :]
    if _QUALIFYING.fullmatch(own) and re.search(r"\b(has|have|with)( an?)?$", before):
        return bool(after) and not _FILLERS.fullmatch(after[0])
    return bool(re.search(r"\b(parameter|constant)s?$", before)) and " with " in f" {before}" and "#" in own


@cache
def described(phrase: str, *, in_notes: bool = False) -> Description:
    """Formulas in the phrase stand between dollar signs."""
    formulas = [match[1] or match[2] or "" for match in _FORMULA.finditer(phrase)]
    words = re.findall(r"#|[^\W\d_]+", _FORMULA.sub(" # ", phrase.replace("#", " ")).replace(".", "").lower())
    traits, unknown, k = [], [""], 0
    while k < len(words):
        size, found = _longest(words[k:], in_notes)
        found = () if _is_of_another(words, k, size) else found
        first, count = words[:k].count("#"), words[k : k + size].count("#")
        if not (found or in_notes) and words[k] == "#" and _SIZE.fullmatch(formulas[first]):
            traits.append(Trait(found := (SIZED,), (rf"\mathbb R^{{{formulas[first]}}}",)))
        elif not (found or in_notes) and words[k] == "#" and _NORMAL.match(formulas[first]):
            traits.append(Trait(found := (NORMAL,), (formulas[first],)))
        elif found:
            traits.append(Trait(found, tuple(formulas[first : first + count])))
        if (
            found
            or _FILLERS.fullmatch(words[k])
            or (not k and words[k].startswith(("follow", "denote")) and not in_notes)
        ):
            unknown.append("")
        else:
            unknown[-1] += f" ${formulas[first]}$" if count else f" {words[k]}"
        k += size
    return Description(tuple(traits), tuple(run.strip() for run in unknown if run))
