"""Operators that bind symbols. The first type that a rule gets is that of the first bound symbol."""

from __future__ import annotations

from checks.language.notation import BOOLEAN, REAL, SET, Type, function
from checks.language.operators.kinds import ARRAYS, ONE, SCALARS, UNKNOWN, VALUES, Types, array, require, sides
from checks.language.operators.record import Operator
from checks.language.operators.writing import (
    ATOM,
    IMPLICATION,
    OPEN,
    POWER,
    PRODUCT,
    QUANTIFIED,
    RELATION,
    SUM,
    Printing,
    Written,
    glue,
    script,
)
from checks.language.tree import ORDERS, Node, node, substitute

_SIGNS = {"union": r"\bigcup", "intersection": r"\bigcap", "argmin": r"\arg\min", "argmax": r"\arg\max"}
_BODIES: dict[str, tuple[tuple[str, ...], str]] = dict.fromkeys(("forall", "exists"), (("boolean",), "a proposition"))
_BODIES |= dict.fromkeys(("union", "intersection"), (("set",), "a set"))


def _ranging(tree: Node, types: Types) -> Type:
    require(tree.args[1:2], types[1:2], ("boolean",), "a condition")
    if tree.op == "setof":
        return SET
    other = (VALUES, "a value") if tree.op in ("sum", "prod") else (SCALARS, "a number")
    require(tree.args[2:], types[2:], *_BODIES.get(tree.op, other))
    if tree.op in ("argmin", "argmax"):
        return types[0] if len(tree.bound) == 1 else Type("vector")
    return BOOLEAN if tree.op in ("forall", "exists") else types[2]


def _analytic(tree: Node, types: Types) -> Type:
    if tree.op == "integral" and len(types) == 3:
        require(tree.args[2:], types[2:], ("set",), "a set")
    else:
        require(tree.args[2:], types[2:], SCALARS, "a number")
    require(tree.args[1:2], types[1:2], (*SCALARS, *ARRAYS), "a number")
    return REAL if types[1].kind == "integer" or types[1].random else types[1]


def _tabulated(tree: Node, types: Types) -> Type:
    require(tree.args[2:], types[2:], (*SCALARS, *ARRAYS), "a number or a block")
    counts = [high if low == ONE else UNKNOWN for low, high in _ends(tree)]
    across = (ONE, *counts) if tree.text == "row" else (*counts, ONE)[:2]
    pairs = zip(across, sides(types[2]), strict=True)
    return array(*(side if count == ONE else count if side == ONE else UNKNOWN for count, side in pairs))


def _ends(tree: Node) -> list[tuple[Node, Node]]:
    links = tree.args[1].args
    return [(low.args[0], high.args[1]) for low, high in zip(links[::2], links[1::2], strict=True)]


def _dotted(w: Printing, tree: Node) -> Written:
    def entry(*values: Node) -> str:
        return w.at(substitute(tree.args[2], dict(zip(tree.bound, values, strict=True))), SUM)

    first, *second = _ends(tree)
    if second:
        rows = (r"&\ldots&".join(entry(i, j) for j in second[0]) for i in first)
        grid = r"\\ \vdots&\ddots&\vdots\\ ".join(rows)
    else:
        grid = (r"&\ldots&" if tree.text == "row" else r"\\ \vdots\\ ").join(map(entry, first))
    return rf"\begin{{pmatrix}}{grid}\end{{pmatrix}}", ATOM


def _lambda(w: Printing, tree: Node) -> Written:
    symbols = w.listed(tree.args[0].args)
    head = symbols if len(tree.bound) == 1 else f"({symbols})"
    return glue("(", head, r"\mapsto", w.at(tree.args[1], QUANTIFIED), ")"), ATOM


def _integral(w: Printing, tree: Node) -> Written:
    _, body, *ends = tree.args
    limits = "".join(script(sign, w.at(end, SUM)) for sign, end in zip("_^", ends, strict=False))
    return glue(r"\int", limits, " ", w.at(body, OPEN), *(rf"\,d{name}" for name in tree.bound)), PRODUCT


def _limit(w: Printing, tree: Node) -> Written:
    point = glue(*tree.bound, r"\to", w.at(tree.args[2], SUM), "^" + tree.text if tree.text else "")
    return rf"\lim_{{{point}}}{w.at(tree.args[1], OPEN)}", OPEN


def _range(w: Printing, tree: Node) -> tuple[str, str]:
    """The bound symbols, with their set if they have one, and the other conditions."""
    symbols, links = tree.args[0].args, tree.args[1].args
    member = bool(links) and links[0].op == "in" and symbols == links[0].args[:1]
    return w.listed(links[:1] if member else symbols), r",\ ".join(w.at(link, IMPLICATION) for link in links[member:])


def _set_builder(w: Printing, tree: Node) -> Written:
    head, conditions = _range(w, tree)
    return rf"\{{{head}:{conditions}\}}" if conditions else rf"\{{{w.listed(tree.args[0].args)}:{head}\}}", ATOM


def _quantifier(w: Printing, tree: Node) -> Written:
    symbols, links = tree.args[0].args, tree.args[1].args
    head = ";".join(filter(None, _range(w, tree)))
    if all(link.op in ORDERS for link in links):
        pairs = [node("and", *links[k : k + 2], text="chain") for k in range(0, len(links) - 1, 2)]
        between = [(pair.args[0].args[1], pair.args[1].args[0]) for pair in pairs]
        if len(links) == 2 * len(symbols) and between == [(symbol, symbol) for symbol in symbols]:
            head = (w.listed(symbols) + ";") * (len(symbols) > 1) + r",\ ".join(w.at(pair, RELATION) for pair in pairs)
    return glue("\\" + tree.op, head, ":", w.at(tree.args[2], QUANTIFIED)), QUANTIFIED


def _big(w: Printing, tree: Node) -> Written:
    op, symbols, links, body = tree.op, tree.args[0].args, tree.args[1].args, tree.args[2]
    scripts = script("_", ":".join(filter(None, _range(w, tree))))
    if [link.op for link in links] == ["le", "le"] and links[0].args[1:] == links[1].args[:1] == symbols:
        low, name, high = w.at(links[0].args[0], SUM), symbols[0].text, w.at(links[1].args[1], SUM)
        counted = op in ("sum", "prod", "union", "intersection")
        scripts = (
            rf"_{{{name}={low}}}{script('^', high)}" if counted else glue("_{", low, r"\le", name, r"\le", high, "}")
        )
    sign = {"sup": r"\max", "inf": r"\min"}[op] if tree.text == "attained" else _SIGNS.get(op, "\\" + op)
    beside = body.op == "mul" and body.args[-1].free.isdisjoint(tree.bound)
    return glue(sign, scripts, " ", w.at(body, POWER if beside else OPEN)), OPEN


RECORDS = [
    *(Operator(op, rule=_ranging, form=_big) for op in ("sum", "prod", "sup", "inf", *_SIGNS)),
    *(Operator(op, rule=_ranging, form=_quantifier) for op in ("forall", "exists")),
    Operator("array", rule=_tabulated, form=_dotted),
    Operator("setof", rule=_ranging, form=_set_builder),
    Operator("lambda", rule=lambda tree, types: function(types[1]), form=_lambda),
    Operator("integral", rule=_analytic, form=_integral),
    Operator("limit", rule=_analytic, form=_limit),
]
