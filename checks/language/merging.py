"""The second pass over LaTeX: what several lexemes spell together."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby

from checks.language import names
from checks.language.lexemes import Token
from checks.language.names import ACCENTS, is_letter, is_number
from checks.language.pairing import brackets

_JOINED = {(r"\not", "="): r"\ne", (r"\not", r"\in"): r"\notin", (r"\perp", r"\perp"): r"\perp"}
_JOINED[r"\mid", r"\mid"] = r"\|"
_JOINED |= {(r"\arg", "\\" + end): rf"\operatorname{{arg{end}}}" for end in ("min", "max")}
# The sign that a mark makes of another, with the mark in lower case and without its fonts and stops.
_MARKED = {(r"\sim", mark): r"\overset{ind}{\sim}" for mark in ("ind", "indep", "independent")}
_MARKED |= {(r"\sim", "iid"): r"\overset{iid}{\sim}", ("=", "d"): r"\overset{d}{=}"}
_MARKED |= {(r"\to", mark): rf"\xrightarrow{{{mark}}}" for mark in ("d", "p", "as")}
_MARKED |= {(r"\to", mark): r"\xrightarrow{d}" for mark in ("l", "dist", "law")}
# Marks that only say why a relation holds.
_REASON = re.compile(r"|def|as|\\triangle|\\delta|\(.*\)|\\(?:eq)?ref.*|[0-9]+")
_BARS = {r"\abs": "|", r"\norm": r"\|"}
_MAX_NESTING = 30


def merged(tokens: list[Token]) -> list[Token]:
    return _Merger(tokens).merged()


class _Merger:
    """Joins what several lexemes spell: a font and its letter, a sign and its mark, a run of raised digits."""

    def __init__(self, tokens: list[Token], depth: int = 0) -> None:
        self.tokens, self.depth, self.at = tokens, depth, 0

    def merged(self) -> list[Token]:
        result: list[Token] = []
        while self.at < len(self.tokens) and self.depth < _MAX_NESTING:
            token, start = self.tokens[self.at], self.at
            self.at += 1
            made = self._merge(token, result[-1].text if result else "")
            if made is None:
                self.at = start + 1
                result.append(token)
            elif made:
                made[0] = replace(made[0], start=token.start, gap=token.gap)
                result += [*made[:-1], replace(made[-1], end=self.tokens[self.at - 1].end)]
        return result + self.tokens[self.at :]

    def _peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].text if self.at + ahead < len(self.tokens) else ""

    def _argument(self, ends: str = "{}") -> list[Token]:
        start, depth = self.at, 0
        for k in range(start, len(self.tokens)):
            depth += (self.tokens[k].text == ends[0]) - (self.tokens[k].text == ends[1])
            if depth <= 0:
                self.at = k + 1
                return _Merger(self.tokens[start + 1 : k], self.depth + 1).merged() if k > start else [self.tokens[k]]
        return []

    def _merge(self, token: Token, before: str) -> list[Token] | None:
        text, after = token.text, self._peek()
        if (text, after) in _JOINED:
            self.at += 1
            return [replace(token, text=_JOINED[text, after])]
        if text in names.FONTS:
            return self._styled(token, before)
        if text in _BARS and after in ("{", "*"):
            self.at += after == "*"
            inner = self._argument()
            return (
                [replace(token, text=_BARS[text], side="open"), *inner, replace(token, text=_BARS[text], side="close")]
                if inner
                else None
            )
        if text in names.WRAPPERS and after == "{":
            inner = self._argument()
            if text.endswith("brace") and self._peek() in ("_", "^"):
                self.at += 1
                self._argument()
            braced = before in ("_", "^") and len(inner) > 1
            return _braced(inner) if braced else inner
        if text == r"\mathop":
            return []
        if text in (r"\overset", r"\underset", r"\xrightarrow") or (text == r"\to" and after in ("_", "^")):
            return self._marked(token)
        if text in ACCENTS and text != r"\overline" and after == "{":
            return _accented(token, self._argument())
        if text == r"\ldots":
            return self._dots(token, before)
        if text in (r"\cup", r"\cap") and after == "_":
            return [replace(token, text=r"\big" + text[1:])]
        if text == r"\iint" and after not in ("_", "^"):
            return [replace(token, text=r"\int")] * 2
        if text == "^" and after == "-" and is_number(self._peek(1)):  # nobody means a negative part times a number
            self.at += 2
            return [token, *_braced(self.tokens[self.at - 2 : self.at])]
        if text[0] in "^_" and len(text) > 1:
            while self._peek()[:1] == text[0] and len(self._peek()) > 1:
                text += self._peek()[1:]
                self.at += 1
            token = replace(token, end=self.tokens[self.at - 1].end)
            return [replace(token, text=piece) for piece in (text[0], "{", *re.findall(r"[0-9]+|.", text[1:]), "}")]
        return None

    def _styled(self, token: Token, before: str) -> list[Token] | None:
        inner = self._argument()
        # Some set only the first letter of Var and Cov in a special font.
        word = "".join(each.text for each in inner) + self._peek().partition("{")[2][:-1]
        if word in ("Var", "Cov") and len(inner) == 1 and names.is_word(self._peek()):
            self.at += 1
            return [replace(token, text=names.worded(word, True)[0])]
        return _in_font(names.FONTS[token.text], inner, before == r"\in") or None

    def _dots(self, token: Token, before: str) -> list[Token]:
        """A comma or a sign on one side of the dots stands for both."""
        while self._peek() in (r"\ldots", "."):
            self.at += 1
        after, signs = self._peek(), (",", "+", "-")
        if before in signs and names.starts_operand(after) and after not in signs and not names.is_word(after):
            return [token, replace(token, text=before, start=token.end)]
        if after in signs and before and names.ends_operand(before) and not (is_number(before) and "." in before):
            return [replace(token, text=after, end=token.start), token]
        return [token]

    def _marked(self, token: Token) -> list[Token] | None:
        self.at += token.text == r"\to"
        if token.text == r"\xrightarrow" and self._peek() == "[":
            self._argument("[]")
        mark = self._argument()
        signs = self._argument() if token.text.endswith("set") else [replace(token, text=r"\to")]
        if len(signs) != 1:
            return None
        sign = signs[0].text
        if sign not in names.RELATION_SIGNS and sign not in names.CONNECTIVE_SIGNS:
            lowered = token.text == r"\underset" and mark
            return [replace(token, text=sign), replace(mark[0], text="_"), *_braced(mark)] if lowered else None
        words = "".join(each.text for each in mark)
        plain = re.sub(r"\\(?:text|operatorname|math[a-z]+)|[{}. ]", "", words).lower()
        if (sign, plain) in _MARKED:
            return [replace(token, text=_MARKED[sign, plain])]
        explained = _REASON.fullmatch(plain) and (sign != r"\to" or not plain)
        return [replace(token, text=sign, note="" if explained else words)]


def _braced(tokens: list[Token]) -> list[Token]:
    first, last = tokens[0], tokens[-1]
    return [Token("{", first.start, first.start), *tokens, Token("}", last.end, last.end)]


def _in_font(font: str, inner: list[Token], after_in: bool) -> list[Token]:
    """A font reaches the letters of its argument, but not their scripts."""
    texts = [token.text for token in inner]
    if texts in (["R"], ["N"], ["Z"]) and font == r"\mathbf" and after_in:
        font = r"\mathbb"
    if len(inner) > 1 and font != r"\mathbf":  # letters side by side make a word
        runs = [list(run) for _, run in groupby(inner, lambda token: token.text.isalpha() and len(token.text) == 1)]
        inner = [token for run in runs for token in _as_word(run, len(runs) == 1 and font != r"\mathrm")]
    paired, scripts = brackets([token.text for token in inner]), set[int]()
    for k in (k + 1 for k, token in enumerate(inner) if token.text in ("_", "^")):
        scripts.update(range(k, paired.get(k, k) + 1))
    return [
        replace(token, text=names.styled(font, token.text))
        if k not in scripts and " " not in token.text and (is_letter(token.text) or texts in (["0"], ["1"]))
        else token
        for k, token in enumerate(inner)
    ]


def _as_word(run: list[Token], operator: bool) -> list[Token]:
    if len(run) == 1 or not run[0].text.isalpha():
        return run
    texts = names.worded("".join(token.text for token in run), operator)
    return [replace(run[0], text=text, end=run[-1].end) for text in texts]


def _accented(accent: Token, inner: list[Token]) -> list[Token] | None:
    r"""`\hat{\beta_1}` is `\hat\beta_1`, `\hat{\sigma^2}` is `\hat\sigma^2`, and `\vec1` is `\mathbf 1`."""
    texts = [token.text for token in inner]
    if accent.text == r"\vec" and len(texts) == 1 and texts[0][-1] in "01" and texts[0][:-1] in ("", r"\mathbf "):
        return [replace(accent, text=r"\mathbf " + texts[0][-1])]
    if texts[1:] == ["^", "2"] and is_letter(texts[0]):
        return [accent, *inner]
    name = names.read_name(texts, brackets(texts), 0, len(texts)) if texts[1:2] == ["_"] else None
    return [accent, *inner] if name and name.end == len(texts) else None
