"""What stands after a term: powers, transposes, components, primes and factorials."""

from __future__ import annotations

from itertools import pairwise

from checks.language import names
from checks.language.parser.arguments import CALLABLE, call
from checks.language.parser.cursor import Cursor
from checks.language.parser.dots import from_one
from checks.language.parser.sets import as_event, as_set, is_event
from checks.language.parser.source import Range
from checks.language.tree import Node, substitute
from checks.language.typecheck import ARRAYS, SCALARS


def postfix(c: Cursor, tree: Node, first: int) -> Node:
    previous = ""
    while sign := c.accept("^", "_", "!", "'"):
        if sign == previous and sign != "'":
            c.fail(f"`{sign}` twice in a row is unclear; add brackets", c.at - 1)
        previous = sign
        if sign == "^" and c.texts[c.at - 2] == "]" and _has_both_limits(c):
            tree = evaluated(c, tree, first)
        elif sign == "^":
            power = c.argument()
            if c.peek() == "_" and c.peek(1) in ("+", "-"):  # the page shows `x^2_+` as it shows `x_+^2`
                c.at += 2
                tree = part(c, tree, c.texts[c.at - 1], first)
            tree = raised(c, tree, power, first)
        elif sign == "!":
            if c.peek() == "=" and c.latex[c.tokens[c.at].start - 2 :].startswith(" !="):
                c.fail(r"`!=` may be a factorial or an inequality; write \ne", c.at - 1)
            tree = c.make("doublefactorial" if c.accept("!") else "factorial", first, tree)
        elif sign == "'":
            tree = _primed(c, tree, first)
        else:
            tree = _lowered(c, tree, first)
    return tree


def _has_both_limits(c: Cursor) -> bool:
    """Whether the script whose sign was just passed has the other after it, and both may be limits."""
    start = c.at
    c.at -= 1
    lowered, upper = c.scripts()
    c.at = start
    return bool(lowered and upper) and not {r"\top", "+", "-", ","} & {*c.words(lowered)[-1:], *c.words(upper)[-1:]}


def _lowered(c: Cursor, tree: Node, first: int) -> Node:
    bracketed = c.texts[c.at - 2] == "]" and c.type(tree).kind not in ARRAYS and _has_both_limits(c)
    start, lowered = c.at, c.argument()
    if c.words(lowered) in (["+"], ["-"]):
        return part(c, tree, c.texts[lowered[0]], first)
    if _names_entries(c, tree, lowered):
        if "=" in c.words(lowered) and c.accept("^"):
            c.argument()
        return tree
    if bracketed:
        c.at = start
        return evaluated(c, tree, first)
    if c.find(lowered, ("=",)) and c.texts[start - 2] == "]" and c.peek() != "^":
        c.at = start
        return evaluated(c, tree, first)
    return call(c, component(c, tree, lowered, first), first)


def evaluated(c: Cursor, tree: Node, first: int) -> Node:
    """`f|_{x=a}`, or the difference `[f]_a^b`, with the cursor just after the sign of the first script."""
    c.at -= 1
    lowered, upper = c.scripts()
    ends = [c.within(end, c.grammar.proposition) for end in (upper, lowered) if end]
    named = {end.args[0].text for end in ends if end.op == "eq" and end.args[0].op == "sym"}
    ends = [end.args[1] if end.op == "eq" else end for end in ends]
    if not named and upper:
        free = tree.free.difference(c.context.bound, *(end.free for end in ends))
        named = set(free) if len(free) == 1 else {*"xtuvyzrsw"} & free if c.lenient else set()
    if not lowered or not named or (len(named) > 1 and not c.lenient) or any(is_event(c, end) for end in ends):
        c.fail("values are read in the forms f|_{x=a} and [f]_{x=a}^b", first, c.at)
    name = sorted(named)[c.prefer((first, "variable"), len(named))]
    if name not in tree.free or any(part.op == "opaque" for part in tree.walk()):
        c.fail(f"write out how this depends on `{name}`", first, c.at)
    values = [_value_at(c, tree, name, end, first) for end in ends]
    return c.make("add", first, values[0], c.make("neg", first, values[1])) if upper else values[0]


def _value_at(c: Cursor, tree: Node, name: str, point: Node, first: int) -> Node:
    if (point.args[0] if point.op == "neg" else point).text == "inf":
        return c.make("limit", first, c.make("tuple", first, c.symbol(name, first)), tree, point)
    value = substitute(tree, {name: point})
    return c.make(value.op, first, *value.args, text=value.text)


def _names_entries(c: Cursor, tree: Node, lowered: Range) -> bool:
    """Whether a subscript only lists the indices of the number before it, as in `(a_ib_j)_{i,j=1}^n`."""
    letters = [word for word in c.words(c.cut(lowered, "=")[0]) if word != ","]
    listed = len(letters) == 2 and tree.free.issuperset(letters) and set(letters).isdisjoint(c.context.bound)
    return listed and c.type(tree).kind in SCALARS


def _primed(c: Cursor, tree: Node, first: int) -> Node:
    kind, order = c.type(tree).kind, 1
    if kind in ARRAYS:
        return c.make("transpose", first, tree)
    while c.accept("'"):
        order += 1
    if kind in CALLABLE:
        return call(c, c.make("prime", first, tree, c.number(order, first)), first)
    if c.lenient and order == 1 and (len(tree.free) != 1 or c.prefer((first, "'"))):
        # The prime may also be a derivative in a variable that only the text tells.
        if c.notation.keys() >= tree.free or c.prefer((first, "derivative")):
            c.fail("this prime may be a transpose or a derivative", first, c.at)
        return c.make("transpose", first, tree)
    if len(tree.free) != 1:
        c.fail(r"name the variable of this derivative, as in \frac{d}{dx}", first, c.at)
    return c.make("derivative", first, tree, c.symbol(min(tree.free), first), c.number(order, first))


def component(c: Cursor, array: Node, lowered: Range, first: int) -> Node:
    if line := _line(c, array, lowered, first):
        return line
    if len(ends := c.cut(lowered, ":")) == 2:
        return c.make("slice", first, array, *map(c.value, ends))
    if c.is_wrapped(lowered):
        return c.make("order", first, array, c.value(lowered))
    parts, words, kind = c.cut(lowered, ","), c.words(lowered), c.type(array).kind
    dotted = kind != "vector" and r"\ldots" in c.texts
    if (kind == "matrix" or dotted) and len(words) == 1 and len(words[0]) == 2 and words[0].isdecimal():
        return c.make("index", first, array, *(c.number(int(digit), first) for digit in words[0]))
    if len(parts) == 1 < len(words) and _side_by_side(c, words, kind):
        parts = [(k, k + 1) for k in range(*lowered)]
    places = [c.value(part) for part in parts]
    if places[0].op == "neg" and len(places) == 1:  # all components but one
        left_out = places[0].args[0]
        left_out = left_out if c.type(left_out).kind == "set" else c.make("set", first, left_out)
        places = [c.make("complement", first, left_out)]
    places = [_unbarred(c, place, first) for place in places]
    if all(c.type(place).kind == "set" for place in places) and len(places) < 3:
        op = "submatrix" if len(places) == 2 else "columns" if kind == "matrix" else "subvector"
        return c.make(op, first, array, *places)
    return c.make("index", first, array, *places)


def _unbarred(c: Cursor, place: Node, first: int) -> Node:
    """A bar over a set of indices makes its complement."""
    if place.op != "sym" or not place.text.startswith(r"\overline ") or c.type(place).kind == "set":
        return place
    under = c.symbol(place.text.removeprefix(r"\overline "), first)
    return c.make("complement", first, under) if c.type(under).kind == "set" else place


def _line(c: Cursor, matrix: Node, lowered: Range, first: int) -> Node | None:
    r"""The column `A_{\cdot j}` or the row `A_{i,:}`, which is a plain vector unless it multiplies what follows."""
    places = [k for k in range(*lowered) if c.texts[k] != ","]
    whole = [c.texts[k] in (r"\cdot", ":", "*") for k in places]
    if sorted(whole) != [False, True] or (kind := c.type(matrix)).kind != "matrix" or not kind.shape:
        return None
    if whole[1] and (c.peek(1) == r"\top" or c.peek() == "'"):
        c.fail("authors take this for a row or for a column; write out its entries", first, c.at)
    index, fixed = c.fresh(first, "klm"), c.value((places[whole[0]], places[whole[0]] + 1))
    entry = c.make("index", first, matrix, *((index, fixed) if whole[0] else (fixed, index)))
    text = "row" if whole[1] and c.at_factor() else ""
    return c.make("array", first, *from_one(c, index, kind.shape[whole[1]], entry, first), text=text)


def _side_by_side(c: Cursor, words: list[str], kind: str) -> bool:
    """Whether a subscript such as `ij` or `2i` is several indices, and no product."""
    if not all(names.is_letter(word) or names.is_number(word) for word in words):
        return False
    if kind == "vector":
        return all(word in c.context.bound or word in "ij" for word in words)
    return kind == "matrix" or not names.is_number(words[0]) or words[0] in "01" or bool(c.prefer(tuple(words)))


def raised(c: Cursor, base: Node, power: Range, first: int) -> Node:
    words = c.words(power)
    if words == [r"\top"]:
        if not _is_exponent(c, base, power, first):
            return c.make("transpose", first, _plain(base))
        exponent = c.symbol("T", power[0])
    elif words == ["t"] and c.lenient and _may_be_transposed(c, base):
        return c.make("transpose", first, base)
    elif words in (["-", r"\top"], ["-", "T"]) and (c.type(base).kind == "matrix" or words[1] != "T"):
        inverse = c.make("pow", first, base, c.make("neg", power[0], c.number(1, power[0])))
        return c.make("transpose", first, inverse)
    elif words[:1] == [r"\otimes"] and words[1:] and c.context.lawful:
        exponent = c.value((power[0] + 1, power[1]))
    elif words == [r"\odot", "2"]:
        return c.make("hadamard", first, base, base)
    elif words == [r"\dagger"] or (words == ["+"] and _is_matrix(c, base)):
        return c.make("pinv", first, base)
    elif words in (["+"], ["-"]):
        if base.text == "e" and c.at_factor():
            c.fail("put the whole exponent in braces", first, c.at + 1)
        return part(c, base, words[0], first)
    elif words in (["c"], ["C"], [r"\complement"]) and is_event(c, base):
        return c.make("not", first, as_event(base))
    elif words == [r"\complement"] or (words in (["c"], ["C"]) and _is_set(c, base)):
        return c.make("complement", first, as_set(c, base))
    elif c.is_wrapped(power) and len(words) == 3 and base.op not in ("num", "const"):
        c.fail("this may be a power, a derivative or a label; declare the function or drop the brackets", *power)
    else:
        _whole_exponent(c, base, power)
        exponent = c.value(power)
    if base.op == "const" and base.text == "e":
        return spectral(c, "exp", first, exponent)
    return c.make("pow", first, base, exponent)


def _may_be_transposed(c: Cursor, base: Node) -> bool:
    """Whether a raised t is a transpose, as it is to some."""
    numeric = not base.free or base.op == "div" or (base.op == "add" and any(arg.op == "num" for arg in base.args))
    if "t" in c.context.bound or c.known("t") or numeric:
        return False
    likely = c.texts.count("t") == sum(pair == ("^", "t") for pair in pairwise(c.texts)) and c.at_factor()
    return (likely or any(map(names.is_capital, base.free))) and likely != bool(c.prefer("^t"))


def _plain(base: Node) -> Node:
    """Neither e nor pi is ever transposed as a constant."""
    return Node("sym", text={"e": "e", "pi": r"\pi"}.get(base.text, ""), span=base.span) if _is_named(base) else base


def _is_named(tree: Node) -> bool:
    return tree.op == "const" and tree.text != "inf"


def _is_matrix(c: Cursor, base: Node) -> bool:
    gram = base.op == "mul" and any(arg.op == "transpose" and names.is_capital(arg.args[0].text) for arg in base.args)
    return c.type(base).kind == "matrix" or (gram and base.free.isdisjoint(c.notation))


def _is_set(c: Cursor, base: Node) -> bool:
    unknown = c.lenient and base.op == "sym" and names.is_capital(base.text) and not c.known(base.text)
    return c.type(base).kind == "set" or base.op in ("cap", "cup") or (unknown and not c.prefer((base.text, "^c")))


def _whole_exponent(c: Cursor, base: Node, power: Range) -> None:
    """TeX raises only the 1 of `2^10`, which is seldom what was meant."""
    split = c.at == power[1] and names.is_number(c.texts[power[0]]) and names.is_number(c.peek())
    if not split or c.tokens[c.at].start != c.tokens[power[0]].end or c.peek(1) == "^":
        return
    if base.op == "num" or c.peek()[0] == "0" or not names.starts_operand(c.peek(1)) or c.peek(1) in ("+", "-"):
        raised, rest = c.texts[power[0]], c.peek()
        c.fail(rf"this may mean ^{{{raised}{rest}}} or ^{raised}\cdot{rest}; add braces", power[0] - 1, c.at + 1)


def _is_exponent(c: Cursor, base: Node, power: Range, first: int) -> bool:
    """Whether a raised T is a number, and no transpose."""
    if c.written(*power).strip("{} ") != "T" or base.op == "slot" or c.type(base).kind not in SCALARS:
        return False
    if any(part.op in ("transpose", "tuple", "matrix", "identity") for part in base.walk()):
        return False
    numeral = base.op == "add" and any(arg.op == "num" for arg in base.args)
    used = "T" in c.texts or c.known("T")
    if numeral or (not base.free and (used or not _is_named(base))):
        return True
    declared = c.notation.keys() >= base.free
    if not used:
        return declared and not c.lenient and bool(base.free)
    if (declared or not c.at_factor()) and not c.lenient and not any(map(names.is_capital, base.free)):
        return True
    pick = c.choose(r"`^T` may be a power or a transpose; write ^\top, or say that the base is a number", first, c.at)
    return bool(pick) == c.at_factor()


def spectral(c: Cursor, op: str, first: int, *arguments: Node) -> Node:
    """A function of a matrix is another node than that of a number, whose rules it does not obey."""
    if op in ("exp", "log", "sqrt") and c.type(arguments[0]).kind == "matrix":
        half = c.make("div", first, c.number(1, first), c.number(2, first))
        return c.make("pow", first, *arguments, half) if op == "sqrt" else c.make(op + "m", first, *arguments)
    return c.make(op, first, *arguments)


def part(c: Cursor, base: Node, sign: str, first: int) -> Node:
    """The positive or the negative part."""
    if c.type(base).kind == "matrix":
        c.fail("this may be a generalised inverse or a part of the spectrum; write it out", first, c.at)
    return c.make("pos", first, base if sign == "+" else c.make("neg", first, base))
