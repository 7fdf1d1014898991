"""A statement and its hypotheses, read with no catalogue: the hypotheses declare the types."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from checks.errors import ReadError
from checks.language import names
from checks.language.declarations import complete, infer, limits, listed_vectors, names_in
from checks.language.definitions import about, defined, definition, directional, inlined, jointly, means, owners, usual
from checks.language.hypotheses import closed, components, implied, opened, plain
from checks.language.notation import REAL, Notation, Type, function
from checks.language.parser import is_relation, parse
from checks.language.parser.cursor import MAX_LENGTH, limited_tokens
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tokens import canonical
from checks.language.tree import Node, conjunction, conjuncts, node, num, rewrite, substitute, sym
from checks.language.typecheck import ARRAYS, type_of

Aliases = dict[str, tuple[str, Type]]

MAX_HYPOTHESES = 100
_ROUNDS = 12
_FUNCTION_LETTERS = frozenset({"f", "g", "F", "G", "H", "O", "o", r"\Theta", r"\Omega", r"\phi", r"\zeta", r"\Psi"})
_SYMMETRIC = re.compile(r"(.+)\\in\\mathbb S(?=[_^])(?:_(\+|\{\+\+\}))?\^(\w)(?:_(\+|\{\+\+\}))?")
_INDEPENDENT = re.compile(
    r"(?<!\{)\\(?:text|mathrm)\s*\{[\s,]*(?:are |mutually )*(?:independent(?:ly)?|i\.?i\.?d\.?)\s*\}"
)
_PROPERTY = re.compile(r"(.+?)\\text\s*\{\s*(?:is |are )?(?:an? )?([a-z -]+?)\s*\}\s*")
_PROPERTIES = {
    "symmetric": r"#=#^\top",
    "positive definite": r"#\succ0",
    "symmetric positive definite": r"#\succ0",
    "positive semidefinite": r"#\succeq0",
    "orthogonal": r"#^\top #=I",
    "invertible": r"\det(#)\ne0",
    "integer": r"#\in\mathbb Z",
    "even": r"#\in\mathbb Z,\ #=2\lfloor #/2\rfloor",
    "odd": r"#\in\mathbb Z,\ #=2\lfloor #/2\rfloor+1",
}


def read_statement(statement: str, given: Sequence[str], notation: Notation | None = None) -> Statement:
    """Definitions of functions, sequences and random variables are written into the formulas that use them.

    An error in a hypothesis quotes it and has the span (0, 0), so a span always points into `statement`.
    """
    inherited = notation or {}
    if len(given) > MAX_HYPOTHESES or sum(map(len, given)) > 2 * MAX_LENGTH:
        raise ReadError(f"the hypotheses may number {MAX_HYPOTHESES} and hold {2 * MAX_LENGTH} characters in all")
    limited_tokens(statement)
    for text in given:
        with about(text):
            limited_tokens(text)
    texts = [text for hypothesis in given for text in _in_symbols(hypothesis)]
    own = {name: kind for text in texts for name, kind in defined(text, set()).items()}
    texts += usual([statement, *texts], {**own, **inherited})
    aliases = {letter: owner for letter, owner in owners([statement, *texts]).items() if letter not in inherited}
    types = _types(statement, texts, inherited, aliases)
    conclusion = _read(aliases, statement, types)
    hypotheses: list[Node] = []
    for text in texts:
        with about(text):
            for formula in _perpendicular(text, types):
                hypotheses += map(_unplaced, conjuncts(_checked(_read(aliases, formula, types), types)))
    conclusion, *hypotheses = jointly([conclusion, *hypotheses], types)
    conclusion, hypotheses = inlined(*opened(conclusion, hypotheses, statement), types, inherited)
    conclusion = _checked(directional(conclusion, hypotheses, types), types)
    if conclusion.op == "in" and conclusion.args[1].op == "interval" and (ends := plain(conclusion, types)):
        conclusion = replace(conjunction(ends), span=conclusion.span)
    hypotheses = [part for hypothesis in hypotheses for part in plain(hypothesis, types)]
    conclusion, hypotheses = closed(conclusion, hypotheses, types, inherited)
    hypotheses += [fact for fact in implied(conclusion, hypotheses, types, inherited) if fact not in hypotheses]
    conclusion, *hypotheses = (rewrite(tree, partial(_with_spaces, types)) for tree in (conclusion, *hypotheses))
    _refuse_unknowns(conclusion, types, inherited)
    for hypothesis in hypotheses:
        with about(latex(hypothesis)):
            _refuse_unknowns(hypothesis, types, inherited)
    result = Statement(conclusion, tuple(dict.fromkeys(hypotheses)))
    used = {part.text for tree in (conclusion, *hypotheses) for part in tree.walk() if part.op == "sym"}
    return replace(result, notation={name: kind for name, kind in types.items() if name in used or name in inherited})


def _in_symbols(hypothesis: str) -> list[str]:
    """Spell out a property given in words. Independence needs no saying: separate laws are independent."""
    text = _INDEPENDENT.sub(" ", hypothesis)
    if text != hypothesis and not is_relation(text):
        return []
    if len(text) < 300 and (match := _SYMMETRIC.fullmatch(canonical(text))):
        cone = {None: "symmetric", "+": "positive semidefinite"}.get(match[2] or match[4], "positive definite")
        return [rf"{match[1]}\in\mathbb R^{{{match[3]}\times {match[3]}}}", *_in_symbols(rf"{match[1]}\text{{{cone}}}")]
    if (match := _PROPERTY.fullmatch(text[:300])) and (template := _PROPERTIES.get(match[2].removesuffix("s"))):
        if is_relation(match[1]):
            return [match[1], *(template.replace("#", name.whole) for name, _ in islice(names_in(match[1]), 1))]
        return [template.replace("#", subject.strip().removesuffix("\\")) for subject in match[1].split(",")]
    return [text] if hypothesis.strip() else []


def _read(aliases: Aliases, text: str, types: Notation) -> Node:
    entries = {letter: types.get(owner, kind) for letter, (owner, kind) in aliases.items()}
    tree = means(parse(text, {**types, **entries}), {**types, **entries})
    return substitute(tree, {letter: sym(owner) for letter, (owner, _) in aliases.items()})


def _perpendicular(text: str, types: Notation) -> list[str]:
    r"""`\perp` says that random variables are independent, as they are anyway, or that vectors are orthogonal."""
    sides = [canonical(side) for side in re.split(r"(?:\\perp(?:\\!|\s)*)+", text)]
    if len(sides) != 2 or not all(side in types for side in sides):
        return [text]
    return [] if all(types[side].random for side in sides) else [rf"\langle {sides[0]},{sides[1]}\rangle=0"]


def _types(statement: str, texts: list[str], inherited: Notation, aliases: Aliases) -> dict[str, Type]:
    """Read, infer and read again until nothing changes, so that the order of the hypotheses is free."""
    types: dict[str, Type] = {}
    for text in (statement, *texts):
        types |= {aliases.get(name, (name,))[0]: kind for name, kind in listed_vectors(text).items()}
    mentions = [mention for text in (statement, *texts) for mention in names_in(text)]
    bare = {name.stem for name, _ in mentions if not name.subscript}
    types |= {
        name: kind for text in texts for name, kind in defined(text, bare | types.keys() | aliases.keys()).items()
    }
    # A barred letter that a hypothesis defines is not the mean.
    heads = [head for text in texts for head in islice(names_in(text), 1)]
    types |= {name.whole: REAL for name, after in heads if after == "=" and name.stem.startswith(r"\overline")}
    types |= inherited
    for name in _FUNCTION_LETTERS - types.keys():
        # A letter that only ever stands before a parenthesis is no factor.
        if {after for mention, after in mentions if mention.stem == name and not mention.subscript} == {"("}:
            types[name] = function()
    for _ in range(_ROUNDS):
        hypotheses = [part for tree in _readable(aliases, texts, types) for part in conjuncts(tree)]
        conclusion = _readable(aliases, [statement], types)
        if conclusion:
            conclusion[0], hypotheses = opened(conclusion[0], hypotheses, statement)
        inferred = infer(hypotheses, conclusion, types) | dict(inherited)
        for head, body in filter(None, (definition(tree, types) for tree in hypotheses)):
            with suppress(ReadError):
                if head not in inherited and body.op == "lambda":
                    inferred[head] = replace(types[head], item=replace(type_of(body.args[1], types), random=False))
        if inferred == types:
            complete([*hypotheses, *conclusion], inferred, inherited)
            if inferred == types:
                break
        types = inferred
    return types


def _readable(aliases: Aliases, texts: Sequence[str], types: Notation) -> list[Node]:
    trees = []
    for text in texts:
        with suppress(ReadError):
            trees.append(_read(aliases, text, types))
    return trees


def _checked(tree: Node, types: Notation) -> Node:
    if type_of(tree, types).kind != "boolean":
        raise ReadError("this is a term, not a statement: it has no relation to check", tree.span or (0, 0))
    return tree


def _with_spaces(types: Notation, tree: Node) -> Node:
    """Say over which space a bound vector or matrix ranges, where only its use shows it."""
    if tree.op not in ("sup", "inf", "forall", "exists"):
        return tree
    placed = {link.args[0].text for link in conjuncts(tree.args[1]) if link.op == "in"}
    shapes = {name: types[name].shape for name in tree.bound if name in types and name not in placed}
    spaces = [node("in", sym(name), node("space", *shape)) for name, shape in shapes.items() if shape]
    return tree.with_args((tree.args[0], tree.args[1].with_args((*spaces, *tree.args[1].args)), tree.args[2]))


def _unplaced(tree: Node) -> Node:
    """Parts of a hypothesis may move into the conclusion, where their spans would point at the wrong text."""
    return rewrite(tree, lambda part: replace(part, span=None))


def _refuse_unknowns(tree: Node, types: Notation, inherited: Notation) -> None:
    """Taking these for plain real numbers would check something other than what is meant."""
    for part in tree.walk():
        span = part.span or (0, 0)
        if part.op == "sym" and part.text in tree.free - inherited.keys():
            if types.get(part.text, REAL).kind in ("function", "family"):
                raise ReadError(f"`{part.text}` is used as a function; define it, as in f(x)=x^2", span)
            if part.text[-2:] in ("_i", "_j") and types.get(part.text, REAL).kind in ARRAYS:
                raise ReadError("a list of vectors cannot be read; make them the rows of a matrix", span)
            if part.text not in types and types.get(part.text.removesuffix("^*"), REAL).kind == "matrix":
                raise ReadError(rf"`{part.text}` is not declared; for the transpose write ^\top", span)
            if names.is_word(part.text):
                raise ReadError(f"`{part.text}` has no value; define it in a hypothesis", span)
        elif part.op in ("prob", "expect", "var", "cov") and part.free.isdisjoint(inherited):
            lawless = sorted(name for name in part.free if name in "XYZW" and not types.get(name, REAL).random)
            if not any(types.get(name, REAL).random for name in part.free) or (lawless and lawless[0] not in types):
                subject = f"`{lawless[0]}` has no law" if lawless else "nothing here is random"
                raise ReadError(rf"{subject}; give a hypothesis such as X\sim\mathcal N(0,1)", span)
        elif part.op == "index" and num(0) in part.args[1:]:
            raise ReadError("the components of a vector run from 1 to its dimension", span)
        elif part.op == "exp" and "i" in part.free & tree.free - types.keys():
            raise ReadError(r"complex numbers cannot be read; if i is real, say i\in\mathbb R", span)
        elif part.op in ("sum", "prod") and part.free.isdisjoint(inherited):
            lows, highs = limits(part, part.bound[0])
            endless = any(end.text == "inf" for end in highs) or any(end == num(0) for end in lows)
            if endless and any(place == sym(part.bound[0]) for place, _ in components(part, {})):
                raise ReadError("the components of a vector run from 1 to its dimension", span)
