"""Derivatives, and fractions, which may turn out to be derivatives."""

from __future__ import annotations

import re

from checks.language import names
from checks.language.parser.arguments import CALLABLE, applied
from checks.language.parser.binders import product_end
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.opaque import opaque
from checks.language.parser.source import BARS, BRACKETS, Range
from checks.language.parser.symbols import resolved
from checks.language.tokens import canonical
from checks.language.tree import Node, num, substitute, sym
from checks.language.typecheck import ARRAYS

# The most tokens before the slash of a derivative.
_LONGEST = 40


def fraction(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    top, bottom = c.argument(), c.argument()
    d = c.texts[top[0]]
    if d in ("d", r"\partial") and c.texts[bottom[0]] == d and bottom[1] - bottom[0] > 1:
        second = c.texts[bottom[0] + 1]
        named = names.is_letter(second) or second in names.ACCENTS or (second == "(" and c.lenient)
        named = named and c.words(top)[1:2] not in (["+"], ["-"])
        if named and (d != "d" or not c.known(d) or top[1] - top[0] == 1 or (c.lenient and not c.prefer("d"))):
            return _derivative(c, top, bottom, first)
    return c.make("div", first, c.value(top), c.value(bottom))


def slashed(c: Cursor) -> Node | None:
    r"""`\partial f/\partial x`, and in notes `dy/dx`, if one stands at the cursor."""
    first, d = c.at, c.peek()
    if d != r"\partial" and (d != "d" or c.known(d) or not c.lenient):
        return None
    if "/" not in c.texts[first : min(first + _LONGEST, c.stop)]:
        return None
    slash = min(c.find((first, product_end(c)), "/"), default=c.stop)
    if c.words((slash + 1, min(slash + 2, c.stop))) != [d]:
        return None
    c.at = slash + 1
    while c.peek() == d and (name := names.read_name(c.texts, c.paired, c.at + 1, c.stop)):
        c.at = name.end
        c.scripts()
    if c.at == slash + 1:
        c.at = first
        return None
    return _derivative(c, (first, slash), (slash + 1, c.at), first)


def eulerian(c: Cursor) -> Node | None:
    """In notes, the Jacobian `Df` or the derivative `D^kf`, if one stands at the cursor."""
    first = c.at
    if not c.lenient or c.peek() != "D" or c.known("D"):
        return None
    c.at += 1
    lowered, power = c.scripts()
    if c.peek() not in ("f", "g", "h", r"\phi") or c.tokens[c.at].gap or c.prefer("D"):
        c.at = first
        return None
    function = variable(c)
    point = c.items(c.brackets()) if c.peek() == "(" else []
    order = c.value(power) if power else None
    if lowered or len(point) > 1 or (order and not (order.text.isdecimal() or order.text in ("k", "m", "r"))):
        return opaque(c, first)
    derived = c.make("prime", first, function, order) if order else c.make("jacobian", first, function)
    return c.make("apply", first, derived, *point) if point else derived


def _order(c: Cursor) -> Node:
    return c.value(c.argument()) if c.accept("^") else c.number(1, c.at)


def _variable(c: Cursor) -> Node:
    start, name = c.at, c.name()
    tree = resolved(c, name, start)[0] if name.subscript else c.symbol(name.whole, start)
    if (tree.args[0] if tree.op == "index" else tree).op != "sym":
        c.fail("a derivative is taken in a symbol or a component", start, c.at)
    return tree


def _steps(c: Cursor) -> list[tuple[Node, Node]]:
    r"""The variables below the line, with their orders. A variable is a symbol, a component or a square."""
    found: list[tuple[Node, Node]] = []
    d = c.peek()
    while c.accept(d):
        if c.peek() == "(":
            step = c.value(c.brackets())
            if step.op != "pow" or step.args[0].op != "sym" or step.args[1] != num(2):
                c.fail("a derivative is taken in a symbol, a component or a square", c.place(step), c.at)
        elif found and c.words((c.at, c.stop)) in ([found[0][0].text, "'"], [found[0][0].text, "^", r"\top"]):
            step, c.at = found[0][0], c.stop  # the second variable of a Hessian
        else:
            step = _variable(c)
        found.append((step, _order(c)))
    return found


def _derivative(c: Cursor, top: Range, bottom: Range, first: int) -> Node:
    steps = c.within(bottom, _steps)
    with c.binding(step for step, _ in steps if step.op == "sym"):
        total, body = c.within((top[0] + 1, top[1]), lambda c: (_order(c), c.grammar.term(c) if c.peek() else None))
        above, body = body is not None, body or _operand(c, steps[0][0], first)
    counts = [k.text for _, k in steps]
    summed = all(map(str.isdecimal, counts)) and str(sum(map(int, counts))) == total.text
    if total == num(1) and counts == ["2"] and steps[0][0].op == "sym":  # as in `d/d\sigma^2`
        steps = [(c.make("pow", first, *steps[0]), total)]
    elif not (summed or [k for _, k in steps] == [total]):
        c.fail("the orders above and below the line differ", first, c.at)
    squared = any(step.op == "pow" for step, _ in steps)
    undeclared = c.lenient and c.texts[top[0]] == "d" and body.op == "sym" and not c.known(body.text)
    pointed = undeclared and c.peek() == "(" and not c.find(c.inside(), "+-")
    if above and (pointed or c.type(body).kind in CALLABLE) and len(steps) == 1 and not squared:
        if c.peek() == "(":
            return _at_point(c, c.make("prime", first, body, total), steps[0][0], first)
        body = c.make("apply", first, body, steps[0][0])
    elif above and c.lenient and c.peek() == "(" and body.op in ("sym", "index") and not c.find(c.inside(), "+-"):
        c.fail("the point of this derivative is unclear", first, c.at)
    elif (
        above and body.op == "sym" and body not in (step for step, _ in steps) and not (c.lenient or c.known(body.text))
    ):
        c.fail(f"write out how `{body.text}` depends on the variable", first, c.at)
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
    for step, k in reversed([(_as_used(c, step, body, first) if c.lenient else step, k) for step, k in steps]):
        if step.op == "sym":
            body = c.make("derivative", first, body, step, k)
        elif k.text not in ("1", "2"):
            c.fail("a derivative in a component or a square is read up to the second order", first, c.at)
        for _ in range(0 if step.op == "sym" else int(k.text)):
            slope = c.make("derivative", first, body, step.args[0], c.number(1, first))
            if step.op == "index":  # it is a component of the gradient
                body = c.make("index", first, slope, *step.args[1:])
            else:
                body = c.make("div", first, slope, c.make("mul", first, c.number(2, first), step.args[0]))
    return body


def _as_used(c: Cursor, step: Node, body: Node, first: int) -> Node:
    r"""The variable as the body has it: `\partial f(\hat x)/\partial x` is taken at that point, `x_j` in a vector x."""
    name = (step if step.op == "sym" else step.args[0]).text
    if name in body.free:
        return step
    points = body.free & {canonical(rf"\hat {name}"), canonical(f"{name}^*")}
    if len(points) == 1:
        return substitute(step, {name: c.symbol(min(points), first)})
    stem, _, place = name.partition("_")
    if len(place) == 1 and stem in body.free:
        index = c.number(int(place), first) if place.isdecimal() else c.symbol(place, first)
        return c.make("index", first, c.symbol(stem, first), index)
    hidden = any(part.op in ("apply", "density", "opaque", "under") for part in body.walk())
    if hidden or any(other.partition("_")[0] == stem for other in body.free):
        c.fail(f"write out how this depends on `{name}`", first, c.at)
    return step


def gradient(c: Cursor) -> Node:
    r"""`\nabla` or `\partial`, before a function or before a term."""
    first, nabla = c.at, c.peek() == r"\nabla"
    c.at += 1
    lowered, power = c.scripts()
    if power and (c.words(power) != ["2"] or not (nabla or lowered)):
        c.fail("only first and second derivatives can be read in this form", *power)
    op = "subdifferential" if not nabla else "hessian" if power else "gradient"
    if not lowered and (function := _function(c)):
        derived = c.make(op, first, function)
        return applied(c, derived, first) if c.peek() == "(" else derived
    step, start = c.within(lowered, _variable) if lowered else None, c.at
    if step and (step.text in ("i", "j", "k") or c.type(step).kind == "integer"):
        function = _function(c) if not power else None
        if function is None or c.peek() != "(":
            c.fail(r"write a partial derivative as in \frac{\partial}{\partial x_i}", first, c.at)
        return c.make("index", first, applied(c, c.make("gradient", first, function), first), step)
    with c.binding([step] if step and step.op == "sym" else []):
        name = names.read_name(c.texts, c.paired, c.at, c.stop)
        called = name and (c.type(sym(name.whole)).kind in CALLABLE or (c.peek(name.end - c.at) == "(" and c.lenient))
        body = c.grammar.factor(c) if called or not step else _operand(c, step, first)
    transposed = body.op == "transpose" and called and nabla
    body = body.args[0] if transposed else body
    if not (nabla or step or any(part.op in ("abs", "norm", "max", "pos") for part in body.walk())):
        c.fail(r"`\partial` is read before a function, or with its variable below", first, c.at)
    step = step or _parameter(c, body, first)
    body = c.make("apply", start, body, step) if c.type(body).kind in CALLABLE else body
    at_point = body.op == "apply" and len(body.args) == 2 and step.op == "sym" and step.text not in body.free
    if not (nabla or lowered):
        tree = c.make(
            "apply", first, c.make(op, first, c.make("lambda", first, c.make("tuple", first, step), body)), step
        )
    elif at_point and nabla and body.args[0].op == "sym" and r"\cdot" not in body.args[0].text:
        tree = c.make("apply", first, c.make(op, first, body.args[0]), body.args[1])
    else:
        tree = _differentiated(c, body, [(step, c.number(1, first))] * (2 if power else 1), first)
    return c.make("transpose", first, tree) if transposed else tree


def _parameter(c: Cursor, body: Node, first: int) -> Node:
    """The variable of a gradient that names none: the only symbol, or in notes the only Greek one."""
    called = {part.args[0].text for part in body.walk() if part.op in ("apply", "density")}
    free = sorted(name for name in body.free - called if name not in c.context.bound and not names.is_word(name))
    greek = [name for name in free if re.search(r"\\(?:theta|eta|beta)(?![a-z])", name)] if c.lenient else []
    if len(found := free if len(free) == 1 else greek) != 1 or any(part.op == "opaque" for part in body.walk()):
        c.fail(r"name the variable, as in \nabla_x", first)
    return c.symbol(found[0], first)


def _function(c: Cursor) -> Node | None:
    """The function of one argument that stands at the cursor, if one does."""
    start = c.at
    if c.peek() == "(" and c.find(c.inside(), (r"\mapsto",)):
        return c.claim(c.brackets())
    if c.peek() == "(" and all(c.type(sym(word)).kind in CALLABLE or word in "+-" for word in c.words(c.inside())):
        return c.value(c.brackets())
    if name := names.read_name(c.texts, c.paired, c.at, c.stop):
        c.at = name.end
        tree, _ = resolved(c, name, start)
        several = c.peek() == "(" and c.find(c.inside(), (",", ";", *BARS))
        undeclared = tree.op == "sym" and not c.known(tree.text) and (c.peek() == "(" or not c.at_factor())
        if (undeclared or c.type(tree).kind in CALLABLE) and not several and name.stem not in names.PREFIXES:
            return tree
    c.at = start
    return None
