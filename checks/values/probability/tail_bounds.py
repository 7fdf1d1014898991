"""A bound on a tail at every level, such as P(X >= a + bt) <= exp(-t) for all t > 0, on a law with atoms alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from checks.language.laws.arguments import exposed
from checks.language.tree import ORDERS, Node, node, num, sym
from checks.values.evaluate import Environment, judge
from checks.values.judgement import Judgement, every
from checks.values.numbers import ZERO, is_exact, midpoint
from checks.values.probability.chance import law_key, source_of
from checks.values.probability.tails import Atoms, atoms_of
from checks.values.probability.world import World

_VALUE, _MASS = sym("the atom"), sym("its tail")


@dataclass(frozen=True)
class TailBound:
    """The `term` reaches the `level`, or if `strict` passes it, with no more than this `chance`.

    The level and the chance move with the one symbol that the `quantifier` binds.
    """

    quantifier: Node
    term: Node
    level: Node
    chance: Node
    strict: bool

    @property
    def symbol(self) -> str:
        return self.quantifier.bound[0]

    def everywhere(self, body: Node) -> Node:
        return self.quantifier.with_args((*self.quantifier.args[:2], body))


@lru_cache(256)
def tail_bound(tree: Node) -> TailBound | None:
    """It may be written of either tail, and as a least chance of the opposite event."""
    if tree.op != "forall" or len(tree.bound) != 1 or (body := tree.args[2]).op not in ("le", "ge"):
        return None
    small, large = body.args[:: 1 if body.op == "le" else -1]
    likely = small.op != "prob"
    subject, chance = (large, node("add", num(1), node("neg", small))) if likely else (small, large)
    if subject.op != "prob" or (event := subject.args[0]).op not in ORDERS:
        return None
    high, low = event.args[:: 1 if (event.op[0] == "g") != likely else -1]
    if tree.bound[0] in high.free:
        high, low = node("neg", low), node("neg", high)
    if tree.bound[0] in high.free or tree.bound[0] not in low.free:
        return None
    return TailBound(tree, high, low, chance, (event.op[1] == "t") != likely)


def _at_atoms(bound: TailBound, atoms: Atoms, env: Environment) -> Iterator[Judgement]:
    """Wherever the level is below an atom, the chance has to cover the mass from that atom up."""
    reached = node("lt" if bound.strict else "le", bound.level, _VALUE)
    covered, mass = bound.everywhere(node("implies", reached, node("le", _MASS, bound.chance))), ZERO
    yield judge(bound.everywhere(node("le", num(0), bound.chance)), env)
    for own, value in sorted(atoms, key=lambda atom: midpoint(atom[1]), reverse=True):
        mass += own
        yield judge(covered, {**env, _VALUE.text: value, _MASS.text: mass})


def has_tail(tree: Node, env: Environment) -> Judgement | None:
    """One atom at a time, which leaves equations that can be solved. The sides are those at the deciding level."""
    if not (bound := tail_bound(tree)) or not isinstance(world := source_of(bound.term, env), World) or world.coupling:
        return None
    random = frozenset(name for name in tree.free if law_key(name).of(env))
    if exposed(node("tuple", bound.level, bound.chance, tree.args[1]), random):
        return None
    if not (atoms := atoms_of(bound.term, env)) or not all(is_exact(value) for _, value in atoms):
        return None
    result = every(_at_atoms(bound, atoms, env))
    if result.holds is None or not result.at:
        return result
    there = judge(tree.args[2], {**env, **dict(result.at[:1])})
    return replace(result, link=there.link, sides=there.sides, margin=there.margin, trivial=False)
