"""Which bracket or bar closes which."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from checks.language import names
from checks.language.lexemes import Token
from checks.language.names import OPENERS, ends_operand, starts_operand


def mids_as_bars(tokens: list[Token]) -> list[Token]:
    r"""A `\mid` with no term before it opens an absolute value, which the next one closes."""
    opened = False
    for k, token in enumerate(tokens):
        held = k > 1 and tokens[k - 2].text in ("(", "^", "_")  # as in `p(\cdot\mid x)` and `x^+\mid y`
        if token.text == r"\mid" and (opened or (not (k and ends_operand(tokens[k - 1].text)) and not held)):
            tokens[k], opened = replace(token, text="|"), not opened
    return tokens


def double_bars(tokens: list[Token]) -> list[Token]:
    """`||x||` is a norm and `P||Q` has one sign, but `||x|-|y||` and `|x||y|` are absolute values."""
    levels = _levels(tokens, brackets([token.text for token in tokens]))
    second = {k for level in levels for k in _second_bars(tokens, [k for k in level if tokens[k].text == "|"])}
    return [
        replace(token, text=r"\|", end=tokens[k + 1].end) if k + 1 in second else token
        for k, token in enumerate(tokens)
        if k not in second
    ]


def _second_bars(tokens: list[Token], bars: list[int]) -> set[int]:
    if len(bars) == 2 and bars[1] == bars[0] + 1:
        return {bars[1]}
    doubled = {k for k, after in pairwise(bars) if after == k + 1}
    second: set[int] = set()
    unclosed: list[bool] = []
    opened = -1
    for place, k in enumerate(bars):
        if k in second:
            continue
        depth, before = len(unclosed), tokens[k - 1].text
        if depth and opened != k - 1 and (ends_operand(before) or (before == r"\cdot" and opened == k - 2)):
            double = unclosed.pop() and k in doubled
        else:
            double = k in doubled and k + 1 not in doubled and place + 2 < len(bars) and bars[place + 2] in doubled
            unclosed.append(double)
        if double:
            second.add(k + 1)
        opened = k + double if len(unclosed) > depth else opened
    return second


def brackets(texts: Sequence[str]) -> dict[int, int]:
    found, unclosed = {}, []
    for k, text in enumerate(texts):
        if text in OPENERS or text.startswith(r"\begin{"):
            unclosed.append(k)
        elif unclosed and names.closes(texts[unclosed[-1]], text):
            found[unclosed.pop()] = k
    return found


def pairs(tokens: Sequence[Token]) -> dict[int, int]:
    """For the place of each opening bracket or bar, the place of its partner. A bar left over means "given"."""
    found = brackets([token.text for token in tokens])
    for level in _levels(tokens, found):
        for sign in ("|", r"\|"):
            bars: list[int] = []
            for k in (k for k in level if tokens[k].text == sign):
                # The bar of `f|_{x=0}` has no partner.
                if sign != "|" or len(bars) % 2 or k + 1 == len(tokens) or tokens[k + 1].text != "_":
                    bars.append(k)
            sided = _sided_bars(tokens, bars)
            if 2 * len(sided) < len(bars) - 1:  # a side was mistyped, which the page does not show
                sided = max(sided, _paired_bars([replace(token, side="") for token in tokens], bars), key=len)
            found |= sided
    return found


def _levels(tokens: Sequence[Token], paired: dict[int, int]) -> list[list[int]]:
    """The places of the bars, grouped by the innermost brackets around them."""
    levels: dict[int, list[int]] = {}
    inside = [-1]
    for k, token in enumerate(tokens):
        if k in paired:
            inside.append(k)
        elif paired.get(inside[-1]) == k:
            inside.pop()
        elif token.text in ("|", r"\|"):
            levels.setdefault(inside[-1], []).append(k)
    return list(levels.values())


def _sided_bars(tokens: Sequence[Token], bars: list[int]) -> dict[int, int]:
    """Bars that say which side they are on pair like brackets, and enclose the others."""
    found: dict[int, int] = {}
    groups: list[list[int]] = [[]]
    for k in bars:
        if tokens[k].side == "close" and len(groups) > 1:
            first, *enclosed = groups.pop()
            found |= {first: k} | _paired_bars(tokens, enclosed)
        elif tokens[k].side == "open":
            groups.append([k])
        else:
            groups[-1].append(k)
    return found | _paired_bars(tokens, [k for group in groups for k in group])


def _paired_bars(tokens: Sequence[Token], bars: list[int]) -> dict[int, int]:
    """A bar closes as early as it can, provided that the bars after it can still be paired."""
    texts = {k: tokens[k].text if 0 <= k < len(tokens) else "," for bar in bars for k in range(bar - 2, bar + 3)}
    dotted = {k for k in bars if texts[k + 1] == r"\cdot" and texts[k + 2] == texts[k]}
    opens = [tokens[k].side != "close" and (starts_operand(texts[k + 1]) or k in dotted) for k in bars]
    closes = [
        tokens[k].side != "open" and (ends_operand(texts[k - 1]) or texts[k - 2] in ("^", "_") or k - 2 in dotted)
        for k in bars
    ]
    # Bit d of depths[j] is set when the bars from j on can close d open ones.
    depths, opening = [1] * (len(bars) + 1), 0
    for j in reversed(range(len(bars))):
        # Bars never enclose nothing, so a bar just after one that opens has to open too.
        opening = (opening if texts[bars[j] + 1] == texts[bars[j]] else depths[j + 1]) * opens[j] >> 1
        depths[j] = (opening | (depths[j + 1] << 1) * closes[j]) & (1 << 64) - 1
    found: dict[int, int] = {}
    unclosed: list[int] = []
    for j, k in enumerate(bars):
        depth, rest = len(unclosed), depths[j + 1]
        must_open = opens[j] and rest >> depth + 1 & 1 and not (depth and rest >> depth - 1 & 1)
        if depth and closes[j] and unclosed[-1] != k - 1 and not must_open:
            found[unclosed.pop()] = k
        elif depth or not (closes[j] and rest & 1):
            unclosed.append(k)
    return found


def outside(paired: dict[int, int], start: int, stop: int) -> Iterator[int]:
    """The places in a range that no bracket encloses, with those of the opening brackets."""
    while start < stop:
        yield start
        start = paired.get(start, start) + 1
