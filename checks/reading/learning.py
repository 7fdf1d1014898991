"""What a relation adds to the context: a definition, a law, a bound or a trait, and in any case itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from checks.language.facts import Kind, slot, slots
from checks.language.tree import MIRRORED, ORDERS, Node, node, num, replaced, sym
from checks.reading import wordset
from checks.reading.terms import letter
from checks.reading.traits import Declared

Learned = tuple[Kind, Node, Node]
_FLOWING = frozenset(
    {"definite", "symmetric", "orthogonal", "idempotent", "diagonal", "convex", "concave", "independent"}
)
_SIDES: dict[str, tuple[None, ...]] = {"vector": (None,), "matrix": (None, None)}
# Terms that an equation may give a value, whatever they would come to by themselves.
_NAMING = wordset(
    """sym index apply density opaque expect var cov corr prob under kl tv hellinger entropy information derivative
    rank card slice moments"""
)


def declare(tree: Node, declared: Declared) -> None:
    """Note the types that a relation states. They hold throughout the section."""
    name = slot(tree.args[0]) if tree.args else ""
    if tree.op == "in" and name:
        region = tree.args[1]
        if region.op == "pow" and region.args[0].op in ("set", "interval", "domain"):
            declared.sides[name] = region.args[1:]
            declare(node("in", node("index", tree.args[0], sym("i")), region.args[0]), declared)
        elif region.op == "space":
            declared.sides[name] = tuple(side for side in region.args if side != num(1))
        elif region.op == "set" and {num(1), num(-1)} == set(region.args):
            declared.add(name, "sign")
        elif any(part.op == "domain" and part.text != "R" for part in region.walk()):
            declared.add(name, "whole")
    elif tree.op == "property" and name:
        if tree.text in _SIDES and len(declared.sides.get(name, ())) != len(_SIDES[tree.text]):
            declared.sides[name] = _SIDES[tree.text]
        elif tree.text in ("random", "function", "density", "constant", "some constant"):
            declared.add(name, tree.text)
        elif tree.text in ("iid", "identically distributed"):
            declared.add(name, "identical")
    elif tree.op == "maps" and name:
        declared.add(name, "function")
        if tree.args[-1].op == "space":
            declared.sides[name + "()"] = tree.args[-1].args
    elif tree.op == "sim" and name:
        declared.add(name, *["identical"] * (tree.text == "iid"))
        if tree.args[1].text == "rademacher" and tree.args[0].op == "index":
            declared.sides[name] = ()


def _trait(subject: Node, trait: str) -> Learned:
    return "trait", subject, sym(trait)


def _property(tree: Node) -> Iterator[Learned]:
    subject, *parameters = tree.args
    curvature = sym(subject.text + "''")
    if tree.text in _FLOWING:
        yield _trait(subject, tree.text)
    elif tree.text == "iid":
        yield _trait(subject, "independent")
    elif tree.text in ("strongly convex", "strictly convex"):
        yield _trait(subject, "convex")
        yield from (("lower", curvature, each) for each in parameters)
    elif tree.text == "sub-gaussian" and parameters:
        # The normal law is the extreme case of one.
        yield "law", subject, node("law", node("centre", subject), node("pow", parameters[0], num(2)), text="normal")
    elif tree.text == "smooth":
        yield from (("upper", curvature, each) for each in parameters)
    elif tree.text == "lipschitz":
        stem = subject.args[0] if subject.op == "index" else subject
        yield from (("upper", sym(stem.text + "'"), each) for each in parameters)
    elif tree.text == "minimiser of" and parameters:
        yield "definition", subject, node("minimiser", parameters[0], text=slot(subject))


def _matrix_equation(left: Node, right: Node) -> Iterator[Learned]:
    for one, other in ((left, right), (right, left)):
        factors = one.args if one.op == "mul" else one.args[:1] * 2 if one.op == "pow" and one.args[1] == num(2) else ()
        if one == node("transpose", other):
            yield _trait(other, "symmetric")
        elif factors == (other, other) and other.op == "sym" and other.text[-1].isupper():
            yield _trait(other, "idempotent")
        elif other.op == "identity" and len(factors) == 2:
            yield from (_trait(a, "orthogonal") for a, b in (factors, factors[::-1]) if b == node("transpose", a))
        elif one.op == "norm" and other == num(1) and len(one.args) == 1 and slot(one.args[0]):
            yield _trait(one.args[0], "unit")
        elif one.op == "sum" and other == num(1) and one.args[2].op == "index":
            yield _trait(one.args[2], "simplex")


def decomposition(tree: Node) -> Iterator[Learned]:
    """What `M = U D V^T` says of its factors, where the text speaks of eigenvalues or singular values."""
    whole, factors = tree.args[0], tree.args[1].args if tree.args[1].op == "mul" else ()
    if len(factors) == 3 and factors[0].op == factors[1].op == "sym" and factors[2].op == "transpose":
        yield from (_trait(factors[0], "orthogonal"), _trait(factors[2].args[0], "orthogonal"))
        yield from (
            _trait(factors[1], "diagonal"),
            ("definition" if whole.op == "sym" else "value", whole, tree.args[1]),
        )


def _is_pattern(head: Node, body: Node) -> bool:
    """Whether the head's arguments are its parameters, so that it defines a whole function or family."""
    arguments = [part for group in head.args[1:] for part in group.args] if head.op == "density" else head.args[1:]
    stepped = head.op == "index" and slot(head) in slots(body)
    plain = [
        each.args[0]
        if (each.op == "pow" and head.op != "index") or (each.op == "add" and each.args[-1].op == "num")
        else each
        for each in arguments
    ]
    if any(
        each.op != "sym" or each.text.startswith(r"\widehat") or "^*" in each.text or each.text in "ABCS"
        for each in plain
    ):
        return False
    used = any(each.text in body.free for each in plain) or head.op == "index"
    return used and len(set(plain)) == len(plain) and (stepped or slot(head) not in slots(body))


def is_head(tree: Node) -> bool:
    """Whether an equation with this on one side may be what gives it its value."""
    inner = tree.args[0] if tree.op == "log" or (tree.op == "pow" and tree.args[1] in (num(2), num(-1))) else tree
    return inner.op in _NAMING and (inner is tree or tree.op == "log" or bool(slot(inner)))


def _is_any_function(argument: Node, body: Node) -> bool:
    """Whether it is the j-th of some functions, for any j, and only ever called."""
    calls = sum(part.op == "apply" and part.args[0] == argument for part in body.walk())
    general = argument.op == "index" and all(each.op == "sym" for each in argument.args)
    return general and 0 < calls == sum(part == argument for part in body.walk())


def defining(head: Node, body: Node) -> Iterator[Learned]:
    if head.op == "log":
        head, body = head.args[0], node("exp", body)
    elif head.op == "pow":
        yield "value", head, body
        head, body = head.args[0], node("sqrt", body) if head.args[1] == num(2) else node("pow", body, num(-1))
    if head.op == "apply" and len(head.args) == 2 and _is_any_function(head.args[1], body):
        head, body = (replaced(tree, head.args[1], sym("the function")) for tree in (head, body))
    inner = head.args[0] if head.op == "under" else head
    if (
        inner.op in ("expect", "var")
        and inner.args[0].op in ("sym", "index")
        and slot(inner.args[0]) not in slots(body)
    ):
        yield "mean" if inner.op == "expect" else "variance", inner.args[0], body
    every = head.op == "density" and (head.args[0].text in ("p", "q") or head.args[2].args)
    if head.op == "sym" or (slot(head) and not every and _is_pattern(head, body)):
        yield "definition" if head.op != "apply" or head.args[0].op in ("sym", "inverse") else "value", head, body
    else:
        yield "value", head, body


def problems(tree: Node) -> Iterator[Learned]:
    if tree.op in ("inf", "sup", "argmin", "argmax") and len(tree.bound) == 1 and tree.text in ("attained", ""):
        yield "problem", sym(letter(tree.bound[0])), tree


def _bounds(tree: Node) -> Iterator[Learned]:
    left, right = tree.args
    for subject, op, other in ((left, tree.op, right), (right, MIRRORED[tree.op], left)):
        if subject.op == "abs" and op[0] == "l" and subject.args[0].op in ("sym", "index"):
            yield from (("upper", subject.args[0], other), ("lower", subject.args[0], node("neg", other)))
            return
        general = subject.op == "sym" or (subject.op == "index" and all(each.op == "sym" for each in subject.args))
        if general and slot(subject) not in slots(other):
            yield "upper" if op[0] == "l" else "lower", subject, other
            return


def learned(tree: Node, is_free: Callable[[Node], bool], *, supposed: bool) -> Iterator[Learned]:
    """`is_free` says whether a symbol has no definition yet. Equations are learned by `defining`."""
    if tree.op == "property":
        yield from _property(tree)
    elif tree.op == "independent":
        yield from (_trait(part, "independent") for part in tree.args if slot(part))
    elif tree.op == "sim" and tree.args[1].op == "law":
        subject = tree.args[0].args[0] if tree.args[0].op == "given" else tree.args[0]
        if subject.op in ("sym", "index") and all(each.op == "sym" for each in subject.args):
            yield "law", subject, tree.args[1]
    elif tree.op in ("succ", "succeq") and tree.args[1] == num(0) and tree.args[0].op == "sym":
        yield _trait(tree.args[0], "definite")
    elif tree.op == "in" and tree.args[1] == Node("domain", text="R") and tree.args[0].op == "sym":
        yield _trait(tree.args[0], "signed")
    elif tree.op == "in" and tree.args[1].op == "interval":
        low, high = tree.args[1].args
        for op, end in (("ge", low), ("le", high)):
            if all(part.text != "inf" for part in end.walk()):
                yield from _bounds(node(op, tree.args[0], end))
    elif tree.op == "eq" or tree.op in ORDERS:
        found = list(_matrix_equation(*tree.args) if tree.op == "eq" else _bounds(tree) if supposed else ())
        yield from (each for each in found if tree.op == "eq" or is_free(each[1]))
        if all(part.text != "inf" or part not in tree.args for part in tree.walk()):
            yield "condition" if supposed else "premise", tree, tree
