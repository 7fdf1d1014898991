"""Arithmetic: sums, products and quotients."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.arguments import CALLABLE
from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import joined
from checks.language.parser.factors import factor
from checks.language.parser.scripts import evaluated
from checks.language.tokens import WIDE
from checks.language.tree import BINDERS, Node
from checks.language.typecheck import ARRAYS


def expression(c: Cursor) -> Node:
    first = c.at
    terms: list[Node] = []
    loose: set[str] = set()
    signs = ("+", "-", r"\pm", r"\mp") if c.lenient else ("+", "-")
    while not terms or c.peek() in signs:
        start, sign = c.at, c.accept(*signs)
        item = term(c)
        if sign in (r"\pm", r"\mp"):
            item = c.make("mul", start, c.make("opaque", start, text=r"(\pm1)"), item)
            sign = "-" if sign == r"\mp" else ""
        sign = "" if item.op == "dots" else sign
        if c.peek() == "|" and c.peek(1) == "_":
            terms, item = _barred(c, terms, c.make("neg", start, item) if sign == "-" else item, first, start)
            sign = ""
        if leaked := loose & {*item.free, *(name.rpartition("_")[2] for name in item.free - c.notation.keys())}:
            message = f"`{min(leaked)}` is bound in an earlier term; if that operator reaches here, bracket its body"
            c.fail(message, start, c.at)
        if not c.lenient:
            loose |= _left_open(c, item).difference(c.context.bound, c.notation, c.guessed)
        terms.append(c.make("neg", start, item) if sign == "-" else item)
    return joined(c, "add", terms, first)


def _barred(c: Cursor, earlier: list[Node], item: Node, first: int, start: int) -> tuple[list[Node], Node]:
    """The terms before `f|_{x=a}`, and its value."""
    c.at += 2
    after, value = c.at, evaluated(c, item, start)
    if all((item.free - value.free).isdisjoint(each.free) for each in earlier):
        return earlier, value
    if c.choose("the bar may reach the earlier terms or not; add brackets", start, c.at):
        return earlier, value
    c.at = after
    return [], evaluated(c, c.make("add", first, *earlier, item), first)


def _left_open(c: Cursor, item: Node) -> set[str]:
    """The symbols bound by operators at the end of a term, which might be meant to reach further."""
    found: set[str] = set()
    while item.args and item.span and c.latex[item.span[0]] not in "([{":
        if item.op in BINDERS and item.op not in ("integral", "setof"):
            found.update(item.bound)
        elif item.op != "mul":
            break
        item = item.args[-1]
    return found


def term(c: Cursor) -> Node:
    first = c.at
    factors = [_signed(c)]
    while True:
        if c.accept("/"):
            factors = [c.make("div", first, joined(c, "mul", factors, first), _divisor(c, factors[-1]))]
        elif sign := c.accept(*names.PRODUCT_SIGNS, r"\circ"):
            factors = _infix(c, sign, factors, first)
        elif c.accept(r"\bmod"):
            factors = [c.make("mod", first, joined(c, "mul", factors, first), _divisor(c, factors[-1]))]
        elif sign := c.accept(r"\cdot", r"\times", "*"):
            factors.append(_signed(c))
            kinds = {c.type(each).kind for each in factors[-2:]}
            if kinds == {"vector"} and sign == r"\cdot":
                factors[-2:] = [c.make("inner", first, *factors[-2:])]
            elif kinds == {"set"} and sign == r"\times":
                left = factors[-2].args if factors[-2].op == "cartesian" else factors[-2:-1]
                factors[-2:] = [c.make("cartesian", first, *left, factors[-1])]
            elif sign == "*" and kinds <= {*CALLABLE}:
                c.fail("this may be a product or a convolution", first, c.at)
        elif c.at < c.stop and c.at in c.context.differentials:
            c.at = c.context.differentials[c.at]
        elif c.at_factor():
            factors.append(_beside(c, factors[-1]))
        else:
            return joined(c, "mul", factors, first)


def _divisor(c: Cursor, above: Node) -> Node:
    start = c.at
    factors = [_signed(c)]
    while c.at_factor() and c.peek() not in (*names.BIG_OPERATORS, r"\int"):
        below, rest = c.written(start, c.at), c.written(c.at)
        message = f"this may mean /({below} {rest}...) or (.../{below}) {rest}; add brackets or use \\frac"
        apart = c.tokens[c.at].gap or above.op == factors[-1].op == "num"
        if c.choose(message, start - 1, c.at + 1) != bool(apart):
            break
        factors.append(_beside(c, factors[-1]))
    return joined(c, "mul", factors, start)


def _infix(c: Cursor, sign: str, left: list[Node], first: int) -> list[Node]:
    r"""The factors after a sign such as `\otimes` has joined them to those that follow."""
    after = c.at
    if sign == r"\circ" and c.type(left[-1]).kind not in ARRAYS:
        inner = factor(c)
        if inner.op == "apply" and len(inner.args) == 2:  # `f\circ g(x)`
            return [*left[:-1], c.make("apply", first, left[-1], inner)]
        return [*left[:-1], c.make("compose", first, left[-1], inner)]
    right = [factor(c)]
    while c.at_factor():
        right.append(factor(c))
    op = names.PRODUCT_SIGNS.get(sign, "hadamard")
    if len(left) + len(right) > 2 and c.prefer((after, sign)):
        return [*left[:-1], c.make(op, first, left[-1], right[0]), *right[1:]]
    return [c.make(op, first, joined(c, "mul", left, first), joined(c, "mul", right, after))]


def _signed(c: Cursor) -> Node:
    first = c.at
    if c.at < c.stop and c.at in c.context.differentials:
        c.at = c.context.differentials[c.at]
        return c.number(1, first)
    return c.make("neg", first, factor(c)) if c.accept("-") else factor(c)


def _beside(c: Cursor, left: Node) -> Node:
    """A factor that follows another with no sign between them."""
    start, before, text = c.at, c.texts[c.at - 1], c.peek()
    if c.tokens[start].gap == WIDE:
        c.fail("a wide space parts two formulas; give them one at a time")
    right = factor(c)
    plain = left.op == "num" and names.is_number(before)
    if plain and names.is_number(text):
        c.fail(r"two numbers stand side by side; put \cdot between them", start - 1, c.at)
    if plain and text == r"\frac" and all(arg.op == "num" for arg in right.args) and not c.lenient:
        c.fail(r"this may be a mixed number or a product; put + or \cdot before the fraction", start - 1, c.at)
    if plain and text == "e" and (names.is_number(c.peek()) or (before == "1" and c.peek() == "-")):
        c.fail(r"write a power of ten as in 2\cdot10^{-3}", start - 1, c.at + 1)
    if left.op == "num" and right.op == "dots" and "." in left.text:
        c.fail("a number that is cut short has no exact value", start - 1, c.at)
    named = left.op in ("sym", "identity") and before != ")" and not c.tokens[start].gap and not c.lenient
    if named and text in ("(", "[") and c.paired[start] == c.at - 1:
        needless = right.op in ("sym", "num", "index", "tuple") and not c.known(left.text)
        if needless or (c.type(left).points and right.op in ("sym", "index", "apply")):
            message = rf"this may be a call or a product; define `{left.text or before}` as a function, or write \cdot"
            c.fail(message, start - 1, c.at)
    if c.lenient and right.op in ("tuple", "given", "interval"):
        c.fail("this may be a call or a product", start - 1, c.at)
    return right
