"""Slips that show in how a formula is written, whatever its role: most depart from the document's own habits."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from checks.catalogue.passages import Part, Passage, PassageWord
from checks.language import names
from checks.language.pairing import brackets, outside
from checks.language.tokens import tokenize
from checks.results import Finding

Tokens = tuple[str, ...]
# The place of a token, and what is wrong there.
Slips = Iterator[tuple[int, str]]
# How often something has to be written in one way for that to be a habit.
_HABIT = 4
_INDICES = frozenset("ijkl")
_ORDERS = (r"\le", r"\ge", "<", ">", r"\lesssim", r"\gtrsim")
_SIGNS = {*names.RELATION_SIGNS, *names.CONNECTIVE_SIGNS, *names.VAGUE_SIGNS}
_RANK = r"\operatorname{rank}"
_FULL_RANK = re.compile(r"full[- ](?:\w+[- ])?rank|invertib|non-?singular|linearly independent|positive definite")


@dataclass(frozen=True)
class _Sum:
    """`factors` are the places of the subscripted letters in its term."""

    index: str
    limit: str
    factors: list[int]


@dataclass
class _Text:
    tokens: Tokens

    @cached_property
    def paired(self) -> dict[int, int]:
        return brackets(self.tokens)

    def script(self, k: int, sign: str) -> Tokens:
        """The argument of the sign, if that stands at k."""
        if self.tokens[k : k + 1] != (sign,) or k + 1 == len(self.tokens):
            return ()
        return self.tokens[slice(*names.argument(self.tokens, self.paired, k + 1)[:2])]

    def after(self, k: int) -> int:
        """The place after the scripts that start at k."""
        while self.tokens[k : k + 1] in (("_",), ("^",)) and k + 1 < len(self.tokens):
            k = names.argument(self.tokens, self.paired, k + 1)[2]
        return k

    def cut(self, signs: set[str], start: int, stop: int) -> list[tuple[int, int]]:
        cuts = [k for k in outside(self.paired, start, stop) if self.tokens[k] in signs]
        return [(first + 1, last) for first, last in pairwise([start - 1, *cuts, stop])]

    @cached_property
    def letters(self) -> list[tuple[int, str, Tokens]]:
        """Each with its place and its subscript. One under an accent is another symbol, and is left out."""
        plain = (k for k, token in enumerate(self.tokens) if names.is_letter(token))
        return [
            (k, self.tokens[k], self.script(k + 1, "_"))
            for k in plain
            if not k or self.tokens[k - 1] not in names.ACCENTS
        ]

    @cached_property
    def sums(self) -> list[_Sum]:
        found = []
        for k in (k for k, token in enumerate(self.tokens) if token == r"\sum"):
            lower, start = self.script(k + 1, "_"), self.after(k + 1)
            if len(indices := _INDICES.intersection(lower)) == 1:
                rest = outside(self.paired, start, len(self.tokens))
                ends = {*_SIGNS, *names.CLOSERS, "+", "-", ",", r"\sum"}
                stop = next((j for j in rest if self.tokens[j] in ends), len(self.tokens))
                limit = lower[-1] if lower[-2:-1] == (r"\le",) else self.tokens[start - 1]
                factors = [j for j, _, below in self.letters if start <= j < stop and len(below) == 1]
                found.append(_Sum(min(indices), limit, factors))
        return found


class _Habits:
    """How the whole document writes each letter. It leaves the rank open of those that are `ranked`."""

    def __init__(self, texts: Sequence[_Text], words: str) -> None:
        self.lowered: dict[str, Counter[Tokens]] = defaultdict(Counter)
        self.raised: dict[str, Counter[Tokens]] = defaultdict(Counter)
        self.limits: dict[str, Counter[str]] = defaultdict(Counter)
        self.ranked: set[str] = set()
        any_rank = not _FULL_RANK.search(words)
        for text in texts:
            for k, letter, below in text.letters:
                self.lowered[letter][below] += 1
                self.raised[letter][text.script(k + 1, "^")] += 1
                around = text.tokens[max(k - 2, 0) : k + 3]
                if any_rank and around[:4] == (_RANK, "(", letter, ")") and around[4:] != ("=",):
                    self.ranked.add(letter)
            for each in text.sums:
                for letter in {text.tokens[k] for k in each.factors if text.tokens[k + 2] == each.index}:
                    self.limits[letter][each.limit] += 1


def _stray_scripts(text: _Text, habits: _Habits) -> Slips:
    for k, letter, below in text.letters:
        lowered, raised, above = habits.lowered[letter], habits.raised[letter], text.script(k + 1, "^")
        lone = len(below) == 1 and names.is_letter(below[0]) and below[0] not in _INDICES
        stepped = lone and any(each[:2] in ((below[0], "+"), (below[0], "-")) for _, _, each in text.letters)
        if lone and k and not stepped and lowered.total() - 1 == lowered[()] >= 5 * _HABIT and raised["2",] >= _HABIT:
            yield k, f"${letter}_{below[0]}$ stands nowhere else, and ${letter}$ has no subscript anywhere else"
        powers = sum(count for each, count in raised.items() if _INDICES.intersection(each))
        indexed = above and above[0] in _INDICES and text.tokens.count(above[0]) == 1
        if indexed and powers == raised[above] == 1 and lowered[above] >= _HABIT:
            yield k, f"${letter}^{above[0]}$ stands nowhere else, while ${letter}_{above[0]}$ is common"


def _bare_conditions(text: _Text, _: _Habits) -> Slips:
    for k, token in enumerate(text.tokens):
        if token in names.BIG_OPERATORS and text.tokens[k + 1 : k + 3] == ("_", "{") and k + 2 in text.paired:
            for first, last in text.cut({":"}, k + 3, text.paired[k + 2]):
                if text.tokens[first : first + 1] == (r"\|",) and _SIGNS.isdisjoint(text.tokens[first:last]):
                    yield first, f"the condition under ${token}$ is a norm with no bound"


def _odd_sums(text: _Text, habits: _Habits) -> Slips:
    ranges = (text.script(k + 1, "_") for k, token in enumerate(text.tokens) if token in names.BIG_OPERATORS)
    indices = _INDICES & {token for below in ranges for token in below[:3]}
    limits = {(text.tokens[k], each.limit) for each in text.sums for k in each.factors}
    for each in text.sums:
        for k in each.factors:
            letter, index = text.tokens[k], text.tokens[k + 2]
            usual = habits.limits[letter]
            if index in _INDICES - indices and habits.lowered[letter][index,] == 1 and usual.total() >= _HABIT:
                yield k, f"this sum runs over ${each.index}$, but ${letter}$ has the index ${index}$, as nowhere else"
            others = [limit for limit, count in usual.items() if count > 2 and (letter, limit) in limits]
            odd = index == each.index and usual[each.limit] == 1 and names.is_letter(each.limit)
            if odd and others and len(usual) == 2 and len(indices) > 1:
                yield k, f"${letter}$ is summed up to ${each.limit}$ here, and everywhere else up to ${others[0]}$"


def _chains(text: _Text, _: _Habits) -> Slips:
    tokens = text.tokens
    sides = text.cut(_SIGNS | {","}, 0, len(tokens))
    bounds = [(start, stop) for start, stop in sides if start and tokens[start - 1] in _ORDERS]
    for start, stop in bounds:
        for (a, b), (c, d) in pairwise(text.cut({"+", "-"}, start, stop)):
            if b - a > 2 * _HABIT and tokens[a:b] == tokens[c:d] and tokens[b] == "+" and tokens[a - 1] != "-":
                yield c, "the same term stands twice in a row"
    for (before, _end), (start, stop), after in zip(sides, sides[1:], sides[2:], strict=False):
        if tokens[before : before + 2] == (r"\frac", "1") and (start, stop) in bounds and after in bounds:
            factor = tokens[before : names.argument(tokens, text.paired, before + 2)[2]]
            letters = set(filter(names.is_letter, factor))
            shared = tokens[after[0] :][: len(factor)] == factor and tokens[start - 1] == tokens[stop]
            alike = len({tokens[k : k + 1] for k in (start, before + len(factor), after[0] + len(factor))}) == 1
            if shared and alike and letters and letters.isdisjoint(tokens[start:stop]):
                yield start, f"this side lacks the factor ${names.join(factor)}$ of the sides before and after it"


def _stem(item: Tokens) -> Tokens:
    """The letter of a member of a list, with its accent. Nothing for any other item."""
    stem = item[: item.index("_")] if "_" in item else ()
    return stem if stem and names.is_letter(stem[-1]) and all(each in names.ACCENTS for each in stem[:-1]) else ()


def _lists(text: _Text, _: _Habits) -> Slips:
    for start, stop in text.paired.items():
        items = text.cut({","}, start + 1, stop)
        stems = [(k, _stem(text.tokens[k:end])) for k, end in items if text.tokens[k:end] != (r"\ldots",)]
        if len(items) > len(stems) > 2 and all(stem for _, stem in stems) and (usual := stems[0][1]) == stems[-1][1]:
            for k, stem in stems:
                if stem != usual and stem[-1] == usual[-1] and len(stem) < len(usual):
                    yield k, f"this member lacks the accent of the ${names.join(usual)}$ at both ends of its list"


def _inverses(text: _Text, habits: _Habits) -> Slips:
    for k, letter, _ in text.letters:
        gram = text.tokens[k - 1 : k + 5] == ("(", letter, "^", r"\top", letter, ")")
        if gram and letter in habits.ranked and text.script(k + 5, "^") == ("-", "1"):
            yield k, f"this inverse needs full column rank, while the text lets ${letter}$ have any rank"


_RULES: tuple[Callable[[_Text, _Habits], Slips], ...] = (
    _stray_scripts,
    _bare_conditions,
    _odd_sums,
    _chains,
    _lists,
    _inverses,
)


def _suspect(part: Part, k: int, message: str) -> Finding:
    unaliased = part.latex == part.formula.latex[part.start : part.end]
    place = part.formula.locate(part.start + tokenize(part.latex)[k].start) if unaliased else part.place
    formula = " ".join(part.latex.split())
    return Finding("suspect", None, message, place.file, place.line, place.column, formula=formula)


def proofread(passage: Passage) -> Iterator[Finding]:
    """At most one for each formula. One with a comment is the author's to vouch for."""
    texts = {part: _Text(part.tokens) for part in passage.parts if not part.formula.fault}
    habits = _Habits(
        list(texts.values()), " ".join(each.text for each in passage.items if isinstance(each, PassageWord))
    )
    for part, text in texts.items():
        slips = (slip for rule in _RULES for slip in rule(text, habits))
        if not part.directives and (slip := next(slips, None)):
            yield _suspect(part, *slip)
