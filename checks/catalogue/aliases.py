r"""Other notation for the same thing: what a comment `alias A = B` says, or what a definition shows.

A dot leaves a place open, so `\|\cdot\|_{P,2} = \|\cdot\|_n` changes the subscript of a norm whatever it holds.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from checks.documents.model import Directive
from checks.errors import InputError
from checks.language.tokens import spelling, tokenize

# The document's tokens, and our LaTeX for them.
Alias = tuple[tuple[str, ...], str]
_OPEN_PLACE = r"\cdot"


def _alias(theirs: str, ours: str) -> Alias:
    if _OPEN_PLACE in spelling(theirs) and _OPEN_PLACE in spelling(ours):
        theirs, ours = (text.partition(_OPEN_PLACE)[2] for text in (theirs, ours))
    return spelling(theirs), ours.strip()


def read_alias(directive: Directive) -> Alias:
    sides = directive.argument.split("=")
    if len(sides) != 2 or not all(alias := _alias(*sides)):
        raise InputError(f"{directive.place}: write this comment as `lemmacheck: alias YOURS = OURS`")
    return alias


@cache
def _applied(latex: str, alias: Alias) -> str:
    (theirs, ours), tokens, k = alias, tokenize(latex), 0
    texts, pieces, copied = spelling(latex), [], 0
    while k < len(tokens):
        if texts[k : k + len(theirs)] != theirs:
            k += 1
            continue
        bare = texts[k - 1 : k] in (("_",), ("^",))
        pieces += [latex[copied : tokens[k].start], f"{{{ours}}}" if bare else f" {ours} "]
        k += len(theirs)
        copied = tokens[k - 1].end
    return "".join([*pieces, latex[copied:]])


def aliased(latex: str, aliases: Sequence[Alias]) -> str:
    for alias in aliases:
        latex = _applied(latex, alias)
    return latex


def _norm(head: str) -> str | None:
    r"""The closing bar and the subscript of the norm on the left of a definition such as `\|h\|_n^2=...`."""
    tokens = tokenize(head)
    texts = [token.text for token in tokens]
    if texts[:1] != [r"\|"] or texts[2:4] != [r"\|", "_"]:
        return None
    return head[tokens[2].start : tokens[-3 if texts[-2:] == ["^", "2"] else -1].end]


def shown_by(ours: str, formulas: Sequence[str]) -> Iterator[Alias]:
    """The alias that a document needs if it defines our norm by our own right side, under another name."""
    head, _, value = ours.partition("=")
    name = _norm(head)
    if name is None or not value or any(spelling(formula.partition("=")[0]) == spelling(head) for formula in formulas):
        return
    for other, _, body in (formula.replace(":=", "=").partition("=") for formula in formulas):
        if spelling(body) == spelling(value) and (theirs := _norm(other)):
            yield spelling(theirs), name
