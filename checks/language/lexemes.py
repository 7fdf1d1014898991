"""The first pass over LaTeX: commands, numbers and words, without sizes and spacing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from checks.language import names

THIN, WIDE = 1, 2


@dataclass(frozen=True)
class Token:
    r"""`gap` is the explicit space before the token (0, THIN or WIDE); `side` is what `\left` or `\rvert` told.

    `note` is a mark over a relation sign that may change its meaning, such as `!` or `H_0`.
    """

    text: str
    start: int
    end: int
    gap: int = field(default=0, compare=False, repr=False)
    side: str = field(default="", compare=False, repr=False)
    note: str = field(default="", compare=False, repr=False)


_LEXEME = re.compile(
    r"""(?P<skip>\s+|%[^\n]*|[&$]|\\[][()]|\\(?:label|tag|[hv]?phantom|color|textcolor|[hv]space)\*?\s*\{[^{}]*\}
            |\\m?(?:kern|skip)\s*-?[0-9.]+\s*(?:mu|pt|e[mx])
            |\\(?:left|right)\s*\.|\\(?:begin|end)\s*\{(?:aligned|align|split|gather|gathered|equation|multline)\*?\})
      |\\(?P<edge>begin|end)\s*\{(?P<environment>[A-Za-z]+)\*?\}(?:(?<=\{array\})\s*\{[lcr| ]*\})?
      |\\(?:text(?:rm|it|bf|sf|up|normal)?|mbox)\s*\{(?P<mixed>[^{}$]*+(?>(?:\$[^$]*+\$[^{}$]*+)+))\}
      |\\(?P<style>operatorname|mathrm|mathit|mathsf|mathtt|text(?:rm|it|bf|sf|sc|tt|up|normal)?|mbox)\*?\s*
            \{(?P<words>[^{}]*)\}
      |\{\s*\\(?P<old>rm|sf)\s+(?P<word>[A-Za-z]+)\s*\}
      |\{\s*\\(?P<switch>cal|bf|Bbb)\s+(?P<letter>[A-Za-z01])\s*\}
      |(?<![A-Za-z_^])(?P<bare>[Vv]ar|[Cc]ov|[Cc]orr|KL|log|ln|exp|sin|cos|max|min|det|diag|rank|si?gn|[tTP]r)
            (?=\(|\[|\\left)
      |(?P<number>(?<![_^])[1-9][0-9]{0,2}(?:,[1-9][0-9]{2}){0,9},0[0-9]{2}(?:,[0-9]{3})*(?![0-9])(?:\.[0-9]+)?
            |[0-9]+(?:(?:\\,|\{,\})[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)
      |@[A-Za-z0-9.-]+;|\\\\(?:\[[0-9.]+[a-z]{2}\])?|\\operatorname\*|\\[A-Za-z]+|\\.|\.\.\.|<=|>=|:=|=:|.""",
    re.VERBOSE | re.DOTALL,
)
_SIZE = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_WIDE_SPACE = re.compile(
    r"\\hspace\*?\s*\{\s*(?:[1-9][0-9.]*\s*(?:em|cm|in)|0?\.[4-9]\s*(?:cm|in)|[1-9][0-9]\s*(?:mm|pt))\s*\}"
)
_CALLED = re.compile(r"(?:\s|\\[!,]|\\left|\\[bB]igg?l?)*\(")
# What shows that the argument of `\mathrm` or `\operatorname` is a formula, and no word.
_MATHEMATICS = re.compile(r"[_^+=()]|\\[A-Za-z]")


def lexemes(latex: str, at: int = 0, stop: int | None = None) -> Iterator[Token]:
    gap, side, start, grids, stack = 0, "", None, 0, 0
    while match := _LEXEME.match(latex, at, len(latex) if stop is None else stop):
        raw, at = match[0], match.end()
        if match["edge"]:
            grids += 1 if match["edge"] == "begin" else -1
        if raw == "{" and (stack or latex.endswith((r"\substack", r"\substack "), 0, match.start())):
            stack += 1
        stack -= raw == "}" and stack > 0
        if match["skip"] and _WIDE_SPACE.fullmatch(raw):
            gap = WIDE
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
        elif match["mixed"]:
            yield from _mixed(match, gap)
            gap = 0
        elif match["style"] and match["style"][:2] in ("op", "ma") and _MATHEMATICS.search(match["words"]):
            at = match.start("words") - 1
            yield Token(r"\mathrm", match.start(), at, gap)
            gap = 0
        else:
            side = names.SIDES.get(raw, side)
            angle = {("<", "open"): r"\langle", (">", "close"): r"\rangle"}.get((raw, side))
            for text in [angle] if angle else _spelled(match):
                yield Token(text, match.start() if start is None else start, at, gap, side)
                gap = 0
            side, start = "", None


def _mixed(match: re.Match[str], gap: int) -> list[Token]:
    """Words with formulas between dollars among them."""
    tokens: list[Token] = []
    at = match.start("mixed")
    for k, piece in enumerate(match["mixed"].split("$")):
        words = (Token(text, at, at + len(piece)) for text in names.worded(piece, False))
        tokens += lexemes(match.string, at, at + len(piece)) if k % 2 else words
        at += len(piece) + 1
    last = len(tokens) - 1
    return [
        Token(t.text, t.start if k else match.start(), t.end if k < last else match.end(), t.gap if k else gap, t.side)
        for k, t in enumerate(tokens)
    ]


def _spelled(match: re.Match[str]) -> list[str]:
    raw = match[0]
    if match["edge"]:
        return [f"\\{match['edge']}{{{match['environment']}}}"]
    if match["switch"]:
        return [names.styled(names.FONTS["\\" + match["switch"]], match["letter"])]
    if match["number"]:
        return [re.sub(r"\\,|\{,\}|,", "", "0" + raw if raw[0] == "." else raw)]
    if match["style"] or match["old"] or match["bare"]:
        called = match["style"] == "operatorname" or bool(_CALLED.match(match.string, match.end(), match.end() + 20))
        return names.worded(match["words"] or match["word"] or match["bare"] or "", called)
    if raw == r"\operatorname*":
        return [r"\operatorname"]
    return ["\\\\"] if raw.startswith("\\\\") else names.respelled(raw)
