"""Means and chances as sums or integrals against a density, and integrals against one that is constant on cells."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from checks.language.laws import LAWS
from checks.language.laws.formulas import filled
from checks.language.parser import parse
from checks.language.tree import Node, node, num, replaced, substitute, sym
from checks.proof.wording.tidying import tidied
from checks.search.worked.folding import folded
from checks.search.worked.laws import MOST_ATOMS, listed
from checks.search.worked.numerals import total
from checks.values.calculus.piecewise import cut, kinks
from checks.values.evaluate import evaluate_number
from checks.values.functions import floor, power
from checks.values.numbers import ONE, ZERO, Number, at_most, ball, is_exact, is_infinite, is_number, is_zero, midpoint
from checks.values.probability.blocks import Named
from checks.values.probability.densities import Density
from checks.values.probability.divergences import as_functions
from checks.values.probability.laws import Binomial, random_variables
from checks.values.probability.tables import Table
from checks.values.probability.world import World, occurs
from checks.values.terms import Variable, at, coefficients

if TYPE_CHECKING:
    from checks.search.worked.worksheet import Worksheet

Range = tuple[Number, Number]
_FIRST_TERMS = 3
_DIVERGENCES = {"kl": r"p\log(p/q)", "tv": "|p-q|/2", "chisquare": "(p-q)^2/q"}
# Under these, one symbol does not stand for one value.
_WHOLE = ("given", "sum", "sup", "inf", "expect", "prob", "var", "cov")


def _leaves(world: World, tree: Node) -> Iterator[Node]:
    if tree.op in ("sym", "index") and (tree.args[0] if tree.args else tree).text in world.owners:
        yield tree
    else:
        yield from (leaf for arg in tree.args for leaf in _leaves(world, arg))


def _sole(sheet: Worksheet, world: World, tree: Node) -> tuple[Node, Node] | None:
    """The one random number in a tree and its law, with numbers for the parameters, if that law is a named one."""
    leaf, *others = set(_leaves(world, tree)) or [None]
    if leaf is None or others or any(part.op in _WHOLE for part in tree.walk()):
        return None
    block = world.owners[(leaf.args[0] if leaf.args else leaf).text]
    if not isinstance(block, Named) or block.law.op != "law" or world.is_random(block.law):
        return None
    if len(block.shape) != (leaf.op == "index") or LAWS[block.law.text].types or block.law.free - sheet.env.keys():
        return None
    values = [sheet.value(parameter) for parameter in block.law.args]
    return (leaf, block.law.with_args(map(sheet.figure, values))) if all(map(is_number, values)) else None


def _over(sheet: Worksheet, law: Node, x: Node, body: Node, ends: Range) -> Node:
    """The sum or the integral of the body times the density."""
    low, high = map(sheet.figure, ends)
    weighted = folded(node("mul", body, filled(law, LAWS[law.text].density, x=x)))
    if not LAWS[law.text].discrete:
        return node("integral", node("tuple", x), weighted, low, high)
    if low == high:
        return substitute(weighted, {x.text: low})
    return node("sum", node("tuple", x), node("and", node("le", low, x), node("le", x, high)), weighted)


def _support(sheet: Worksheet, law: Node) -> Range:
    low, high = (evaluate_number(filled(law, end), {}) for end in LAWS[law.text].support)
    return low, high


def mean(sheet: Worksheet, world: World, body: Node) -> list[Node]:
    if not (found := _sole(sheet, world, body)):
        return []
    leaf, law = found
    x = sheet.letter("kj" if LAWS[law.text].discrete else "xzu")
    return [_over(sheet, law, x, sheet.numbered(replaced(body, leaf, x)), _support(sheet, law))]


def _stretches(indicator: Number, x: Variable, ends: Range) -> list[Range]:
    """Where it is one, but for single points."""
    cells = cut(*ends, kinks(indicator, x))
    found: list[Range] = []
    for cell in (cell for cell in cells if cell.probe is not None and not is_zero(at(indicator, x, cell.probe))):
        found.append((found.pop()[0] if found and found[-1][1] is cell.low else cell.low, cell.high))
    return found


def _runs(indicator: Number, x: Variable, ends: Range) -> list[Range]:
    """Of the whole numbers at which it is one."""
    near = {floor(midpoint(point)) + step for point in kinks(indicator, x) for step in (-1, 0, 1)}
    starts = sorted({ends[0], *(k for point in near for k in (point, point + 1))})
    starts = [k for k in starts if at_most(ends[0], k) and at_most(k, ends[1])]
    found: list[Range] = []
    for start, end in zip(starts, [*(k - 1 for k in starts[1:]), ends[1]], strict=True):
        if not is_zero(at(indicator, x, start)):
            found.append((found.pop()[0] if found and found[-1][1] == start - 1 else start, end))
    return found


def _note_terms(sheet: Worksheet, law: Node, ends: Range) -> None:
    """The largest terms of a long tail, from which the rest can be judged."""

    def mass(k: Number) -> Number:
        return evaluate_number(filled(law, LAWS[law.text].density), {"x": k})

    low, high = ends
    if at_most(high - low, MOST_ATOMS):
        return
    start, step = (low, 1) if is_infinite(high) or at_most(mass(high), mass(low)) else (high, -1)
    places = [start + step * k for k in range(_FIRST_TERMS)]
    if at_most(mass(places[1]), mass(start)):
        values = listed([f"${sheet.written(k)}$" for k in places])
        masses = listed([f"${sheet.written(ball(mass(k)))}$" for k in places])
        words = f"under ${sheet.latex(law)}$ the values {values} have the chances {masses}"
        sheet.derived[node("tuple", law, sheet.figure(start))] = words


def _counted(sheet: Worksheet, world: World, event: Node) -> tuple[Number, Variable, Node] | None:
    """The indicator of an event that rests on how many of a long sample take one of their two values."""
    (_, inner), *others = world.outcomes(sheet.closed(event), sheet.env)
    variables = random_variables(indicator := occurs(sheet.closed(event), inner))
    if others or len(variables) != 1 or not isinstance((x := variables[0]).law, Binomial):
        return None
    law = node("law", sheet.figure(x.law.size), sheet.figure(x.law.p), text="binomial")
    count = sheet.letter("KMB")
    for part in (part for part in event.walk() if part.op == "sum" and world.is_random(part)):
        if len(line := coefficients(evaluate_number(sheet.closed(part), inner), x) or []) == 2:
            terms = node("mul", sheet.figure(line[1]), count), sheet.figure(line[0])
            term = folded(node("add", *terms[:: 1 if at_most(0, line[1]) else -1]))
            said = (sheet.latex(each) for each in (node("eq", part, term), node("sim", count, law)))
            sheet.derived[count] = "${}$ with ${}$".format(*said)
            return indicator, x, law
    return None


def _conditioned(sheet: Worksheet, world: World, event: Node) -> list[Node]:
    """Of two independent numbers, by the values of the second."""
    leaves = list(dict.fromkeys(_leaves(world, event)))
    if len(leaves) != 2 or world.coupling or any(part.op in _WHOLE for part in event.walk()):
        return []
    if not (_sole(sheet, world, leaves[0]) and (found := _sole(sheet, world, leaves[1]))):
        return []
    x = sheet.letter("kj" if LAWS[found[1].text].discrete else "yzu")
    inner = node("prob", sheet.numbered(replaced(event, found[0], x)))
    return [_over(sheet, found[1], x, inner, _support(sheet, found[1]))]


def chance(sheet: Worksheet, world: World, event: Node) -> list[Node]:
    if found := _sole(sheet, world, event):
        x, law = Variable(real=True), found[1]
        indicator = occurs(sheet.closed(replaced(event, found[0], sym("the point"))), {**sheet.env, "the point": x})
    elif counted := _counted(sheet, world, event):
        indicator, x, law = counted
    else:
        return _conditioned(sheet, world, event)
    discrete = LAWS[law.text].discrete
    ranges = (_runs if discrete else _stretches)(indicator, x, _support(sheet, law))
    for ends in ranges if discrete else ():
        _note_terms(sheet, law, ends)
    point = sheet.letter("kj" if discrete else "xzu")
    return [total(_over(sheet, law, point, num(1), ends) for ends in ranges)] if ranges else []


def convolved(sheet: Worksheet, density: Node) -> list[Node]:
    """The density of a sum, a difference, a product or a ratio of two symbols, from their joint one."""
    (level,) = density.args
    term, z = level.args if level.op == "eq" else (level, level)
    if term.op not in ("add", "mul", "div") or len(term.args) != 2 or not is_number(sheet.value(z)):
        return []
    (first, second), y, z = term.args, sheet.letter("yvw"), sheet.numeral(z)
    if negated := term.op == "add" and second.op == "neg":
        second = second.args[0]
    if first.op != "sym" or second.op != "sym":
        return []
    point, factor = {
        "add": (node("add", z, y if negated else node("neg", y)), num(1)),
        "mul": (node("div", z, y), node("div", num(1), node("abs", y))),
        "div": (node("mul", z, y), node("abs", y)),
    }[term.op]
    joint = density.with_args([node("and", node("eq", first, folded(point)), node("eq", second, y))])
    endless = node("const", text="inf")
    return [node("integral", node("tuple", y), tidied(node("mul", factor, joint)), node("neg", endless), endless)]


def by_cells(sheet: Worksheet, tree: Node) -> list[Node]:
    """An integral or a divergence of densities that are constant on the same cells, if its integrand is so too."""
    densities = {name: each.table for name in tree.free if isinstance(each := sheet.env.get(name), Density)}
    if not densities or any(type(table) is not Table for table in densities.values()):
        return []
    if tree.op in _DIVERGENCES:
        points, p, q = as_functions(tree, sheet.env)
        body = substitute(parse(_DIVERGENCES[tree.op], {}), {"p": p, "q": q})
    elif tree.op == "integral" or (tree.op == "sum" and not tree.args[1].args):
        points, body = tree.args[0].args, tree.args[1 if tree.op == "integral" else 2]
    else:
        return []
    rows = [row for table in densities.values() for _, row in table.rows]
    centres = {value for row in rows for value in row.values() if is_exact(value)}
    table = next(iter(densities.values()))
    volume = power(table.width, len(points)) if table.spread else ONE
    terms = []
    for cell in product(sorted(centres), repeat=len(points)):
        term = substitute(body, {x.text: sheet.figure(centre) for x, centre in zip(points, cell, strict=True)})
        calls = {part for part in term.walk() if part.op in ("apply", "density") and part.args[0].text in densities}
        for call in calls:
            term = replaced(term, call, sheet.numeral(call))
        if not all(is_zero(sheet.value(call) or ZERO) for call in calls):
            terms.append(term if volume == 1 else node("mul", sheet.figure(volume), term))
    found = sheet.numbered(total(terms)) if 0 < len(terms) <= MOST_ATOMS else None
    return [found] if found and sheet.agrees(found, sheet.value(tree)) else []
