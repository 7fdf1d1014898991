r"""Hypotheses about a symbol that the conclusion binds: with `x>0`, `\inf_x` runs over the positive numbers."""

from __future__ import annotations

from checks.errors import ReadError
from checks.language.declarations import limits
from checks.language.notation import INTEGER, REAL, Notation
from checks.language.tree import ORDERS, Node, conjuncts, node, rewrite, sym
from checks.language.usage.letters import COUNT_LETTERS, is_term

RANGING = frozenset({"sup", "inf", "forall", "exists", "argmin", "argmax"})
_INDEX_LETTERS = frozenset({*"ijklmn", r"\ell"})
_LEVEL_LETTERS = frozenset("tsrdKN")


def ranging_symbols(tree: Node) -> set[str]:
    return {name for part in tree.walk() if part.op in RANGING for name in part.bound}


def wholeness(binder: Node, name: str, types: Notation) -> tuple[bool, bool]:
    """Whether a bound number is whole, and whether that is sure. Its letter, its limits and the operator have a say."""
    stated = any(link.op in ("in", "eq") and link.args[0] == sym(name) for link in conjuncts(binder.args[1]))
    places = [part.args[1:] for part in binder.walk() if part.op == "index" or is_term(part)]
    if stated or name in types or any(name in place.free for each in places for place in each):
        return not stated and types.get(name, INTEGER) == INTEGER, True
    lows, highs = limits(binder, name)
    sizes = {each for high in highs for each in high.free}
    score = 1 if name in _INDEX_LETTERS else -1 if name in _LEVEL_LETTERS else -2
    score += 0 if not sizes else 1 if all(each in COUNT_LETTERS or types.get(each) == INTEGER for each in sizes) else -1
    score -= bool(highs) and binder.op in ("sup", "inf") and not binder.text
    score -= 2 * any(end.op == "div" and not end.free for end in (*lows, *highs))
    return score > 0, score not in (0, 1)


def with_domains(tree: Node, types: Notation) -> Node:
    """Say whether a bound number is whole, wherever its letter alone would say otherwise."""
    if tree.op not in RANGING:
        return tree
    found = {name: wholeness(tree, name, types)[0] for name in tree.bound if types.get(name, REAL) in (REAL, INTEGER)}
    stated = {link.args[0].text for link in conjuncts(tree.args[1]) if link.op in ("in", "eq")}
    subscripts = {place.text for part in tree.walk() if part.op == "index" for place in part.args[1:]}
    unusual = [name for name, whole in found.items() if whole != (name in _INDEX_LETTERS)]
    domains = (
        node("in", sym(name), node("domain", text="RZ"[found[name]]))
        for name in unusual
        if name not in {*stated, *subscripts}
    )
    return tree.with_args((tree.args[0], tree.args[1].with_args((*domains, *tree.args[1].args)), tree.args[2]))


def with_ranges(
    conclusion: Node, hypotheses: list[Node], types: Notation, inherited: Notation
) -> tuple[Node, list[Node]]:
    """Move such hypotheses under the binder. Raises ReadError where it cannot be told whether they belong there."""
    _refuse_moving_sizes(conclusion, types)
    bound = ranging_symbols(conclusion) - inherited.keys()
    ranges = [each for each in hypotheses if each.free & bound and _is_range(each, bound, types)]
    if not ranges:
        return conclusion, hypotheses
    others = [each for each in hypotheses if each not in ranges]
    # These have a value of their own outside the binder, and the hypotheses may be about that value alone.
    shared = bound & conclusion.free
    moved: set[Node] = set()

    def restricted(part: Node) -> Node:
        if part.op not in RANGING:
            return part
        symbols, conditions, body = part.args
        own = [each for each in ranges if each.free & {*part.bound} and (each.free & bound) - shared <= {*part.bound}]
        for each in own:
            unsure = min(each.free & shared & {*part.bound}, default="")
            if unsure and unsure not in conditions.free and not _is_type(each):
                message = (
                    f"`{unsure}` has a range outside this operator; does it hold inside? Write it in the subscript"
                )
                raise ReadError(message, part.span or (0, 0))
        own = [each for each in own if shared.isdisjoint(each.free & {*part.bound}) or _is_type(each)]
        moved.update(own)
        return part.with_args((symbols, conditions.with_args(dict.fromkeys([*own, *conjuncts(conditions)])), body))

    conclusion = rewrite(conclusion, restricted)
    needed = conclusion.free.union(*(each.free for each in others))
    return conclusion, [each for each in hypotheses if each not in moved or each.free & bound & needed]


def _is_type(hypothesis: Node) -> bool:
    return hypothesis.op == "in" and hypothesis.args[1].op in ("domain", "space")


def _is_range(hypothesis: Node, bound: set[str], types: Notation) -> bool:
    """As opposed to a law, or to a property of a function, such as `f(x)>0`."""
    if any(types.get(name, REAL).random for name in hypothesis.free & bound):
        return False
    if any(part.op in ("apply", "index") and part.args[-1].free & bound for part in hypothesis.walk()):
        return False
    relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
    if relation.op == "in" and relation.args[1].op == "space":
        return not relation.args[0].free.isdisjoint(bound)
    return relation.op in (*ORDERS, "in", "notin", "ne", "succ", "succeq") or (
        relation.op == "eq" and relation.args[0].op != "sym"
    )


def _refuse_moving_sizes(conclusion: Node, types: Notation) -> None:
    """A law gives a random vector in every dimension, but a fixed array has only one."""
    for part in (part for part in conclusion.walk() if part.op in (*RANGING, "limit")):
        for name in sorted(part.free):
            kind = types.get(name, REAL)
            sizes = {size for side in kind.shape for size in side.free}.intersection(part.bound)
            if sizes and not kind.random:
                message = (
                    f"`{min(sizes)}` varies here, but it is the size of `{name}`; write `{name}` out by its entries"
                )
                raise ReadError(message, part.span or (0, 0))
