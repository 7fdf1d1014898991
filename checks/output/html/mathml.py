"""LaTeX as MathML. This is the only place where anything made from a document's text is trusted as markup."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from checks.documents.text import group_pattern
from checks.output.symbols import in_words

# The converter recurses on nesting, in native code, where running out of stack ends the process.
LONGEST = 4000
_SPELLINGS = dict.fromkeys(["textnormal", "textup", "mbox", "hbox", "makebox", "textsc"], r"\text")
_SPELLINGS |= dict.fromkeys(["dotsc", "dotso", "hdots"], r"\ldots") | {"dotsb": r"\cdots", "Vec": r"\vec", "vrule": "|"}
_SPELLINGS |= dict.fromkeys(["mathbbm", "mathds", "Bbb"], r"\mathbb") | {"mathclap": "", "ensuremath": "", "hfill": ""}
_SPELLINGS |= dict.fromkeys(["tiny", "scriptsize", "footnotesize", "small", "large", "huge"], "")
_COMMAND = re.compile(r"\\\\|\\([a-zA-Z]+)")
_REWRITTEN = re.compile(rf"\\(text[a-z]{{0,2}}|operatorname\*?|substack)\s*+({group_pattern(6)})")
# Equation labels become ids, which must not collide with those of claims.
_CONVERTER = LatexToMathML(fancy_error=False, id_prefix="equation:", allow_unreliable_rendering=True)
_LEAF = re.compile(r"<(m[ion]|mtext)\b[^>]*>([^<]*)")
_TAG = re.compile(r"<(/?)[^>]*?(/?)>")
_BREAK = re.compile(r'<mo(?: data-marked)?>(?:[=≤≥⩽⩾≈≠⊂⊆∧∨⇒⟹⇔⟺]|&lt;|&gt;)</mo>|<mspace width="[12]em"/>')
_BRACKET = re.compile(r"<mo\b[^>]*>([()\[\]{}])</mo>")
_TERM = re.compile(r"<mo(?: data-marked)?>[+−]</mo>")
# A piece of a formula with fewer symbols than this is not left alone on a line.
_SHORTEST = 6
# With this many it may end before a plus or a minus too.
_LONG = 18
_SYMBOL = re.compile("</m[ion]>")
# This allows a break even where the style forbids others, as it does between a formula and its verdict.
_WRAP = '<span class="wrap">&ZeroWidthSpace;</span>'
_MINUS_IN_WORD = re.compile(r"(?<=[a-z])−(?=[a-z])")
_PRIME = re.compile("<mo>(?=[′″‴⁗]</mo></msu)")
_INSERT = re.compile(r"\\\((?P<latex>.+?)\\\)|\$(?P<dollars>[^$]+)\$|`(?P<code>[^`]+)`|(?P<word>\w[\w-]*)", re.DOTALL)


def _pieces(body: str) -> Iterator[str]:
    """Cut before the outermost relations and terms, since browsers never break a line inside a math element.

    Within brackets, only a long piece is cut.
    """
    depth = start = brackets = 0
    for tag in _TAG.finditer(body):
        if not depth and (bracket := _BRACKET.match(body, tag.start())):
            brackets += 1 if bracket[1] in "([{" else -1
        if not depth and ((relation := _BREAK.match(body, cut := tag.start())) or _TERM.match(body, cut)):
            before, after = (len(_SYMBOL.findall(side)) for side in (body[start:cut], body[cut:]))
            if before >= (_SHORTEST if relation and brackets <= 0 else _LONG) and after >= _SHORTEST:
                yield body[start:cut]
                start = cut
        depth += -1 if tag[1] else 0 if tag[2] else 1
    yield body[start:]


def _as_text(latex: str) -> Markup:
    return Markup('<code class="latex">{}</code>').format(latex)


def _rewritten(match: re.Match[str]) -> str:
    command, inside = match[1], match[2][1:-1]
    if command == "substack":
        return rf"{{\begin{{subarray}}{{c}}{inside}\end{{subarray}}}}"
    if command.startswith("operatorname"):
        return rf"\mathop{{{inside}}}" if re.search(r"\\[a-zA-Z]", inside) else match[0]
    parts = re.sub(r"\\(?:it|bf|rm|em)\b ?", "", inside).split("$")
    return (
        "{"
        + "".join(f"{{{part}}}" if k % 2 else rf"\{command}{{{part}}}" for k, part in enumerate(parts) if part)
        + "}"
    )


def _plain(latex: str) -> str:
    """Common LaTeX that the converter lacks, in forms that it has."""
    return _REWRITTEN.sub(_rewritten, _COMMAND.sub(lambda match: _SPELLINGS.get(match[1], match[0]), latex))


@lru_cache(maxsize=4096)
def _body(latex: str, display: bool) -> str | None:
    try:
        converted = _CONVERTER.convert_with_local_state(_plain(latex), displaystyle=display)
    except (LatexError, UnicodeError):
        return None
    body = _MINUS_IN_WORD.sub("-", converted[converted.index(">") + 1 :].removesuffix("</math>"))
    return _PRIME.sub('<mo class="prime">', body)


def _symbols(latex: str) -> list[str]:
    body = _body(latex, True) if len(latex) <= LONGEST else None
    return [leaf[2].replace("⩽", "≤").replace("⩾", "≥") for leaf in _LEAF.finditer(body or "")]


def renders(latex: str) -> bool:
    return bool(_symbols(latex))


def holding(latex: str, part: str) -> range:
    """Which symbols of a formula are those of a proper part of it."""
    whole, own = _symbols(latex), _symbols(part)
    start = next((k for k in range(len(whole)) if whole[k : k + len(own)] == own), None)
    return range(0) if start is None or len(own) + 1 >= len(whole) else range(start, start + len(own))


def changed(latex: str, other: str) -> list[int]:
    """Which symbols of a formula another version of it lacks."""
    own = _symbols(latex.rstrip(" \n.,;"))
    edits = SequenceMatcher(None, own, _symbols(other), autojunk=False).get_opcodes()
    return [k for edit, start, end, _, _ in edits if edit != "equal" for k in range(start, end)]


def math(latex: str, display: bool = False, marked: Collection[int] = ()) -> Markup:
    """What cannot be rendered is shown as text. The `marked` symbols stand out."""
    if len(latex) > LONGEST or (body := _body(latex, display)) is None:
        return _as_text(latex)
    leaves = {leaf.start() for k, leaf in enumerate(_LEAF.finditer(body)) if k in marked} if marked else ()
    if leaves:
        body = _LEAF.sub(lambda leaf: leaf[0].replace(">", " data-marked>", leaf.start() in leaves), body)
    opening = '<math displaystyle="true">' if display else "<math>"
    # A sign that begins a piece would be spaced as that of a negative number.
    pieces = (f"<mi></mi>{piece}" if k and _TERM.match(piece) else piece for k, piece in enumerate(_pieces(body)))
    return Markup(_WRAP.join(f"{opening}{piece}</math>" for piece in pieces))


def sentence(text: str, links: Mapping[str, str] | None = None, display: bool = False) -> Markup:
    r"""A message, with \(formulas\) and `code` in it. `links` gives the anchors that some of its words lead to."""
    parts, done = [], 0
    for match in _INSERT.finditer(text):
        if latex := match["latex"] or match["dollars"]:
            insert = math(latex, display)
        elif match["code"]:
            insert = Markup("<code>{}</code>").format(match["code"])
        elif links and match["word"] in links:
            insert = Markup('<a href="#{}">{}</a>').format(links[match["word"]], match["word"])
        else:
            continue
        parts += [escape(text[done : match.start()]), insert]
        done = match.end()
    return Markup().join([*parts, text[done:]])


def phrase(text: str) -> Markup:
    """A hypothesis, which may be a formula or words."""
    bare = re.sub(rf"\\[a-zA-Z]+(?:{group_pattern(2)})?", "", text)
    return (
        sentence(text)
        if "$" in bare or re.search(r"\b[a-z]{2,} [a-z]{2,}\b| [a-z]{4,}\b", bare)
        else math(in_words(text))
    )
