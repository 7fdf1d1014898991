"""What a subscript or the head of a quantifier binds, and under which conditions."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.sets import SUCH_THAT, is_proposition
from checks.language.parser.source import Range
from checks.language.tree import ORDERS, Node, conjuncts, sym

_INDICES = ((sym("i"),), (sym("j"),))


def bindings(c: Cursor, lowered: Range, upper: Range | None = None, *, counted: bool = False) -> tuple[Node, Node]:
    """The bound symbols and their conditions. Those of a sum or a product are `counted`."""
    first = lowered[0]
    if c.words(lowered)[:1] == [r"\substack"] and c.paired.get(first + 1) == lowered[1] - 1:
        lowered = first + 2, lowered[1] - 1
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
    """The symbols that conditions are about: the middle of a chain, or else the first symbol of a condition."""
    found: list[Node] = []
    parts = stated.args if stated.op == "and" and stated.text != "chain" else (stated,)
    for part in parts:
        if not is_proposition(part) or part.op in ("forall", "exists", "sim"):
            c.fail("the subscript must name a variable or state a condition on it", *head)
        if part.op == "or":
            sides = _subjects(c, part.args[0], counted, head)
        elif part.text == "chain":
            sides = [link.args[1] for link in part.args[:-1]]
        elif part.op in ORDERS and not part.args[0].free:
            sides = [part.args[1]]
        elif counted and part.op in (*ORDERS, "ne") and {arg.text for arg in part.args} <= {*"ijkl"}:
            # `i<j` runs over pairs, unless one of the two already has a value.
            sides = [arg for arg in part.args if not _has_value(c, arg.text, head)] or [part.args[0]]
            c.guessed.update(side.text for side in sides[1:])
        elif part.args[0].op == "tuple":
            sides = list(part.args[0].args)
        else:
            sides = [part.args[0]]
        twins = part.op == parts[0].op and part.args[-1] is parts[0].args[-1]  # from one list, as in `x,y>0`
        for side in sides if not found or part.op in ("in", "eq", "and") or twins else ():
            if found and side.op != "sym":
                continue
            symbols = [n for n in side.walk() if n.op == "sym" and r"\cdot" not in n.text]
            if c.lenient and (len({*symbols}) > 1 or side.op in ("index", "opaque")):
                c.fail("it is unclear which symbols this subscript binds", *head)
            found += [symbol for symbol in symbols[:1] if symbol not in found]
    return found


def _has_value(c: Cursor, name: str, head: Range) -> bool:
    unused = name not in c.texts[head[1] :]
    return name in c.context.bound or name in c.fixed or (name not in "ij" and (name in c.notation or unused))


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
