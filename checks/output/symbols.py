r"""LaTeX as Unicode for a terminal, such as δₙ for `\delta_n`. What has no plain form stays as it is."""

import re
import unicodedata
from itertools import pairwise

from checks.language.names import GREEK

_SIGNS = dict(
    re.findall(
        r"(\S+) (\S+)",
        r"""\| ‖ \lVert ‖ \rVert ‖ \Vert ‖ \lvert | \rvert | \vert | \cdot · \infty ∞ \ell ℓ \langle ⟨ \rangle ⟩ \top ⊤
        \perp ⊥ \{ { \} } \times × \pm ± \ldots … \dots … \cdots … \sum Σ \prod Π \int ∫ \nabla ∇ \partial ∂ \cap ∩
        \cup ∪ \emptyset ∅ \varnothing ∅ \forall ∀ \exists ∃ \lfloor ⌊ \rfloor ⌋ \lceil ⌈ \rceil ⌉ \circ ∘ \star *
        \ast * \prime ' \neg ¬ \lnot ¬ \bigcap ∩ \bigcup ∪ \setminus ∖ \otimes ⊗ \% % \colon : \vdots ⋮
        \dagger † \odot ⊙ \oplus ⊕ \complement c \mp ∓ \ddots ⋱ + + - -""",
    )
)
_RELATIONS = dict(
    re.findall(
        r"(\S+) (\S+)",
        r"""= = < < > > \le ≤ \leq ≤ \ge ≥ \geq ≥ \ne ≠ \neq ≠ \approx ≈ \sim ~ \in ∈ \notin ∉ \subset ⊂ \subseteq ⊆
        \to → \mapsto ↦ \implies ⇒ \iff ⇔ \mid | \preceq ⪯ \succeq ⪰ \succ ≻ \prec ≺ \land ∧ \lor ∨ \lesssim ≲
        \asymp ≍ \propto ∝ \nleq ≰ \ngeq ≱ := := \supset ⊃ \supseteq ⊇""",
    )
)
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "overline": "\u0304", "dot": "\u0307"}
_SCRIPTS = {
    "_": dict(zip("0123456789+-=aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
    "^": dict(zip("0123456789+-in*⊤T'", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿ*ᵀᵀ'", strict=True)),
}
_FONT = re.compile(r"math(?:cal|bf|bb|rm|sf|it|scr)|boldsymbol|operatorname\*?|boxed")
_SILENT = re.compile(r"left|right|middle|[bB]igg?[lr]?|displaystyle|textstyle|limits|!")
_SPACE = re.compile(r"[,;: ]|q?quad")
_WORD = re.compile("log|ln|exp|(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|max|min|sup|inf|lim|det|dim|ker|Pr|arg")
_TOKEN = re.compile(r":=|\\text\{[^{}]*+\}|\\(?:begin|end)\{\w+\}|\\operatorname\*|\\[a-zA-Z]+|\\.|\S")
_GROUP = r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]"
_ATOM = re.compile(
    rf"√?(?:[0-9.]+|[^\W\d][\u0300-\u036f]?)[₀-ₜᵢ-ᵥⱼ⁰-ⁿ¹²³*]*"
    rf"|(?:(?:exp|log|det|Var|Cov|[EPΓfgpq√])?(?:{_GROUP})|‖[^‖]*‖[₀-ₜ]*|⟨[^⟨⟩]*⟩)[²³]?"
)
_CLOSING = re.compile(r"[-+,)\]}&]|\\[\\}]|\\(?:right|rfloor|rceil|end.*|text.*)")
_NEEDLESS = re.compile(r"(?<=[·+-]) (?=[a-z]{3})|(?<=[(\[{]) |(?<=log) (?=\()")
_PROPERTY = re.compile(
    r"(?:^|(?<=:)|(?<=\\land)|(?<=\\lor)|(?<=\\implies))\\operatorname\{([a-z-]+)\}"
    r"\(((?>(?:\\\{.*?\\\}|[^(),]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))+))\)(?=$|\\land|\\lor|\\implies)"
)
# A condition that only repeats the range of the indices.
_RANGE_AGAIN = re.compile(
    r"(1\\le (\w)\\le (\w),\\ 1\\le (\w)\\le \3:)"
    r"\2\\in\\mathbb Z\\cap\[1,\3\]\\land \4\\in\\mathbb Z\\cap\[1,\3\]\\implies ?"
)
_MATH = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)")
_ROWS = {"pmatrix": "(, ;)", "bmatrix": "[, ;]", "cases": "{, ;}"}
_LONGEST = 2000


class _NoPlainForm(Exception):
    pass


def _wrapped(text: str) -> str:
    text = text.strip()
    return text if _ATOM.fullmatch(text) else f"({text})"


class _SymbolWriter:
    def __init__(self, latex: str) -> None:
        self.tokens = _TOKEN.findall(latex)[::-1]

    def until(self, closer: str = "") -> str:
        parts: list[str] = []
        while self.tokens and self.tokens[-1] != closer:
            fraction = self.tokens[-1].endswith("frac")
            part = self.next()
            # Written on one line, a fraction could take in the factor before or after it.
            before = parts and parts[-1][-1:] not in " +-([{⌊⌈" and parts != ["|"]
            after = self.tokens and not _CLOSING.fullmatch(self.tokens[-1])
            parts.append(
                f"({part})" if fraction and (before or (after and self.tokens[-1] not in _RELATIONS)) else part
            )
        del self.tokens[-1:]
        return "".join(parts)

    def next(self) -> str:
        if not self.tokens:
            raise _NoPlainForm
        token = self.tokens.pop()
        if token == "{":
            return self.until("}")
        if token in _SCRIPTS:
            table, script = _SCRIPTS[token], self.next().replace(" ", "")
            plain = script if len(script) == 1 or re.fullmatch(r"\([^()]*\)", script) else f"({script})"
            return "".join(table[c] for c in script) if all(c in table for c in script) else token + plain
        if token in _RELATIONS:
            return f" {_RELATIONS[token]} "
        if token in _SIGNS or token[0] != "\\":
            return ", " if token in ",&" else _SIGNS.get(token, token)
        return self.command(token[1:])

    def command(self, name: str) -> str:
        if "\\" + name.removeprefix("var") in GREEK:
            word = name.removeprefix("var")
            size = "CAPITAL" if word[0].isupper() else "SMALL"
            return unicodedata.lookup(f"GREEK {size} LETTER {word.upper().replace('LAMBDA', 'LAMDA')}")
        if name.startswith("text{"):
            return name[5:-1]
        if name.startswith("begin{") and (marks := _ROWS.get(name[6:-1])):
            return marks[0] + self.until(rf"\end{name[5:]}") + marks[-1]
        if name in ("frac", "tfrac", "dfrac"):
            above = self.next()
            below = self.next()
            below = below if re.fullmatch(r"∂\w[₀-ₜᵢ-ᵥⱼ]*", below) else _wrapped(below)
            return f"{_wrapped(above) if re.search('.[-+/ ]', above) else above}/{below}"
        if name in ("overset", "xrightarrow"):
            mark = self.next()
            return f" {self.next().strip() if name == 'overset' else '→'}({mark}) "
        if name == "binom":
            return f"C({self.next()}, {self.next()})"
        if name == "sqrt" and self.tokens[-1:] == ["["]:
            degree = self.until("]")[1:]
            return f"{_wrapped(self.next())}^(1/{degree})"
        if name == "sqrt":
            return f"√{_wrapped(self.next())}" + " " * bool(
                self.tokens and (self.tokens[-1].isalnum() or self.tokens[-1] in GREEK)
            )
        if (accent := _ACCENTS.get(name.removeprefix("wide"))) and len(letter := self.next()) == 1:
            return letter + accent
        if _FONT.fullmatch(name):
            return f"[{self.next()}]" if name == "boxed" else self.next()
        if _WORD.fullmatch(name):
            return f" {name}" + " " * (self.tokens[-1:] not in (["("], ["_"], ["^"], [r"\left"]))
        if _SILENT.fullmatch(name):
            del self.tokens[len(self.tokens) - (self.tokens[-1:] == ["."]) :]
            return ""
        if name == "\\" or _SPACE.fullmatch(name):
            return "; " if name == "\\" else " "
        raise _NoPlainForm


def _members(subject: str) -> list[str]:
    """Of a list in brackets."""
    depth, cuts = 0, [0]
    for k, character in enumerate(subject):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and k < len(subject) - 1:
            return [subject]
        cuts += [k] * (character == "," and depth == 1)
    ends = pairwise([*cuts, len(subject) - 1])
    return [subject[start + 1 : end] for start, end in ends] if subject[0] == "(" else [subject]


def in_words(hypothesis: str) -> str:
    """With each property that is asserted by an operator, such as convex(S), put into words."""

    def said(match: re.Match[str]) -> str:
        word, subject = match[1], re.sub(r"_\\cdot$", "_j", match[2])
        members = _members(subject)
        words = (
            word.replace("-", " ") if re.match("(has|contains)-", word) else f"{'are' if members[1:] else 'is'} {word}"
        )
        return " " * bool(match.start()) + r"\text{ and }".join(members) + rf"\text{{ {words}}}"

    return _PROPERTY.sub(said, _RANGE_AGAIN.sub(r"\1", hypothesis))


def step_in_words(step: str) -> str:
    """The same for each formula in a step of a proof. A whole family goes by its letter."""
    return _MATH.sub(lambda match: rf"\({in_words(match[1] or match[2])}\)", step).replace(r"_\cdot", "")


def readable(latex: str) -> str:
    if len(latex) > _LONGEST or latex.count("{") > 100:
        return latex
    try:
        return _NEEDLESS.sub("", " ".join(_SymbolWriter(latex.removesuffix(r"_\cdot")).until().split()))
    except (_NoPlainForm, RecursionError):
        return latex


def readable_prose(text: str) -> str:
    r"""Words with `$..$` or `\(..\)` in them."""
    return _MATH.sub(lambda match: readable(match[1] or match[2]), text)
