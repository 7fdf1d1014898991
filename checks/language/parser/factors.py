"""The choice of rule for each factor."""

from __future__ import annotations

from checks.language import names
from checks.language.parser import binders, brackets, calculus, calls, chances, integrals, laws, sets
from checks.language.parser.conventions import named_quantity
from checks.language.parser.cursor import Cursor, Rule
from checks.language.parser.opaque import at_arguments, at_prose, or_opaque
from checks.language.parser.scripts import postfix, spectral
from checks.language.parser.symbols import acronym, symbol
from checks.language.tree import Node

MAX_DIGITS = 100
_LEAVES = {r"\infty": ("const", "inf"), r"\ldots": ("dots", ""), r"\emptyset": ("set", "")}


def factor(c: Cursor) -> Node:
    with c.nested():
        return or_opaque(c, _factor) if c.lenient else _factor(c)


def _factor(c: Cursor) -> Node:
    first = c.at
    tree = postfix(c, _primary(c), first)
    if c.lenient and tree.op != "num" and at_arguments(c):
        c.fail("this is called, but is no function that we know", first, c.at)
    return tree


def _primary(c: Cursor) -> Node:
    text = c.peek()
    if found := calculus.slashed(c) or calculus.eulerian(c):
        return found
    if text in _RULES and not (names.is_word(text) and c.known(text)):
        return _RULES[text](c)
    if text.startswith(r"\begin{"):
        return brackets.environment(c)
    if chances.at_indicator(c):
        return chances.indicator(c)
    if not (names.is_letter(text) or names.is_word(text) or text in names.ACCENTS or text in names.PREFIXES):
        return _leaf(c)
    if found := laws.law(c) or acronym(c) or named_quantity(c) or laws.divergence(c) or laws.information(c):
        return found
    for applies, rule in _CONVENTIONS:
        if applies(c):
            return rule(c)
    if names.is_word(text) and not c.known(text) and not text.startswith(r"\text{const"):
        named = names.read_name(c.texts, c.paired, c.at, c.stop)
        declared = named is not None and c.known(named.whole)
        if not declared and (at_prose(c) if c.lenient else text.startswith(r"\text{")):
            c.fail(f"the words `{text.partition('{')[2][:-1]}` cannot be read as mathematics")
    return symbol(c)


def _leaf(c: Cursor) -> Node:
    first, text = c.at, c.peek()
    if names.is_number(text):
        if len(text) > MAX_DIGITS:
            c.fail(f"a number may have at most {MAX_DIGITS} digits")
        op = "num"
    elif text.startswith("@") and text.endswith(";"):
        op, text = "slot", text[1:-1]
    elif text in _LEAVES:
        op, text = _LEAVES[text]
    else:
        c.unexpected()
    c.at += 1
    leaf = c.make(op, first, text=text)
    return c.make("div", first, leaf, c.number(100, first)) if op == "num" and c.accept(r"\%") else leaf


def _root(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    degree = c.value(c.brackets()) if c.peek() == "[" else None
    radicand = c.value(c.brackets() if c.peek() == "(" else c.argument())
    if degree is None:
        return spectral(c, "sqrt", first, radicand)
    if degree.text.isdecimal() and int(degree.text) % 2 and radicand.op != "num" and c.type(radicand).kind != "matrix":
        return c.make("oddroot", first, radicand, degree)
    return c.make("pow", first, radicand, c.make("div", first, c.number(1, first), degree))


def _binomial(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    return brackets.coefficient(c, c.argument(), c.argument(), first)


_RULES: dict[str, Rule] = {
    **dict.fromkeys(("(", "[", "{", r"\{"), brackets.group),
    **dict.fromkeys(("|", r"\lfloor", r"\lceil"), brackets.enclosed),
    **dict.fromkeys(sets.DOMAINS, sets.domain),
    **dict.fromkeys(names.BIG_OPERATORS, binders.big_operator),
    **dict.fromkeys(chances.MOMENTS, chances.moment),
    **dict.fromkeys((r"\nabla", r"\partial"), calculus.gradient),
    r"\|": brackets.norm,
    r"\langle": brackets.angles,
    r"\mathbb P": chances.probability,
    r"\frac": calculus.fraction,
    **dict.fromkeys((r"\int", r"\iint"), integrals.integral),
    r"\lim": binders.limit,
    r"\sqrt": _root,
    r"\binom": _binomial,
}
# Letters and words that have a usual meaning in some places.
_CONVENTIONS = (
    (calls.at_projection, calls.projection),
    (chances.at_event, chances.probability),
    (chances.at_expectation, chances.expectation),
    (calls.at_eigenvalue, calls.eigenvalue),
    (calls.at_growth, calls.growth),
    (calls.at_function, calls.function),
)
