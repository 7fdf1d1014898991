"""Integrals, derivatives and fractions, which may turn out to be derivatives."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.arguments import CALLABLE, applied
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.sets import as_set, is_proposition
from checks.language.parser.source import BARS, BRACKETS, Range
from checks.language.parser.symbols import resolved
from checks.language.tokens import outside
from checks.language.tree import Node, conjuncts, num, sym
from checks.language.typecheck import ARRAYS


def integral(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    lowered, upper = c.scripts()
    if upper and not lowered:
        c.fail("an integral needs both limits, or a set", first, c.at)
    found = differential(c)
    if found is None:
        limits = _limits(c, lowered, upper, None, first)
        body = c.grammar.term(c)
        if c.lenient and ("d" in body.free or any(part.op in ("apply", "density", "pdf") for part in body.walk())):
            c.fail("the variable of this integral is unclear", first, c.at)
        return c.make("apply", first, c.symbol(r"\int", first), body, *limits)
    place, end = found
    symbol = c.within((place + 1, end), variable)
    limits, start = _limits(c, lowered, upper, symbol, first), c.at
    with c.binding([symbol]), c.under(c.context._replace(differentials={**c.context.differentials, place: end})):
        if place in outside(c.paired, start, place + 1) and place > start:
            body, c.at = c.value((start, place)), end
        else:
            body = c.grammar.term(c)
    measure = symbol.text in (r"\mu", r"\nu", r"\lambda") or names.is_capital(symbol.text)
    if symbol.text not in body.free and c.type(body).kind in CALLABLE and not (measure and c.lenient):
        return c.make("apply", first, c.symbol(r"\int", first), body, *limits)
    several = "d" in body.free and c.texts[place - 2] == "d" and not c.tokens[place - 1].gap
    if several or (symbol.text not in body.free and (len(limits) < 2 or measure) and body.free):
        c.fail("an integral is read in one variable, which its integrand has to show", first, c.at)
    return c.make("integral", first, c.make("tuple", first, symbol), body, *limits)


def _limits(c: Cursor, lowered: Range | None, upper: Range | None, symbol: Node | None, first: int) -> list[Node]:
    """Both ends, a set, or nothing."""
    limits = [c.within(part, c.grammar.proposition) for part in (lowered, upper) if part]
    limits = [end.args[1] if end.op == "eq" and end.args[0] == symbol else end for end in limits]
    if len(limits) != 1 or limits[0] == symbol:
        return limits if len(limits) == 2 else []
    region, infinity = as_set(c, limits[0]), c.make("const", first, text="inf")
    if region.op == "in" and region.args[0] == symbol:
        region = region.args[1]
    elif is_proposition(region) and symbol:
        region = c.make("setof", first, c.make("tuple", first, symbol), c.make("and", first, *conjuncts(region)))
    if (region.op, region.text) == ("domain", "R"):
        return [c.make("neg", first, infinity), infinity]
    if region.op in ("num", "neg") or is_proposition(region):
        c.fail("an integral needs both limits, or a set", first, c.at)
    return list(region.args) if region.op == "interval" else [region]


def differential(c: Cursor) -> Range | None:
    """The range of this integral's `dx`, which may end the numerator of a fraction."""
    inner, found = 0, []
    for k in outside(c.paired, c.at, c.stop):
        if c.texts[k] in names.RELATION_SIGNS:
            break
        inner += c.texts[k] == r"\int"
        numerator = c.texts[k] == "{" and c.texts[k - 1] == r"\frac" and c.texts[k + 1] != r"\partial"
        place = c.paired[k] - 2 if numerator else k
        if c.texts[place] != "d" or c.texts[place - 1] in ("^", "_") or place in c.context.differentials:
            continue
        name = names.read_name(c.texts, c.paired, place + 1, c.stop)
        after = c.texts[name.end] if name and name.end < c.stop else ""
        if not name or after == "^" or (numerator and c.texts[c.paired[k] + 2 : c.paired[k] + 3] == ["d"]):
            continue
        if after == "(" and not inner and c.is_name((name.end + 1, c.paired[name.end])):
            c.fail("an integral against a measure cannot be read; write its density", place, c.paired[name.end] + 1)
        # In `\int d\,x\,dx` the first d is a factor; in `\int dx\,x` it is not.
        if not inner and not (names.is_letter(after) or after == "("):
            return place, name.end
        found += [] if inner else [(place, name.end)]
        inner = max(inner - 1, 0)
    return found[0] if found else None


def fraction(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    top, bottom = c.argument(), c.argument()
    d = c.texts[top[0]]
    if d in ("d", r"\partial") and c.texts[bottom[0]] == d and bottom[1] - bottom[0] > 1:
        second = c.texts[bottom[0] + 1]
        named = names.is_letter(second) or second in names.ACCENTS or (second == "(" and c.lenient)
        if named and (d != "d" or not c.known(d) or top[1] - top[0] == 1 or (c.lenient and not c.prefer("d"))):
            return _derivative(c, top, bottom, first)
    return c.make("div", first, c.value(top), c.value(bottom))


def _order(c: Cursor) -> Node:
    return c.value(c.argument()) if c.accept("^") else c.number(1, c.at)


def _variable(c: Cursor) -> Node:
    start, name = c.at, c.name()
    tree = resolved(c, name, start)[0] if name.subscript else c.symbol(name.whole, start)
    if (tree.args[0] if tree.op == "index" else tree).op != "sym":
        c.fail("a derivative is taken in a symbol or a component", start, c.at)
    return tree


def _steps(c: Cursor) -> list[tuple[Node, Node]]:
    found, d = [], c.peek()
    while c.accept(d):
        found.append((_variable(c), _order(c)))
    return found


def _derivative(c: Cursor, top: Range, bottom: Range, first: int) -> Node:
    steps = c.within(bottom, _steps)
    with c.binding(step for step, _ in steps if step.op == "sym"):
        total, body = c.within((top[0] + 1, top[1]), lambda c: (_order(c), c.grammar.term(c) if c.peek() else None))
        above, body = body is not None, body or _operand(c, steps[0][0], first)
    counts = [k.text for _, k in steps]
    summed = all(map(str.isdecimal, counts)) and str(sum(map(int, counts))) == total.text
    # The square of a scale is a variable in its own right.
    squared = total == num(1) and counts == ["2"] and steps[0][0].op == "sym"
    if not (summed or squared or [k for _, k in steps] == [total]):
        c.fail("the orders above and below the line differ", first, c.at)
    if above and c.type(body).kind in CALLABLE and len(steps) == 1 and not squared:
        if c.peek() == "(":
            return _at_point(c, c.make("prime", first, body, total), steps[0][0], first)
        body = c.make("apply", first, body, steps[0][0])
    elif above and c.lenient and c.peek() == "(" and body.op in ("sym", "index") and not c.find(c.inside(), "+-"):
        c.fail("the point of this derivative is unclear", first, c.at)
    elif above and body.op == "sym" and body not in (step for step, _ in steps) and not c.lenient:
        c.fail(f"write out how `{body.text}` depends on the variable", first, c.at)
    if squared:
        slope = _differentiated(c, body, [(steps[0][0], total)], first)
        return c.make("div", first, slope, c.make("mul", first, c.number(2, first), steps[0][0]))
    return _differentiated(c, body, steps, first)


def _at_point(c: Cursor, derived: Node, step: Node, first: int) -> Node:
    tree = applied(c, derived, first)
    if step.op != "sym" or len(tree.args) != 2 or c.type(tree.args[1]).kind in ARRAYS:
        c.fail("write this partial derivative as a component of the gradient", first, c.at)
    return tree


def _operand(c: Cursor, step: Node, first: int) -> Node:
    start, body = c.at, c.grammar.term(c)
    closed = c.paired.get(start, c.at) + 1
    grouped = c.texts[start] in BRACKETS and closed < c.at and c.texts[closed] != "^"
    later = body.args[1:] if body.op == "mul" and closed != c.at else ()
    varying = any(step.text in part.free for part in later)
    if any(part.op == "derivative" for part in later) or (grouped and varying):
        alone = not c.choose("the later factors may be inside or outside the derivative; add brackets", first, c.at)
    else:
        alone = varying and step.text in body.args[0].free and bool(c.prefer((first, "operand")))
    if not alone:
        return body
    c.at = start
    return c.grammar.factor(c)


def _differentiated(c: Cursor, body: Node, steps: list[tuple[Node, Node]], first: int) -> Node:
    for step, k in reversed(steps):
        name = (step if step.op == "sym" else step.args[0]).text
        # In `\partial f(\hat x)/\partial x` the derivative comes first, and then the point.
        if (
            name not in body.free
            and any(part.op in ("apply", "density", "opaque") for part in body.walk())
            and c.lenient
        ):
            c.fail(f"write out how this depends on `{name}`", first, c.at)
        if step.op == "sym":
            body = c.make("derivative", first, body, step, k)
        elif k.text not in ("1", "2"):
            c.fail("a derivative in a component is read up to the second order", first, c.at)
        for _ in range(int(k.text) if step.op == "index" else 0):  # it is a component of the gradient
            slopes = c.make("derivative", first, body, step.args[0], c.number(1, first))
            body = c.make("index", first, slopes, *step.args[1:])
    return body


def gradient(c: Cursor) -> Node:
    r"""`\nabla` or `\partial`, before a function or, with its variable below, before a term."""
    first, nabla = c.at, c.peek() == r"\nabla"
    c.at += 1
    lowered, power = c.scripts()
    if power and (c.words(power) != ["2"] or not (nabla or lowered)):
        c.fail("only first and second derivatives can be read in this form", *power)
    if not lowered:
        op = "subdifferential" if not nabla else "hessian" if power else "gradient"
        derived = c.make(op, first, _function(c, first))
        return applied(c, derived, first) if c.peek() == "(" else derived
    step, start = c.within(lowered, _variable), c.at
    if not nabla and step.text in ("i", "j", "k"):
        c.fail(r"write a partial derivative as in \frac{\partial}{\partial x_i}", first, c.at)
    with c.binding([step] if step.op == "sym" else []):
        called = c.type(sym(c.peek())).kind in CALLABLE or (
            c.peek(1) == "(" and names.is_letter(c.peek()) and c.lenient
        )
        body = c.grammar.factor(c) if called else _operand(c, step, first)
    if c.type(body).kind in CALLABLE:
        body = c.make("apply", start, body, step)
    if body.op == "apply" and len(body.args) == 2 and step.op == "sym" and step.text not in body.free:
        derived = c.make("hessian" if power else "gradient", first, body.args[0])
        if body.args[0].op == "sym" and r"\cdot" not in body.args[0].text:
            return c.make("apply", first, derived, body.args[1])
    return _differentiated(c, body, [(step, c.number(1, first))] * (2 if power else 1), first)


def _function(c: Cursor, first: int) -> Node:
    """The function that a gradient with no subscript is taken of."""
    start = c.at
    if c.peek() == "(" and c.type(tree := c.value(c.inside())).kind in CALLABLE:
        c.brackets()
        return tree
    name = names.read_name(c.texts, c.paired, c.at, c.stop)
    if name and name.stem not in names.PREFIXES:
        c.at = name.end
        tree, _ = resolved(c, name, start)
        several = c.peek() == "(" and c.find(c.inside(), (",", ";", *BARS))
        undeclared = tree.op == "sym" and not c.known(tree.text) and c.peek() == "("
        if (undeclared or c.type(tree).kind in CALLABLE) and not several:
            return tree
    c.fail(r"name the variable, as in \nabla_x", first)
