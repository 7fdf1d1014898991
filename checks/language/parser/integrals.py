"""Integrals, and their differentials, which may stand before, in or after the integrand."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.arguments import CALLABLE
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.sets import as_set, is_proposition
from checks.language.parser.source import Range
from checks.language.tokens import outside
from checks.language.tree import Node, conjuncts, num, substitute, sym

_MEASURES = (r"\mu", r"\nu", r"\lambda")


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
    symbols, measure = _variables(c, place, end, (lowered, upper), first)
    limits, start = _limits(c, lowered, upper, symbols[0], first), c.at
    with c.binding(symbols), c.under(c.context._replace(differentials={**c.context.differentials, place: end})):
        if place in outside(c.paired, start, place + 1) and place > start:
            body, c.at = c.value((start, place)), end
            below = c.words(c.inside(1)) if c.peek() == "/" and c.peek(1) == "(" else [c.peek(1)]
            if c.peek() == "/" and symbols[0].text in below:  # as in `dx/x`
                c.at += 1
                body = c.make("div", start, body, c.grammar.factor(c))
        else:
            body = c.grammar.term(c)
    if measure and measure.op == "derivative":
        body = c.make("mul", first, body, measure)
    elif measure and measure.text not in _MEASURES:
        return _mean(c, body, symbols[0], measure, limits, first)
    return _bound(c, symbols, body, limits, measure is not None and measure.op == "sym", first)


def _bound(c: Cursor, symbols: list[Node], body: Node, limits: list[Node], measured: bool, first: int) -> Node:
    name = symbols[0].text
    idle = name not in body.free
    # Only densities show that a measure is the one that they are taken against.
    dense = any(c.type(sym(each)).kind == "density" for each in body.free)
    unknown = (measured or (idle and name in _MEASURES)) and not dense
    if unknown and c.choose("an integral against a measure cannot be read; write its density", first, c.at):
        c.fail("this measure is not known", first, c.at)
    if idle and (c.type(body).kind in CALLABLE or name in _MEASURES):
        return c.make("apply", first, c.symbol(r"\int", first), body, *limits)
    if idle and body.free and (len(limits) < 2 or names.is_capital(name)):
        c.fail(f"write out how the integrand depends on `{name}`", first, c.at)
    if len(symbols) > 1 and len(limits) == 2:
        c.fail("each variable of this integral needs limits of its own", first, c.at)
    if len(symbols) > 1 and (not limits or limits[0] == Node("space", (num(len(symbols)),))):
        infinity = c.make("const", first, text="inf")
        ends = [c.make("neg", first, infinity), infinity] if limits else []
        for symbol in symbols:
            body = c.make("integral", first, c.make("tuple", first, symbol), body, *ends)
        return body
    return c.make("integral", first, c.make("tuple", first, *symbols), body, *limits)


def _mean(c: Cursor, body: Node, symbol: Node, measure: Node, limits: list[Node], first: int) -> Node:
    """The integral against a law, or against its distribution function."""
    support = len(limits) == 1 and limits[0].text.startswith(r"\mathcal")
    if limits and not support and {end.args[0].text if end.op == "neg" else end.text for end in limits} != {"inf"}:
        c.fail("write the region of this integral as an indicator", first, c.at)
    if measure.text.startswith("F_") and names.is_capital(subject := measure.text[2:]) and len(subject) == 1:
        return c.make("expect", first, substitute(body, {symbol.text: c.symbol(subject, first)}))
    return c.make("under", first, c.make("expect", first, body), c.make("sim", first, symbol, measure))


def _variables(
    c: Cursor, place: int, end: int, ends: tuple[Range | None, ...], first: int
) -> tuple[list[Node], Node | None]:
    r"""What `dx\,dy`, `dP(x)` or `d(ax+b)` binds, and the measure or the slope that goes with it."""
    if c.texts[end - 1] != ")":
        return [c.within(part, variable) for part in c.cut((place + 1, end), "d")], None
    opening = next(k for k in range(place, end) if c.paired.get(k) == end - 1)
    inner = opening + 1, end - 1
    if opening > place + 1:
        return [c.within(inner, variable)], c.within((place + 1, opening), variable)
    value = c.value(inner)
    letters = value.free.intersection("stuvwxyz").difference(*map(c.words, ends))
    if len(letters) != 1 or None in ends:
        c.fail("the variable of this integral is unclear", first, end)
    symbol = c.symbol(min(letters), place)
    return [symbol], c.make("derivative", place, value, symbol, c.number(1, place))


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
    inner, found, passed = 0, [], 0
    for k in outside(c.paired, c.at, c.stop):
        if c.texts[k] in names.RELATION_SIGNS:
            break
        inner += c.texts[k] == r"\int"
        numerator = c.texts[k] == "{" and c.texts[k - 1] == r"\frac" and c.texts[k + 1] != r"\partial"
        place = c.paired[k] - 2 if numerator else k
        derivative = numerator and c.texts[c.paired[k] + 2 : c.paired[k] + 3] == ["d"]
        if place < passed or derivative or not (end := _end_of_differential(c, place)):
            continue
        passed, after = end, c.texts[end] if end < c.stop else ""
        if inner:
            inner -= 1
            continue
        # In `\int d\,x\,dx` the first d is a factor; in `\int dx\,x` it is not.
        while further := _end_of_differential(c, end):
            if c.texts[end + 1] == c.texts[place + 1] and further - end == 2:
                break
            end, after = further, ""
        if not (names.is_letter(after) or after == "("):
            return place, end
        found.append((place, end))
    return found[0] if found else None


def _end_of_differential(c: Cursor, place: int) -> int:
    """Where a differential that starts here ends, or 0 if none does."""
    if (
        place + 1 >= c.stop
        or c.texts[place] != "d"
        or c.texts[place - 1] in ("^", "_")
        or place in c.context.differentials
    ):
        return 0
    if c.texts[place + 1] == "(":
        upright = c.written(place) != "d"
        return c.paired[place + 1] + 1 if upright else 0
    name = names.read_name(c.texts, c.paired, place + 1, c.stop)
    after = c.texts[name.end] if name and name.end < c.stop else ""
    if not name or after == "^":
        return 0
    measured = after == "(" and c.is_name((name.end + 1, c.paired[name.end]))
    return c.paired[name.end] + 1 if measured else name.end
