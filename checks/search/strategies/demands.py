"""What a statement asks of an arbitrary function: by its hypotheses, and by what it does with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from flint import fmpq

from checks.language.names import is_word
from checks.language.notation import REAL, Type
from checks.language.sequences import terms
from checks.language.statement import Statement
from checks.language.tree import Node, conjuncts, node, num, rewrite, sym
from checks.language.typecheck import known_type, member_type
from checks.search.strategies.moments import equations_on
from checks.values.mappings.curves import SIZES

# As smooth as a polynomial, and smoother than any spline.
ANALYTIC = 6
# What stands in for a bound that is said to exist but is not named: mostly, and where its size may matter.
MODEST, LARGE = 10, 10**6
_ZERO = num(0)
# These belong to a random variable.
_OF_A_LAW = re.compile(r"[fFpMG]_(\{?[A-Z].*)")
_SMOOTHNESS = {"continuous": 0, "differentiable": 1, "twice differentiable": 2, "infinitely differentiable": ANALYTIC}
_SMOOTHNESS |= {"smooth": 1, "lipschitz": 0, "nonexpansive": 0, "invertible": 0, "lipschitz hessian": 2}
_DERIVATIVES = {"gradient": 1, "jacobian": 1, "hessian": 2}
# The derivative that a property bounds, the side (0 for below), and whether strictly. A parameter moves the bound.
_SIGNS = {
    "positive": (0, 0, True),
    "nonnegative": (0, 0, False),
    "bounded below": (0, 0, False),
    "bounded above": (0, 1, False),
    **dict.fromkeys(("increasing", "strictly increasing", "invertible"), (1, 0, True)),
    **dict.fromkeys(("nondecreasing", "monotone"), (1, 0, False)),
    **dict.fromkeys(("decreasing", "strictly decreasing"), (1, 1, True)),
    "nonincreasing": (1, 1, False),
    **dict.fromkeys(("convex", "curved at least"), (2, 0, False)),
    **dict.fromkeys(("concave", "curved at most"), (2, 1, False)),
    **dict.fromkeys(("strictly convex", "strongly convex"), (2, 0, True)),
    **dict.fromkeys(("strictly concave", "strongly concave"), (2, 1, True)),
}
_DEGREES = {"linear": 1, "affine": 1, "quadratic": 2}
_KNOWN = {*_SMOOTHNESS, *_SIGNS, *SIZES, *_DEGREES, "even", "odd"}


@dataclass
class Limits:
    """Bounds on a function or on one of its derivatives, below and above. A `size` bounds its norm."""

    ends: tuple[list[Node], list[Node]] = field(default_factory=lambda: ([], []))
    strict: list[bool] = field(default_factory=lambda: [False, False])
    sizes: list[Node] = field(default_factory=list)

    def limited(self, side: int) -> bool:
        return bool(self.ends[side] or self.sizes)

    def __bool__(self) -> bool:
        return self.limited(0) or self.limited(1)


@dataclass
class Demands:
    """`limits` are for the value and three derivatives. `smoothness` is -1 if it may jump.

    `optimum` is 1 if it has to have a minimum, and -1 for a maximum. `anchors` are its values or slopes at points,
    and `equations` give its integrals.
    """

    name: str
    arguments: list[Type]
    value: Type
    unnamed: int = MODEST
    qualities: set[str] = field(default_factory=set)
    limits: tuple[Limits, ...] = field(default_factory=lambda: tuple(Limits() for _ in range(4)))
    smoothness: int = -1
    optimum: int = 0
    listed: tuple[Node, ...] = ()
    anchors: list[tuple[int, tuple[Node, ...], Node]] = field(default_factory=list)
    equations: list[Node] = field(default_factory=list)
    decays: bool = False
    granted: list[Node] = field(default_factory=list)

    @property
    def degree(self) -> int | None:
        return min((_DEGREES[quality] for quality in self.qualities & _DEGREES.keys()), default=None)

    def trees(self) -> Iterator[Node]:
        """All that has to be evaluated before the function is made."""
        yield from (side for kind in (*self.arguments, self.value) for side in kind.shape)
        yield from (tree for each in self.limits for tree in (*each.ends[0], *each.ends[1], *each.sizes))
        yield from (tree for _, point, value in self.anchors for tree in (*point, value))
        yield from self.listed
        yield from (sym(name) for each in self.equations for name in each.free - {self.name})

    def add(self, quality: str, bound: Node | None = None) -> None:
        self.qualities.add(quality)
        self.smoothness = max(self.smoothness, _SMOOTHNESS.get(quality, -1))
        if quality in SIZES:
            self.limits[SIZES[quality]].sizes.append(bound or num(1 if quality == "nonexpansive" else self.unnamed))
        elif quality in _SIGNS:
            order, side, strict = _SIGNS[quality]
            end = node("neg", bound) if bound and quality == "strongly concave" else bound
            self.limits[order].ends[side].append(end or num((2 * side - 1) * self.unnamed * ("bounded" in quality)))
            self.limits[order].strict[side] |= strict and not bound

    def _maps(self, hypothesis: Node) -> None:
        codomain = hypothesis.args[2]
        if codomain.op == "interval":
            for side, end in enumerate(codomain.args):
                if all(part.text != "inf" for part in end.walk()):
                    self.limits[0].ends[side].append(end)
                    self.limits[0].strict[side] |= codomain.text[side] in "()"
        elif codomain.op == "set":
            self.listed = codomain.args
        elif codomain.op == "sym":
            self.granted.append(hypothesis)

    def learn(self, hypothesis: Node) -> None:
        own = sym(self.name)
        if hypothesis.op == "property" and hypothesis.args[0].args == (own,):
            self.add(hypothesis.text, *hypothesis.args[1:2])
        elif hypothesis.op == "property" and hypothesis.args[1:] == (own,):
            self.optimum = 1 if hypothesis.text == "minimiser of" else -1
            if (point := hypothesis.args[0].args[0]).op != "sym":
                self.anchors.append((1, (point,), _ZERO))
        elif hypothesis.op == "maps" and hypothesis.args[0] == own:
            self._maps(hypothesis)
        elif hypothesis.op == "eq" and (call := hypothesis.args[0]).op == "apply" and _is_given(hypothesis):
            order = 0 if call.args[0] == own else _order(call.args[0]) if call.args[0].args[:1] == (own,) else None
            if order in (0, 1) and all(self.name not in part.free for part in (*call.args[1:], hypothesis.args[1])):
                self.anchors.append((order, call.args[1:], hypothesis.args[1]))

    def observe(self, tree: Node, order: int = 0) -> None:
        """What is done with it has to make sense. `order` counts the derivatives around the tree."""
        if self.name not in tree.free:
            return
        order += _order(tree)
        self.smoothness = max(self.smoothness, order or -1)
        if tree.op in ("inverse", "subdifferential"):
            self.add("invertible" if tree.op == "inverse" else "convex")
        elif tree.op in ("inf", "argmin", "sup", "argmax") and not self.optimum:
            body, conditions = tree.args[2], conjuncts(tree.args[1])
            everywhere = all(each.op == "in" and each.args[1].op in ("space", "domain") for each in conditions)
            if everywhere and body.op == "apply" and body.args == (sym(self.name), *tree.args[0].args):
                self.optimum = 1 if tree.op in ("inf", "argmin") else -1
        elif tree.op == "integral" or (tree.op == "apply" and tree.args[0].text == r"\int"):
            endless = len(tree.args) < 4 or any(part.text == "inf" for end in tree.args[2:] for part in end.walk())
            self.decays |= endless and all(part.op not in ("exp", "pdf", "density") for part in tree.walk())
        for arg in tree.args:
            self.observe(arg, order)


def _is_given(equation: Node) -> bool:
    """Whether the value is there before the function. A lone symbol is defined by it instead, but for a fixed point."""
    return equation.args[1].op != "sym" or equation.args[1] in equation.args[0].args[1:]


def _order(tree: Node) -> int:
    if tree.op in ("prime", "derivative"):
        count = tree.args[-1]
        return int(fmpq(count.text).floor()) if count.op == "num" and count.text.isdecimal() else ANALYTIC
    return _DERIVATIVES.get(tree.op, 0)


def _arguments(name: str, statement: Statement) -> list[Type]:
    """From the first call, or else from its domain or from a point that it is least at."""
    parts = [part for tree in (statement.conclusion, *statement.hypotheses) for part in tree.walk()]
    calls = [part.args[1:] for part in parts if part.op == "apply" and _callee(part.args[0]) == name]
    calls += [part.args[0].args for part in parts if part.op == "property" and part.args[1:] == (sym(name),)]
    domains = [[member_type(part.args[1]) or REAL] for part in parts if part.op == "maps" and part.args[0].text == name]
    spaces = (part for part in parts if part.op == "in" and part.args[1].op == "space")
    types = {part.args[0].text: member_type(part.args[1]) or REAL for part in spaces} | dict(statement.notation)
    found = [[known_type(each, types) or REAL for each in call] for call in calls]
    return (*found, *domains, [REAL])[0]


def _callee(tree: Node) -> str:
    return _callee(tree.args[0]) if tree.op in (*_DERIVATIVES, "prime", "subdifferential", "inverse") else tree.text


def as_one(statement: Statement) -> tuple[Statement, dict[str, list[Node]]]:
    """With each list of functions taken for one function, and for each list the hypotheses on all its members."""
    kinds = {name: statement.notation.get(name, REAL) for name in statement.free}
    lists = {
        name: kind.item
        for name, kind in kinds.items()
        if kind.kind == "family" and kind.item and kind.item.kind == "function"
    }

    def single(tree: Node) -> Node:
        if tree.op == "forall" and tree.args[2].op == "property" and tree.args[2].free.isdisjoint(tree.bound):
            return tree.args[2]
        return tree.args[0] if tree.op == "apply" and tree.args[0].text in lists and tree in indices else tree

    trees = (statement.conclusion, *statement.hypotheses)
    indices = {term for tree in trees for term in terms(tree, statement.notation)}
    conclusion, *hypotheses = (rewrite(tree, single) for tree in trees) if lists else trees
    pairs = list(zip(statement.hypotheses, hypotheses, strict=True))
    shared = {name: [old for old, new in pairs if new.op == "property" and name in new.args[0].free] for name in lists}
    return Statement(conclusion, tuple(hypotheses), {**statement.notation, **lists}, statement.constants), shared


def demands_of(statement: Statement, unnamed: int = MODEST) -> Iterator[Demands]:
    """For each function that nothing defines, and of which nothing is said that another module has to meet."""
    links = [link for hypothesis in statement.hypotheses for link in conjuncts(hypothesis)]
    said = [(link.text, {each.text for each in link.args[0].args}) for link in links if link.op == "property"]
    densities = any(statement.notation.get(name, REAL).kind == "density" for name in statement.free)
    for name in sorted(statement.free):
        kind = statement.notation.get(name, REAL)
        if (
            kind.kind != "function"
            or kind.random
            or is_word(name)
            or r"\|" in name
            or r"\langle" in name
            or _OF_A_LAW.fullmatch(name)
        ):
            continue
        if all(quality in _KNOWN for quality, subjects in said if name in subjects):
            demands = Demands(name, _arguments(name, statement), kind.item or REAL, unnamed)
            for link in links:
                demands.learn(link)
            for tree in (statement.conclusion, *links):
                demands.observe(tree)
            demands.decays &= not densities
            demands.equations += equations_on(name, links)
            yield demands
