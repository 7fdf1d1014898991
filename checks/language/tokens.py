"""LaTeX as tokens, spelled so that equal mathematics gives equal tokens."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

from checks.language import names
from checks.language.names import ACCENTS, CLOSERS, OPENERS, ends_operand, is_number, starts_operand

THIN, WIDE = 1, 2


@dataclass(frozen=True)
class Token:
    r"""`gap` is the explicit space before the token (0, THIN or WIDE); `side` is what `\left` or `\rvert` told."""

    text: str
    start: int
    end: int
    gap: int = field(default=0, compare=False, repr=False)
    side: str = field(default="", compare=False, repr=False)


_LEXEME = re.compile(
    r"""(?P<skip>\s+|%[^\n]*|[&$]|\\[][()]|\\(?:label|tag|[hv]?phantom|color|textcolor|[hv]space)\*?\s*\{[^{}]*\}
            |\\(?:left|right)\s*\.|\\(?:begin|end)\s*\{(?:aligned|align|split|gather|gathered|equation|multline)\*?\})
      |\\(?P<edge>begin|end)\s*\{(?P<environment>[A-Za-z]+)\*?\}(?:(?<=\{array\})\s*\{[lcr| ]*\})?
      |\\(?P<style>operatorname|mathrm|mathit|mathsf|text(?:rm|it|bf|sf|up|normal)?|mbox)\*?\s*\{(?P<words>[^{}]*)\}
      |\{\s*\\(?P<old>rm|sf)\s+(?P<word>[A-Za-z]+)\s*\}
      |\{\s*\\(?P<switch>cal|bf|Bbb)\s+(?P<letter>[A-Za-z01])\s*\}
      |(?P<number>[0-9]+(?:(?:\\,|\{,\})[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)
      |@[A-Za-z0-9.-]+;|\\\\(?:\[[0-9.]+[a-z]{2}\])?|\\[A-Za-z]+|\\.|\.\.\.|<=|>=|:=|=:|.""",
    re.VERBOSE | re.DOTALL,
)
_ARITY = {"^": 1, "_": 1, r"\frac": 2, r"\binom": 2, r"\sqrt": 1} | dict.fromkeys(ACCENTS, 1)
_SIZE = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_IID = re.compile(r"(?:\\text|\\operatorname)?\{?(?:iid|ind|indep)\}?")


def tokenize(latex: str) -> list[Token]:
    """Never fails: what is unknown becomes a token as it stands."""
    return _transposes(_arguments(_double_bars(_merged(list(_lexemes(latex))))))


@cache
def spelling(latex: str) -> tuple[str, ...]:
    """The texts of the tokens: two formulas that differ only in how they are typed have the same."""
    return tuple(token.text for token in tokenize(latex))


@cache
def canonical(name: str) -> str:
    r"""The one spelling of a symbol: `\hat{f}` gives `\widehat f`, and `\beta_j^*` gives `\beta^*_j`."""
    tokens = tokenize(name)
    texts = [token.text for token in tokens]
    parts = names.read_name(texts, pairs(tokens), 0, len(texts))
    return parts.whole if parts and parts.end == len(texts) else names.join(texts)


def _lexemes(latex: str) -> Iterator[Token]:
    gap, side, start, grids, stack = 0, "", None, 0, 0
    for match in _LEXEME.finditer(latex):
        raw = match[0]
        if match["edge"]:
            grids += 1 if match["edge"] == "begin" else -1
        if raw == "{" and (stack or latex.endswith((r"\substack", r"\substack "), 0, match.start())):
            stack += 1
        stack -= raw == "}" and stack > 0
        if (match["skip"] and not (raw == "&" and grids > 0)) or raw in names.IGNORED:
            continue
        if raw in (r"\quad", r"\qquad") or (raw.startswith("\\\\") and grids <= 0 and not stack):
            gap = WIDE
        elif raw in (r"\,", r"\;", r"\:", r"\>", "~", r"\enspace", r"\thinspace") or raw.rstrip() == "\\":
            gap = max(gap, THIN)
        elif _SIZE.fullmatch(raw):
            side = (
                "open" if raw == r"\left" or raw[-1] == "l" else "close" if raw == r"\right" or raw[-1] == "r" else ""
            )
            start = match.start()
        else:
            side = names.SIDES.get(raw, side)
            angle = {("<", "open"): r"\langle", (">", "close"): r"\rangle"}.get((raw, side))
            for text in [angle] if angle else _spelled(match, latex):
                yield Token(text, match.start() if start is None else start, match.end(), gap, side)
                gap = 0
            side, start = "", None


def _spelled(match: re.Match[str], latex: str) -> list[str]:
    raw = match[0]
    if match["edge"]:
        return [f"\\{match['edge']}{{{match['environment']}}}"]
    if match["switch"]:
        return [names.styled(names.FONTS["\\" + match["switch"]], match["letter"])]
    if match["number"]:
        return [re.sub(r"\\,|\{,\}", "", "0" + raw if raw[0] == "." else raw)]
    if match["style"] or match["old"]:
        called = re.match(r"(?:\s|\\[!,]|\\left|\\[bB]igg?l?)*\(", latex[match.end() : match.end() + 20])
        return names.worded(match["words"] or match["word"] or "", match["style"] == "operatorname" or bool(called))
    return ["\\\\"] if raw.startswith("\\\\") else names.respelled(raw)


def _merged(tokens: list[Token]) -> list[Token]:
    """Join what several lexemes spell: a font and its letter, a negated sign, a run of raised digits."""
    texts = [token.text for token in tokens]
    result: list[Token] = []
    k = 0
    while k < len(tokens):
        text, size = _merge(texts, k)
        token = replace(tokens[k], text=text, end=tokens[k + size - 1].end)
        if text[0] in "^_" and len(text) > 1:
            result += [replace(token, text=piece) for piece in (text[0], "{", *re.findall(r"[0-9]+|.", text[1:]), "}")]
        else:
            result.append(token)
        k += size
    return result


def _merge(texts: list[str], k: int) -> tuple[str, int]:
    text, after = texts[k], texts[k + 1 : k + 16]
    if text in names.FONTS and after:
        numbers = (
            text == r"\mathbf" and texts[k - 1] == r"\in" and after[: 1 + (after[0] == "{")][-1] in ("R", "N", "Z")
        )
        font = r"\mathbb" if numbers else names.FONTS[text]
        if after[0] == "{" and after[2:3] == ["}"] and (names.is_letter(after[1]) or after[1] in ("0", "1")):
            return names.styled(font, after[1]), 4
        if names.is_letter(after[0]) or after[0] in ("0", "1"):
            return names.styled(font, after[0]), 2
    if text == r"\not" and after[:1] in (["="], [r"\in"]):
        return r"\ne" if after[0] == "=" else r"\notin", 2
    if text == r"\overset":
        for size, sign in enumerate(after):
            label = "".join(after[:size]).replace(".", "").removesuffix("{")[1:-1].lower()
            if (sign == r"\sim" and _IID.fullmatch(label)) or (sign == "=" and label in (r"\text{def}", "def")):
                return sign, size + 2 + (after[size - 1] == "{")
    if text[0] in "^_" and len(text) > 1:
        size = 1
        while k + size < len(texts) and texts[k + size][0] == text[0] and len(texts[k + size]) > 1:
            size += 1
        return text[0] + "".join(piece[1:] for piece in texts[k : k + size]), size
    return text, 1


def _double_bars(tokens: list[Token]) -> list[Token]:
    """`||x||` is a norm, but `||x|-|y||` and `|x||y|` are absolute values."""
    bars = [k for k, token in enumerate(tokens) if token.text == "|"]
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
    return [
        replace(token, text=r"\|", end=tokens[k + 1].end) if k + 1 in second else token
        for k, token in enumerate(tokens)
        if k not in second
    ]


def _arguments(tokens: list[Token]) -> list[Token]:
    """As in TeX, an argument without braces is one digit; and braces around one token say nothing."""
    result: list[Token] = []
    waiting = tokens[::-1]
    wanted, outer = 0, []
    while waiting:
        token = waiting.pop()
        if wanted and token.text == "{" and len(waiting) > 1 and waiting[-2].text == "}":
            inner = waiting[-1].text
            if not (is_number(inner) and len(inner) > 1) and inner not in OPENERS | CLOSERS and inner not in _ARITY:
                token = replace(token, text=inner, end=waiting[-2].end)
                del waiting[-2:]
        elif wanted and is_number(token.text) and token.text[1:2].isdigit():
            waiting.append(Token(token.text[1:], token.start + 1, token.end))
            token = replace(token, text=token.text[0], end=token.start + 1)
        root_index = token.text == "[" and bool(result) and result[-1].text == r"\sqrt"
        if token.text in ("{", "["):
            outer.append(wanted if root_index else max(wanted - 1, 0))
            wanted = 0
        elif token.text in ("}", "]"):
            wanted = outer.pop() if outer else 0
        else:
            wanted = _ARITY.get(token.text, max(wanted - 1, 0))
        result.append(token)
    return result


def _transposes(tokens: list[Token]) -> list[Token]:
    """A raised T is a transpose, except as a limit or a dimension. The parser takes it back on a number."""
    texts = [token.text for token in tokens]
    opening = {end: start for start, end in _brackets(texts).items()}
    for k, text in enumerate(texts):
        if text == "T" and k > 1 and texts[k - 1] == "^":
            owner = opening.get(k - 2, k - 2)
            owner = owner - 2 if owner > 1 and texts[owner - 1] == "_" else k - 2
            if texts[owner] not in (r"\sum", r"\prod", r"\int", r"\max", r"\min", r"\mathbb R"):
                tokens[k] = replace(tokens[k], text=r"\top")
    return tokens


def _brackets(texts: Sequence[str]) -> dict[int, int]:
    found, unclosed = {}, []
    for k, text in enumerate(texts):
        if text in OPENERS or text.startswith(r"\begin{"):
            unclosed.append(k)
        elif unclosed and names.closes(texts[unclosed[-1]], text):
            found[unclosed.pop()] = k
    return found


def pairs(tokens: Sequence[Token]) -> dict[int, int]:
    """For the place of each opening bracket or bar, the place of its partner. A bar left over means "given"."""
    found = _brackets([token.text for token in tokens])
    levels: dict[tuple[int, str], list[int]] = {}
    inside = [-1]
    for k, token in enumerate(tokens):
        if k in found:
            inside.append(k)
        elif found.get(inside[-1]) == k:
            inside.pop()
        elif token.text in ("|", r"\|") and not _evaluates(tokens, k, len(levels.get((inside[-1], "|"), ()))):
            levels.setdefault((inside[-1], token.text), []).append(k)
    for bars in levels.values():
        # Bars that say which side they are on pair like brackets, and enclose the others.
        groups: list[list[int]] = [[]]
        for k in bars:
            if tokens[k].side == "close" and len(groups) > 1:
                first, *enclosed = groups.pop()
                found |= {first: k} | _paired_bars(tokens, enclosed)
            elif tokens[k].side == "open":
                groups.append([k])
            else:
                groups[-1].append(k)
        found |= _paired_bars(tokens, [k for group in groups for k in group])
    return found


def _evaluates(tokens: Sequence[Token], k: int, earlier: int) -> bool:
    """Whether this is the bar of `f|_{x=0}`."""
    return earlier % 2 == 0 and [token.text for token in tokens[k : k + 3]] == ["|", "_", "{"]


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
