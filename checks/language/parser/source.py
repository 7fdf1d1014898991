"""The tokens of one formula, with their brackets paired, and the limits on its size."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container
from functools import cached_property, lru_cache
from itertools import pairwise

from checks.errors import ReadError
from checks.language import names
from checks.language.tokens import Token, outside, pairs, tokenize
from checks.language.tree import Node

MAX_LENGTH = 5000
MAX_NESTING = 30
TOO_NESTED = f"the formula is nested more than {MAX_NESTING} deep; name its parts"
BRACKETS = ("(", "[", r"\{")
BARS = (r"\mid", "|")
SIGNS = frozenset({*names.RELATION_SIGNS, *names.VAGUE_SIGNS})

Range = tuple[int, int]


class IllFormed(ReadError):
    """The fault is the formula's, whatever its notation: a bracket or a norm is never closed, or never opened."""


class TooLarge(ReadError):
    """The formula is past a limit, so no other way to read it is tried."""


def limited_tokens(latex: str) -> list[Token]:
    """The tokens of a formula that is within the limits on length and on brackets."""
    if len(latex) > MAX_LENGTH:
        raise ReadError(f"the formula is longer than {MAX_LENGTH} characters; split it", (MAX_LENGTH, len(latex)))
    tokens, depth = tokenize(latex), 0
    for token in tokens:
        depth = max(0, depth + (token.text in names.OPENERS) - (token.text in names.CLOSERS))
        if depth > MAX_NESTING:
            raise ReadError(TOO_NESTED, (token.start, token.end))
    return tokens


@lru_cache(maxsize=4096)
def _prepared(latex: str) -> tuple[list[Token], list[str], dict[int, int]]:
    tokens = limited_tokens(latex)
    while tokens and tokens[-1].text in (".", ",", ";"):
        tokens.pop()
    texts, paired = [token.text for token in tokens], pairs(tokens)
    closed = set(paired.values())
    unclosed = [k for k, t in enumerate(texts) if (t in names.OPENERS or t.startswith(r"\begin{")) and k not in paired]
    unopened = [k for k, t in enumerate(texts) if (t in names.CLOSERS or t.startswith(r"\end{")) and k not in closed]
    if unclosed or unopened:
        token = tokens[k := min(unclosed + unopened)]
        # `]0,1[` is an interval to some, and `\right.` leaves a bracket open on purpose.
        # TeX itself would refuse braces that do not match, so these come from the way that a formula was cut.
        meant = (
            token.text in "{}"
            or {texts[k] for k in unclosed + unopened} == {"[", "]"}
            or r"\right." in latex
            or r"\left." in latex
        )
        message = f"`{token.text}` is never closed" if k in unclosed else f"`{token.text}` closes nothing"
        raise (ReadError if meant else IllFormed)(message, (token.start, token.end))
    return tokens, texts, paired


class TokenRanges:
    """Questions about ranges of tokens. Nothing here changes."""

    def __init__(self, latex: str) -> None:
        self.latex = latex
        self.tokens, self.texts, self.paired = _prepared(latex)

    @cached_property
    def mentions(self) -> dict[str, list[names.Name]]:
        """Every name in the formula, by its stem."""
        found: dict[str, list[names.Name]] = {}
        for k in range(len(self.texts)):
            if name := names.read_name(self.texts, self.paired, k, len(self.texts)):
                found.setdefault(name.stem, []).append(name)
        return found

    def span(self, first: int, end: int) -> Range:
        """The characters of a range of tokens."""
        if not self.tokens:
            return 0, len(self.latex)
        last = len(self.tokens) - 1
        first = max(0, min(first, last))
        return self.tokens[first].start, self.tokens[min(max(first, end - 1), last)].end

    def written(self, first: int, end: int = 0) -> str:
        return self.latex[slice(*self.span(first, end))]

    def place(self, tree: Node) -> int:
        """The place of the tree's first token."""
        return bisect_left(self.tokens, tree.span[0] if tree.span else 0, key=lambda token: token.start)

    def words(self, part: Range | None) -> list[str]:
        return self.texts[slice(*part)] if part else []

    def find(self, part: Range, texts: Container[str]) -> list[int]:
        """The places of these tokens in the range, outside all brackets and scripts."""
        places = (k for k in outside(self.paired, *part) if self.texts[k] in texts and k not in self.paired)
        return [k for k in places if k == part[0] or self.texts[k - 1] not in ("^", "_")]

    def cut(self, part: Range, *separators: str) -> list[Range]:
        return [(a + 1, b) for a, b in pairwise([part[0] - 1, *self.find(part, separators), part[1]])]

    def is_name(self, part: Range) -> bool:
        name = names.read_name(self.texts, self.paired, *part)
        return name is not None and name.end == part[1]

    def is_enclosed(self, tree: Node) -> bool:
        """Whether the tree was written in brackets."""
        first = self.place(tree)
        return first in self.paired and self.span(first, self.paired[first] + 1) == tree.span

    def is_wrapped(self, part: Range, opener: str = "(") -> bool:
        """Whether one pair of these brackets encloses the whole range."""
        return self.words(part)[:1] == [opener] and self.paired.get(part[0]) == part[1] - 1
