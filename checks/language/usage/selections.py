"""Which subscripts are sets of indices, as the S of `v_S`. That has to be known before anything is parsed."""

import re
from collections.abc import Iterator, Sequence

from checks.language.declarations import names_in
from checks.language.notation import SET, VECTOR, Type
from checks.language.tokens import canonical
from checks.language.usage.letters import COUNT_LETTERS, is_capital, letter

_CAPITAL = r"(?:\\mathcal |\\widehat )?[A-Z](?:\^\*)?(?:_[0-9])?"
_PLAIN = re.compile(rf"_\{{?({_CAPITAL})\}}?")
_COMPLEMENT = re.compile(rf"_\{{(?:({_CAPITAL})\^c|(?:-|\\overline )({_CAPITAL}))\}}")
_TIMES = COUNT_LETTERS | {"K", "L", "M"}


def _subscripted(texts: Sequence[str], pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each stem that is no function, with the capital in its subscript."""
    for name, after in (each for text in texts for each in names_in(text)):
        if after != "(" and (match := pattern.fullmatch(name.subscript)):
            yield name.stem, match[match.lastindex or 0]


def possible_selections(texts: Sequence[str]) -> dict[str, str]:
    """The capitals under a letter that also stands alone, each with that letter. Those that count steps are none."""
    bare = {name.stem for text in texts for name, _ in names_in(text) if not name.subscript}
    return {index: stem for stem, index in _subscripted(texts, _PLAIN) if stem in bare and index not in _TIMES}


def selections(texts: Sequence[str]) -> dict[str, Type]:
    """The sets that a complement, a size or the letter S shows to be such, and the vectors that they select from."""
    plain, others = [*_subscripted(texts, _PLAIN)], [*_subscripted(texts, _COMPLEMENT)]
    said = "".join(map(canonical, texts))
    sets = {index for _, index in others if f"{index}^c" in said or any(index == each for _, each in plain)}
    sets |= {index for _, index in plain if f"|{index}|" in said}
    sets |= {index for index in possible_selections(texts) if letter(index).endswith("S")}
    stems = {stem for stem, index in (*plain, *others) if index in sets}
    vectors = {stem for stem in stems if not is_capital(stem) or letter(stem).endswith(r"\Delta")}
    under_norms = any(r"\|" in text for text in map(canonical, texts)) or stems - vectors
    return dict.fromkeys(sets, SET) | dict.fromkeys(vectors, VECTOR) if vectors and under_norms else {}
