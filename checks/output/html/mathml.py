"""LaTeX as MathML. This is the only place where anything made from a document's text is trusted as markup."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

# The converter recurses on nesting, in native code, where running out of stack ends the process.
LONGEST = 4000
# Equation labels become ids, which must not collide with those of claims.
_CONVERTER = LatexToMathML(fancy_error=False, id_prefix="equation:")
_TAG = re.compile(r"<(/?)[^>]*?(/?)>")
_BREAK = re.compile(r'<mo>(?:[=≤≥≠⊂⊆∧∨⇒⟹⇔⟺]|&lt;|&gt;)</mo>|<mspace width="[12]em"/>')
# A piece of a formula with fewer symbols than this is not left alone on a line.
_SHORTEST = 6
_SYMBOL = re.compile("</m[ion]>")
# This allows a break even where the style forbids others, as it does between a formula and its verdict.
_WRAP = '<span class="wrap">&ZeroWidthSpace;</span>'
_MINUS_IN_WORD = re.compile(r"(?<=[a-z])−(?=[a-z])")
_PRIME = re.compile("<mo>(?=[′″‴⁗]</mo></msu)")
_INSERT = re.compile(r"\\\((?P<latex>.+?)\\\)|`(?P<code>[^`]+)`|(?P<word>\w[\w-]*)", re.DOTALL)


def _pieces(body: str) -> Iterator[str]:
    """Cut before the outermost relations, since browsers never break a line inside a math element."""
    depth = start = 0
    for tag in _TAG.finditer(body):
        if not depth and _BREAK.match(body, cut := tag.start()):
            sizes = (len(_SYMBOL.findall(side)) for side in (body[start:cut], body[cut:]))
            if min(sizes) >= _SHORTEST:
                yield body[start:cut]
                start = cut
        depth += -1 if tag[1] else 0 if tag[2] else 1
    yield body[start:]


def _as_text(latex: str) -> Markup:
    return Markup('<code class="latex">{}</code>').format(latex)


@lru_cache(maxsize=4096)
def math(latex: str, display: bool = False) -> Markup:
    """What cannot be rendered is shown as text."""
    if len(latex) > LONGEST:
        return _as_text(latex)
    try:
        converted = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except (LatexError, UnicodeError):
        return _as_text(latex)
    body = _MINUS_IN_WORD.sub("-", converted[converted.index(">") + 1 :].removesuffix("</math>"))
    body = _PRIME.sub('<mo class="prime">', body)
    opening = '<math displaystyle="true">' if display else "<math>"
    return Markup(_WRAP.join(f"{opening}{piece}</math>" for piece in _pieces(body)))


def sentence(text: str, links: Mapping[str, str] | None = None) -> Markup:
    r"""A message, with \(formulas\) and `code` in it. `links` gives the anchors that some of its words lead to."""
    parts, done = [], 0
    for match in _INSERT.finditer(text):
        if match["latex"]:
            insert = math(match["latex"])
        elif match["code"]:
            insert = Markup("<code>{}</code>").format(match["code"])
        elif links and match["word"] in links:
            insert = Markup('<a href="#{}">{}</a>').format(links[match["word"]], match["word"])
        else:
            continue
        parts += [escape(text[done : match.start()]), insert]
        done = match.end()
    return Markup().join([*parts, text[done:]])
