"""Operators on the laws of random terms, which `laws/attached.py` and the search write."""

from checks.language.notation import REAL
from checks.language.operators.kinds import always
from checks.language.operators.record import Operator
from checks.language.operators.writing import ATOM, Printing, Written, script
from checks.language.tree import Node, conjuncts


def _mass(w: Printing, tree: Node) -> Written:
    parts = tree.args[0].args if tree.args[0].op == "given" else tree.args
    pins = [conjuncts(parts[0]), *([list(parts[1:])] if parts[1:] else [])]
    terms, levels = ([w.listed([pin.args[k] for pin in part]) for part in pins] for k in (0, 1))
    head = ("f" if tree.text == "density" else "p") + script("_", "|".join(terms))
    return head + r"\mid ".join(levels).join("()"), ATOM


def _frozen(w: Printing, tree: Node) -> Written:
    return w.at(tree.args[0], ATOM) + r"(\omega)", ATOM


RECORDS = [
    # mass(and(eq(X, x), ...)), perhaps under a bar: a density or a mass, which its text may say.
    Operator("mass", rule=always(REAL), form=_mass),
    # quantile(X, u) is the least x with P(X <= x) >= u.
    Operator("quantile", "quantile", always(REAL), arity=(2,)),
    # Under a mean or a chance, frozen(X) is the value that X has outside it, as in F(X) = P(X <= frozen(X)).
    Operator("frozen", rule=lambda tree, types: types[0], form=_frozen),
    Operator("chisquare", "chisq", always(REAL), arity=(2,)),
    # atom(X, k) is the k-th largest of its values, or for a negative k the smallest.
    Operator("atom", "atom", always(REAL), arity=(2,)),
    # The least upper bound of a random term, and a constant that makes it sub-Gaussian or sub-exponential.
    Operator("largest", "esssup", always(REAL)),
    Operator("proxy", "subgaussian", always(REAL), arity=(1, 2)),
]
