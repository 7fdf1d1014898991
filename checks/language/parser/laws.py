"""Named laws and their densities, divergences between laws, and entropies."""

from __future__ import annotations

import re

from checks.language import names
from checks.language.laws import LAWS, LawRecord, spelled
from checks.language.parser.arguments import barred, given, terms
from checks.language.parser.cursor import Cursor, Rule
from checks.language.parser.scripts import raised
from checks.language.parser.sets import as_set
from checks.language.parser.source import BARS, BRACKETS, Range
from checks.language.tree import Node, node, num, sym

_DIVERGENCES = {"kl": "kl", "dkl": "kl", "tv": "tv", "dtv": "tv", "dh": "hellinger", "hel": "hellinger"}
_DIVERGENCES |= dict.fromkeys((r"d\chi^2", r"\chi"), "chisquare")
# These are written with their degrees of freedom below.
_LOWERED = ("chi2", "student", "fisher")


def lawful(c: Cursor, rule: Rule) -> Node:
    """Read by the rule where a law is expected."""
    with c.under(c.context._replace(lawful=True)):
        return rule(c)


def law(c: Cursor) -> Node | None:
    """A named law or its density, if one stands at the cursor."""
    first = c.at
    word = _law_name(c)
    lowered, power = c.scripts() if word else (None, None)
    laws = spelled(word + "".join(c.words(power))) if word else {}
    tree = _with_parameters(c, laws, word, lowered, first) if laws else None
    if tree is None and c.context.lawful and names.is_word(word) and not (c.lenient or c.known(word)):
        counts = " or ".join(map(str, laws))
        known = f"unknown law; the laws are {', '.join(sorted(LAWS))}"
        c.fail(f"`{word}` takes {counts} parameters" if laws else known, first, c.at)
    if tree is None:
        c.at = first
    return tree


def _law_name(c: Cursor) -> str:
    """Step over what may be the name of a law."""
    text, expected = c.peek(), c.context.lawful
    if c.known(text) and (not expected or c.type(sym(text)).kind in ("function", "density")):
        return ""
    size = 1 + (text == r"\log" and c.peek(1) == r"\mathcal N")
    while expected and len(c.peek(size)) == 1 == len(text) and c.peek(size).isalpha():
        size += 1
    word = "".join(c.texts[c.at : c.at + size])
    usual = names.is_word(text) or text.startswith(r"\mathcal") or text in ("N", "t", r"\chi") or size > 1
    if not (usual or (expected and (text.isupper() or text in (r"\Gamma", r"\exp")))):
        return ""
    c.at += size
    return word


def _with_parameters(
    c: Cursor, laws: dict[int, LawRecord], word: str, lowered: Range | None, first: int
) -> Node | None:
    expected, bracketed = c.context.lawful, c.peek() in BRACKETS
    opener, inner = c.peek(), c.brackets() if bracketed else None
    point, *rest = c.cut(inner, ";", *BARS) if inner else [(0, 0)]
    below = next(iter(laws.values())).name in _LOWERED
    if len(rest) > 1 or (lowered and below == bracketed):
        return None
    if not (rest or expected or (bracketed and (word == r"\mathcal N" or (c.lenient and names.is_word(word))))):
        return None
    listed = rest[0] if rest else inner or lowered
    with c.under(c.context._replace(lawful=False)):
        uniform = any(each.name == "uniform" for each in laws.values()) and not rest
        if uniform and inner and (opener == r"\{" or not c.find(inner, ",")):
            return _uniform(c, (inner[0] - 1, inner[1] + 1) if opener == r"\{" else inner, first)
        record = laws.get(len(c.cut(listed, ",")) if listed else 0)
        if record is None:
            return None
        parameters, points = c.items(listed) if listed else [], [c.claim(point)] if rest else []
    if not (expected or rest) and _is_something_else(c, record, parameters, first):
        return None
    # The records' own formulas are read by this parser.
    from checks.language.laws.formulas import as_meant

    tree = as_meant(c.make("law", first, *parameters, text=record.name))
    return c.make("pdf", first, tree, *points) if points else tree


def _is_something_else(c: Cursor, record: LawRecord, parameters: list[Node], first: int) -> bool:
    r"""Where no law is expected, `\mathcal N(\epsilon,T)` counts balls, and `\mathrm{Beta}(a,b)` may be a number."""
    if any(c.type(each).kind == "set" or each.text.startswith(r"\mathcal") for each in parameters):
        return True
    return record.name in ("beta", "exponential", "rademacher", "binomial") and bool(c.prefer((first, "law")))


def _uniform(c: Cursor, part: Range, first: int) -> Node:
    """The uniform law on a set."""
    region = as_set(c, c.value(part))
    if region.op == "interval":
        return c.make("law", first, *region.args, text="uniform")
    if region.op == "set" and set(region.args) == {num(1), node("neg", num(1))}:
        return c.make("law", first, text="rademacher")
    if region.op == "cap" and region.args[0].text == "Z" and region.args[1].text == "[]":
        return c.make("law", first, *region.args[1].args, text="discreteuniform")
    c.fail("a uniform law is read on an interval, on a run of integers and on the two signs", first, c.at)


def divergence(c: Cursor) -> Node | None:
    r"""`D_{KL}(p\|q)` and its kin, if one stands at the cursor."""
    first, text = c.at, "D" if c.peek() in (r"\mathcal D", r"\mathbb D") and c.peek(1) == "_" else c.peek()
    if text not in ("D", "d", "H", "h", r"\chi") and not names.is_word(text):
        return None
    c.at += 1
    lowered, power = c.scripts()
    word = re.sub(r"\\(?:operatorname|text)|[{}]", "", "".join([text, *c.words(lowered)])).lower()
    parts = c.cut(c.inside(), r"\|", ",", ";", *BARS) if c.peek() in BRACKETS else []
    op = _DIVERGENCES.get(word, "")
    if len(parts) == 2 and not op:
        between = c.texts[parts[0][1]]
        op = "kl" if (word, between) == ("d", r"\|") else "hellinger" if (word, c.words(power)) == ("h", ["2"]) else ""
    if text == r"\chi" and len(parts) == 2:  # with a semicolon it is the density of the law
        op, power = op if c.words(power) == ["2"] and c.texts[parts[0][1]] != ";" else "", None
    name = text + names.script("_", c.words(lowered))
    if not op or len(parts) != 2 or c.type(sym(name)).kind == "function":
        c.at = first
        return None
    c.brackets()
    tree = c.make(op, first, *(c.within(part, lambda c: lawful(c, c.grammar.expression)) for part in parts))
    return raised(c, tree, power, first) if power else tree


def information(c: Cursor) -> Node | None:
    """An entropy `H(X)` or a mutual information `I(X;Y)`, if one stands at the cursor."""
    first, text = c.at, c.peek()
    # An italic h is any function, unless it has a condition.
    differential = (
        text == "h" and c.peek(1) in ("(", "[") and (c.written(first) != "h" or bool(c.find(c.inside(1), BARS)))
    )
    op = "entropy" if differential or text == "H" else "information" if text == "I" else names.FUNCTIONS.get(text)
    if op not in ("entropy", "information") or c.known(text) or c.peek(1) not in ("(", "["):
        return None
    inner = c.inside(1)
    groups = c.cut(c.cut(inner, *BARS)[0], ";")
    groups = c.cut(groups[0], ",") if op == "information" and len(groups) == 1 else groups
    if len(groups) != (1 if op == "entropy" else 2) or not (len(text) > 1 or all(_is_random(c, g) for g in groups)):
        return None
    c.at = inner[1] + 1
    conditions = barred(c, inner)[1]
    with c.under(c.context._replace(lawful=True)):
        lists = [terms(c, group) for group in groups]
    grouped = [items[0] if len(items) == 1 else c.make("tuple", first, *items) for items in lists]
    subjects = lists[0] if op == "entropy" else grouped
    if len(subjects) > 1 and any(c.type(each).kind == "density" or each.text in ("P", "Q") for each in subjects):
        c.fail("this may be a cross-entropy or a distance between the laws; write it out", first, c.at)
    return c.make(op, first, *given(c, subjects, conditions, first), text="differential" * differential)


def _is_random(c: Cursor, part: Range) -> bool:
    """Whether the range names a random variable or a law: by its declaration, or else as a Latin capital."""
    if c.find(part, names.RELATION_SIGNS):
        return False
    kinds = [c.type(sym(word)) for word in c.words(part)]
    undeclared = any(word.isupper() and len(word) == 1 and not c.known(word) for word in c.words(part))
    head = c.texts[part[0]]
    listed = head.isupper() and bool(c.find(part, (r"\ldots",)) or (head in "XYZ" and c.texts[part[0] + 1] == "_"))
    return undeclared or listed or any(kind.random or kind.kind == "density" for kind in kinds)
