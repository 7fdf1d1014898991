"""Chances, moments, laws, densities and divergences."""

from __future__ import annotations

from dataclasses import replace

from checks.language.laws import LAWS
from checks.language.notation import BOOLEAN, REAL, SET, Type
from checks.language.operators.kinds import SCALARS, VALUES, Types, always, array, of_values, require, sides, taking
from checks.language.operators.record import Operator
from checks.language.operators.writing import (
    ATOM,
    IMPLICATION,
    QUANTIFIED,
    RELATION,
    UNION,
    Form,
    Printing,
    Written,
    bars,
    glue,
    script,
)
from checks.language.tree import Node

_HEADS = {"prob": r"\mathbb P", "expect": r"\mathbb E"}
_HEADS |= {op: rf"\operatorname{{{op.title()}}}" for op in ("var", "cov", "corr")}


@of_values
def _mean(tree: Node, types: Types) -> Type:
    return REAL if types[0].kind in SCALARS else replace(types[0], random=False)


@of_values
def _covariance(tree: Node, types: Types) -> Type:
    if tree.op != "var" and len(types) == 1:  # the pair is under a bar
        return REAL if types[0].shape else Type("matrix")
    require(tree.args, types, (*SCALARS, "vector"), "a number or a vector")
    return array(sides(types[0])[0], sides(types[-1])[0])


def _split(w: Printing, tree: Node, separator: str) -> str:
    """The arguments, of which several may stand before a bar."""
    terms, conditions = tree.args, ""
    if terms[0].op == "given":
        term, *rest = terms[0].args
        several = term.op == "tuple" and tree.op not in ("prob", "expect", "var")
        terms, conditions = term.args if several else (term,), glue(r"\mid", w.listed(rest))
    level = UNION if tree.op == "independent" else IMPLICATION if conditions or terms[1:] else QUANTIFIED
    return glue(*[piece for term in terms for piece in (separator, w.at(term, level))][1:], conditions)


def _moment(w: Printing, tree: Node) -> Written:
    inner, subscript = (tree.args[0], w.listed(tree.args[1:])) if tree.op == "under" else (tree, "")
    if inner.op not in _HEADS:
        return w.form(inner)
    return _HEADS[inner.op] + script("_", subscript) + _split(w, inner, ",").join(
        "[]" if inner.op == "expect" else "()"
    ), ATOM


def _information(letter: str, separator: str) -> Form:
    def form(w: Printing, tree: Node) -> Written:
        plain = letter not in w.notation and all(name[0].isupper() for name in tree.free)
        name = letter if plain and tree.free else rf"\operatorname{{{tree.op}}}"
        name = r"\mathrm{h}" if tree.text == "differential" else name
        return f"{name}({_split(w, tree, separator)})", ATOM

    return form


def _law(w: Printing, tree: Node) -> Written:
    law, point = (tree.args[0], w.listed(tree.args[1:]) + ";") if tree.op == "pdf" else (tree, "")
    inside = point + w.listed(law.args)
    return LAWS[law.text].title + (f"({inside})" if inside else ""), ATOM


def _density(w: Printing, tree: Node) -> Written:
    head, of, given, parameters = tree.args
    parts = (sign + w.listed(part.args) for sign, part in ((r"\mid ", given), (";", parameters)) if part.args)
    return f"{w.at(head, ATOM)}({w.listed(of.args)}{''.join(parts)})", ATOM


def _independent(w: Printing, tree: Node) -> Written:
    if len(tree.args) == 2 or (tree.args[0].op == "given" and len(tree.args[0].args[0].args) == 2):
        return _split(w, tree, r"\perp"), RELATION if len(tree.args) == 2 else QUANTIFIED
    return w.listed(tree.args) + r"\text{ are independent}", RELATION


def _conditioned(w: Printing, tree: Node) -> Written:
    return glue("(", w.at(tree.args[0], IMPLICATION), r"\mid", w.listed(tree.args[1:]), ")"), ATOM


def _divergence(w: Printing, tree: Node) -> Written:
    return r"\operatorname{{KL}}({}\,\|\,{})".format(*(w.at(arg, UNION) for arg in tree.args)), ATOM


_OF_LAWS = taking(VALUES, "a law", REAL)
_OF_VARIABLES = taking(SCALARS, "a random number", REAL)
_SEVERAL = range(1, 100)

RECORDS = [
    Operator("prob", rule=taking(("boolean",), "a proposition", REAL), form=_moment),
    Operator("expect", rule=_mean, form=_moment),
    Operator("var", "Var var", _covariance, _moment),
    Operator("cov", "Cov cov", _covariance, _moment, arity=(2,)),
    Operator("corr", "Corr corr Cor cor", _covariance, _moment, arity=(2,)),
    Operator("sd", "sd SD std Std", _OF_VARIABLES, definition=r"\sqrt{\operatorname{Var}(x)}"),
    Operator("under", rule=lambda tree, types: types[0], form=_moment),
    Operator("given", rule=lambda tree, types: types[0], form=_conditioned),
    Operator("independent", rule=always(BOOLEAN), form=_independent),
    Operator(
        "lpnorm",
        rule=_OF_VARIABLES,
        form=lambda w, tree: bars(w, tree.args[0], "L" + script("^", w.listed(tree.args[1:]))),
        arity=(2,),
        definition=r"(\mathbb E[|x|^y])^{1/y}",
    ),
    Operator("esssup", rule=_OF_VARIABLES, form=lambda w, tree: bars(w, tree.args[0], r"L^\infty")),
    Operator(
        "orlicz",
        rule=_OF_VARIABLES,
        form=lambda w, tree: bars(w, tree.args[0], r"\psi" + script("_", w.listed(tree.args[1:]))),
        arity=(2,),
    ),
    Operator("law", rule=taking(VALUES, "a value", SET), form=_law),
    Operator("pdf", rule=always(REAL), form=_law),
    Operator("density", rule=always(REAL), form=_density),
    Operator("kl", "KL kl", _OF_LAWS, _divergence, arity=(2,)),
    Operator("tv", "TV tv", _OF_LAWS, arity=(2,)),
    Operator("hellinger", "Hel Hellinger", _OF_LAWS, arity=(2,)),
    Operator("entropy", "entropy", always(REAL), _information("H", ","), arity=_SEVERAL),
    Operator("information", "information", always(REAL), _information("I", ";"), arity=(2,)),
]
