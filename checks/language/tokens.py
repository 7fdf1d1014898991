"""LaTeX as tokens, spelled so that equal mathematics gives equal tokens."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache

from checks.language import names
from checks.language.lexemes import THIN, WIDE, Token, lexemes
from checks.language.merging import merged
from checks.language.names import ACCENTS, CLOSERS, OPENERS, is_number
from checks.language.pairing import brackets, double_bars, mids_as_bars, outside, pairs

__all__ = ["THIN", "WIDE", "Token", "canonical", "outside", "pairs", "spelling", "tokenize"]

_ARITY = {"^": 1, "_": 1, r"\frac": 2, r"\binom": 2, r"\sqrt": 1} | dict.fromkeys(ACCENTS, 1)


def tokenize(latex: str) -> list[Token]:
    """Never fails: what is unknown becomes a token as it stands."""
    return list(_tokens(latex))


@lru_cache(4096)
def _tokens(latex: str) -> list[Token]:
    tokens = merged(list(lexemes(latex)))
    for step in (_plain_braces, _systems, _double_scripts, mids_as_bars, double_bars, _arguments, _transposes):
        tokens = step(tokens)
    return tokens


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


def _plain_braces(tokens: list[Token]) -> list[Token]:
    r"""Drop braces that are no argument and hold nothing, one sign or one name, as in `{}={}` and `{\hat x}_i`."""
    texts = [token.text for token in tokens]
    paired, dropped, arguments = brackets(texts), set(), set()
    for k, text in enumerate(texts):
        place = paired[k + 1] + 1 if text == r"\sqrt" and k + 1 in paired and texts[k + 1] == "[" else k + 1
        for _ in range(_ARITY.get(text, text in names.PREFIXES or text == r"\substack")):
            arguments.add(place)
            place = paired.get(place, place) + 1
        if text != "{" or k not in paired:
            continue
        inner, after = texts[k + 1 : min(paired[k], k + 4)], texts[paired[k] + 1 : paired[k] + 2]
        if not inner and k and texts[k - 1] in ("_", "^"):
            dropped |= {k - 1, k, k + 1}
        elif k not in arguments:
            name = len(inner) == 2 and inner[0] in ACCENTS
            single = len(inner) == 1 and not is_number(inner[0]) and inner[0] not in _ARITY
            if name or single or not (inner or after in (["_"], ["^"])):
                dropped |= {k, paired[k]}
                if single:
                    tokens[k + 1] = replace(tokens[k + 1], start=tokens[k].start, end=tokens[k + 2].end)
    return [token for k, token in enumerate(tokens) if k not in dropped]


def _systems(tokens: list[Token]) -> list[Token]:
    """An array after a brace that nothing closes lists cases."""
    for k in reversed(range(len(tokens) - 1)):
        if tokens[k].text == r"\{" and tokens[k + 1].text in (r"\begin{array}", r"\begin{matrix}"):
            closer = tokens[k + 1].text.replace("begin", "end")
            end = next((j for j in range(k, len(tokens)) if tokens[j].text == closer), None)
            if end and [token.text for token in tokens[end + 1 : end + 2]] != [r"\}"]:
                tokens[end] = replace(tokens[end], text=r"\end{cases}")
                tokens[k : k + 2] = [replace(tokens[k], text=r"\begin{cases}", end=tokens[k + 1].end)]
    return tokens


def _double_scripts(tokens: list[Token]) -> list[Token]:
    r"""`x^{*T}` is `x^*` transposed, and likewise `x^{(i)\top}` and `x^{*2}`."""
    texts = [token.text for token in tokens]
    for start, end in sorted(brackets(texts).items(), key=lambda pair: -pair[1]):
        inner = texts[start + 1 : end]
        if texts[start - 1 : start + 1] != ["^", "{"] or len(inner) < 2 or inner[-1] not in ("T", r"\top", "2"):
            continue
        mark = inner[:-2] if inner[-2] == "^" else inner[:-1]
        if mark in (["*"], [r"\prime"]) or (len(mark) == 3 and mark[::2] == ["(", ")"] and inner[-1] != "2"):
            last, cut = tokens[end - 1], start + 1 + len(mark)
            closer, sign = (Token(text, last.start, last.start) for text in "}^")
            tokens[cut : end + 1] = [closer, sign, replace(last, end=tokens[end].end)]
    return tokens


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
    opening = {end: start for start, end in brackets(texts).items()}
    for k, text in enumerate(texts):
        if text == "T" and k > 1 and texts[k - 1] == "^":
            owner = opening.get(k - 2, k - 2)
            owner = owner - 2 if owner > 1 and texts[owner - 1] == "_" else k - 2
            if texts[owner] not in (*names.BIG_OPERATORS, r"\int", r"\mathbb R", r"\}"):
                tokens[k] = replace(tokens[k], text=r"\top")
    return tokens
