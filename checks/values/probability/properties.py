"""The properties that prose gives to random variables, in terms of what can be evaluated."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, pairwise

from checks.language.tree import Node, node, num
from checks.values.evaluate import Environment, Unsupported, judge
from checks.values.judgement import OPEN, Judgement, every
from checks.values.probability.chance import source_of
from checks.values.probability.comparisons import members, table_of

_INFINITY = node("const", text="inf")
_SHARES = [Fraction(sign * k, 10) for k in (9, 5, 2) for sign in (1, -1)]


def _constants(words: str, parameters: Sequence[Node]) -> tuple[Sequence[Node], Sequence[Node]]:
    """The scale of a tail, and for a sub-exponential one the reciprocal of the radius, where they are stated."""
    given = parameters[0].args if parameters and parameters[0].op == "tuple" else parameters
    return given[:1], given[-1:] if words == "sub-exponential" else ()


def relations(words: str, terms: Sequence[Node], parameters: Sequence[Node]) -> Iterator[Node]:
    """What holds just if the terms have the property; for one of tails, what suffices."""
    pairs = list(combinations(terms, 2))
    match words:
        case "independent":
            yield node("independent", *terms)
        case "iid":
            yield node("independent", *terms)
            yield from relations("identically distributed", terms, ())
        case "identically distributed":
            yield from (node("eqlaw", *pair) for pair in pairwise(terms))
        case "pairwise independent":
            yield from (node("independent", *pair) for pair in pairs)
        case "uncorrelated":
            yield from (node("eq", node("cov", *pair), num(0)) for pair in pairs)
        case "markov chain":
            for k in range(1, len(terms) - 1):
                sides = node("tuple", node("tuple", *terms[:k]), node("tuple", *terms[k + 1 :]))
                yield node("independent", node("given", sides, terms[k]))
        case "disjoint" | "partition":
            count = node("add", *(node("indicator", term) for term in terms))
            yield node("eq", node("prob", node("le" if words == "disjoint" else "eq", count, num(1))), num(1))
        case "symmetric":
            yield from (node("eqlaw", term, node("neg", term)) for term in terms)
        case "bounded":
            yield from (node("lt", node("esssup", term), _INFINITY) for term in terms)
        case "sub-gaussian" | "sub-exponential":
            limit, radius = _constants(words, parameters)
            for term in terms:
                proxy = node("proxy", term, *radius)
                yield node("le", proxy, *limit) if limit else node("lt", proxy, _INFINITY)
        case _:
            raise Unsupported(f"we do not know what it is for a random variable to be {words}")


def has_property(tree: Node, env: Environment) -> Judgement | None:
    subjects = tree.args[0].args
    if not source_of(tree.args[0], env):
        return None
    if tree.text == "discrete":
        return Judgement(True) if table_of(subjects, env) else OPEN
    joint = tree.text not in ("symmetric", "bounded", "sub-gaussian", "sub-exponential")
    terms = members(subjects, env) if joint else subjects
    result = every(judge(each, env) for each in relations(tree.text, terms, tree.args[1:]))
    if tree.text.startswith("sub-") and not result.holds:
        return _by_moments(terms[0], *_constants(tree.text, tree.args[1:]), env) if tree.args[1:] else OPEN
    return result


def _by_moments(term: Node, limit: Sequence[Node], radius: Sequence[Node], env: Environment) -> Judgement:
    """The variance, and the generating function at a few points, can show that a constant is too small."""
    centred, square = node("add", term, node("neg", node("expect", term))), node("pow", *limit, num(2))
    tests = [node("le", node("var", term), square)]
    for share in _SHARES:
        t = node("div", num(share), *radius) if radius else node("div", num(4 * share), *limit)
        bound = node("exp", node("mul", node("pow", t, num(2)), square, num(Fraction(1, 2))))
        tests.append(node("le", node("expect", node("exp", node("mul", t, centred))), bound))
    result = every(judge(test, env) for test in tests)
    return result if result.false else replace(result, certain=False)
