"""The last step from formulas to a statement: plain form, and a refusal of what would be checked wrongly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from checks.errors import ReadError
from checks.language import names
from checks.language.closing.characterising import characterised
from checks.language.closing.domains import restrictions
from checks.language.closing.ranging import RANGING, with_domains, with_ranges
from checks.language.closing.rates import with_rates
from checks.language.declarations import limits, unquantified
from checks.language.definitions import about, directional
from checks.language.hypotheses import closed, components, implied, plain
from checks.language.notation import REAL, Notation, Type
from checks.language.printer import latex
from checks.language.selections import with_padding
from checks.language.sequences import quantified
from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node, conjunction, conjuncts, node, num, rewrite, sym
from checks.language.typecheck import ARRAYS, SCALARS, type_of
from checks.language.usage.letters import averaged_family, is_term
from checks.language.usage.randomness import AVERAGES, is_random

_UNBINDING = ("constant", "some constant", "deterministic", "on", "differentiable on")


def finished(gathered: Statement, inherited: Notation) -> tuple[Statement, list[Node]]:
    """The statement, and those of its hypotheses that went unsaid. Nothing is implied about `inherited` symbols."""
    types = _types_in(gathered, inherited)
    conclusion, *hypotheses = (_with_moments(tree, types) for tree in (gathered.conclusion, *gathered.hypotheses))
    hypotheses = [part for hypothesis in hypotheses for part in _surely(hypothesis)]
    conclusion, hypotheses = characterised(*with_rates(conclusion, hypotheses, types), types)
    conclusion = checked(directional(conclusion, hypotheses, types), types)
    if conclusion.op == "in" and conclusion.args[1].op == "interval" and (ends := plain(conclusion, types)):
        conclusion = replace(conjunction(ends), span=conclusion.span)
    hypotheses += [each for hypothesis in hypotheses for each in _independence(hypothesis, types)]
    parameters = tuple(_said(hypotheses, "parameter"))
    hypotheses = [each for each in hypotheses if (each.op, each.text) != ("property", "parameter")]
    constants, confined = _constants(conclusion, hypotheses), tuple(restrictions(hypotheses))
    hypotheses = [
        part for hypothesis in hypotheses if _binds(hypothesis, constants) for part in plain(hypothesis, types)
    ]
    hypotheses = quantified(conclusion, hypotheses, types, inherited)
    conclusion, hypotheses = closed(*with_ranges(conclusion, hypotheses, types, inherited), types, inherited)
    conclusion, *hypotheses = with_padding([conclusion, *hypotheses])
    unsaid = [fact for fact in implied(conclusion, hypotheses, types, inherited) if fact not in hypotheses]
    unsaid = [fact for fact in unsaid if _binds(fact, constants)]
    conclusion, *hypotheses = (
        rewrite(tree, partial(_with_spaces, types)) for tree in (conclusion, *hypotheses, *unsaid)
    )
    defined = {each.args[0].text for each in hypotheses if each.op == "eq"}
    _refuse_unknowns(conclusion, types, inherited, defined)
    for hypothesis in hypotheses:
        try:
            _refuse_unknowns(hypothesis, types, inherited, defined)
        except ReadError:
            with about(latex(hypothesis)):
                raise
    used = _mentioned([conclusion, *hypotheses])
    notation = {name: kind for name, kind in types.items() if name in used or name in inherited}
    statement = Statement(conclusion, tuple(dict.fromkeys(hypotheses)), notation, constants, parameters, confined)
    return statement, list(dict.fromkeys(unsaid))


def _mentioned(trees: Sequence[Node]) -> set[str]:
    return {part.text for tree in trees for part in tree.walk() if part.op == "sym"}


def _types_in(statement: Statement, inherited: Notation) -> dict[str, Type]:
    """Those that concern the statement, out of the many that a document may have."""
    used = _mentioned([statement.conclusion, *statement.hypotheses])
    kinds = [statement.notation[name] for name in used if name in statement.notation]
    used |= _mentioned([side for kind in kinds for side in (*kind.shape, *(kind.item or REAL).shape)])
    return {name: kind for name, kind in statement.notation.items() if name in used or name in inherited}


def checked(tree: Node, types: Notation) -> Node:
    if type_of(tree, types).kind != "boolean":
        raise ReadError("this is a term, not a statement: it has no relation to check", tree.span or (0, 0))
    return tree


def _with_moments(tree: Node, types: Notation) -> Node:
    """Outside every mean, the p-norm of a random number is a root of its p-th moment."""
    if tree.op in AVERAGES or not is_random(tree, types):
        return tree
    if tree.op == "norm" and (tree.text == "2" or tree.args[1:]) and type_of(tree.args[0], types).kind in SCALARS:
        order = (*tree.args, num(2))[1]
        if order.text == "inf":
            return Node("esssup", (_with_moments(tree.args[0], types),), span=tree.span)
        moment = node("expect", node("pow", node("abs", _with_moments(tree.args[0], types)), order))
        return Node("pow", (moment, node("div", num(1), order)), span=tree.span)
    return tree.with_args(_with_moments(arg, types) for arg in tree.args)


def _surely(hypothesis: Node) -> list[Node]:
    """A hypothesis on random symbols holds almost surely, whether it says so or not."""
    certain = hypothesis.op == "ge" and hypothesis.args[0].op == "prob" and hypothesis.args[1] == num(1)
    return (
        conjuncts(hypothesis.args[0].args[0]) if certain and hypothesis.args[0].args[0].op != "given" else [hypothesis]
    )


def _independence(hypothesis: Node, types: Notation) -> list[Node]:
    """What a mark over the sign of a law says of the components that have that law."""
    marked = [link.args[0] for link in unquantified(hypothesis) if link.op == "sim" and link.text]
    arrays = [subject.args[0] for subject in marked if subject.op == "index" and subject.args[1].op == "sym"]
    shapes = {array: type_of(array, types).shape for array in arrays}
    runs = (node("slice", array, num(1), shape[0]) if len(shape) == 1 else array for array, shape in shapes.items())
    return [node("independent", run) for run in runs]


def _is_sign(hypothesis: Node) -> bool:
    """Whether this says no more of a symbol than that it is a positive, finite number."""
    if hypothesis.op == "in":
        return hypothesis.args[0].op == "sym" and (hypothesis.args[1].op, hypothesis.args[1].text) == ("domain", "R")
    low, high = hypothesis.args[:: 1 if hypothesis.op[0] == "l" else -1] if hypothesis.op in ORDERS else (num(1),) * 2
    return (low == num(0) and high.op == "sym") or (low.op == "sym" and high.text == "inf")


def _said(hypotheses: Sequence[Node], word: str) -> list[str]:
    return [each.args[0].args[0].text for each in hypotheses if (each.op, each.text) == ("property", word)]


def _constants(conclusion: Node, hypotheses: Sequence[Node]) -> tuple[str, ...]:
    """Those that the statement is free to choose.

    "A constant" often means no more than "not random", and then the claim is for all its values. It is ours to choose
    only if it stands on one side of inequalities, in no moment, and nothing is assumed of it but its sign.
    """
    links = conjuncts(conclusion)
    others = [each for each in hypotheses if each.text != "constant" and not _is_sign(each)]
    moments = [part for part in conclusion.walk() if part.op in AVERAGES - {"prob"}]
    tied = set[str]().union(*(tree.free for tree in (*others, *moments)))
    for link in links:
        sides = Counter(name for side in link.args for name in side.free)
        tied |= {name for name, count in sides.items() if count > 1 or link.op not in ORDERS}
    chosen = [
        *_said(hypotheses, "some constant"),
        *(name for name in _said(hypotheses, "constant") if name not in tied),
    ]
    present = conclusion.free.union(*(each.free for each in others if each.text != "some constant"))
    return tuple(name for name in dict.fromkeys(chosen) if name in present)


def _is_member(tree: Node) -> bool:
    return is_term(tree) or tree.op == "index"


def _binds(hypothesis: Node, constants: Sequence[str]) -> bool:
    """Whether a hypothesis says more than the types and the list of constants do."""
    if hypothesis.op == "maps" and hypothesis.args[0].op == "lambda":
        return False
    if hypothesis.op == "property" and hypothesis.text in _UNBINDING:
        return False
    if all(
        link.op == "in" and link.args[1].op == "space" and _is_member(link.args[0]) for link in unquantified(hypothesis)
    ):
        return False
    return not (_is_sign(hypothesis) and hypothesis.free <= set(constants))


def _with_spaces(types: Notation, tree: Node) -> Node:
    """Say over which space a bound vector or matrix ranges, where only its use shows it."""
    if tree.op not in (*RANGING, "setof"):
        return tree
    tree = with_domains(tree, types)
    placed = {link.args[0].text for link in conjuncts(tree.args[1]) if link.op == "in"}
    shapes = {name: types[name].shape for name in tree.bound if name in types and name not in placed}
    spaces = [node("in", sym(name), node("space", *shape)) for name, shape in shapes.items() if shape]
    return (
        tree.with_args((tree.args[0], node("and", *spaces, *conjuncts(tree.args[1])), *tree.args[2:]))
        if spaces
        else tree
    )


def _refuse_unknowns(tree: Node, types: Notation, inherited: Notation, defined: set[str]) -> None:
    """Taking these for plain real numbers would check something other than what is meant."""
    for part in tree.walk():
        span = part.span or (0, 0)
        if part.op == "sym" and part.text in tree.free - inherited.keys():
            if part.text[-2:] in ("_i", "_j") and types.get(part.text, REAL).kind in ARRAYS:
                raise ReadError("this list of vectors cannot be read; make them the rows of a matrix", span)
            if any(part.text in side.free for side in types.get(part.text, REAL).shape):
                raise ReadError(f"`{part.text}` is an array and its own size; give one of them another letter", span)
            if averaged_family(part.text) in types and part.text not in defined:
                raise ReadError(f"`{part.text}` may be a mean of several terms; define it in a hypothesis", span)
            if part.text not in types and types.get(part.text.removesuffix("^*"), REAL).kind == "matrix":
                raise ReadError(rf"`{part.text}` is not declared; for the transpose write ^\top", span)
            if names.is_word(part.text):
                raise ReadError(f"`{part.text}` has no value; define it in a hypothesis", span)
        elif part.op in ("prob", "expect", "var", "cov") and part.free.isdisjoint(inherited):
            if not any(types.get(name, REAL).random for inner in part.walk() for name in inner.free):
                raise ReadError(r"nothing here is random; say what is, as in X\text{ is a random variable}", span)
        elif part.op == "derivative" and part.args[0].op == "sym" and part.args[0] != part.args[1]:
            raise ReadError(f"write out how `{part.args[0].text}` depends on `{part.args[1].text}`", span)
        elif part.op == "index" and num(0) in part.args[1:]:
            raise ReadError("the components of a vector run from 1 to its dimension", span)
        elif part.op == "exp" and "i" in part.free & tree.free - types.keys():
            raise ReadError(r"complex numbers cannot be read; if i is real, say i\in\mathbb R", span)
        elif part.op in ("sum", "prod") and part.free.isdisjoint(inherited):
            lows, highs = limits(part, part.bound[0])
            endless = any(end.text == "inf" for end in highs) or any(end == num(0) for end in lows)
            if endless and any(place == sym(part.bound[0]) for place, _ in components(part, {})):
                raise ReadError("the components of a vector run from 1 to its dimension", span)
