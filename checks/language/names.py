"""The vocabulary: how commands are spelled, what they mean, and how the name of a symbol is built."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from checks.language.operators import OPERATORS, Operator
from checks.language.operators.logic import SIGNS


def _commands(words: str) -> frozenset[str]:
    return frozenset("\\" + word for word in words.split())


def _table(rows: str) -> dict[str, str]:
    """Each row lists a word, then its other spellings."""
    return {other: row.split()[0] for row in re.split(r"\n| {3}", rows) for other in row.split()[1:]}


GREEK = _commands(
    "alpha beta gamma delta epsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
GREEK |= _commands("varpi varsigma varkappa")
ACCENTS = _commands("widehat overline widetilde underline check dot ddot vec breve")
IGNORED = _commands("! displaystyle textstyle scriptstyle limits nolimits nonumber notag allowbreak qedhere / hline")
IGNORED |= _commands("tiny scriptsize footnotesize small normalsize large scriptscriptstyle mathstrut strut it")
# These only dress their argument.
WRAPPERS = _commands("mathop mathrel mathbin mathord boxed mathclap smash underbrace overbrace ensuremath")
SIDES = {r"\lvert": "open", r"\lVert": "open", r"\rvert": "close", r"\rVert": "close"}
FONTS = _table(
    r"""\mathcal \mathcal \cal   \mathscr \mathscr   \mathfrak \mathfrak   \mathbb \mathbb \Bbb \mathbbm \mathds
    \mathbf \mathbf \bf \boldsymbol \bm \pmb   \mathrm \mathrm \rm \mathit \mathsf \operatorname"""
)
_SPELLINGS = _table(
    r"""\le \leq \leqslant \leqq <= ≤ ⩽   \ge \geq \geqslant \geqq >= ≥ ⩾   \ne \neq ≠   < \lt   > \gt
    = := =: \coloneqq \coloneq \eqqcolon \triangleq ≔   \| \lVert \rVert \Vert ‖ ∥   | \lvert \rvert \vert   \mid ∣
    \widehat \hat   \overline \bar   \widetilde \tilde   \frac \dfrac \tfrac \cfrac   \binom \dbinom \tbinom
    \epsilon \varepsilon ϵ   \phi \varphi ϕ   \rho \varrho   \ell ℓ   \mu µ   \log \ln   - − –   * \ast \star ∗
    \top \intercal ⊤   \cdot · ⋅ \cdotp \bullet   \times ×   / ÷ \div   \ldots \dots \cdots \dotsc \dotsb \dotsm ... … ⋯
    \{ \lbrace   \} \rbrace   [ \lbrack   ] \rbrack   \langle ⟨   \rangle ⟩   : \colon   ' ′ ’   \infty ∞
    \lfloor ⌊   \rfloor ⌋   \lceil ⌈   \rceil ⌉   \sum ∑   \prod ∏   \int ∫   \sqrt √   \partial ∂   \otimes ⊗
    \in ∈   \notin ∉   \subset \subseteq ⊂ ⊆   \supset \supseteq ⊃ ⊇   \cap ∩   \cup ∪   \setminus \backslash ∖
    \succ ≻   \prec ≺   \succeq \succcurlyeq ⪰ ≽   \preceq \preccurlyeq ⪯ ≼   \sim ∼   \asymp ≍   \approx ≈
    \to \rightarrow \longrightarrow →   \mapsto ↦   \downarrow \searrow ↓   \uparrow \nearrow ↑   \overset \stackrel
    \land \wedge ∧   \lor \vee ∨   \neg \lnot ¬   \forall ∀   \exists ∃   \emptyset \varnothing ∅
    \implies \Rightarrow \Longrightarrow ⇒ ⟹   \iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺
    \ldots \hdots \dotsi \dotso   \perp \bot \indep \Perp ⊥ ⫫   \dagger \dag †   \vec \Vec   \| \parallel   \nabla ∇
    \lesssim \lessapprox ≲   \gtrsim \gtrapprox ≳   \propto ∝   \circ ∘   \odot ⊙   \pm ±   \bigcup ⋃   \bigcap ⋂
    \xrightarrow{d} \rightsquigarrow \leadsto   \mapsto \longmapsto   \setminus \smallsetminus   _ \_   ' \' """
)
_SPELLINGS |= _table(r"\frac \nicefrac \sfrac   d \dd \diff")
_SPELLINGS |= {r"\var" + letter[1:]: letter for letter in GREEK if letter[1].isupper()}
_SPELLINGS |= {r"\Pr": r"\mathbb P", r"\E": r"\mathbb E", r"\R": r"\mathbb R", r"\N": r"\mathbb N", r"\Z": r"\mathbb Z"}

# For each token that calls an operator, the operators that it may call.
CALLS: dict[str, list[Operator]] = {}
for _record in OPERATORS.values():
    for _token in _record.tokens:
        CALLS.setdefault(_token, []).append(_record)
_OPERATORS = {
    word: words[0]
    for record in OPERATORS.values()
    for words in [[word for word in record.spellings.split() if word[0] != "\\" and len(word) > 1]]
    for word in words
} | {word: word.replace(" ", "") for word in ("range", "argmin", "argmax", "arg min", "arg max")}
# Those that take an operand with or without brackets, as opposed to letters such as \Gamma.
FUNCTIONS = {token: records[0].op for token, records in CALLS.items() if len(token) > 1 and token not in GREEK}
_BUILT_IN = {token for token in FUNCTIONS if "{" not in token} | _commands("dim max min sup inf lim arg")
_SPELLINGS[r"\Prob"] = r"\mathbb P"
_PHRASES = {"and": r"\land", "or": r"\lor", "for": r"\forall", "for some": r"\exists", "such that": ":", "s.t.": ":"}

CALLED_LETTERS = frozenset(CALLS.keys() - FUNCTIONS.keys())
SPECTRA = {r"\lambda": "eigenvalue", r"\sigma": "singular"}
BIG_OPERATORS = {r"\sum": "sum", r"\prod": "prod", r"\sup": "sup", r"\inf": "inf", r"\max": "sup", r"\min": "inf"}
BIG_OPERATORS |= {rf"\operatorname{{{op}}}": op for op in ("argmin", "argmax")} | {
    r"\bigcup": "union",
    r"\bigcap": "intersection",
}
RELATION_SIGNS = {sign: op for (op, _), sign in SIGNS.items()} | {r"\downarrow": "to", r"\uparrow": "to"}
RELATION_SIGNS[r"\perp"] = "independent"
# What a mark over a sign adds to its relation.
RELATION_TEXTS = {sign: text for (_, text), sign in SIGNS.items()}
VAGUE_SIGNS = _commands("ll gg simeq equiv cong subsetneq nleq ngeq not nsubseteq")
CONNECTIVE_SIGNS = {r"\iff": "iff", r"\implies": "implies", r"\lor": "or", r"\land": "and"}
PRODUCT_SIGNS = {r"\otimes": "kron", r"\odot": "hadamard"}
SET_SIGNS = {r"\cup": "cup", r"\cap": "cap", r"\setminus": "setminus"}
_PARTNERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor"}
_PARTNERS[r"\lceil"] = r"\rceil"
OPENERS, CLOSERS = frozenset(_PARTNERS), frozenset(_PARTNERS.values())
_INFIX = frozenset({*RELATION_SIGNS, *VAGUE_SIGNS, *CONNECTIVE_SIGNS, *SET_SIGNS, *",;:/^_&", "\\\\"})
_INFIX |= _commands("cdot times otimes odot circ bmod triangle bigtriangleup mid mapsto choose over")
PREFIXES = frozenset({*FUNCTIONS, *BIG_OPERATORS, r"\int", r"\lim", r"\dim", r"\mathbb E", r"\mathbb P"})


def is_number(text: str) -> bool:
    return "0" <= text[:1] <= "9"


@cache
def is_letter(text: str) -> bool:
    font, _, letter = text.partition(" ")
    plain = letter if font in FONTS else text
    return plain in GREEK or (len(plain) == 1 and plain.isascii() and plain.isalpha())


def is_capital(name: str) -> bool:
    """Whether the letter of a name, under its accents and its font, is a capital."""
    return bool(re.match(r"(?:\\(?:wide[a-z]+|overline|math[a-z]+|vec|dot) ?)*\\?[A-Z]", name))


def is_word(text: str) -> bool:
    return text.startswith((r"\operatorname{", r"\text{"))


def closes(opener: str, closer: str) -> bool:
    """Round and square brackets close each other, as in a half-open interval."""
    if opener in ("(", "["):
        return closer in (")", "]")
    return closer == _PARTNERS.get(opener, opener.replace(r"\begin", r"\end"))


def starts_operand(text: str) -> bool:
    return bool(text) and text not in _INFIX and text not in CLOSERS and text not in ("!", "'", ".")


def ends_operand(text: str) -> bool:
    return not (text in _INFIX or text in OPENERS or text in PREFIXES or text in ("+", "-", r"\forall"))


def styled(font: str, letter: str) -> str:
    if (font, letter) in ((r"\mathbb", "1"), (r"\mathbb", "I")):
        return r"\mathbf 1"
    if font == r"\mathrm":
        return rf"\mathbb {letter}" if letter in ("E", "P") else letter
    return r"\operatorname{Var}" if (font, letter) == (r"\mathbb", "V") else f"{font} {letter}"


def worded(words: str, operator: bool) -> list[str]:
    r"""The tokens for the argument of `\text`, `\mathrm` or `\operatorname`."""
    words = " ".join(re.sub(r"\\[,;! ]|~", " ", words).split())
    if not words or words in (",", ".", ";"):
        return list(words)
    if is_letter(words) or (words.isdecimal() and words.isascii()):
        return [styled(r"\mathbb" if (words, operator) == ("V", True) else r"\mathrm", words)]
    if re.fullmatch("d ?[tuxyz]", words):
        return ["d", words[-1]]
    if words[0] == "," and words[1:].strip()[:1] != ",":
        return [",", *worded(words[1:], operator)]
    if words in _PHRASES or re.match(r"for (all|every|each|any)\b", words):
        return [_PHRASES.get(words, r"\forall")]
    if (
        command := _SPELLINGS.get(joined := "\\" + words.replace(" ", ""), joined)
    ) in _BUILT_IN or command == r"\mathbb P":
        return [command]
    if operator or words in _OPERATORS:
        return [rf"\operatorname{{{_OPERATORS.get(words, words)}}}"]
    return [rf"\text{{{words}}}"]


def respelled(raw: str) -> list[str]:
    """The tokens for one command or character. A raised or lowered character keeps `^` or `_` in front."""
    if raw[1:] in _OPERATORS and raw[0] == "\\" and raw != r"\vec":
        return worded(raw[1:], True)
    if raw in _SPELLINGS or raw.isascii() or len(raw) > 1:
        return [_SPELLINGS.get(raw, raw)]
    plain, title = unicodedata.normalize("NFKC", raw), unicodedata.name(raw, "")
    kind = unicodedata.decomposition(raw).partition(" ")[0]
    if kind in ("<super>", "<sub>") and len(plain) == 1 and (plain.isascii() or plain == "−"):
        return [("^" if kind == "<super>" else "_") + plain.replace("−", "-")]
    if kind == "<fraction>" and len(plain) == 3:
        return [r"\frac", plain[0], plain[2]]
    if kind == "<font>" and is_letter(plain):
        font = r"\mathbb" if "DOUBLE-STRUCK" in title else r"\mathcal" if "SCRIPT" in title else r"\mathrm"
        return [styled(font, plain)]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", title):
        word = greek[2].replace("LAMDA", "LAMBDA")
        return ["\\" + (word.lower() if greek[1] == "SMALL" else word.title())]
    return [raw]


def join(texts: Sequence[str]) -> str:
    """LaTeX for tokens, with a space only where two would run together."""
    result = ""
    for k, text in enumerate(texts):
        before = texts[k - 1] if k else ""
        if before in ("_", "^") and (text in _BUILT_IN or text[1:].count(" ") or is_word(text)):
            text = f"{{{text}}}"
        run_on = re.fullmatch(r"\\[A-Za-z]+", before) and text[:1].isalpha() and result[-1] != "}"
        result += " " + text if run_on or (is_number(before) and is_number(text)) else text
    return result


def script(sign: str, texts: Sequence[str]) -> str:
    if len(texts) == 1 and not (is_number(texts[0]) and len(texts[0]) > 1):
        return join([sign, *texts])
    return f"{sign}{{{join(texts)}}}" if texts else ""


class Name(NamedTuple):
    """`stem` is the letter with its accents and star. `lowered` is the range of tokens in the subscript."""

    stem: str
    subscript: str
    lowered: tuple[int, int]
    primes: int
    end: int

    @property
    def whole(self) -> str:
        return self.stem + self.subscript + "'" * self.primes


def argument(texts: Sequence[str], paired: Mapping[int, int], k: int) -> tuple[int, int, int]:
    """The range of the TeX argument at k, and the place after it."""
    if texts[k] == "{" and k in paired:
        return k + 1, paired[k], paired[k] + 1
    end = k + 2 if texts[k] in ACCENTS and k + 1 < len(texts) and is_letter(texts[k + 1]) else k + 1
    return k, end, end


def read_name(texts: Sequence[str], paired: Mapping[int, int], k: int, stop: int) -> Name | None:
    """The longest name that starts at k. A power ends it, so `x^2_i` is left to the parser."""
    start = k
    while k < min(stop, start + 3) and texts[k] in ACCENTS:
        k += 1
    if k >= stop:
        return None
    base = list(texts[start : k + 1])
    if k > start and texts[k] == "{" and k in paired:
        base, k = list(texts[start : paired[k] + 1]), paired[k]
    elif not (is_letter(texts[k]) or is_word(texts[k])):
        return None
    k += 1
    mark, lowered, primes = "", (k, k), 0
    while k < stop:
        if texts[k] == "'":
            primes, k = primes + 1, k + 1
            continue
        if texts[k] not in ("^", "_") or k + 1 == stop:
            break
        first, last, end = argument(texts, paired, k + 1)
        inner = texts[first:last]
        if texts[k] == "_" and lowered[0] == lowered[1] and inner and list(inner) not in (["+"], ["-"]):
            lowered = first, last
        elif texts[k] == "^" and set(inner) == {r"\prime"}:
            primes += len(inner)
        elif texts[k] == "^" and not mark and _is_mark(inner):
            mark = script("^", inner)
        else:
            break
        k = end
    return Name(join(base) + mark, script("_", texts[slice(*lowered)]), lowered, primes, k)


def _is_mark(raised: Sequence[str]) -> bool:
    """Whether a superscript belongs to the name, as in `f^*` and `W^{2,2}`."""
    if len(raised) == 1:
        return raised[0] in ("*", r"\circ", r"\sharp") or is_word(raised[0])
    return len(raised) == 3 and raised[1] == ","
