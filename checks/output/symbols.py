r"""Simple LaTeX as Unicode, such as δₙ for `\delta_n`. What is not simple stays as it is."""

import re
import unicodedata

from checks.language.names import GREEK

_SIGNS = {r"\|": "‖", r"\cdot": "·", r"\infty": "∞", r"\ell": "ℓ", r"\langle": "⟨", r"\rangle": "⟩", r"\top": "⊤"}
_SIGNS |= {r"\perp": "⊥", r"\{": "{", r"\}": "}"}
_ACCENTS = {"widehat": "\u0302", "widetilde": "\u0303", "overline": "\u0304"}
_SCRIPTS = {
    "_": dict(zip("0123456789+-aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
    "^": dict(zip("0123456789+-in*⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿ*ᵀ", strict=True)),
}


def _letter(match: re.Match[str]) -> str:
    command = match[1]
    if command in _SIGNS or command not in GREEK:
        return _SIGNS.get(command, match[0])
    word = command[1:].removeprefix("var")
    size = "CAPITAL" if word[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {size} LETTER {word.upper().replace('LAMBDA', 'LAMDA')}")


def _script(match: re.Match[str]) -> str:
    table, script = _SCRIPTS[match[1]], match[2] or match[3]
    return "".join(table[c] for c in script) if all(c in table for c in script) else match[0]


def readable(latex: str) -> str:
    text = re.sub(r"\\math(?:cal|bf|bb|rm|sf) (\w)", r"\1", latex.removesuffix(r"_\cdot"))
    text = re.sub(r"\\(?:operatorname|mathrm|text)\{(\w+)\}", r"\1", text)
    text = re.sub(r"(\\[A-Za-z]+|\\.) ?", _letter, text)
    text = re.sub(rf"\\({'|'.join(_ACCENTS)}) ?(?:\{{(\w)\}}|(\w))", lambda m: (m[2] or m[3]) + _ACCENTS[m[1]], text)
    text = re.sub(r"([_^])(?:\{([^{}]+)\}|([^{\\]))", _script, text)
    return latex if "\\" in text else text
