"""What a name means under the notation: a symbol, a component, a member of a family, a call."""

from __future__ import annotations

import re
from itertools import pairwise

from checks.language import names
from checks.language.names import Name
from checks.language.parser.arguments import CALLABLE, applied, call
from checks.language.parser.callees import is_derivative, superscript, undeclared_call
from checks.language.parser.conventions import accented_formula, plain_letter, usual_meaning
from checks.language.parser.cursor import Cursor
from checks.language.parser.scripts import component, raised
from checks.language.parser.source import BARS, Range
from checks.language.tree import Node, sym
from checks.language.typecheck import ARRAYS

_ACRONYM = re.compile(r"(?:[A-Z]+SS|SS[A-Za-z]{1,3}|[A-Z]+SE|[A-Z][a-z]{3,}|[A-Z]{3,}(?=\(|\\left\())(?![A-Za-z])")


def symbol(c: Cursor) -> Node:
    first = c.at
    name, power = c.name(), None
    if c.lenient and name.whole == r"\Delta" and _is_increment(c):
        other = c.name()
        name = other._replace(stem=names.join([r"\Delta", other.stem]))
    if c.peek() == "^" and not name.subscript:
        lowered, power = c.scripts()
        if lowered and c.words(lowered) not in (["+"], ["-"]):
            name = name._replace(subscript=names.script("_", c.words(lowered)), lowered=lowered)
        else:
            c.at, power = name.end, None
    if marked := _marked(c, name, power, first):
        return marked
    tree, called = resolved(c, name, first)
    if power and tree.op == "index" and len(tree.args) == 3 and _raises_matrix(c, power, first):
        return tree.with_args((raised(c, tree.args[0], power, first), *tree.args[1:]))
    if called and c.peek() == "(":
        tree = applied(c, tree.args[0], first, before=tree.args[1:])
    kind = c.type(tree)
    if kind.kind in CALLABLE or kind.points:
        if not power and c.peek() == "^" and c.words(superscript(c)) != [r"\top"]:
            c.at += 1
            power = c.argument()
        if power and c.is_wrapped(power) and not kind.points:
            if c.prefer((name.whole, "label")):
                c.fail("this may be a derivative or a label", first, c.at)
            tree, power = c.make("prime", first, tree, c.value(power)), None
        elif c.words(power) == ["-", "1"] and not kind.points and _is_inverse(c, kind.kind, first):
            tree, power = c.make("inverse", first, tree), None
        elif c.peek() == "(" and c.words(power) == ["-", "1"] and kind.points:
            c.fail("this may be an inverse function or a reciprocal; write a fraction", first, c.at)
        tree = call(c, tree, first)
    elif not called:
        tree, power = undeclared_call(c, tree, name, power, first)
    return raised(c, tree, power, first) if power else tree


def acronym(c: Cursor) -> Node | None:
    """In notes, a name such as `MSE` or `Bias` that is typed as plain letters, if one stands at the cursor."""
    first = c.at
    match = _ACRONYM.match(c.latex, c.tokens[first].start) if c.lenient else None
    end = first + len(match[0]) if match else first
    if not match or end > c.stop or c.words((first, end)) != [*match[0]] or all(map(c.known, match[0])):
        return None
    if c.prefer(match[0]):
        return None
    c.at = end - 1
    name = c.name()
    name = name._replace(stem=names.worded(match[0], c.peek() == "(")[0] + name.stem[1:])
    return undeclared_call(c, c.symbol(name.whole, first), name, None, first)[0]


def _raises_matrix(c: Cursor, power: Range, first: int) -> bool:
    """Whether a superscript typed before two indices is that of the matrix, as opposed to that of its entry."""
    if c.words(power) == ["-", "1"]:
        message = "this may be an entry of the inverse or the reciprocal of an entry; add brackets"
        return not c.choose(message, first, c.at)
    return c.words(power) == [r"\top"] or bool(c.prefer((first, "entry")))


def _is_increment(c: Cursor) -> bool:
    r"""Whether the `\Delta` just passed makes one name with the letter after it."""
    joined = names.is_letter(c.peek()) and not c.tokens[c.at].gap and not c.known(r"\Delta")
    return joined and not c.prefer(r"\Delta")


def _is_inverse(c: Cursor, kind: str, first: int) -> bool:
    """Whether `f^{-1}` is the inverse function, as opposed to the reciprocal."""
    return (kind == "function" or c.peek() == "(") and not c.prefer((first, "1/f"))


def _marked(c: Cursor, name: Name, power: Range | None, first: int) -> Node | None:
    """A name whose superscript is no power: one declared whole, an iterate `x^{(t)}`, or a label."""
    part = power or superscript(c)
    words = c.words(part)
    if not words:
        return _signed(c, name, first)
    mark, wrapped = names.script("^", words), c.is_wrapped(part)
    whole = name.whole + mark
    family = name.stem + (r"^{(\cdot)}" if wrapped else r"^\cdot")
    if whole not in c.notation and family not in c.notation:
        plain = c.notation.get(name.whole)
        if name.stem == "e" or (wrapped and plain and plain.kind in CALLABLE):
            return None
        iterate = wrapped and (c.lenient or len(words) == 3) and not (words[1] == "-" or "/" in words)
        if iterate and len(words) > 3 and c.prefer((name.stem, "power")):
            return None
        if not iterate and not (c.lenient and _is_label(c, name, words)):
            return None
    elif words == [r"\top"] and whole not in c.notation:
        return None
    if not power:
        c.at += 1
        c.argument()
    if whole in c.notation or not (wrapped or family in c.notation) or (wrapped and _is_tag(c, words, family)):
        return undeclared_call(c, call(c, c.symbol(whole, first), first), name, None, first)[0]
    tree = c.make("apply", first, c.symbol(family, first), *c.items((part[0] + wrapped, part[1] - wrapped)))
    if name.primes:
        c.fail("this prime may be a transpose or part of a name", first, c.at)
    labelled = name.subscript and set(c.words(name.lowered)).isdisjoint((*c.context.bound, *"ijk"))
    if labelled and c.type(tree).kind not in ARRAYS:
        tree = tree.with_args((c.symbol(family + name.subscript, first), *tree.args[1:]))
        name = name._replace(subscript="")
    tree = call(c, component(c, tree, name.lowered, first) if name.subscript else tree, first)
    if c.peek() == "(" and c.lenient and (c.is_name(c.inside()) or c.find(c.inside(), (",", ";", *BARS))):
        c.fail("this may be a derivative, or a member of a family of functions", first, c.at)
    return tree


def _is_tag(c: Cursor, words: list[str], family: str) -> bool:
    return family not in c.notation and any(map(names.is_word, words))


def _is_label(c: Cursor, name: Name, words: list[str]) -> bool:
    """Whether a superscript may be part of a name, as in `v^\\pi`, `b^{OLS}` and the next iterate `x^+`."""
    if any(word in c.context.bound for word in words):
        return False
    spelled = len(words) > 1 and all(len(word) == 1 and word.isalpha() and not c.known(word) for word in words)
    policy = words[0] == r"\pi" and words[1:2] in ([], ["_"], ["'"], ["^"])
    if policy or words == [r"\perp"] or (spelled and (len(words) > 2 or "".join(words).isupper())):
        return True
    matrix = c.type(sym(name.whole)).kind == "matrix"
    # The two parts of a number come in pairs, or belong to a random variable.
    parts = names.is_capital(name.stem) or ("^", "-") in pairwise(c.texts)
    return words in (["+"], ["-"]) and not matrix and parts == bool(c.prefer((name.whole, *words)))


def _signed(c: Cursor, name: Name, first: int) -> Node | None:
    """`w_+` is the positive part of w, or a name of its own."""
    whole = name.whole + "_" + c.peek(1)
    if c.peek() != "_" or c.peek(1) not in ("+", "-"):
        return None
    if whole not in c.notation and not (c.lenient and (c.peek(2) == "(" or not c.prefer(whole))):
        return None
    c.at += 2
    return undeclared_call(c, call(c, c.symbol(whole, first), first), name, None, first)[0]


def resolved(c: Cursor, name: Name, first: int) -> tuple[Node, bool]:
    """The tree for a name, and whether a parenthesis after it holds further arguments."""
    if c.known(name.whole):
        return c.symbol(name.whole, first), False
    if name.primes:
        return _primed(c, name, first), False
    if c.texts[first] in names.ACCENTS and c.texts[first + 1] == "{":
        return accented_formula(c, name, first), False
    if not name.subscript:
        return plain_letter(c, name.stem, first), False
    parts = c.cut(name.lowered, ",")
    patterns = [(name.stem + r"_\cdot", parts)]
    for part in parts if len(parts) > 1 else ():
        words = [*c.texts[name.lowered[0] : part[0]], r"\cdot", *c.texts[part[1] : name.lowered[1]]]
        patterns.insert(0, (name.stem + names.script("_", words), [part]))
    for pattern, places in patterns:
        if pattern in c.notation:
            member = c.make("apply", first, c.symbol(pattern, first), *map(c.value, places))
            return member, c.notation[pattern].called
    if c.type(sym(name.stem)).kind == "density" and c.peek() == "(" and _is_parameter(c, name):
        return c.make("apply", first, c.symbol(name.stem, first), *c.items(name.lowered)), True
    return usual_meaning(c, name, first) or _subscripted(c, name, first), False


def _is_parameter(c: Cursor, name: Name) -> bool:
    letter = c.texts[name.lowered[0]]
    return letter in names.GREEK and not names.is_capital(letter)


def _subscripted(c: Cursor, name: Name, first: int) -> Node:
    stem, words = c.symbol(name.stem, first), c.words(name.lowered)
    bound = any(word in c.context.bound for word in words)
    if any(names.is_word(word) or word in (r"\max", r"\min", r"\perp", "*", *BARS) for word in words):
        if bound and c.lenient and words[0] not in BARS and not c.find(name.lowered, BARS):
            c.fail("this subscript is partly a label and partly an index", first, c.at)
        return c.symbol(name.whole, first)
    kind = c.type(stem).kind
    if c.lenient and not bound and (words == ["0"] or (kind == "matrix" and _is_one_label(c, name))):
        return c.symbol(name.whole, first)
    ranged = len(c.cut(name.lowered, ":")) == 2 and not c.known(name.stem)
    if kind in ARRAYS or bound or ranged or _is_listed(c, name) or (c.is_wrapped(name.lowered) and not c.lenient):
        return component(c, stem, name.lowered, first)
    shifted = len(words) == 3 and words[1] in "+-" and names.is_number(words[2]) and words[0].isalpha()
    if shifted:  # `a_{n+1}` cannot be a name that has nothing to do with `a_n`
        return c.make("apply", first, c.symbol(name.stem + r"_\cdot", first), c.value(name.lowered))
    return c.symbol(name.whole, first)


def _is_one_label(c: Cursor, name: Name) -> bool:
    words = c.words(name.lowered)
    return len(words) == 1 and len(words[0]) != 2 and c.type(sym(words[0])).kind != "set"


def _is_listed(c: Cursor, name: Name) -> bool:
    r"""Whether the formula has `x_1` and dots, so that every subscript of x is an index."""
    if r"\ldots" not in c.texts and r"\vdots" not in c.texts:
        return False
    places = {other.subscript for other in c.mentions.get(name.stem, ())}
    started = any(re.search(r"(?<![-+])1[)}]*$|^_\{1", place) for place in places)
    lags = [place[:-2] for place in places if re.fullmatch(r"_\{[a-z]-[1a-z]\}", place)]
    started |= len(set(lags)) < len(lags)
    return started and len(places) > 1 and (c.lenient or not c.known(name.stem))


def _primed(c: Cursor, name: Name, first: int) -> Node:
    plain, _ = resolved(c, name._replace(primes=0), first)
    usual = [record.op for record in names.CALLS.get(plain.text, ()) if 1 in record.arity]
    if usual and not c.known(plain.text) and c.peek() == "(" and not c.prefer((plain.text, "usual")):
        point = c.symbol("t", first)
        plain = c.make("lambda", first, c.make("tuple", first, point), c.make(usual[0], first, point))
    kind = c.type(plain).kind
    if kind in CALLABLE or (c.lenient and is_derivative(c, plain, name)):
        return c.make("prime", first, plain, c.number(name.primes, first))
    plain = c.symbol(name.stem, first) if plain.op == "const" else plain
    if c.lenient and name.primes == 1:
        # A row is followed by a factor, or follows the column that it multiplies.
        likely = c.at_factor() or kind == "matrix" or (c.texts[max(first - 1, 0)] == name.stem and first > 0)
        if likely and not c.prefer((name.whole, "'")):
            return c.make("transpose", first, plain)
        if not likely and kind in ARRAYS and c.prefer((name.whole, "row")):
            return c.make("transpose", first, plain)
    elif name.primes == 1 and (kind == "matrix" or (kind == "vector" and c.peek() not in ("", "+", "-", ")"))):
        return c.make("transpose", first, plain)
    other = c.symbol(name.stem + "'" * name.primes, first)
    if plain.op == "index" and (c.lenient or c.known(other.text)):
        return plain.with_args((other, *plain.args[1:]))
    if (kind in ARRAYS and not c.lenient) or plain.op in ("index", "apply"):
        c.fail(rf"`{name.whole}` may be a transpose or another symbol; declare it or write ^\top", first, c.at)
    return c.symbol(name.whole, first)
