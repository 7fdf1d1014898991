"""Why the hypotheses hold at an instance: with numbers put in, or by the bound that gives a property."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol, runtime_checkable

from checks.language.printer import latex
from checks.language.tree import ORDERS, Node, conjunction, conjuncts, node, num, substitute, sym
from checks.proof.wording.tidying import denied
from checks.search.narration import is_property
from checks.search.worked.folding import folded
from checks.search.worked.laws import MOST_ATOMS
from checks.search.worked.numerals import total
from checks.search.worked.worksheet import Worksheet
from checks.values.evaluate import Value
from checks.values.mappings.curves import SIZES
from checks.values.mappings.ridges import SIGNS
from checks.values.numbers import Number, Undefined, Unknown, at_most, is_infinite, is_number, is_same, maximum, minimum
from checks.values.probability.chance import source_of
from checks.values.probability.comparisons import table_of
from checks.values.probability.world import World
from checks.values.protocols import carries

COMPARISONS = (*ORDERS, "eq", "ne")
_DEGREES = {word: degree for word, (degree, _) in SIGNS.items()} | SIZES
_DEGREES |= {"strongly convex": 2, "strongly concave": 2, "monotone": 1, "bounded below": 0, "bounded above": 0}


@runtime_checkable
class _Rated(Protocol):
    size: int

    def rates(self, degree: int) -> tuple[Number, Number]: ...


def ends(relation: str) -> tuple[int | None, int | None]:
    """Which bound on each side shows that it holds: 0 for the lower, and 1 for the upper."""
    return (None, None) if relation not in ORDERS else (1, 0) if relation[0] == "l" else (0, 1)


def asserted(sheet: Worksheet, tree: Node) -> str:
    return sheet.latex(sheet.typesetter.phrased(tree, asserted=True))


def in_numbers(sheet: Worksheet, comparison: Node, *, equal: bool = False) -> str:
    """Nothing where that would not tell more, as for an equation, unless it is wanted `equal`."""
    if sheet.symbolic:
        sheet.ground(comparison)
    if comparison.op not in COMPARISONS or sheet.symbolic or not is_number(sheet.value(comparison.args[0])):
        return ""
    if comparison.args[1].op == "const" and _atoms(sheet, *comparison.args[0].args[:1]):
        return ""  # every mean of finitely many values is finite
    for side in comparison.args:
        sheet.with_numbers(side)
    pairs = zip(comparison.args, ends(comparison.op), strict=True)
    sides = comparison.with_args(sheet.numeral(side, end) for side, end in pairs)
    telling = not sides.free and (equal or sides.op != "eq") and sides.args[1].op != "const"
    return sheet.latex(sides) if telling else ""


def held(sheet: Worksheet, tree: Node) -> Iterator[str]:
    """Nothing for what the values show at a glance."""
    tree = denied(tree.args[0]) if tree.op == "not" else tree
    if tree.op == "forall" and not tree.args[1].args and all(map(is_property, conjuncts(tree.args[2]))):
        yield from (f"each {each}" for part in conjuncts(tree.args[2]) for each in held(sheet, part))
    elif is_property(tree):
        yield f"${asserted(sheet, tree)}$"
    elif tree.op == "property":
        yield f"${_with_dots(sheet, tree)}$" + _bracketed(_ground(sheet, tree))
    elif tree.op in COMPARISONS:
        if any(side.free and not (side.op == "sym" and side.text in sheet.env) for side in tree.args):
            yield f"${sheet.latex(tree)}$" + _bracketed(in_numbers(sheet, tree), "${}$")
    elif tree.op == "forall":
        yield from _for_all(sheet, tree)
    elif not _is_declaration(tree):
        sheet.ground(tree)
        yield f"${_with_dots(sheet, tree)}$"


def _with_dots(sheet: Worksheet, tree: Node) -> str:
    """With a run that is the subject written as authors do."""
    text = sheet.latex(tree)
    subjects = tree.args[0].args if tree.op == "property" else tree.args * (tree.op == "independent")
    for run in (subject for subject in subjects if subject.op == "slice"):
        members = (sheet.latex(node("index", run.args[0], end)) for end in run.args[1:])
        text = text.replace(sheet.latex(run), r",\ldots,".join(members))
    return text


def _bracketed(text: str, form: str = "{}") -> str:
    return f" ({form.format(text)})" if text else ""


def _is_declaration(tree: Node) -> bool:
    kind = tree.args[1] if tree.op == "in" else tree
    return (kind.args[0] if kind.op == "cap" else kind).op in ("domain", "space")


def _for_all(sheet: Worksheet, tree: Node) -> Iterator[str]:
    links, body = tree.args[1].args, tree.args[2]
    guards = conjuncts(body.args[0]) if body.op == "implies" and links else []
    if guards and all(each.op == "in" and each.args[0].text in tree.bound for each in guards):
        body = body.args[1] if body.args[0].free <= tree.args[1].free else body
    if _is_declaration(body):
        return
    links = tuple(link for link in links if not _is_declaration(link))
    chains = [node("and", *links[k : k + 2], text="chain") for k in range(0, len(links), 2)]
    chained = all(len(each.args) == 2 and each.args[0].args[1:] == each.args[1].args[:1] for each in chains)
    ranges = [f"${sheet.latex(each)}$" for each in (chains if chained else links)]
    ranges = [f"${name}$" for name in tree.bound if name not in conjunction(links).free] + ranges
    words = f"${sheet.latex(body)}$ for all {' and '.join(ranges)}"
    sheet.ground(tree)
    index = tree.bound[0]
    at = sheet.numeral(sym(index)) if index in sheet.env else num(1)
    one, ground = substitute(body, {index: at}), ""
    if body.op == "property":
        ground = _ground(sheet, one)
    elif len(tree.bound) == 1 and tree.free & sheet.definitions.keys() and (numbers := in_numbers(sheet, one)):
        ground = f"${numbers}$"
    yield words + _bracketed(ground, f"at ${index}={latex(at)}$: ".replace("{", "{{").replace("}", "}}") + "{}")


def _ground(sheet: Worksheet, tree: Node) -> str:
    """Of a property in words."""
    subject = tree.args[0].args[0]
    if tree.text == "sub-gaussian" and tree.args[1:]:
        return _tails(sheet, subject, sheet.value(tree.args[1]))
    function = sheet.env.get(subject.text)
    if not carries(function, _Rated) or (degree := _DEGREES.get(tree.text)) is None or sheet.symbolic:
        return ""
    low, high = function.rates(degree)
    name = subject.text + "'" * degree
    opening = "along any line, " * (function.size > 1 and degree > 0)
    if is_same(low, high):
        return f"{opening}${name}={sheet.written(low)}$"
    links = [sheet.written(low)] * (not is_infinite(low)) + [name] + [sheet.written(high)] * (not is_infinite(high))
    return opening + "$" + r"\le ".join(links) + "$" if links[1:] and (degree != 1 or function.size == 1) else ""


def _atoms(sheet: Worksheet, term: Node | None = None) -> list[tuple[Number, Number]]:
    """The chances and the values of a random number that has finitely many."""
    with suppress(Unknown, Undefined):
        if term and isinstance(source_of(term := sheet.closed(term), sheet.env), World):
            return [(mass, row[0]) for mass, row in table_of([term], sheet.env) or () if is_number(row[0])]
    return []


def _tails(sheet: Worksheet, subject: Node, scale: Value) -> str:
    if not (atoms := _atoms(sheet, subject)) or not is_number(scale):
        return ""
    length = maximum(*(value for _, value in atoms)) - minimum(*(value for _, value in atoms))
    if at_most(length, 2 * scale):
        return f"by Hoeffding's lemma, as its values span a length of ${sheet.written(length)}$"
    if len(atoms) > MOST_ATOMS:
        return ""
    t, mean = sheet.letter("tsu"), sheet.value(node("expect", subject))
    terms = (node("mul", sheet.figure(p), node("exp", node("mul", sheet.figure(x - mean), t))) for p, x in atoms)
    formula, bound = sheet.latex(folded(total(terms))), rf"\exp({sheet.written(scale * scale / 2)}{t.text}^2)"
    return f"its centred generating function ${formula}$ is at most ${bound}$"
