"""The old and the new text of a review, side by side."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup, escape

from checks.documents.model import Block, Document, Formula, Prose
from checks.output.html.mathml import changed, math

# Unchanged words beyond this many from a change are left out.
_CONTEXT = 25
Token = str | Formula


class ShownChange(NamedTuple):
    title: str
    place: str
    old: Markup
    new: Markup


def _tokens(blocks: Sequence[Block]) -> list[Token]:
    tokens: list[Token] = []
    for piece in (piece for block in blocks for piece in block.pieces):
        if isinstance(piece, Formula):
            tokens.append(piece)
        else:
            tokens += (
                piece.text if isinstance(piece, Prose) else f"[lemmacheck: {piece.verb} {piece.argument}]"
            ).split()
    return tokens


def _keys(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token if isinstance(token, str) else f"${' '.join(token.latex.split())}" for token in tokens)


def _shown(token: Token, other: Token | None, tag: str) -> Markup:
    if isinstance(token, str):
        return Markup("<{0}>{1}</{0}>").format(tag, token) if tag else escape(token)
    marked = changed(token.latex, other.latex if isinstance(other, Formula) else "") if tag else ()
    shown = math(token.latex, token.display, marked)
    return Markup('<span class="display">{}</span>').format(shown) if token.display else shown


def _compared(old: Sequence[Token], new: Sequence[Token]) -> tuple[Markup, Markup]:
    left, right = list[Markup](), list[Markup]()
    edits = SequenceMatcher(None, _keys(old), _keys(new), autojunk=False).get_grouped_opcodes(_CONTEXT)
    for group in edits:
        for side in (left, right) if group[0][1] else ():
            side.append(Markup("…"))
        for edit, a, b, c, d in group:
            for gone, come in zip_longest(old[a:b], new[c:d]):
                left += [_shown(gone, come, "del" * (edit != "equal"))] if gone else []
                right += [_shown(come, gone, "ins" * (edit != "equal"))] if come else []
    return Markup(" ").join(left), Markup(" ").join(right)


def changes(old: Document, new: Document) -> Iterator[ShownChange]:
    before, after = ([_keys(_tokens([block])) for block in each.blocks] for each in (old, new))
    for edit, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        gone, come = _tokens(old.blocks[a:b]), _tokens(new.blocks[c:d])
        if edit != "equal" and _keys(gone) != _keys(come):
            block = new.blocks[c] if c < d else old.blocks[a]
            yield ShownChange(block.title, str(block.pieces[0].place), *_compared(gone, come))
