"""A factor that a lenient parse can delimit but not interpret."""

from __future__ import annotations

import re
from contextlib import suppress

from checks.errors import ReadError
from checks.language import names
from checks.language.parser.binders import product_end
from checks.language.parser.cursor import Cursor, Rule
from checks.language.parser.integrals import differential
from checks.language.parser.source import BRACKETS, IllFormed, TooLarge
from checks.language.tree import Node

# Operators that reach over the factors after them.
_OPEN = {*names.BIG_OPERATORS, r"\int", r"\iint", r"\iiint", r"\oint", r"\lim", r"\limsup", r"\liminf"}
_PREFIXES = {*names.PREFIXES, r"\nabla", r"\partial"}
_STOP_WORDS = frozenset(
    """if when where with as is are of on in to at by then else otherwise for and or but so thus hence since iff the an
    not such that given under all any some each every almost surely independent iid ind minimize maximize minimise
    maximise st constant subject times""".split()  # noqa: SIM905
)


def or_opaque(c: Cursor, rule: Rule) -> Node:
    """What the rule reads, or else the factor at the cursor as an opaque term."""
    first, stop, context = c.at, c.stop, c.context
    try:
        return rule(c)
    except (IllFormed, TooLarge):
        raise
    except ReadError as error:
        c.at, c.stop, c.context = first, stop, context
        try:
            _skip(c)
        except ReadError:
            raise error from None
        if c.at == first:
            raise
        return opaque(c, first)


def _skip(c: Cursor) -> None:
    """Step over one factor, if its end is clear."""
    text = c.peek()
    if c.at in c.paired:
        c.brackets()
    elif text in (r"\frac", r"\binom", r"\sqrt"):
        c.at += 1
        if c.peek() == "[":
            c.brackets()
        parts = [c.argument() for _ in range(1 if text == r"\sqrt" else 2)]
        top = c.words(parts[0])
        if top[:1] in (["d"], [r"\partial"]) and text == r"\frac":
            if top[1:2] in ([], ["^"]) and len(top) <= 3:
                c.at = product_end(c)
            elif c.peek() == "(" and not c.find(c.inside(), "+-"):
                c.brackets()
    elif text in _OPEN:
        c.at += 1
        c.scripts()
        c.at = _reach(c, integral="int" in text)
    elif text in _PREFIXES:
        c.at += 1
        c.scripts()
        called = names.read_name(c.texts, c.paired, c.at, c.stop) if text in (r"\nabla", r"\partial") else None
        c.at = called.end if called and c.peek(called.end - c.at) == "(" else c.at
        c.at = c.inside()[1] + 1 if c.peek() in BRACKETS else product_end(c)
    elif names.read_name(c.texts, c.paired, c.at, c.stop) and not at_prose(c):
        c.name()
        c.scripts()
        if c.peek() in ("(", "[") and not c.tokens[c.at].gap:
            c.brackets()
    else:
        return
    while c.peek() in ("^", "_", "'", "!"):
        if c.accept("^", "_", "'", "!") in ("^", "_"):
            c.argument()
    if at_arguments(c):
        c.brackets()


def at_arguments(c: Cursor) -> bool:
    """Whether parentheses follow at once that a product would not have: around a list, or maybe around one name."""
    if c.peek() != "(" or c.tokens[c.at].gap or c.peek(c.inside()[1] + 1 - c.at) == "^":
        return False
    single = c.texts[c.at - 1] == ")" and c.is_name(c.inside())
    return bool(c.find(c.inside(), ",") or (single and c.prefer((c.at, "called"))))


def _reach(c: Cursor, *, integral: bool) -> int:
    """The end of an operator's body, if no later term can belong to it."""
    if integral:
        with suppress(ReadError):
            if (found := differential(c)) and found[1] >= product_end(c):
                return found[1]
    end = product_end(c)
    if integral and "d" in c.texts[end : c.stop] and "d" not in c.texts[c.at : end]:
        c.fail("the end of this integral is unclear")
    return end


def at_prose(c: Cursor) -> bool:
    """A word in lower case with a space beside it is part of a sentence too."""
    text = c.peek()
    spaced = text.startswith(r"\text{") and text[6:-1].islower() and re.search(r"\{\s|\s\}", c.written(c.at))
    return is_prose(text) or bool(spaced)


def is_prose(text: str) -> bool:
    """Whether a word token is part of a sentence, as opposed to the name of a quantity."""
    word = text.partition("{")[2][:-1]
    return names.is_word(text) and (word.lower() in _STOP_WORDS or not word.replace("-", "").rstrip(".").isalnum())


def opaque(c: Cursor, first: int) -> Node:
    """The tokens from `first` to the cursor, with the symbols among them as arguments."""
    end, pieces, parts = c.at, [], list[Node]()
    c.at = first
    while c.at < end:
        start, name = c.at, names.read_name(c.texts, c.paired, c.at, end)
        usual = c.texts[start] in ("d", "e", r"\pi", *names.CALLS) or names.is_word(c.texts[start])
        if name is None or (usual and not c.known(name.whole) and not name.subscript):
            pieces.append(c.texts[start])
            c.at += 1
            continue
        indexed = c.known(name.stem) or not set(c.words(name.lowered)).isdisjoint(c.context.bound)
        split = name.subscript and indexed and not c.known(name.whole)
        name = names.read_name(c.texts, c.paired, start, c.texts.index("_", start)) or name if split else name
        c.at = name.end
        symbol = c.symbol(name.whole, start)
        parts += [symbol] * (symbol not in parts)
        pieces.append(f"#{parts.index(symbol) + 1};")
    return c.make("opaque", first, *parts, text=names.join(pieces))
