"""The step before the value of a derivative, a sum or a supremum."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checks.language.tree import Node, node, num, substitute, sym
from checks.proof.translation.derivatives import derivative_at
from checks.search.showing import growing_as, typeset
from checks.search.worked.folding import folded
from checks.search.worked.numerals import equated
from checks.values.arrays.linear import as_number, is_array
from checks.values.digits import show
from checks.values.numbers import Symbolic, is_exact, is_germ, is_number, symbolically

if TYPE_CHECKING:
    from checks.search.worked.worksheet import Worksheet

_MOST_VALUES = 12


def differentiated(sheet: Worksheet, tree: Node) -> list[Node]:
    """The formula of a derivative in a number, and that with numbers put in."""
    call = tree
    if tree.op == "derivative":
        body, variable, order = tree.args
        call = node("apply", node("prime", node("lambda", node("tuple", variable), body), order), variable)
    if call.op != "apply" or len(call.args) != 2 or not is_number(sheet.value(call.args[1])):
        return []
    formula = next(map(folded, derivative_at(call)), None)
    return [formula, sheet.with_numbers(formula)] if formula and sheet.agrees(formula, sheet.value(tree)) else []


def note_long_sum(sheet: Worksheet, tree: Node) -> None:
    """Its closed form in the number of terms, or else how it grows with that."""
    limits = tree.args[1].args if tree.op == "sum" else ()
    if [each.op for each in limits] != ["le", "le"] or not is_exact(count := sheet.value(last := limits[1].args[1])):
        return
    if count <= _MOST_VALUES or any(part.op in ("index", "apply", "prob", "expect") for part in tree.walk()):
        return
    from checks.values.germs import GROWING

    n = last if last.op == "sym" else sheet.letter("nNm")
    general = tree.with_args([tree.args[0], node("and", limits[0], node("le", limits[1].args[0], n)), tree.args[2]])
    general = substitute(general, {name: sheet.numeral(sym(name)) for name in general.free - {n.text}})
    with symbolically(), growing_as(n.text):
        if not (isinstance(value := sheet.value(general, **{n.text: GROWING}), Symbolic) and is_germ(value)):
            return
        short = value.expression.factor() if value.expression.is_polynomial() else value.expression
        if len(text := typeset(Symbolic(short, None)) or "") < 120:
            sheet.derived[node("tuple", general, num(0))] = f"${sheet.latex(general)}={text}$"


def term_by_term(sheet: Worksheet, tree: Node) -> list[Node]:
    """The values of the terms of a sum that is too long to write out with its formulas."""
    if sheet.terms(tree) is not tree or (written := sheet.terms(tree, _MOST_VALUES)) is tree:
        return []
    values = [as_number(sheet.value(term)) for term in written.args]
    return [written.with_args(sheet.figure(value, decimal=len(show(value)) > 6) for value in values)]


def note_optimiser(sheet: Worksheet, tree: Node) -> None:
    """Where a supremum or an infimum in one variable is reached."""
    if tree.op not in ("sup", "inf") or len(tree.bound) != 1 or sheet.terms(tree, _MOST_VALUES) is not tree:
        return
    place = sheet.value(node("argmax" if tree.op == "sup" else "argmin", *tree.args))
    reached = (is_number(place) or is_array(place)) and sheet.agrees(
        tree, sheet.value(tree.args[2], **{tree.bound[0]: place})
    )
    if reached and (words := equated(tree.bound[0], place, sheet.digits)):
        sheet.derived[node("tuple", tree, num(0))] = f"${sheet.latex(tree)}$ is reached at ${words}$"
