"""Statements on which the instances of an automatic model say little, however many of them pass."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from checks.language.closing.domains import domains
from checks.language.hypotheses import components, plain
from checks.language.notation import REAL
from checks.language.printer import latex
from checks.language.sequences import endless_terms
from checks.language.statement import Statement
from checks.language.tree import ORDERS, Node, conjuncts, node, num, substitute, sym
from checks.language.usage.letters import is_term
from checks.search.trial import GRANTED, SEARCH_BITS, Trial
from checks.values.evaluate import Environment, judge
from checks.values.judgement import Judgement
from checks.values.numbers import Undefined, Unknown, ball, is_plain, is_whole, precision
from checks.values.probability.tail_bounds import tail_bound
from checks.values.work import allowance

INFINITY = Node("const", text="inf")
# A function of which one of these is said does not just creep towards its bound.
_TAME = frozenset(
    {"strongly convex", "strongly concave", "linear", "affine", "quadratic", "minimiser of", "maximiser of"}
)
# A function of which one of these is said is bounded on a closed, bounded interval.
_BOUNDING = frozenset({"bounded", "continuous", "lipschitz", "differentiable", "twice differentiable", "smooth"})
# Whole numbers below this are drawn densely, or swept.
_SMALL = 100


def _claims(tree: Node, asserted: bool = True) -> Iterator[tuple[Node, bool]]:
    """The relations and quantifiers of a proposition, each with whether it is asserted or denied."""
    if tree.op in ("and", "or", "not", "implies"):
        for k, arg in enumerate(tree.args):
            yield from _claims(arg, asserted != (tree.op == "not" or (tree.op == "implies" and k == 0)))
        return
    yield tree, asserted
    if tree.op in ("forall", "exists"):
        yield from _claims(tree.args[2], asserted)


def _ascending(relation: Node, asserted: bool) -> tuple[Node, Node, bool]:
    """The smaller side of an order, the larger, and whether it is strict."""
    small, large = relation.args[:: 1 if (relation.op[0] == "l") == asserted else -1]
    return small, large, (relation.op[1] == "t") == asserted


def _runs_far(binder: Node, name: str) -> bool:
    """Whether the conditions leave the bound symbol room to go to infinity."""
    ends = set()
    for condition in conjuncts(binder.args[1]):
        if condition.op == "in" and condition.args[0] == sym(name):
            if condition.args[1].op not in ("domain", "space") and INFINITY not in condition.args[1].walk():
                return False
        elif condition.op in ORDERS and INFINITY not in condition.walk():
            small, large, _ = _ascending(condition, True)
            ends |= {"upper"} if name in small.free else set()
            ends |= {"lower"} if large == sym(name) or (name in small.free and small.op in ("abs", "norm")) else set()
    return len(ends) < 2


def _followed(binder: Node) -> set[str]:
    """The symbols in the functions that the binder takes to infinity."""
    far = {name for name in binder.bound if binder.op == "limit" or _runs_far(binder, name)}
    calls = (part for part in binder.walk() if part.op == "apply" and any(arg.free & far for arg in part.args[1:]))
    slopes = (part for part in binder.walk() if part.op == "derivative" and part.args[1].text in far)
    return {name for each in (*calls, *slopes) for name in each.args[0].free}


def _tame(statement: Statement) -> set[str]:
    """The functions whose hypotheses settle how they end: by growth, by a point that is best, or as contractions."""
    said = [link for each in statement.hypotheses for link in conjuncts(each)]
    orders = [_ascending(each, True) for each in said if each.op in ORDERS]
    found = set[str]()
    for each in (each for each in said if each.op == "property"):
        factors = each.args[1:] if each.text == "lipschitz" else ()
        contracts = any(
            (q, num(1), True) in orders or (not q.free and _holds(node("lt", q, num(1)), {})) for q in factors
        )
        if each.text in _TAME or contracts:
            found |= each.free
    return found


def depends_on_tail(link: Node, statement: Statement) -> str:
    """An arbitrary function of which the link speaks far out, if there is one.

    Its instances are polynomials there, so none oscillates for ever or creeps towards a bound. They flatter a limit at
    infinity, a point that is said to exist somewhere, and a strict bound on a supremum.
    """
    reached = list[Node]()
    for claim, asserted in _claims(link):
        if claim.op == ("exists" if asserted else "forall"):
            reached += [claim, *(part for part in claim.walk() if part.op in ("sup", "inf"))]
        elif claim.op in ORDERS and (sides := _ascending(claim, asserted))[2]:
            reached += [part for side in sides[:2] for part in side.walk() if part.op in ("sup", "inf")]
    limits = (part for part in link.walk() if part.op == "limit" and INFINITY in part.args[2].walk())
    names = set().union(*map(_followed, reached)) - _tame(statement) if reached else set()
    names = names.union(*map(_followed, limits)) & statement.free
    return next((name for name in sorted(names) if statement.notation.get(name, REAL).kind == "function"), "")


def depends_on_edge(link: Node, statement: Statement) -> str:
    """A function whose interval lacks an end, if the link says that something is finite or exists.

    It may be unbounded there, and no instance is.
    """
    asks = any(INFINITY in claim.args or claim.op == "exists" for claim, _ in _claims(link))
    asks = asks or bool(statement.constants) or any(part.op == "limit" for part in link.walk())
    for name, region in domains([*statement.hypotheses, *statement.restrictions]) if asks else ():
        ends = zip(region.text, region.args, strict=True) if region.op == "interval" else ()
        if name in link.free and any(bracket in "()" and INFINITY not in end.walk() for bracket, end in ends):
            return name
    return ""


def depends_on_poles(link: Node, statement: Statement) -> str:
    """A function on a given set that nothing keeps bounded, if the link says that something is finite."""
    said = [part for each in statement.hypotheses for part in conjuncts(each)]
    kept = (each.args[0].free for each in said if each.op == "property" and each.text in _BOUNDING)
    functions = {name for name, _ in domains([*statement.hypotheses, *statement.restrictions])}.difference(*kept)
    finite = (claim for claim, _ in _claims(link) if INFINITY in claim.args)
    return min(functions & node("tuple", *finite).free, default="")


def depends_on_convergence(link: Node, statement: Statement) -> str:
    """A sequence from a series, if the link says that something is finite or takes a limit of it.

    Its instances fall like powers or faster, so none is near the border of convergence.
    """
    trees = (statement.conclusion, *statement.hypotheses)
    summed = {term.args[0].text for tree in trees for term in endless_terms(tree, statement.notation)}
    far = [claim for claim, _ in _claims(link) if INFINITY in claim.args]
    far += [part for part in link.walk() if part.op in ("limit", "converges")]
    return min(summed & node("tuple", *far).free, default="").removesuffix(r"_\cdot")


def moduli(statement: Statement) -> list[Node]:
    """The hypotheses that bound a function at all pairs of points by a fractional power of their distance.

    Splines that happen to meet one are far smoother than it allows.
    """

    def is_rough(part: Node) -> bool:
        fractional = part.op == "sqrt" or (part.op == "pow" and not part.args[1].text.isdecimal())
        return fractional and part.args[0].op in ("abs", "norm")

    functions = {name for name in statement.free if statement.notation.get(name, REAL).kind == "function"}
    pairs = (each for each in statement.hypotheses if each.op == "forall" and each.bound[1:] and each.free & functions)
    return [each for each in pairs if any(is_rough(part) and part.free >= {*each.bound} for part in each.walk())]


def _lawless_sizes(statement: Statement) -> set[str]:
    """The lengths of the random vectors with no law whose largest entry or norm the conclusion takes."""
    laws = (part.args[0].free for each in statement.hypotheses for part in each.walk() if part.op == "sim")
    taken = (part.free for part in statement.conclusion.walk() if part.op in ("sup", "norm"))
    kinds = (statement.notation.get(name, REAL) for name in frozenset[str]().union(*taken).difference(*laws))
    return {name for kind in kinds if kind.random for side in kind.shape for name in side.free}


def hidden_growth(statement: Statement) -> str:
    """What a constant may have to grow with, though no instance lets that grow far enough to show it."""
    if not statement.constants:
        return ""
    if any(tail_bound(part) for each in statement.hypotheses for part in each.walk()):
        return "the length of the tail"
    sides = (side for claim, _ in _claims(statement.conclusion) if claim.op in ORDERS for side in claim.args)
    shown = (side.free for side in sides if side.free.intersection(statement.constants))
    return min(_lawless_sizes(statement).difference(statement.parameters, *shown), default="")


def takes_high_moment(link: Node, statement: Statement) -> bool:
    """Of a variable that is sub-Gaussian. We show that by its moments, so ours never exceed the normal ones."""
    said = (part for each in statement.hypotheses for part in each.walk() if part.text == "sub-gaussian")
    light = frozenset[str]().union(*(part.args[0].free for part in said))
    powers = (part.args[0] for part in link.walk() if part.op == "expect" and part.args[0].op == "pow")
    return any(each.free & light and each.args[1] not in (num(1), num(2)) for each in powers)


def is_nearly_tight(link: Judgement) -> bool:
    """Whether its sides are within a tenth of each other, and not equal."""
    if len(link.sides) != 2 or not all(map(is_plain, link.sides)):
        return False
    left, right = map(ball, link.sides)
    return bool(left != right and 10 * abs(left - right) < abs(right))


def _holds(relation: Node, env: Environment) -> bool:
    with suppress(Undefined, Unknown), precision(SEARCH_BITS), allowance(2000):
        return judge(relation, env).true
    return False


@dataclass
class Exemption:
    r"""A `hypothesis` on some components or levels only, as `X_i\le1` for `i\ge2`, and its claim of the `others`.

    If that holds on every instance that has others, they were never tried.
    """

    hypothesis: Node
    others: Node
    held: bool = False
    tried: bool = False

    def observe(self, trial: Trial) -> None:
        if self.tried or trial.status != "judged":
            return
        with suppress(Undefined, Unknown), precision(SEARCH_BITS), allowance(20_000):
            found = judge(self.others, trial.env)
            self.tried = found.holds is False
            self.held |= found.holds is True and not found.trivial


def _as_bounds(condition: Node) -> list[Node]:
    r"""With `t=2,\ldots,T` taken apart. A list has no terms before 0."""
    member, region = condition.args if condition.op == "in" else (condition, condition)
    if region.op != "cap" or [each.op for each in region.args] != ["domain", "interval"]:
        return [condition]
    low, high = region.args[1].args
    whole = node("in", member, region.args[0])
    return [whole, node("le", num(0), member), node("le", low, member), node("le", member, high)]


def _is_usual(condition: Node, sizes: Mapping[Node, Node | None]) -> bool:
    """Whether it only says that a subscript is whole, or starts or ends where its vector or its list does."""
    if condition.op not in ORDERS:
        return condition.op == "in" and condition.args[1].op == "domain"
    small, large, strict = _ascending(condition, True)
    if small.op == "num" and large in sizes:
        first = node("add", small, num(int(strict)))
        places = (substitute(place, {large.text: first}) if large.op == "sym" else first for place in sizes)
        return any(not place.free and _holds(node("le", place, num(1)), {}) for place in places)
    return small in sizes and not strict and (large == sizes[small] or (sizes[small] is None and large.op == "sym"))


def _near_zero(tree: Node) -> Node | None:
    """A bound on a generating function, in the gap between zero and its range. Our tables meet it there too."""
    symbols, conditions, body = tree.args
    if not any(part.op == "expect" and part.args[0].op == "exp" for part in body.walk()):
        return None
    for link in (link for each in conditions.args for link in plain(each, {}) if link.op in ORDERS):
        small, large, _ = _ascending(link, True)
        below = tree.bound[0] in large.free
        end, zero = small if below else large, num(0)
        if end != zero and latex(end).startswith("-") != below:
            low, high = (zero, end) if below else (end, zero)
            gap = node("and", node("lt", low, symbols.args[0]), node("lt", symbols.args[0], high))
            return tree.with_args((symbols, gap, body))
    return None


def exemptions(statement: Statement) -> Iterator[Exemption]:
    for tree in (each for each in statement.hypotheses if each.op == "forall" and len(each.bound) == 1):
        symbols, conditions, body = tree.args
        places = [(place, None) for part in body.walk() if is_term(part) for place in part.args[1:]]
        sizes = {k: size for k, size in (*places, *components(body, statement.notation)) if tree.bound[0] in k.free}
        links = [link for each in conditions.args for link in _as_bounds(each)]
        usual = [each for each in links if _is_usual(each, sizes)]
        if symbols.args[0] in sizes and (own := [each for each in links if each not in usual]):
            outside = node("implies", node("not", node("and", *own)), body)
            yield Exemption(tree, tree.with_args((symbols, node("and", *usual), outside)))
        elif not sizes and (others := _near_zero(tree)):
            yield Exemption(tree, others)


@dataclass
class Coincidence:
    """The statement can fail only where `left` meets `right` or comes near it, in whole numbers.

    No slope leads there. If each is at times the larger, far beyond the numbers that are swept, they may well meet.
    The `claim` that says so is `assumed`, or else is part of the conclusion, which counts only under the hypotheses.
    """

    claim: Node
    assumed: bool
    left: Node
    right: Node
    guard: Node | None = None
    seen: set[str] = field(default_factory=set)

    def observe(self, trial: Trial) -> None:
        if not (self.assumed or trial.links):
            return
        values: list[Any] = [trial.env.get(name) for name in self.left.free | self.right.free]
        if self.crosses or self.claim in (GRANTED.of(trial.env) or ()) or not all(map(is_whole, values)):
            return
        if any(abs(value) >= _SMALL for value in values) and (not self.guard or _holds(self.guard, trial.env)):
            self.seen |= {op for op in {"lt", "gt"} - self.seen if _holds(node(op, self.left, self.right), trial.env)}

    @property
    def crosses(self) -> bool:
        return len(self.seen) == 2


def coincidences(statement: Statement) -> list[Coincidence]:
    """Disequations that are asserted, equations that are assumed, and sizes that are kept just away from zero."""
    claims = [(*each, False) for each in _claims(statement.conclusion)]
    claims += [(*each, True) for tree in statement.hypotheses for each in _claims(tree, False)]
    found = []
    for claim, asserted, assumed in claims:
        if claim.op == ("ne" if asserted else "eq"):
            found.append(Coincidence(claim, assumed, claim.args[0], claim.args[1]))
        elif claim.op in ORDERS:
            small, large, strict = _ascending(claim, asserted)
            if large.op == "abs" or (large.op == "pow" and large.args[1] == num(2)):
                away = node("ge" if strict else "gt", small, num(0))
                guard = node("and", away, node("lt", small, num(1))) if small.free else away
                found.append(Coincidence(claim, assumed, large.args[0], num(0), guard))
    whole = {name for name, kind in statement.notation.items() if kind.kind == "integer"} & statement.free
    return [each for each in found if each.claim.free <= whole]
