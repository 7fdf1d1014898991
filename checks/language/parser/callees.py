"""A bracket after a name that is not declared a function: a call, or a product."""

from __future__ import annotations

import re

from checks.language import names
from checks.language.names import Name
from checks.language.parser.arguments import applied
from checks.language.parser.cursor import Cursor
from checks.language.parser.source import BARS, Range
from checks.language.tree import Node
from checks.language.typecheck import ARRAYS

_FUNCTION_LETTERS = re.compile(r"(?:\\wide[a-z]+ ?)?(?:[fghFG]|\\(?:ell|phi|psi|Pi)|\\mathcal .)(?![a-z]).*")


def undeclared_call(c: Cursor, tree: Node, name: Name, power: Range | None, first: int) -> tuple[Node, Range | None]:
    """A bracket after a name that is not declared a function, with what is left of the name's power."""
    start = c.at
    if c.lenient and not power and c.peek() == "^" and c.words(superscript(c)) != [r"\top"] and tree.op == "sym":
        c.at += 1
        after = c.argument()
        needless = c.peek() == "(" and (c.is_name(c.inside()) or bool(c.find(c.inside(), (",", ";", *BARS))))
        power, c.at = (after, c.at) if needless else (None, start)
    worded = names.is_word(name.stem)
    if c.peek() not in ("(", "[") or tree.op not in ("sym", "index", "const", "identity", "prime", "apply"):
        return tree, power
    if c.texts[c.at - 1] == ")" or not _is_called(c, tree, name, worded):
        return tree, power
    before: tuple[Node, ...] = ()
    if tree.op == "index":
        tree, before = c.symbol(name.stem + r"_\cdot", first), tree.args[1:]
    elif tree.op == "apply":
        tree, before = tree.args[0], tree.args[1:]
    elif tree.op in ("const", "identity"):
        tree = c.symbol(name.whole, first)
    elif tree.text in c.notation and not c.find(c.inside(), BARS):
        c.fail(f"`{tree.text}` is no function here", first, c.at)
    if power and c.words(power) == ["-", "1"]:
        tree, power = c.make("inverse", first, tree), None
    elif power and not names.is_number(c.texts[power[0]]) and _labels_function(c, tree, power):
        if set(c.words(power)).isdisjoint(c.context.bound):
            tree = c.symbol(tree.text + names.script("^", c.words(power)), first)
        else:
            tree, before = c.symbol(tree.text + r"^\cdot", first), (*before, c.value(power))
        power = None
    return applied(c, tree, first, before=before), power


def _labels_function(c: Cursor, callee: Node, power: Range) -> bool:
    r"""`v^\pi(s)` is most likely a function of its own, and `f^n(x)` a power."""
    counted = c.texts[power[0]] in (*"kmnpqrs", "-", r"\frac")
    if not counted and c.texts[power[0]] not in (r"\alpha", r"\beta", r"\gamma", r"\lambda", *"abt"):
        return True
    return counted == bool(c.prefer((callee.text, *c.words(power))))


def _is_called(c: Cursor, tree: Node, name: Name, worded: bool) -> bool:
    inner, spaced = c.inside(), c.tokens[c.at].gap
    if tree.op == "prime" or (c.peek() == "(" and c.find(inner, (*BARS, ";")) and not spaced):
        return True
    if not c.lenient or c.words(inner)[0:1] == [] or c.words(inner)[0].startswith(r"\begin"):
        return worded and not c.known(name.whole)
    if c.find(inner, (",", ";", *BARS)):
        return not (spaced or c.texts[inner[1] + 1 : inner[1] + 3] == ["^", r"\top"]) or worded
    # Brackets around one factor would be needless in a product.
    needless = not c.find((inner[0] + 1, inner[1]), ("+", "-", "/")) and c.texts[inner[1] + 1 : inner[1] + 2] not in (
        ["^"],
        ["!"],
        ["'"],
    )
    single = c.is_name(inner) or inner[1] - inner[0] == 1
    if not worded and (spaced or (c.peek() == "[" and not needless)) and not single:
        return False
    if name.whole in c.notation or tree.op == "apply" or (tree.op == "index" and c.known(name.stem)):
        return (single or (needless and c.type(tree).kind not in ARRAYS)) and bool(c.prefer((name.whole, "(")))
    if worded or (tree.op != "const" and not spaced and (single or _is_called_elsewhere(c, name))):
        return True
    if not needless and (tree.op != "sym" or stands_alone(c, name.whole)):
        return False
    likely = single or bool(_FUNCTION_LETTERS.fullmatch(name.whole)) or (needless and tree.op == "sym")
    return likely != bool(c.prefer((name.whole, "(")))


def _is_called_elsewhere(c: Cursor, name: Name) -> bool:
    places = (k + 1 for k, text in enumerate(c.texts[:-1]) if text == name.whole and c.texts[k + 1] == "(")
    return any(c.is_name((k + 1, c.paired[k])) for k in places) and not stands_alone(c, name.whole)


def stands_alone(c: Cursor, letter: str) -> bool:
    """Whether the formula also has the letter with no bracket after it."""
    following = zip(c.texts, [*c.texts[1:], ""], strict=True)
    return any(text == letter and after not in ("(", "[", "_", "'", "^") for text, after in following)


def is_derivative(c: Cursor, plain: Node, name: Name) -> bool:
    if c.peek() != "(" or plain.op != "sym" or c.known(plain.text):
        return False
    likely = c.is_name(c.inside()) or name.primes > 1 or bool(_FUNCTION_LETTERS.fullmatch(name.whole))
    return likely != bool(c.prefer((name.whole, "derivative")))


def superscript(c: Cursor) -> Range:
    return names.argument(c.texts, c.paired, c.at + 1)[:2] if c.peek() == "^" and c.peek(1) else (0, 0)
