"""P, E, variances and indicators."""

from __future__ import annotations

from checks.language import names
from checks.language.parser.arguments import barred, event, given
from checks.language.parser.cursor import Cursor, variable
from checks.language.parser.dots import joined, sliced
from checks.language.parser.scripts import postfix, raised
from checks.language.parser.sets import as_event, as_set, is_event, is_proposition
from checks.language.parser.source import BARS, BRACKETS, SIGNS, Range
from checks.language.tree import Node, conjuncts, sym

MOMENTS = {rf"\operatorname{{{op.title()}}}": op for op in ("var", "cov", "corr")}
_LOGIC = {*names.RELATION_SIGNS, *names.CONNECTIVE_SIGNS, r"\forall", r"\exists", r"\neg"}
_ON_SETS = {*names.SET_SIGNS, r"\bigcup", r"\bigcap"}
_SQUARE = "this may be a power of the mean or the mean of a power; add brackets"


def _bracket_after(c: Cursor) -> int:
    """How far ahead a bracket opens, after the letter at the cursor and any subscript; else 0."""
    lowered = c.peek(1) == "_" and c.peek(2)
    ahead = names.argument(c.texts, c.paired, c.at + 2)[2] - c.at if lowered else 1
    return ahead if c.peek(ahead) in BRACKETS else 0


def at_expectation(c: Cursor) -> bool:
    if c.peek() not in ("E", r"\mathbf E") or c.known(c.peek()):
        return c.peek() == r"\mathbb E"
    ahead = _bracket_after(c)
    if ahead and (c.peek(ahead) == "[" or c.lenient):
        return not c.find(c.cut(c.inside(ahead), *BARS)[0], ",")
    if c.lenient and c.peek(1) == "_" and c.peek(2):
        return c.peek(names.argument(c.texts, c.paired, c.at + 2)[2] - c.at) in ("|", r"\|", *names.PREFIXES)
    follows = c.peek(1) == "_" or (names.starts_operand(c.peek(1)) and c.peek(1) not in ("+", "-", "*"))
    if follows and c.lenient:
        likely = c.peek() != "E" or c.peek(1) in ("|", r"\|", *names.PREFIXES)
        return likely != bool(c.prefer(c.peek()))
    return follows and not c.lenient and any(kind.random for kind in c.notation.values())


def at_event(c: Cursor, letters: tuple[str, ...] = ("P", r"\mathbf P")) -> bool:
    """Whether one of the letters stands before brackets that hold an event."""
    if c.peek() not in letters or not (ahead := _bracket_after(c)) or (ahead > 1 and "P" not in letters):
        return False
    inner = c.inside(ahead)
    if c.find(inner, _LOGIC):
        return True
    if c.known(c.peek()):
        return False
    words = [word for word in c.words(inner) if word != r"\overline"]
    related = ahead == 1 and any(word in names.RELATION_SIGNS or word[0] == "@" for word in words)
    if related or c.find(inner, _ON_SETS):
        return True
    kind = c.notation.get(words[0]) or c.notation.get(words[0] + r"_\cdot") if words else None
    if kind:
        return "boolean" in (kind.kind, kind.item and kind.item.kind)
    return (
        "P" in letters
        and ahead == 1
        and bool(words)
        and words[0] in "ABCE"
        and (c.lenient or bool(c.find(inner, BARS)))
    )


def _under(c: Cursor, tree: Node, lowered: Range | None, first: int) -> Node:
    """Keep a subscript, unless it only lists all that is random."""
    if not lowered:
        return tree
    stated = c.claim(lowered)
    subscripts = sliced(c, list(stated.args), first) if stated.op == "tuple" else conjuncts(stated)
    random = {name for name in tree.free if c.type(sym(name)).random}
    if all(each.op == "sym" and c.type(each).random for each in subscripts) and random <= stated.free:
        return tree
    return c.make("under", first, tree, *subscripts)


def _scripted(c: Cursor, tree: Node, lowered: Range | None, power: Range | None, first: int) -> Node:
    """A superscript that is no number tells the law, as a subscript does."""
    if not power or names.is_number(c.texts[power[0]]) or c.texts[power[0]] in (r"\frac", "-"):
        tree = _under(c, tree, lowered, first)
        return raised(c, tree, power, first) if power else tree
    if c.texts[power[0]] not in (r"\pi", r"\theta", r"\mu", r"\mathbb Q", "Q") or not c.is_name(power):
        c.fail("this superscript may be a power or a label", *power)
    labels = (c.within(part, variable) if c.is_name(part) else c.claim(part) for part in (lowered, power) if part)
    return c.make("under", first, tree, *labels)


def probability(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    lowered, power = c.scripts()
    if c.peek() not in BRACKETS:
        if c.at_factor() or (not c.lenient and c.texts[first - 1] != r"\sim"):
            c.fail("a probability needs its event in brackets", first)
        c.at = first
        return c.symbol(c.name().whole, first)
    inner, *parameters = c.cut(c.brackets(), ";")
    if parameters and any(c.find(part, SIGNS) for part in parameters):
        inner, parameters = (inner[0], parameters[-1][1]), []
    if (parameters and lowered) or len(parameters) > 1:
        c.fail("the parameters of a probability are read in one place only", first, c.at)
    body, conditions = barred(c, inner)
    tree = c.make("prob", first, *given(c, [event(c, body)], conditions, first))
    return _scripted(c, tree, parameters[0] if parameters else lowered, power, first)


def expectation(c: Cursor) -> Node:
    first = c.at
    c.at += 1
    lowered, power = c.scripts()
    start, opener, conditions = c.at, c.peek(), list[Node]()
    if opener in BRACKETS:
        inner, conditions = barred(c, c.brackets())
        body = _restricted(c, inner, first)
        if not conditions and _goes_on(c, body, opener, first):
            body = _run(c, [postfix(c, body, start)], start)
    else:
        body = _run(c, [c.grammar.factor(c)], start)
        while c.peek() in ("/", r"\cdot") and _covers_next(c, first):
            sign = c.accept("/", r"\cdot")
            body = c.make("div" if sign == "/" else "mul", start, body, c.grammar.factor(c))
    tree = c.make("expect", first, *given(c, [body], conditions, first))
    return _scripted(c, tree, lowered, power, first)


def _restricted(c: Cursor, inner: Range, first: int) -> Node:
    """The argument of a mean, which `X;A` restricts to an event."""
    body, *rest = c.cut(inner, ";")
    events = [event(c, part) for part in rest]
    if c.find(body, ",") or not all(is_event(c, each) or (each.text in "ABE" and each.op == "sym") for each in events):
        c.fail("a mean takes one argument, and then an event at most", first, c.at)
    return joined(c, "mul", [c.claim(body), *(c.make("indicator", first, each) for each in events)], inner[0])


def _goes_on(c: Cursor, body: Node, opener: str, first: int) -> bool:
    r"""Whether the brackets after E are only those of its first factor, as in `\mathbb E(X-\mu)^2`."""
    powered = c.peek() == "^" and c.peek(1) != r"\top"
    if opener == "(" and c.peek() in ("^", "_", "(", "'") and body.op in ("add", "sum"):
        return not c.prefer((first, "mean"))
    if powered and (
        (opener == "[" and body.op == "add" and c.peek(1) == "2") or (opener == "(" and body.op in ("mul", "div"))
    ):
        return bool(c.choose(_SQUARE, first, c.at))
    return powered and body.op in ("add", "sum", "abs", "norm") and bool(c.prefer((first, "mean")))


def _covers_next(c: Cursor, first: int) -> bool:
    following = c.peek(2) if c.peek(1) in ("|", r"\|", "(", r"\sqrt") else c.peek(1)
    if following in (r"\mathbb E", r"\mathbb P", *MOMENTS):
        return False
    if not c.type(sym(following)).random:
        return following[:1].isupper() and bool(c.prefer((c.at, "mean")))
    message = (
        f"`{c.peek()}{c.peek(1)}` may be inside or outside the operand of `{c.written(first, c.at)}`; add brackets"
    )
    return not c.choose(message, first, c.at + 1)


def _run(c: Cursor, factors: list[Node], first: int) -> Node:
    """The factors under an expectation without brackets, up to the next E, P or variance."""
    while c.at_factor() and not (at_expectation(c) or at_event(c) or c.peek() in (r"\mathbb P", *MOMENTS)):
        if c.prefer((c.at, "mean")):
            break
        factors.append(c.grammar.factor(c))
    return joined(c, "mul", factors, first)


def moment(c: Cursor) -> Node:
    """A variance, a covariance or a correlation."""
    first, op = c.at, MOMENTS[c.peek()]
    c.at += 1
    lowered, power = c.scripts()
    if c.peek() in BRACKETS:
        inner, conditions = barred(c, c.brackets())
        subjects = c.items(inner)
    else:
        subjects, conditions = [_run(c, [c.grammar.factor(c)], c.at)], []
    op = "var" if (op, len(subjects)) == ("cov", 1) else op
    if len(subjects) != (1 if op == "var" else 2):
        c.fail(f"`{c.texts[first]}` takes {1 if op == 'var' else 2} argument(s)", first, c.at)
    tree = c.make(op, first, *given(c, subjects, conditions, first))
    return _scripted(c, tree, lowered, power, first)


def angled_mean(c: Cursor, inner: Range, first: int) -> Node:
    r"""`\langle x\rangle_q`, with the cursor after the closing bracket."""
    lowered = c.argument() if c.accept("_") else None
    return _under(c, c.make("expect", first, c.value(inner)), lowered, first)


def at_indicator(c: Cursor) -> bool:
    text = c.peek()
    if text in (r"\mathbf 1", r"\mathbf 0") or (text in ("0", "1") and c.peek(1) == "_"):
        return True
    lowered = text == "I" and c.peek(1) == "_" and c.peek(2) == "{"
    return at_event(c, ("I", "1", r"\mathbf I")) or (lowered and _is_region(c, c.inside(2)))


def _is_region(c: Cursor, lowered: Range) -> bool:
    """Whether a subscript is an event, or an interval with a point after it."""
    called = c.texts[lowered[1] + 1 : lowered[1] + 2] == ["("]
    return not SIGNS.isdisjoint(c.words(lowered)) or (called and c.texts[lowered[0]] in BRACKETS)


def indicator(c: Cursor) -> Node:
    """The indicator of an event, or else an array of ones or zeros."""
    first, text = c.at, c.peek()
    bracketed = at_event(c, (text,))
    c.at += 1
    if bracketed:
        return c.make("indicator", first, event(c, c.brackets()))
    parts = [c.claim(part) for part in c.cut(c.argument(), r"\times")] if c.accept("_") else []
    if len(parts) == 1 and text[-1] != "0":
        named = parts[0].op == "sym" and parts[0].text in "ABCEFS" and not c.known(parts[0].text)
        region = as_set(c, parts[0])
        if c.peek() == "(" and not is_proposition(parts[0]) and (named or c.type(region).kind == "set"):
            return c.make("indicator", first, c.make("in", first, c.value(c.brackets()), region))
        if named or is_proposition(parts[0]) or c.type(as_event(parts[0])).kind == "boolean":
            return c.make("indicator", first, as_event(parts[0]))
    if len(parts) == 1 and parts[0].op in ("mul", "tuple") and len(parts[0].args) == 2:
        parts = list(parts[0].args) if parts[0].op == "tuple" or c.prefer((first, "sides")) else parts
    return c.make("zeros" if text[-1] == "0" else "ones", first, *parts)
