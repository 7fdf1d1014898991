"""Named functions, with or without brackets around their operand."""

from __future__ import annotations

import re

from checks.language import names
from checks.language.operators.calculus import GROWTH
from checks.language.parser.arguments import applied
from checks.language.parser.callees import stands_alone
from checks.language.parser.chances import at_event, at_expectation
from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import joined, sliced
from checks.language.parser.scripts import raised, spectral
from checks.language.parser.source import BARS, BRACKETS, Range
from checks.language.tree import Node, sym

_GROWTH = {sign: op for op, sign in GROWTH.items()} | {r"\mathcal O": "bigO", r"\mathcal o": "littleo"}
_EXTREMES = {r"\max": "max", r"\min": "min", r"\text{max}": "max", r"\text{min}": "min"}


def at_operator(c: Cursor) -> bool:
    text = c.peek()
    return text in names.PREFIXES or text.startswith(r"\operatorname") or at_expectation(c) or at_event(c)


def at_function(c: Cursor) -> bool:
    text, start = c.peek(), c.at
    worded = text.startswith(r"\operatorname")
    if not (worded or text in names.CALLS or text == r"\dim") or (c.known(text) and text != r"\dim"):
        return False
    if not (worded or names.is_letter(text)):
        return True
    c.at += 1
    lowered, power = c.scripts()
    bracketed, operand = c.peek() in BRACKETS, c.at_factor()
    inner = c.inside() if bracketed else (0, 0)
    c.at = start
    if worded:
        counts = [count for record in names.CALLS.get(text, ()) for count in record.arity]
        fits = not (c.lenient and bracketed) or len(c.cut(inner, ",", ";")) in counts or text == r"\operatorname{diag}"
        return operand and not lowered and fits and (text in names.CALLS or not (bracketed or c.lenient))
    if lowered or not bracketed or c.texts[inner[0] - 1] != "(" or c.words(power) == [r"\top"] or c.find(inner, BARS):
        return False
    count = len(c.cut(inner, ",", ";"))
    if stands_alone(c, text) or not any(count in record.arity for record in names.CALLS[text]):
        return False
    # Authors give most of these letters to functions of their own, too.
    return (text == r"\Gamma" and count == 1) or not c.prefer((text, "usual"))


def function(c: Cursor) -> Node:
    first, text = c.at, c.peek()
    c.at += 1
    lowered, power = c.scripts()
    if lowered and text != r"\log":
        c.fail(f"`{text}` takes no subscript", *lowered)
    bracketed = c.peek() in BRACKETS
    if bracketed and text not in names.CALLS:
        return _with_power(c, applied(c, c.symbol(text, first), first), power, first)
    with c.under(c.context._replace(lawful=False)):
        parts = c.cut(c.brackets(), ",", ";") if bracketed else []
        arguments = [c.within(part, c.grammar.proposition) for part in parts] or [_bare_operand(c, first)]
    if text not in names.CALLS:
        return _with_power(c, c.make("apply", first, c.symbol(text, first), *arguments), power, first)
    if names.CALLS[text][0].op == "diag" and len(arguments) > 1:
        entries = sliced(c, arguments, first)
        arguments = entries if len(entries) == 1 else [c.make("tuple", first, *entries)]
    if c.lenient and names.CALLS[text][0].op == "diag" and any(name[-2:] in ("_i", "_j") for name in arguments[0].free):
        c.fail("write this diagonal as a vector, or list its entries", first, c.at)
    record = next((each for each in names.CALLS[text] if len(arguments) in each.arity), None)
    if record is None:
        c.fail(f"`{text}` takes {names.CALLS[text][0].arity[0]} argument(s)", first, c.at)
    op = record.op
    if c.words(power) == ["-", "1"] and record.inverse:
        op, power = record.inverse, None
    elif power and c.is_wrapped(power) and op == "digamma":
        op, arguments, power = "polygamma", [c.value(power), *arguments], None
    if bracketed and _reaches_in(c, op, arguments[0], first):
        sign, start = c.accept("^", "!"), c.place(arguments[0])
        arguments = [
            raised(c, arguments[0], c.argument(), start) if sign == "^" else c.make("factorial", start, *arguments)
        ]
    tree = spectral(c, op, first, *arguments)
    if lowered:
        tree = c.make("div", first, tree, c.make("log", first, c.value(lowered)))
    return _with_power(c, tree, power, first)


def _with_power(c: Cursor, tree: Node, power: Range | None, first: int) -> Node:
    if c.words(power) == ["-", "1"]:
        c.fail("this may be an inverse function or a reciprocal; write it out", first, c.at)
    return raised(c, tree, power, first) if power else tree


def _reaches_in(c: Cursor, op: str, operand: Node, first: int) -> bool:
    """Whether a power after the closing bracket belongs to the operand."""
    if op == "log" and c.peek() in ("^", "!"):
        message = r"this may mean (\log(x))^p or \log((x)^p); bracket the one that is meant"
        return bool(c.choose(message, first, c.at + 1)) != (c.peek() == "!")
    if op in ("tr", "diag", "rank") and c.peek() == "^" and c.peek(1) != r"\top":
        negative = c.peek(1) == "{" and c.peek(2) == "-"
        if negative and operand.op != "sym" and op == "tr":
            message = r"this may be the trace of the inverse or the reciprocal of the trace; add brackets"
            return not c.choose(message, first, c.at + 1)
        return op == "tr" and bool(c.prefer((first, "tr")))
    return False


def _bare_operand(c: Cursor, first: int) -> Node:
    r"""In `\sin 2\pi x\cos y` an operand runs over letters and numbers, up to an operator or a space."""
    start, grouped = c.at, c.peek() == "{" or at_operator(c)
    if c.accept("-"):
        return c.make("neg", start, c.grammar.factor(c))
    factors = [c.grammar.factor(c)]
    while not grouped and c.at_factor() and not at_operator(c) and c.peek() != r"\ldots":
        plain = (names.is_letter(c.peek()) or c.peek() in names.ACCENTS) and factors[-1].op != "div"
        if c.tokens[c.at].gap:
            inside = bool(c.prefer((c.at, "operand")))
        else:
            inside = not c.prefer((c.at, "operand")) if plain else bool(_unclear(c, first, c.peek()))
        if not inside:
            return joined(c, "mul", factors, start)
        factors.append(c.grammar.factor(c))
    operand = joined(c, "mul", factors, start)
    if c.peek() != "/" or grouped:
        return operand
    # `\log p/n` and `\sin x/x` divide the value, but `\log p/q` and `\log 1/\delta` may divide the operand.
    usual = c.peek(1) in ("n", r"\sqrt", c.texts[start], *names.PREFIXES)
    usual = usual or c.texts[first] in (r"\det", r"\dim") or names.is_word(c.texts[first])
    if usual and (factors[0].op != "num" or c.peek(1) in names.PREFIXES):
        inside = c.peek(1) not in names.PREFIXES and bool(c.prefer((c.at, "/")))
    else:
        inside = not _unclear(c, first, "/" + c.peek(1))
    if not inside:
        return operand
    c.at += 1
    return c.make("div", start, operand, c.grammar.factor(c))


def _unclear(c: Cursor, first: int, rest: str) -> int:
    message = f"`{rest}` may be inside or outside the operand of `{c.written(first, c.at)}`; add brackets"
    return c.choose(message, first, c.at + 1)


def at_growth(c: Cursor) -> bool:
    if c.lenient and c.peek() == r"\widetilde" and c.peek(1) in _GROWTH and c.peek(2) == "(":
        c.fail("an order up to logarithms has no exact meaning")
    marked = c.peek(1) == "_" and c.peek(2) in ("p", "P", r"\mathbb P")
    called = c.peek() in _GROWTH and not c.known(c.peek()) and c.peek(1 + 2 * marked) == "("
    return called and not stands_alone(c, c.peek())


def growth(c: Cursor) -> Node:
    first, op = c.at, _GROWTH[c.peek()]
    c.at += 1
    lowered, _ = c.scripts()
    return c.make(op, first, c.value(c.brackets()), text="p" if lowered else "")


def at_projection(c: Cursor) -> bool:
    r"""Whether this is `\Pi_C(x)` for a declared set, or `\operatorname{prox}_{tf}(x)` for a declared function."""
    name = names.read_name(c.texts, c.paired, c.at, c.stop) if c.peek(1) == "_" else None
    if not name or not name.subscript or c.peek(name.end - c.at) != "(":
        return False
    word = re.sub(r"\\(?:operatorname|text|mathcal )|[{}]", "", name.stem)
    if any(c.known(each) for each in (name.whole, name.stem, name.stem + r"_\cdot")):
        return False
    if word.lower() == "prox":
        return c.type(sym(c.texts[name.lowered[1] - 1])).kind == "function"
    return word in (r"\Pi", "P", "proj", "Proj") and c.type(sym(names.join(c.words(name.lowered)))).kind == "set"


def projection(c: Cursor) -> Node:
    first, name = c.at, c.name()
    point = c.value(c.brackets())
    if "rox" not in name.stem:
        return c.make("project", first, c.value(name.lowered), point)
    start, end = name.lowered
    other, two = c.fresh(first, "uvwz"), c.number(2, first)
    weight = [c.value((start, end - 1))] if end - start > 1 else []
    penalty = joined(c, "mul", [*weight, c.make("apply", first, c.symbol(c.texts[end - 1], first), other)], first)
    kind = c.type(point)
    gap = c.make(
        "norm" if kind.kind == "vector" else "abs", first, c.make("add", first, other, c.make("neg", first, point))
    )
    cost = c.make("add", first, penalty, c.make("div", first, c.make("pow", first, gap, two), two))
    space = [c.make("in", first, other, c.make("space", first, *kind.shape))] if kind.shape else []
    return c.make("argmin", first, c.make("tuple", first, other), c.make("and", first, *space), cost)


def at_eigenvalue(c: Cursor) -> bool:
    r"""Whether this is `\lambda_{\max}(A)` or `\lambda_i(A)`; likewise with `\sigma`."""
    name = names.read_name(c.texts, c.paired, c.at, c.stop) if c.peek() in names.SPECTRA else None
    if not name or name.stem not in names.SPECTRA or c.known(name.whole) or c.peek(name.end - c.at) != "(":
        return False
    words, inner = c.words(name.lowered), c.inside(name.end - c.at)
    if not words or (len(words) == 1 and words[0] in _EXTREMES) or words in (list("max"), list("min")):
        return bool(words)
    if c.known(name.stem) or c.known(name.stem + r"_\cdot") or any(map(names.is_word, words)):
        return False
    counted = words[0] in c.context.bound and any(map(names.is_capital, c.words(inner)))
    matrices = [word for word in c.words(inner) if word in c.notation and c.notation[word].kind == "matrix"]
    return counted or (bool(matrices) and c.type(c.value(inner)).kind == "matrix")


def eigenvalue(c: Cursor) -> Node:
    first, name = c.at, c.name()
    matrix = c.value(c.brackets())
    if end := next((end for end in ("max", "min") if end in name.subscript), ""):
        return c.make(names.SPECTRA[name.stem], first, matrix, text=end)
    return c.make(names.SPECTRA[name.stem], first, matrix, c.value(name.lowered))
