"""The step before the value of a derivative or of a long sum."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checks.language.tree import Node, node, num, substitute, sym
from checks.proof.translation.derivatives import derivative_at
from checks.search.showing import growing_as, typeset
from checks.search.worked.laws import MOST_ATOMS
from checks.values.numbers import Symbolic, is_exact, is_germ, is_number, symbolically

if TYPE_CHECKING:
    from checks.search.worked.worksheet import Worksheet


def differentiated(sheet: Worksheet, tree: Node) -> list[Node]:
    """The formula of a derivative in a number, and that with numbers put in."""
    call = tree
    if tree.op == "derivative":
        body, variable, order = tree.args
        call = node("apply", node("prime", node("lambda", node("tuple", variable), body), order), variable)
    if call.op != "apply" or len(call.args) != 2 or not is_number(sheet.value(call.args[1])):
        return []
    formula = next(map(sheet.folded, derivative_at(call)), None)
    return [formula, sheet.with_numbers(formula)] if formula and sheet.agrees(formula, sheet.value(tree)) else []


def note_long_sum(sheet: Worksheet, tree: Node) -> None:
    """Its closed form in the number of terms, or else how it grows with that."""
    limits = tree.args[1].args if tree.op == "sum" else ()
    if [each.op for each in limits] != ["le", "le"] or not is_exact(count := sheet.value(last := limits[1].args[1])):
        return
    if count <= MOST_ATOMS or any(part.op in ("index", "apply", "prob", "expect") for part in tree.walk()):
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
