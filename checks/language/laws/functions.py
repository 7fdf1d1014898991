"""Densities, distribution functions and the like that belong to a random variable, written in terms of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from checks.errors import ReadError
from checks.language.laws.arguments import axis, exposed, lowered
from checks.language.laws.imaginary import UNIT
from checks.language.notation import REAL, Notation, Type
from checks.language.parser import parse
from checks.language.tree import ORDERS, Node, conjunction, node, num, rewrite, substitute, sym

_SUBSCRIPTED = re.compile(r"([fpPFMG]|\\phi)_\{?(.+?)\}?")
_ROLES = {"f": "density", "p": "", "P": "", "F": "distribution", "M": "moments", "G": "generating"}
_ROLES[r"\phi"] = "characteristic"
_STATED = {"density of": "density", "mass function of": "mass", "distribution function of": "distribution"}
_HELD = {f"with {words.removesuffix(' of')}": role for words, role in _STATED.items()}
_STATED |= {"moment generating function of": "moments", "generating function of": "generating"}
_STATED |= {"characteristic function of": "characteristic"}
_USUALLY_RANDOM = frozenset("XYZUVW")
# What is said of a density or a distribution function that a positive density on the whole line has.
_OF_A_FULL_LAW = frozenset({"continuous", "increasing", "strictly increasing", "differentiable", "invertible"})
_CALLS = ("apply", "density")


@dataclass(frozen=True)
class _Function:
    """The `role` that a symbol has for the terms `of`, given the terms `given`."""

    role: str
    of: tuple[Node, ...]
    given: tuple[Node, ...] = ()

    def at(self, points: Sequence[Node], span: tuple[int, int] | None) -> Node:
        if len(points) > len(self.of) + len(self.given) and self.of[0].op == "mul" and not self.of[1:]:
            return replace(self, of=self.of[0].args).at(points, span)
        if len(points) != len(self.of) + len(self.given):
            raise ReadError("this function needs one argument for each of its variables", span or (0, 0))
        pairs = list(zip((*self.of, *self.given), points, strict=True))
        own, conditions = pairs[: len(self.of)], [node("eq", *pair) for pair in pairs[len(self.of) :]]
        match self.role:
            case "distribution":
                op, body = "prob", conjunction(node("le", *pair) for pair in own)
            case "moments" | "characteristic":
                rate = node("add", *(node("mul", node("transpose", t), x) for x, t in own))
                op, body = "expect", node("exp", rate if self.role == "moments" else node("mul", UNIT, rate))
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
            joint = match[1] == "P" and sides[0][0].op == "mul"
            return _Function(_ROLES[match[1]], sides[0][0].args if joint else sides[0], *sides[1:])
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
        role = "distribution" if hypothesis.args[1].text[0] in "FG" else ""
        return hypothesis.args[1].text, _Function(role, _terms(hypothesis.args[0]))
    return None


def _marked(hypothesis: Node, types: Notation) -> list[Node]:
    """A law with no name for each component of a run is one for the first, which the others share."""
    relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
    member = relation.args[0] if relation.op == "sim" and relation.args[1].op == "sym" else relation
    worded = relation.op == "property" and relation.text in _HELD
    member = relation.args[0].args[0] if worded else member
    shape = types.get(member.args[0].text, REAL).shape if member.op == "index" and member is not relation else ()
    if not shape or member.args[1].op != "sym":
        return [hypothesis]
    run, first = node("slice", member.args[0], num(1), shape[0]), node("index", member.args[0], num(1))
    alike = _property("iid" if relation.text and not worded else "identically distributed", run)
    return [alike, relation.with_args((node("tuple", first) if worded else first, relation.args[1]))]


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


def _by_arguments(
    use: Node, variables: dict[str, Node], running: frozenset[str], point: Callable[[Node], Node]
) -> Node:
    """A condition that is the value of no variable is a parameter of the law, and stays fixed."""
    of, conditions = ([(*axis(arg), arg) for arg in part.args] for part in use.args[1:3])
    parameters = [value for name, value, _ in conditions if name not in variables] + list(use.args[3].args)
    if any(name not in variables for name, _, _ in of) or any(each.free & running for each in parameters):
        raise ReadError("only some arguments of this density belong to a random variable", use.span or (0, 0))

    def variable(name: str, argument: Node) -> Node:
        return node("index", variables[name], *argument.args[1:]) if argument.op == "index" else variables[name]

    kept = [[each for each in part if each[0] in variables] for part in (of, conditions)]
    function = _Function("", *(tuple(variable(name, arg) for name, _, arg in part) for part in kept))
    return function.at([point(value) for part in kept for _, value, _ in part], use.span)


def _formula(hypotheses: list[Node], name: str, conclusion: Node) -> Node | None:
    """Take out the equation that writes a density out, and with it any range of its variable."""
    for equation in (each for each in hypotheses if each.op == "eq" and each.args[0].op in ("apply", "density")):
        (head, *arguments), body = equation.args[0].args, equation.args[1]
        points = arguments[0].args if equation.args[0].op == "density" else arguments
        if head == sym(name) and [x.op for x in points] == ["sym"] and not any(p.op in _CALLS for p in body.walk()):
            x = points[0].text
            ranges = [each for each in hypotheses if each.op in ORDERS and x in each.free - conclusion.free]
            hypotheses[:] = [each for each in hypotheses if each is not equation and each not in ranges]
            inside = node("mul", node("indicator", conjunction(ranges)), body) if ranges else body
            return node("lambda", node("tuple", *points), inside)
    return None


@dataclass
class _FunctionWriter:
    """`letter` is a density whose arguments are values of the `variables`. The `running` symbols are bound."""

    functions: dict[str, _Function]
    letter: str
    variables: dict[str, Node]
    running: frozenset[str]
    random: frozenset[str]

    def _frozen(self, point: Node) -> Node:
        return node("frozen", point) if exposed(point, self.random) else point

    def rule(self, part: Node) -> Node:
        head = part.args[0] if part.args else part
        if part.op == "density" and head == sym(self.letter):
            return _by_arguments(part, self.variables, self.running, self._frozen)
        if part.op in _CALLS and head.op == "sym" and (function := self.functions.get(head.text)):
            points = part.args[1:] if part.op == "apply" else (*part.args[1].args, *part.args[2].args)
            return function.at([*map(self._frozen, points[: len(function.of) + len(function.given)])], part.span)
        inner = self.functions.get(head.args[0].text) if head.args and head.args[0].op == "sym" else None
        if inner and part.op == "apply" and head.op == "inverse" and inner.role == "distribution":
            return Node("quantile", (*inner.of, self._frozen(part.args[1])), span=part.span)
        if inner and part.op == "property" and inner.role == "distribution" and part.text in _OF_A_FULL_LAW:
            return _property("continuous" if part.text == "continuous" else "of positive density", *inner.of)
        if inner and part.op == "property" and part.text in ("density", "positive"):
            return _property("continuous", *inner.of)
        return part


def _defined(trees: Sequence[Node], types: Notation) -> list[Node]:
    """With the definitions written in of symbols that have only now turned out to be random."""
    for tree in trees[1:]:
        name, value = (tree.args[0].text, tree.args[1]) if tree.op == "eq" and tree.args[0].op == "sym" else ("", tree)
        random = frozenset(each for each in value.free if types.get(each, REAL).random)
        if (
            name
            and name not in value.free
            and exposed(value, random)
            and not any(t.op == "sim" and name in t.args[0].free for t in trees)
        ):
            return _defined([substitute(each, {name: value}) for each in trees if each is not tree], types)
    return list(trees)


def with_functions(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    conclusion, *stated = trees[0], *(link for tree in trees[1:] for link in _marked(tree, types))
    free = node("tuple", *trees).free
    functions = {name: own for name in free if (own := _subscripted(name, types))}
    if UNIT.text not in free and all(tree.text != "characteristic function of" for tree in trees):
        # Some authors write this letter for a density, or for the moment generating function.
        functions = {name: own for name, own in functions.items() if own.role != "characteristic"}
    random = {each: replace(types.get(each, REAL), random=True) for name in functions for each in subjects(name, types)}
    hypotheses, types = [], {**types, **random}
    for hypothesis in stated:
        if not (found := _stated(hypothesis)):
            hypotheses.append(hypothesis)
        elif (earlier := functions.setdefault(*found)).of != found[1].of:
            hypotheses.append(_property("identically distributed", *earlier.of, *found[1].of))
        elif found[1].role in ("density", "mass"):
            hypotheses.append(_property({"density": "continuous", "mass": "discrete"}[found[1].role], *found[1].of))
    for name, function in list(functions.items()):
        lawless = not any(each.op == "sim" and each.args[0] in function.of for each in hypotheses)
        plain = function.role == "density" and [x.op for x in function.of] == ["sym"] and not function.given
        if plain and lawless and (formula := _formula(hypotheses, name, conclusion)):
            hypotheses.append(node("property", node("tuple", *function.of), formula, text="with density"))
    letter, variables = _linked([conclusion, *hypotheses], types, functions)
    if not (functions or letter):
        return [conclusion, *hypotheses], random
    parts = [part for tree in trees for part in tree.walk()]
    running = frozenset().union(*(part.args[1].free if part.op == "derivative" else part.bound for part in parts))
    writer = _FunctionWriter(
        functions, letter, variables, running, frozenset(n for n in free if types.get(n, REAL).random)
    )
    wholes = {name: function.whole() for name, function in functions.items()}
    written = [substitute(rewrite(tree, writer.rule), wholes) for tree in (conclusion, *hypotheses)]
    return _defined(written, types), random
