"""Functions as objects, their derivatives, and orders of growth."""

from __future__ import annotations

from dataclasses import replace

from checks.language.notation import BOOLEAN, INTEGER, MATRIX, REAL, SET, Type, function
from checks.language.operators.kinds import ANY, ARRAYS, ONE, SCALARS, Mismatch, Types, always, of_values, require
from checks.language.operators.record import Operator, Rule
from checks.language.operators.writing import (
    ATOM,
    OPEN,
    POWER,
    RELATION,
    SUM,
    UNION,
    Form,
    Printing,
    Written,
    bars,
    glue,
    infix,
    raised,
    script,
)
from checks.language.tree import Node

# What these give is known, though nobody declares them.
BUILT_IN = {r"\int": function(), r"\dim": function(INTEGER)}
GROWTH = {"bigO": "O", "littleo": "o", "Theta": r"\Theta", "Omega": r"\Omega"}


def _applied(tree: Node, types: Types) -> Type:
    require(tree.args[:1], types[:1], ("function", "family"), "a function")
    if tree.args[0].op in ("gradient", "hessian") and len(types) == 2:
        point = replace(types[1], item=None, random=False)
        if point.kind in SCALARS:
            return ANY if types[1] is ANY else REAL
        return Type("matrix", point.shape * 2) if tree.args[0].op == "hessian" else point
    if tree.args[0].op == "jacobian" and types[-1].kind in SCALARS:
        return REAL
    return ANY if types[0] is ANY else types[0].item or REAL


def _of_function(result: Type | None) -> Rule:
    def rule(tree: Node, types: Types) -> Type:
        require(tree.args[:1], types[:1], ("function",), "a function")
        return result or types[0]

    return rule


@of_values
def _derivative(tree: Node, types: Types) -> Type:
    body, variable = types[:2]
    if variable.kind not in ARRAYS or tree.args[2] != ONE:
        require(tree.args[1:], types[1:], SCALARS, "a number")
        return REAL if body.kind in SCALARS else body
    if body.kind in SCALARS:
        return replace(variable, item=None, random=False)
    if body.kind != "vector" or variable.kind != "vector":
        raise Mismatch(tree, "authors lay out the derivative of an array in an array differently; take one entry")
    return Type("matrix", body.shape + variable.shape if body.shape and variable.shape else ())


def _call(w: Printing, tree: Node) -> Written:
    callee, *arguments = tree.args
    name = callee.text if callee.op == "sym" else ""
    if name == r"\int":
        limits = "".join(script(sign, w.at(end, SUM)) for sign, end in zip("_^", arguments[1:], strict=False))
        return glue(name, limits, w.at(arguments[0], OPEN)), OPEN
    if name.startswith(r"\|\cdot\|"):
        return bars(w, arguments[0])[0] + name.removeprefix(r"\|\cdot\|"), ATOM
    if name.startswith(r"\langle\cdot"):
        return glue(r"\langle", w.listed(arguments), name[name.index(r"\rangle") :]), ATOM
    if r"\cdot" not in name:
        cut = int(tree.text) if tree.text.isdecimal() else len(arguments)  # so many stand before a semicolon
        listed = ";".join(w.listed(part) for part in (arguments[:cut], arguments[cut:]) if part)
        return f"{w.at(callee, POWER if callee.op != 'pow' else ATOM)}({listed})", ATOM
    whole = name.endswith(r"_\cdot")
    called = len(arguments) > 1 and (not whole or (name in w.notation and w.notation[name].called))
    inside = (arguments[:-1] if whole else arguments[:1]) if called else arguments
    text = w.listed(inside)
    text = name.removesuffix(r"_\cdot") + script("_", text) if whole else name.replace(r"\cdot", text)
    return text + (f"({w.listed(arguments[len(inside) :])})" if called else ""), ATOM


def _primes(w: Printing, tree: Node) -> Written:
    callee, order = w.at(tree.args[0], ATOM), w.listed(tree.args[1:])
    return (callee + "'" * int(order), ATOM) if order in ("1", "2") else (f"{callee}^{{({order})}}", POWER)


def _leibniz(w: Printing, tree: Node) -> Written:
    body, variable, count = tree.args
    order = "" if count.text == "1" else script("^", w.listed([count]))
    below = glue(r"\partial", variable.text if variable.op == "sym" else w.at(variable, ATOM), order)
    return rf"\frac{{\partial{order}}}{{{below}}}{w.at(body, POWER if body.op == 'mul' else OPEN)}", OPEN


def _prefixed(sign: str) -> Form:
    return lambda w, tree: (glue(sign, w.at(tree.args[0], ATOM)), POWER)


def _arrow(w: Printing, tree: Node) -> Written:
    name, domain, codomain = (w.at(arg, UNION) for arg in tree.args)
    return glue(name, ":", domain, r"\to", codomain), RELATION


def _growth(w: Printing, tree: Node) -> Written:
    return f"{GROWTH[tree.op]}{script('_', tree.text)}({w.listed(tree.args)})", ATOM


RECORDS = [
    Operator("apply", rule=_applied, form=_call),
    Operator("prime", rule=_of_function(None), form=_primes),
    Operator("derivative", rule=_derivative, form=_leibniz),
    Operator("gradient", rule=_of_function(function(ANY)), form=_prefixed(r"\nabla")),
    Operator("hessian", rule=_of_function(function(ANY)), form=_prefixed(r"\nabla^2")),
    Operator("subdifferential", rule=_of_function(function(SET)), form=_prefixed(r"\partial")),
    Operator(
        "jacobian",
        rule=_of_function(function(MATRIX)),
        form=lambda w, tree: ("J" + script("_", w.listed(tree.args)), ATOM),
    ),
    Operator("inverse", rule=_of_function(None), form=raised("^{-1}")),
    Operator("compose", rule=_of_function(None), form=infix(r"\circ", SUM, POWER)),
    Operator("maps", rule=always(BOOLEAN), form=_arrow),
    *(Operator(op, rule=always(ANY), form=_growth) for op in GROWTH),
]
