"""Why a relation fails, where the values of two sides do not say so."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from checks.language.tree import CONNECTIVES, MATRIX_ORDERS, Node, node, num
from checks.proof.wording.tidying import denied, tidied
from checks.search.narration import is_property, word_of
from checks.search.showing import typeset, written
from checks.search.worked.hypotheses import held, in_numbers
from checks.search.worked.numerals import as_numeral, delimited, equated
from checks.search.worked.worksheet import Worksheet
from checks.values.arrays.linear import determinant, is_array, scalar
from checks.values.evaluate import Value
from checks.values.judgement import Judgement, order
from checks.values.numbers import ZERO, Number, bounds, is_infinite, is_number, lift
from checks.values.probability.blocks import components
from checks.values.probability.chance import parted, source_of
from checks.values.probability.comparisons import members


def alternatives(sheet: Worksheet, whole: Node) -> Iterator[str]:
    """How each comparison of a disjunction or an equivalence comes out."""
    if whole.op in CONNECTIVES:
        yield from (line for part in whole.args for line in alternatives(sheet, part))
    elif (holds := sheet.truth(whole)) is not None:
        numbers = in_numbers(sheet, whole if holds else denied(whole), equal=True)
        yield f"${sheet.latex(whole)}$ is {str(holds).lower()}" + f" (${numbers}$)" * bool(numbers)


def upshot(sheet: Worksheet, link: Node, failure: Judgement, remarks: Sequence[str], *, sides: bool) -> Iterator[str]:
    """`sides` says whether the two sides have been worked out, and `remarks` what was compared instead."""
    values = failure.sides
    said = [f"${formula}$" if (formula := typeset(value)) else delimited(written(value)) for value in values]
    if link.op in ("subset", "supset") and "point" in sheet.env:
        inner, outer = map(sheet.latex, link.args[:: 1 if link.op == "subset" else -1])
        yield f"the point ${typeset(sheet.env['point'])}$ lies in ${inner}$ but not in ${outer}$"
    elif link.op in ("in", "notin") and values:
        member = sheet.side(link.args[0], values[0]) or sheet.latex(link.args[0])
        yield f"${member}$ {'does not lie' if link.op == 'in' else 'lies'} in ${sheet.latex(link.args[1])}$"
    elif sides and link.op in MATRIX_ORDERS:
        yield from _indefinite(*values[:: 1 if link.op.startswith("succ") else -1])
    elif sides and sheet.symbolic:
        yield from _in_the_limit(*values)
    elif sides:
        yield from _too_close(link, values, sheet.digits)
    elif is_property(link) and len(values) == 2 and not is_number(values[1]):
        lacks = f"to be {word_of(link)} it would have to contain {said[0]}"
        yield f"${sheet.latex(link.args[1])}$ is {said[1]}, and {lacks}"
    elif len(values) == 2 and (words := _of_laws(sheet, link, dict(failure.at), *said)):
        yield words
    elif values and not (is_property(link) and all(is_number(x) and is_infinite(x) for x in values)):
        what = ", ".join(remarks) or ("the parameter of the law" if link.op == "sim" else "the deciding value")
        yield f"{what} is {' against '.join(said)}"
    elif is_property(link):
        subject = link.args[1].args[0] if link.args[1].op == "tuple" and not link.args[1].args[1:] else link.args[1]
        sheet.derive(subject)
        yield f"it is false that {next(held(sheet, link.with_args([link.args[0], subject])))}"
    else:
        yield f"it is false that ${sheet.latex(link)}$"


def _too_close(link: Node, values: Sequence[Value], digits: int) -> Iterator[str]:
    """Of two numbers that look the same."""
    if len(values) != 2 or not (is_number(left := values[0]) and is_number(right := values[1])):
        return
    if is_infinite(left) and is_infinite(right):
        yield "the left side is not finite" if link.args[1].op == "const" else "both sides are infinite"
    elif order("eq", left, right).true:
        yield "the sides are equal" + ", and the inequality is strict" * (link.op in ("lt", "gt"))
    elif (near := as_numeral(left, digits, decimal=True)) and near == as_numeral(right, digits, decimal=True):
        yield f"the left side less the right is ${(equated('', left - right, 5) or '').removeprefix('=')}$"


def _of_laws(sheet: Worksheet, link: Node, at: dict[str, Value], first: str, second: str) -> str:
    """What tells two laws apart, or a joint law from a product."""
    what, where = next(reversed(at.items()), ("", None))
    if link.op in ("sim", "eqlaw") and what in ("compared", "the value"):
        subject, other = link.args
        tested = str(where) if what == "compared" else f"the chance of ${typeset(where)}$"
        both = f"{first} for ${sheet.latex(subject)}$, and {second} for ${sheet.latex(other)}$"
        return f"the laws differ: {tested} is {both}"
    if link.op == "converges" and what == "the moment":
        term, target = link.args[0], num(0) if link.text == "bounded" else link.args[1]
        whole = components(target) or (link.text == "d" and source_of(target, sheet.env))
        gap = term if whole else tidied(node("add", term, node("neg", target)))
        moment = f"${sheet.latex(tidied(node('expect', node('pow', gap, sheet.figure(where)))))}$"
        if second == r"$\infty$":
            return f"{moment} grows without bound, and the fourth moment no faster than its square (Paley and Zygmund)"
        return f"{moment} tends to {first} while the fourth moment stays bounded, but the limit has {second}"
    if link.op != "independent" or not isinstance(where, list | tuple):
        return ""
    subjects, conditions = parted(link, several=True)
    terms = [*members(subjects, sheet.env), *conditions]
    if what.startswith("the chance") and len(terms) == len(where):
        events = [f"{sheet.latex(term)}={typeset(scalar(value))}" for term, value in zip(terms, where, strict=True)]
        count = len(terms) - len(conditions)
        bar = (r"\mid " + ",".join(events[count:])) * bool(conditions)
        product = "".join(rf"\mathbb P({event}{bar})" for event in events[:count])
        return rf"$\mathbb P({','.join(events[:count])}{bar})$ is {first}, but ${product}$ is {second}"
    if len(terms) == len(where) and not any(is_array(sheet.value(term)) for term in terms):
        factors = [node("pow", term, sheet.figure(k)) if k > 1 else term for term, k in zip(terms, where, strict=True)]
        joint, apart = node("expect", node("mul", *factors)), node("mul", *(node("expect", each) for each in factors))
        return f"${sheet.latex(joint)}$ is {first}, but ${sheet.latex(apart)}$ is {second}"
    return ""


def _indefinite(larger: Value, smaller: Value) -> Iterator[str]:
    if not (is_array(larger) and is_array(smaller) and len(larger) <= 8):
        return
    gap = larger - smaller
    for rows in (list(rows) for size in range(len(gap)) for rows in combinations(range(len(gap)), size + 1)):
        if order("lt", minor := determinant(gap[rows][:, rows]), ZERO).true:
            where = "" if len(rows) == len(gap) else f" in the rows and columns {', '.join(str(k + 1) for k in rows)}"
            yield f"their difference ${typeset(gap)}$ has the negative determinant ${typeset(minor)}${where}"
            return


def _in_the_limit(left: Number, right: Number) -> Iterator[str]:
    import sympy

    from checks.values.germs import GROWING

    larger = order("gt", left, right).true
    top, bottom = (lift(end).expression for end in (bounds(left)[not larger], bounds(right)[larger]))
    with suppress(NotImplementedError, sympy.PoleError):
        if (limit := sympy.limit(top / bottom, GROWING.expression, sympy.oo)) in (0, sympy.oo):
            yield f"the left side over the right tends to ${sympy.latex(limit)}$"
