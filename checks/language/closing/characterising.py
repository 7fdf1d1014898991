"""Properties of functions and the inequalities that define them.

A hypothesis that spells a property out becomes that property, for which instances can be built. A conclusion that
names one becomes its inequality, for which a counterexample can be sought.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from checks.errors import ReadError
from checks.language.definitions import unused
from checks.language.hypotheses import bounded_below, plain
from checks.language.notation import REAL, Notation, Type, function
from checks.language.parser import parse
from checks.language.tree import MIRRORED, Node, conjunction, conjuncts, node, num, rewrite, substitute, sym
from checks.language.typecheck import ARRAYS, known_type, member_type

_MIDDLE = "f(tx+(1-t)y)"
# For all x and y, and t in [0, 1], with the parameter c. The first formula of each is its definition.
_FORMULAS = {
    "convex": (
        rf"{_MIDDLE}\le tf(x)+(1-t)f(y)",
        r"f(y)\ge f(x)+\langle\nabla f(x),y-x\rangle",
        r"f''(x)\ge0",
        r"\nabla^2f(x)\succeq0",
    ),
    "concave": (rf"{_MIDDLE}\ge tf(x)+(1-t)f(y)", r"f''(x)\le0"),
    "strongly convex": (
        rf"{_MIDDLE}\le tf(x)+(1-t)f(y)-\frac c2t(1-t)\|x-y\|^2",
        r"f(y)\ge f(x)+\langle\nabla f(x),y-x\rangle+\frac c2\|y-x\|^2",
        r"f''(x)\ge c",
        r"\nabla^2f(x)\succeq cI",
    ),
    "smooth": (
        r"\|\nabla f(x)-\nabla f(y)\|\le c\|x-y\|",
        r"|f''(x)|\le c",
        r"|f'(x)-f'(y)|\le c|x-y|",
        r"\|\nabla^2f(x)\|\le c",
    ),
    "lipschitz": (r"\|f(x)-f(y)\|\le c\|x-y\|", r"\|\nabla f(x)\|\le c", r"|f'(x)|\le c"),
    "curved at most": (
        r"f(y)\le f(x)+\langle\nabla f(x),y-x\rangle+\frac c2\|y-x\|^2",
        r"f''(x)\le c",
        r"\nabla^2f(x)\preceq cI",
    ),
    "lipschitz hessian": (
        r"\|\nabla^2f(x)-\nabla^2f(y)\|\le c\|x-y\|",
        r"|f''(x)-f''(y)|\le c|x-y|",
        r"|f'''(x)|\le c",
    ),
    "nonexpansive": (r"\|f(x)-f(y)\|\le\|x-y\|",),
    "nondecreasing": (r"(f(x)-f(y))(x-y)\ge0", r"f'(x)\ge0"),
    "nonincreasing": (r"(f(x)-f(y))(x-y)\le0", r"f'(x)\le0"),
    "bounded": (r"|f(x)|\le c",),
    "positive": ("f(x)>0",),
    "nonnegative": (r"f(x)\ge0",),
    "bounded below": (r"f(x)\ge c",),
    "bounded above": (r"f(x)\le c",),
    "even": ("f(-x)=f(x)",),
    "odd": ("f(-x)=-f(x)",),
}
# Authors differ on whether these are strict, so no more is asked of a conclusion than the weaker meaning.
_WEAKER = {"increasing": "nondecreasing", "decreasing": "nonincreasing"}
# What a property of a first or second derivative says of the function.
_OF_DERIVATIVES = {
    (1, "lipschitz"): "smooth",
    (1, "bounded"): "lipschitz",
    (1, "continuous"): "differentiable",
    **dict.fromkeys(((1, "nondecreasing"), (1, "increasing"), (2, "nonnegative")), "convex"),
    **dict.fromkeys(((1, "nonincreasing"), (1, "decreasing")), "concave"),
    (2, "lipschitz"): "lipschitz hessian",
    (2, "bounded"): "smooth",
    (2, "continuous"): "twice differentiable",
}
_POINTS = frozenset("xyzuvwst") | {r"\theta"}


@cache
def _template(latex: str) -> Node:
    return rewrite(parse(latex, {"f": function()}), lambda part: replace(part, span=None))


def _bare(tree: Node) -> Node:
    """One spelling for sizes, and for inequalities."""
    if tree.op == "abs" or (tree.op == "norm" and tree.text in ("2", "op")):
        return node("norm", *tree.args)
    if tree.op == "mul" and len(tree.args) == 2 and tree.args[0].op == "transpose":
        return node("inner", tree.args[0].args[0], tree.args[1])
    if tree.op == "identity":
        return node("identity")
    return node(MIRRORED[tree.op], *tree.args[::-1]) if tree.op in ("ge", "gt", "succeq") else tree


def _is_difference(tree: Node) -> bool:
    return tree.op == "add" and len(tree.args) == 2 and tree.args[1].op == "neg"


def _properties(subject: Node, quality: str, parameters: Sequence[Node], order: int) -> list[Node]:
    """The property, and that the derivatives exist by which it was stated."""
    words = [(quality, parameters), *[("twice " * (order > 1) + "differentiable", [])] * bool(order)]
    return [node("property", node("tuple", subject), *rest, text=word) for word, rest in words]


def _of_function(hypothesis: Node) -> list[Node]:
    subject = hypothesis.args[0].args[0] if hypothesis.op == "property" else hypothesis
    order = {"gradient": 1, "hessian": 2, "prime": 1 + (subject.args[-1:] == (num(2),))}.get(subject.op, 0)
    known = subject.op != "prime" or subject.args[1] == num(order)
    quality = _OF_DERIVATIVES.get((order, hypothesis.text))
    return _properties(subject.args[0], quality, hypothesis.args[1:], order) if known and quality else [hypothesis]


def _matches(pattern: Node, tree: Node, found: dict[str, Node]) -> bool:
    if pattern.op == "sym":
        return (pattern.text == "c" or tree.op == "sym") and found.setdefault(pattern.text, tree) == tree
    if pattern.op == tree.op == "norm" and len(tree.args) == 1 and _is_difference(inside := tree.args[0]):
        turned = node("add", inside.args[1].args[0], node("neg", inside.args[0]))
        for each in (inside, turned):
            if _matches(pattern.args[0], each, attempt := dict(found)):
                found |= attempt
                return True
    same = (pattern.op, pattern.text, len(pattern.args)) == (tree.op, tree.text, len(tree.args))
    return same and all(_matches(*pair, found) for pair in zip(pattern.args, tree.args, strict=True))


def _named(hypothesis: Node, types: Notation) -> list[Node]:
    """The properties that a hypothesis on all points amounts to, or else the hypothesis."""
    conditions = conjuncts(hypothesis.args[1]) if hypothesis.op == "forall" else [hypothesis]
    if not all(each.op == "in" and (each.args[1].op == "space" or each.args[1].text == "R") for each in conditions):
        return [hypothesis]
    body = rewrite(hypothesis.args[2], _bare) if hypothesis.op == "forall" else hypothesis
    for quality, latex in ((quality, latex) for quality, formulas in _FORMULAS.items() for latex in formulas):
        found: dict[str, Node] = {}
        if _matches(rewrite(_template(latex), _bare), body, found) and "t" not in found:
            subject, bound = found.pop("f"), [found.pop("c")] if "c" in found else []
            points = sorted(point.text for point in found.values())
            fixed = all(each.free.isdisjoint({*points, subject.text}) for each in bound)
            if points == sorted(hypothesis.bound) and fixed and types.get(subject.text, REAL).kind == "function":
                order = 2 if "''" in latex or "^2f" in latex else "'" in latex or r"\nabla" in latex
                return _properties(subject, quality, bound, order)
    return [hypothesis]


def arbitrary_points(hypothesis: Node, types: Notation) -> set[str]:
    """The plain letters at which an inequality evaluates a function, and which it may well mean to be any."""
    calls = [part for part in hypothesis.walk() if part.op == "apply" and not part.args[0].text.endswith(r"_\cdot")]
    calls = [call for call in calls if any(types.get(name, REAL).kind == "function" for name in call.args[0].free)]
    points = {arg.text for call in calls for arg in call.args[1:] if arg.op == "sym"} & _POINTS & hypothesis.free
    return {name for name in points if not types.get(name, REAL).random} if hypothesis.op in MIRRORED else set()


def for_all(hypothesis: Node, points: set[str]) -> Node:
    return node("forall", node("tuple", *map(sym, sorted(points))), node("and"), hypothesis) if points else hypothesis


def _sole_function(trees: Sequence[Node], types: Notation) -> Node:
    functions = {name for tree in trees for name in tree.free if types.get(name, REAL).kind == "function"}
    if len(functions) != 1:
        raise ReadError(r"say of which function it is the optimum, as in x^*\text{ is a minimiser of }f")
    return sym(functions.pop())


def _assumed(conclusion: Node, hypotheses: Sequence[Node], types: Notation) -> Iterator[Node]:
    tied = conclusion.free.union(
        *(each.free for each in hypotheses if each.op != "in" and not arbitrary_points(each, types))
    )
    for hypothesis in hypotheses:
        points = arbitrary_points(hypothesis, types)
        hypothesis = for_all(hypothesis, points) if points.isdisjoint(tied) else hypothesis
        if hypothesis.op == "forall":
            for each in (each for part in plain(hypothesis, types) for each in _named(part, types)):
                # The word would imply that its modulus is positive, which the formula did not say.
                signless = each.text == "strongly convex" and each.args[1].text not in bounded_below(hypotheses)
                yield replace(each, text="curved at least") if signless else each
        elif hypothesis.op == "property" and hypothesis.text.endswith("miser of") and len(hypothesis.args) == 1:
            yield hypothesis.with_args((*hypothesis.args, _sole_function([conclusion, *hypotheses], types)))
        else:
            yield from _of_function(hypothesis)
    domains = {each.args[0]: each.args[1] for each in hypotheses if each.op == "maps" and each.args[1].op == "interval"}
    for call in (part for part in conclusion.walk() if part.op == "apply" and part.args[0] in domains):
        if call.args[1].op == "sym" and call.args[1].text in conclusion.free:
            yield from plain(node("in", call.args[1], domains[call.args[0]]), types)


def _argument(subject: Node, trees: Sequence[Node], types: Notation) -> Type:
    """What the function takes."""
    if subject.op == "lambda":
        return types.get(subject.bound[0], REAL)
    parts = [part for tree in trees for part in tree.walk() if part.args[:1] == (subject,)]
    found = [member_type(part.args[1]) for part in parts if part.op == "maps"]
    found += [known_type(part.args[1], types) for part in parts if part.op == "apply"]
    return next(filter(None, found), REAL)


def _spelled(link: Node, trees: list[Node], types: dict[str, Type]) -> tuple[Node, list[Node]]:
    formulas = _FORMULAS.get(_WEAKER.get(link.text, link.text)) if link.op == "property" else None
    subject = link.args[0].args[0] if formulas else link
    points = [name for name in subject.free & _POINTS if not types.get(name, REAL).random]
    if link.text in ("convex", "concave") and len(points) == 1 and known_type(subject, types) == REAL:
        subject = node("lambda", node("tuple", sym(points[0])), subject)  # as in "f(x)-x^2 is convex"
    if not formulas or (known_type(subject, types) or REAL).kind != "function" or len(subject.bound) > 1:
        return link, []
    template, kind = _template(formulas[0]), _argument(subject, trees, types)
    if ("c" in template.free) != (len(link.args) == 2) or (kind.kind in ARRAYS and "creasing" in link.text):
        return link, []
    values = {"f": subject, "c": link.args[-1]}
    ranges = []
    for name in sorted(template.free - values.keys()):
        values[name] = unused("tsr" if name == "t" else "xyuvz", [*trees, *values.values()], types)
        types[values[name].text] = REAL if name == "t" else kind
        if name == "t":
            ranges += [node("ge", values[name], num(0)), node("le", values[name], num(1))]
        elif subject.op == "lambda":  # the range of its own variable is its domain
            own = [each for each in trees[1:] if each.op in (*MIRRORED, "in") and subject.bound[0] in each.free]
            ranges += [substitute(each, {subject.bound[0]: values[name]}) for each in own]
    return replace(substitute(template, values), span=link.span), ranges


def characterised(conclusion: Node, hypotheses: Sequence[Node], types: dict[str, Type]) -> tuple[Node, list[Node]]:
    """New symbols are added to `types`."""
    if any(link.op == "property" for link in conjuncts(conclusion)):
        spelled = [_spelled(link, [conclusion, *hypotheses], types) for link in conjuncts(conclusion)]
        conclusion = conjunction(link for link, _ in spelled)
        hypotheses = [*hypotheses, *(each for _, ranges in spelled for each in ranges)]
    return conclusion, list(_assumed(conclusion, hypotheses, types))
