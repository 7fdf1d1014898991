"""Densities, distribution functions and the like that belong to a random variable, written in terms of it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from checks.errors import ReadError
from checks.language.laws.arguments import axis, lowered
from checks.language.laws.events import with_algebras, with_events
from checks.language.notation import DENSITY, REAL, SET, Notation, Type
from checks.language.parser import parse
from checks.language.tree import ORDERS, Node, conjunction, conjuncts, node, num, rewrite, substitute, sym

_SUBSCRIPTED = re.compile(r"([fpFMG])_\{?(.+?)\}?")
_ROLES = {"f": "density", "p": "", "F": "distribution", "M": "moments", "G": "generating"}
_STATED = {"density of": "density", "mass function of": "mass", "distribution function of": "distribution"}
_HELD = {f"with {words.removesuffix(' of')}": role for words, role in _STATED.items()}
_USUALLY_RANDOM = frozenset("XYZUVW")
# What is said of a density or a distribution function that a positive density on the whole line has.
_OF_A_FULL_LAW = frozenset({"continuous", "increasing", "strictly increasing", "differentiable", "invertible"})
_INFORMATION = ("entropy", "information", "kl")


@dataclass(frozen=True)
class _Function:
    """The `role` that a symbol has for the terms `of`, given the terms `given`."""

    role: str
    of: tuple[Node, ...]
    given: tuple[Node, ...] = ()

    def at(self, points: Sequence[Node], span: tuple[int, int] | None) -> Node:
        if len(points) != len(self.of) + len(self.given):
            raise ReadError("this function needs one argument for each of its variables", span or (0, 0))
        pairs = list(zip((*self.of, *self.given), points, strict=True))
        own, conditions = pairs[: len(self.of)], [node("eq", *pair) for pair in pairs[len(self.of) :]]
        match self.role:
            case "distribution":
                op, body = "prob", conjunction(node("le", *pair) for pair in own)
            case "moments":
                op, body = "expect", node("exp", node("add", *(node("mul", node("transpose", t), x) for x, t in own)))
            case "generating":
                op, body = "expect", node("mul", *(node("pow", z, x) for x, z in own))
            case _:
                op, body = "mass", conjunction(node("eq", *pair) for pair in own)
        text = self.role if op == "mass" else ""
        return Node(op, (node("given", body, *conditions) if conditions else body,), text, span)

    def whole(self) -> Node:
        taken = node("tuple", *self.of, *self.given).free
        points = [sym(letter) for letter in "xyzuvwst" if letter not in taken][: len(self.of) + len(self.given)]
        return node("lambda", node("tuple", *points), self.at(points, None))


def _terms(tree: Node) -> tuple[Node, ...]:
    return tree.args if tree.op == "tuple" else (tree,)


def _subscripted(name: str, types: Notation) -> _Function | None:
    if not (match := _SUBSCRIPTED.fullmatch(name)):
        return None
    with suppress(ReadError):
        sides = [_terms(parse(f"({side})", types)) for side in re.split(r"\||\\mid", match[2], maxsplit=1)]
        names = node("tuple", *(term for side in sides for term in side)).free
        if any(types.get(each, REAL).random or (each in _USUALLY_RANDOM and each not in types) for each in names):
            return _Function(_ROLES[match[1]], *sides)
    return None


def subjects(name: str, types: Notation) -> frozenset[str]:
    """The random symbols that a name such as f_{Y|X} is about."""
    function = _subscripted(name, types)
    names = node("tuple", *function.of, *function.given).free if function else frozenset()
    return frozenset(each for each in names if types.get(each, REAL).random or each[0].isupper())


def _stated(hypothesis: Node) -> tuple[str, _Function] | None:
    if hypothesis.op == "property" and hypothesis.text in _STATED and hypothesis.args[0].args[0].op == "sym":
        return hypothesis.args[0].args[0].text, _Function(_STATED[hypothesis.text], _terms(hypothesis.args[1]))
    if hypothesis.op == "property" and (role := _HELD.get(hypothesis.text)) and hypothesis.args[1].op == "sym":
        return hypothesis.args[1].text, _Function(role, _terms(hypothesis.args[0].args[0]))
    if hypothesis.op == "sim" and hypothesis.args[1].op == "sym" and hypothesis.args[0].op in ("sym", "tuple", "index"):
        return hypothesis.args[1].text, _Function("", _terms(hypothesis.args[0]))
    return None


def _marked(hypothesis: Node, types: Notation) -> list[Node]:
    """A law with no name for each component of a run is one for the first, which the others share."""
    relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
    member = relation.args[0] if relation.op == "sim" and relation.args[1].op == "sym" else relation
    shape = types.get(member.args[0].text, REAL).shape if member.op == "index" and member is not relation else ()
    if not shape or member.args[1].op != "sym":
        return [hypothesis]
    run, first = node("slice", member.args[0], num(1), shape[0]), node("index", member.args[0], num(1))
    alike = _property("iid" if relation.text else "identically distributed", run)
    return [alike, relation.with_args((first, relation.args[1]))]


def _property(words: str, *terms: Node) -> Node:
    return node("property", node("tuple", *terms), text=words)


def _densities(trees: Sequence[Node], name: str) -> list[Node]:
    return [part for tree in trees for part in tree.walk() if part.op == "density" and part.args[0] == sym(name)]


def _linked(trees: Sequence[Node], types: Notation, taken: Collection[str]) -> tuple[str, dict[str, Node]]:
    """The letter whose arguments are values of the random symbols, as p in H(X) = -sum p(x) log p(x), and those."""
    free = node("tuple", *trees).free
    variables = {lowered(name): sym(name) for name in sorted(free, reverse=True) if types.get(name, REAL).random}
    letters = [name for name in sorted(free) if name not in taken and _densities(trees, name)]
    for letter in (each for each in ("p", "f", "P", *letters[: len(letters) == 1]) if each in letters):
        if any(axis(arg)[0] in variables for use in _densities(trees, letter) for arg in use.args[1].args):
            return letter, variables
    return "", {}


def _by_arguments(use: Node, variables: dict[str, Node], running: frozenset[str]) -> Node:
    """A condition that is the value of no variable is a parameter of the law, and stays fixed."""
    of, conditions = ([(*axis(arg), arg) for arg in part.args] for part in use.args[1:3])
    parameters = [value for name, value, _ in conditions if name not in variables] + list(use.args[3].args)
    if any(name not in variables for name, _, _ in of) or any(each.free & running for each in parameters):
        raise ReadError("only some arguments of this density belong to a random variable", use.span or (0, 0))

    def variable(name: str, argument: Node) -> Node:
        return node("index", variables[name], *argument.args[1:]) if argument.op == "index" else variables[name]

    kept = [[each for each in part if each[0] in variables] for part in (of, conditions)]
    function = _Function("", *(tuple(variable(name, arg) for name, _, arg in part) for part in kept))
    return function.at([value for part in kept for _, value, _ in part], use.span)


def _integrated(tree: Node, types: Notation) -> Node:
    r"""`\int\min(p,q)` with its variable written."""
    body = tree.args[1]
    if not any(types.get(name, REAL).kind == "density" for name in body.free) or any(
        part.op in ("apply", "density") for part in body.walk()
    ):
        return tree
    x = sym(next(letter for letter in "xyzuvw" if letter not in tree.free))
    functions = [name for name in body.free if types.get(name, REAL).kind in ("density", "function")]
    applied = substitute(body, {name: node("apply", sym(name), x) for name in functions})
    return Node("integral", (node("tuple", x), applied, *tree.args[2:]), span=tree.span)


def _unit(trees: Sequence[Node]) -> str:
    """For an entropy: "bits" beside a binary logarithm, and "either" where its base matters but is not shown."""
    parts = [part for tree in trees for part in tree.walk()]
    binary = node("log", num(2))
    if any(part.op == "div" and part.args[1] == binary and part.args[0].op == "log" for part in parts):
        return "bits"
    if any(part.op in ("log", "exp") for part in parts):
        return ""

    def summands(tree: Node) -> Iterator[Node]:
        yield from (each for arg in tree.args for each in summands(arg)) if tree.op in ("add", "neg") else [tree]

    def informative(tree: Node) -> bool:
        return any(part.op in _INFORMATION for part in tree.walk())

    relations = [part for part in parts if part.op in (*ORDERS, "eq") and informative(part)]
    terms = [each for relation in relations for side in relation.args for each in summands(side)]
    return "" if all(informative(each) or each == num(0) or each.text == "inf" for each in terms) else "either"


def _with_functions(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    trees = [trees[0], *(link for tree in trees[1:] for link in _marked(tree, types))]
    free = node("tuple", *trees).free
    functions = {name: found for name in free if (found := _subscripted(name, types))}
    random = {each: replace(types.get(each, REAL), random=True) for name in functions for each in subjects(name, types)}
    conclusion, hypotheses = trees[0], []
    for hypothesis in trees[1:]:
        if not (stated := _stated(hypothesis)):
            hypotheses.append(hypothesis)
        elif (earlier := functions.setdefault(*stated)).of != stated[1].of:
            hypotheses.append(_property("identically distributed", *earlier.of, *stated[1].of))
        elif stated[1].role in ("density", "mass"):
            hypotheses.append(_property({"density": "continuous", "mass": "discrete"}[stated[1].role], *stated[1].of))
    letter, variables = _linked([conclusion, *hypotheses], {**types, **random}, functions)
    parts = [part for tree in trees for part in tree.walk()]
    running = frozenset().union(*(part.args[1].free if part.op == "derivative" else part.bound for part in parts))
    unit = _unit(trees) if any(part.op in _INFORMATION for part in parts) else ""

    def rule(part: Node) -> Node:
        head = part.args[0] if part.args else part
        if part.op in _INFORMATION and (unit == "bits" or part.op != "kl"):
            return replace(part, text=unit)
        if part.op == "apply" and head == sym(r"\int"):
            return _integrated(part, types)
        if part.op == "density" and head == sym(letter):
            return _by_arguments(part, variables, running)
        if part.op in ("apply", "density") and head.op == "sym" and head.text in functions:
            points = part.args[1:] if part.op == "apply" else (*part.args[1].args, *part.args[2].args)
            function = functions[head.text]
            return function.at(points[: len(function.of) + len(function.given)], part.span)
        if part.op == "apply" and head.op == "inverse" and (found := functions.get(head.args[0].text)):
            return (
                Node("quantile", (*found.of, *part.args[1:]), span=part.span) if found.role == "distribution" else part
            )
        if part.op == "property" and (found := functions.get(head.args[0].text)) and head.args[0].op == "sym":
            if part.text in _OF_A_FULL_LAW and found.role == "distribution":
                return _property("continuous" if part.text == "continuous" else "of positive density", *found.of)
            return _property("continuous", *found.of) if part.text in ("density", "positive") else part
        return part

    wholes = {name: function.whole() for name, function in functions.items()}
    once = [rewrite(tree, rule) for tree in (conclusion, *hypotheses)]
    return [substitute(rewrite(tree, rule) if functions else tree, wholes) for tree in once], random


def _density_letters(trees: Sequence[Node], types: Notation) -> set[str]:
    """Those with a bar, under a divergence or with several numbers of arguments; and a p, or else an f, of which
    nothing is said and that is summed or integrated over the values of a random symbol."""
    parts = [part for tree in trees for part in tree.walk()]
    calls = [part for part in parts if part.op == "apply" and part.args[0].op == "sym"]
    laws = [arg for part in parts if part.op in ("kl", "tv", "hellinger") for arg in part.args]
    laws += [arg for part in parts if part.op == "under" for arg in part.args[1:]]
    found = {part.args[0].text for part in parts if part.op == "density" or (part in calls and part in laws)}
    found |= {name for name in "pqf" if len({len(part.args) for part in calls if part.args[0].text == name}) > 1}
    values = {lowered(name) for name in trees[0].free if types.get(name, REAL).random}
    running = {name for part in parts if part.op in ("sum", "integral") for name in part.bound}
    for name in (name for name in "pf" if name in trees[0].free and all(name not in tree.free for tree in trees[1:])):
        arguments = {arg.text for part in calls if part.args[0].text == name for arg in part.args[1:]}
        if arguments & running and arguments <= values:
            return found | {name}
    return found - {""}


def _with_densities(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    """A letter that is a density once is one throughout, and a law that is given a name is that."""
    parts = [part for tree in trees for part in tree.walk()]
    letters = _density_letters(trees, types)
    named = {
        tree: tree.args for tree in trees[1:] if tree.op == "eq" and [arg.op for arg in tree.args] == ["sym", "law"]
    }
    ranges = [part.args[2] for part in parts if part.op == "integral" and len(part.args) == 3]
    ranges += [
        link.args[1] for part in parts if part.op == "sum" for link in conjuncts(part.args[1]) if link.op == "in"
    ]

    def rule(part: Node) -> Node:
        if part.op == "apply" and part.args[0].text in letters and part.args[0].op == "sym":
            empty = node("tuple")
            return Node("density", (part.args[0], node("tuple", *part.args[1:]), empty, empty), span=part.span)
        if part.op == "under" and [arg.op for arg in part.args] == ["expect", "density"]:
            weighted = node("mul", part.args[0].args[0], part.args[1])
            plain = all(arg.op == "sym" for arg in part.args[1].args[1].args) and weighted.args[0].op != "given"
            return Node("integral", (part.args[1].args[1], weighted), span=part.span) if plain else part
        return part

    laws = {symbol.text: law for symbol, law in named.values()}
    found = dict.fromkeys(letters, DENSITY) | {
        each.text: SET for each in ranges if each.op == "sym" and each.text not in types
    }
    return [substitute(rewrite(tree, rule), laws) for tree in trees if tree not in named], found


def attached(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    """A conclusion and its hypotheses in terms of their random symbols, and the types that this shows."""
    result, found = list(trees), dict[str, Type]()
    for stage in (with_events, with_algebras, _with_densities, _with_functions):
        result, more = stage(result, {**types, **found})
        found |= more
    return result, found
