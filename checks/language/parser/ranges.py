"""What a subscript or the head of a quantifier binds, and under which conditions."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.sets import SUCH_THAT, is_proposition
from checks.language.parser.source import SIGNS, Range
from checks.language.tree import ORDERS, Node, conjuncts, sym

_INDICES = ((sym("i"),), (sym("j"),))


def bindings(c: Cursor, lowered: Range, upper: Range | None = None, *, counted: bool = False) -> tuple[Node, Node]:
    """The bound symbols and their conditions. Those of a sum or a product are `counted`."""
    first = lowered[0]
    if c.words(lowered)[:1] == [r"\substack"] and c.paired.get(first + 1) == lowered[1] - 1:
        lowered = first + 2, lowered[1] - 1
    if run := _colon_range(c, lowered):
        lowered, upper = run
    head, *rest = c.cut(lowered, *SUCH_THAT, ";", "\\\\")
    words, conditions = c.words(head), list[Node]()
    if all(word == "," or names.is_letter(word) for word in words) and counted:
        symbols = [c.symbol(word, first) for word in words if word != ","]
    elif all(map(c.is_name, c.cut(head, ","))):
        symbols = [c.within(part, variable) for part in c.cut(head, ",")]
    else:
        leading = names.read_name(c.texts, c.paired, *head)
        with c.binding(map(sym, [leading.whole] if leading and leading.primes else words[:1])):
            stated = c.claim(head)
        symbols, conditions = _subjects(c, stated, counted, head), _links(stated)
    if not symbols:
        c.fail("the subscript names no variable", *lowered)
    with c.binding(symbols):
        conditions += [link for part in rest for link in conjuncts(c.claim(part))]
    if upper:
        conditions = _up_to(c, symbols, conditions, upper, first)
    conditions = [part for link in conditions for part in _unranged(link, counted or link.args[:1] in _INDICES)]
    return c.make("tuple", first, *symbols), c.make("and", first, *conditions)


def _colon_range(c: Cursor, lowered: Range) -> tuple[Range, Range] | None:
    """`i=1:n` as a lower and an upper limit."""
    start, *rest = c.cut(lowered, ":")
    if (
        len(rest) == 1
        and c.words(start)[1:2] == ["="]
        and not c.find(rest[0], SIGNS)
        and c.is_name((start[0], start[0] + 1))
    ):
        return start, rest[0]
    return None


def builder(c: Cursor, inner: Range, first: int) -> Node:
    r"""`\{x\in S: condition\}`, or the values of a term, as in `\{f(x):x\in S\}`."""
    bar = c.find(inner, SUCH_THAT)[0]
    head, rest = (inner[0], bar), (bar + 1, inner[1])
    member, *region = c.cut(head, r"\in")
    if c.find(inner, (r"\to",)) or c.find(head, ("=",)):
        c.fail(r"a set is read in the forms \{x\in S: condition\} and \{f(x):x\in S\}", *head)
    if c.is_name(member):
        symbol = c.within(member, variable)
        with c.binding([symbol]):
            conditions = [link for part in (head, rest)[not region :] for link in conjuncts(c.claim(part))]
        if region or any(symbol.text in link.free for link in conditions):
            return c.make("setof", first, c.make("tuple", first, symbol), c.make("and", first, *conditions))
    symbols, limits = bindings(c, rest)
    with c.binding(symbols.args):
        value = c.claim(head)
    if is_proposition(value) or not value.free.issuperset(symbol.text for symbol in symbols.args):
        c.fail("it is unclear which symbols this set runs over", first, c.at)
    return c.make("union", first, symbols, limits, c.make("set", first, value))


def _up_to(c: Cursor, symbols: list[Node], conditions: list[Node], upper: Range, first: int) -> list[Node]:
    r"""With an upper limit, a symbol that has no lower one counts from 1, as in `\sum_{i<j}^n`."""
    top = c.value(upper)
    starts = [link for link in conditions if link.op == "eq" and link.args[0] in symbols]
    if not conditions and not c.lenient:
        c.fail("an upper limit needs a lower one, as in i=1", first, upper[1])
    ranged = [link.args[0] for link in starts] or symbols
    pairs = [link.args[:: 1 if link.op in ("lt", "le") else -1] for link in conditions if link.op in ORDERS]
    placed = {high for _, high in pairs} | {link.args[0] for link in conditions if link.op in ("eq", "in")}
    limits = [Node("le", link.args[::-1], "", link.span) for link in starts]
    for symbol in (symbol for symbol in ranged if symbol not in placed):
        limits.append(c.make("le", first, c.number(1 - c.prefer((first, "from")), first), symbol))
    limits += [c.make("le", upper[0], symbol, top) for symbol in ranged]
    return limits + [link for link in conditions if link not in starts]


def _subjects(c: Cursor, stated: Node, counted: bool, head: Range) -> list[Node]:
    """The symbols that conditions are about. One on an earlier symbol binds no other, unless it gives a range."""
    found: list[Node] = []
    for part in stated.args if stated.op == "and" and stated.text != "chain" else (stated,):
        if not is_proposition(part) or part.op in ("forall", "exists", "sim", "not", "implies", "iff", "given"):
            c.fail("the subscript must name a variable or state a condition on it", *head)
        plain = part.text == "chain" or (part.op in ("in", "eq") and part.args[0].op == "sym")
        if plain or part.free.isdisjoint(symbol.text for symbol in found):
            own = _subjects(c, part.args[0], counted, head) if part.op == "or" else _about(c, part, counted, head)
            later = [each for each in own if plain or (each.text not in c.context.bound and _is_used(c, each, head))]
            found += [symbol for symbol in dict.fromkeys(later if found else own) if symbol not in found]
    return found


def _about(c: Cursor, part: Node, counted: bool, head: Range) -> list[Node]:
    """What one condition is about: the middle of a chain, or else its left side."""
    if part.op == "and":
        return [symbol for link in part.args[:-1] for symbol in _running(c, link.args[-1], head)]
    left, right = part.args[0], part.args[-1]
    if part.op in (*ORDERS, "ne") and left.op == right.op == "sym":
        if {left.text, right.text} <= {*"ijkl"} or (part.op == "ne" and _is_used(c, right, head)):
            return _pair(c, part, counted, head)
        if _is_used(c, right, head) and not _is_used(c, left, head):
            return [right]
    sides = (right,) if part.op in ORDERS and not left.free else left.args if left.op == "tuple" else (left,)
    return [symbol for side in sides for symbol in _running(c, side, head)]


def _pair(c: Cursor, part: Node, counted: bool, head: Range) -> list[Node]:
    """`i<j` runs over pairs, unless one of the two has a value outside the operator."""
    left, right = part.args
    used = [_is_used(c, side, head) for side in part.args]
    valued = {*c.context.bound, *(c.fixed or ())}
    valued |= {side.text for side in part.args if side.text in "kl" and side.text in c.notation}
    valued |= {right.text} if not used[1] and (used[0] or not counted or right.text not in "ij") else set()
    sides = [side for side in part.args if side.text not in valued] or [left]
    # One side of an equation does not show whether the other has the second symbol.
    if len(sides) == 2 and c.lenient and (left.text < right.text) == bool(c.prefer((head, "pair"))):
        return [left]
    c.guessed.update(side.text for side in sides[1:])
    return sides


def _running(c: Cursor, side: Node, head: Range) -> list[Node]:
    """The symbols of a side that run. Of several, as in `Ax=b`, these are used later and have no value outside."""
    called = {part.args[0] for part in side.walk() if part.op == "apply"}
    symbols = [n for n in dict.fromkeys(side.walk()) if n.op == "sym" and r"\cdot" not in n.text]
    if c.lenient and side.op in ("index", "opaque"):
        c.fail("it is unclear which symbols this subscript binds", *head)
    if len(symbols) < 2 or side.op == "index":
        return symbols[:1]
    outer = {*c.context.bound, *(c.fixed or ())}
    open_ = [each for each in symbols if each.text not in outer and _is_used(c, each, head)]
    open_ = [each for each in open_ if each not in called and c.type(each).kind != "matrix"] or open_
    letters = {each.text for each in open_}
    if len(open_) > 1:
        c.guessed.update(letters)
    alike = any(letters <= {*group} for group in ("ijkl", "xyz", "uvw", "st"))
    if not open_ or (len(open_) > 1 and not alike and c.fixed is not None):
        c.fail(r"say which symbols run, as in x:\,Ax=b", *head)
    return open_


def _is_used(c: Cursor, symbol: Node, head: Range) -> bool:
    """Whether the symbol stands after the subscript, before the next relation."""
    end = head[1]
    while end < len(c.texts) and (c.texts[end] not in SIGNS or c.texts[head[1]] != "}"):
        end = c.paired.get(end, end) + 1
    # After a trailing quantifier, the body is what came before.
    body = range(head[1], end) if head[1] < len(c.texts) - 1 else range(head[0])
    found = (names.read_name(c.texts, c.paired, k, body.stop) for k in body)
    return any(name and symbol.text in (name.whole, name.stem) for name in found)


def _links(stated: Node) -> list[Node]:
    r"""In `1\le i\ne j\le n` both limits hold for both indices."""
    links = conjuncts(stated)
    if stated.text == "chain" and len(links) == 3 and links[1].op == "ne":
        (low, i), (j, high) = links[0].args, links[2].args
        links += [links[2].with_args((i, high)), links[0].with_args((low, j))]
    return links


def _unranged(link: Node, counted: bool) -> list[Node]:
    r"""`i\in\{1,\ldots,n\}` as the conditions that `\sum_{i=1}^n` has."""
    if link.op == "in" and link.args[1].op == "cap" and counted:
        symbol, (whole, interval) = link.args[0], link.args[1].args[:2]
        if len(link.args[1].args) == 2 and whole.text == "Z" and interval.op == "interval" and interval.text == "[]":
            low, high = interval.args
            return [Node("le", pair, "", link.span) for pair in ((low, symbol), (symbol, high))]
    return [link]
