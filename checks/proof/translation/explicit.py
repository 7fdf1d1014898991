"""Makes a tree explicit before the prover reads it, or refuses it if it means more than it shows."""

from collections.abc import Sequence
from dataclasses import replace

from checks.language import meanings
from checks.language.laws import LAWS
from checks.language.laws.formulas import filled
from checks.language.notation import INTEGER, REAL, Notation
from checks.language.tree import BINDERS, Node, conjuncts, node, num, substitute, sym
from checks.language.typecheck import UNKNOWN, bound_types, type_of
from checks.proof.algebra.terms import TermTable, Untranslatable
from checks.proof.translation.binding import averaged, minus

# Marks the function that a derivative is taken of, whose variable is also a free symbol.
MOVING = "moving"
INDEXED = frozenset({"sum", "prod", "sup", "inf", "forall", "exists"})


def explicit(tree: Node, notation: Notation, table: TermTable, hypotheses: Sequence[Node]) -> Node:
    """The same tree with a new typed name for every bound symbol, and a range for every index."""
    if tree.op == "apply" and tree.args[0] == sym(r"\int") and len(tree.args) == 4:
        point = sym(table.fresh("t", REAL))
        tree = node("integral", node("tuple", point), node("apply", tree.args[1], point), *tree.args[2:])
    tree = _spelled_out(tree)
    if tree.op == "derivative":
        body, variable, order = tree.args
        if variable.op != "sym":
            raise Untranslatable("a derivative is taken in a component")
        tree = node("apply", node("prime", node("lambda", node("tuple", variable), body, text=MOVING), order), variable)
    if tree.op in ("prob", "expect", "var", "cov"):
        if tree.text or len(tree.args) != (1 if tree.op != "cov" or tree.args[0].op == "given" else 2):
            raise Untranslatable("it has no rules for this kind of mean")
        tree = _conditioned(tree, notation) if tree.args[0].op == "given" else tree
    if tree.op not in BINDERS:
        return tree.with_args(explicit(arg, notation, table, hypotheses) for arg in tree.args) if tree.args else tree
    types = bound_types(tree, notation)
    if any(types[name].random and name in averaged(arg) for name in types for arg in tree.args[1:]):
        raise Untranslatable("a bound symbol is random")
    if _is_tied(tree, notation, hypotheses):
        raise Untranslatable("a hypothesis ties a free symbol to a bound one")
    tree = replace(tree, text="") if tree.text == MOVING else tree
    args = list(tree.args)
    if tree.op in INDEXED:
        conditions = conjuncts(args[1])
        for name in tree.bound:
            size = extent(name, args[2], notation)
            if size is not None:
                types[name] = INTEGER
            if any(name in c.free and c.op != "ne" for c in conditions):
                continue
            if size is None and tree.op in ("sum", "prod"):
                raise Untranslatable(f"the range of {name} is not known")
            if size is not None:
                conditions += [node("le", num(1), sym(name)), node("le", sym(name), size)]
        args[1] = node("and", *conditions)
    names = {name: table.fresh(name, replace(types[name], random=False)) for name in types}
    renaming = {name: sym(new) for name, new in names.items()}
    inside = {**notation, **{new: table.types[new] for new in names.values()}}
    scope = 2 if tree.op in ("integral", "limit") else len(args)
    return tree.with_args(
        explicit(substitute(arg, renaming) if k < scope else arg, inside, table, hypotheses)
        for k, arg in enumerate(args)
    )


def extent(name: str, body: Node, notation: Notation) -> Node | None:
    """The declared length of what `name` subscripts."""
    for part in body.walk():
        if part.op in ("index", "apply") and sym(name) in part.args[1:]:
            place = part.args.index(sym(name), 1) - 1
            shape = _shape(part.args[0], notation, part.op)
            if place < len(shape) and shape[place] != UNKNOWN:
                return shape[place]
    return None


def _shape(head: Node, notation: Notation, op: str) -> tuple[Node, ...]:
    if op == "apply":
        type = notation.get(head.text, REAL)
        return type.shape if type.kind == "family" else ()
    if head.op == "apply":
        return (notation.get(head.args[0].text, REAL).item or REAL).shape
    if head.op in ("add", "neg", "project", "sum"):
        return next((shape for arg in head.args[::-1] if (shape := _shape(arg, notation, op))), ())
    type = notation.get(head.text, REAL) if head.op == "sym" else REAL
    return type.shape if type.kind in ("vector", "matrix") else ()


def _spelled_out(tree: Node) -> Node:
    if tree.op == "corr" and len(tree.args) == 2:
        spread = node("sqrt", node("mul", *(node("var", variable) for variable in tree.args)))
        return node("div", node("cov", *tree.args), spread)
    if tree.op == "pdf" and (law := tree.args[0]).op == "law" and law.text == "normal":
        return filled(law, LAWS[law.text].density, x=tree.args[1])
    plain = None if meanings.domain(tree) else meanings.written_out(tree)
    return _spelled_out(plain) if plain else tree


def _is_tied(binder: Node, notation: Notation, hypotheses: Sequence[Node]) -> bool:
    """Whether something inside varies with the bound symbol without showing it: by its law, its size or an equation."""
    bound = frozenset(binder.bound)
    inside = binder.args[1].free - bound if binder.op in ("integral", "limit") else binder.free
    laws = [(part, whole.free) for whole in hypotheses for part in whole.walk() if part.op in ("sim", "property")]
    if any(law.args[0].free & free & inside and any(x.free & free & bound for x in law.args[1:]) for law, free in laws):
        return True
    if any(size.free & bound for name in inside for size in notation.get(name, REAL).shape):
        return True
    if binder.op not in ("limit", "lambda"):
        return False
    named = any(name.partition("_")[2].strip("{}") in bound for name in inside) and binder.op == "limit"
    ties = (whole.free if whole.op == "eq" else averaged(whole) for whole in hypotheses)
    return named or (
        (binder.op == "limit" or binder.text == MOVING) and any(tie & bound and tie & inside for tie in ties)
    )


def _conditioned(average: Node, notation: Notation) -> Node:
    """Given events, a quotient; given variables, a `conditional` mean."""
    subject, *conditions = average.args[0].args
    events = {type_of(condition, notation).kind == "boolean" for condition in conditions}
    if len(events) > 1:
        raise Untranslatable("a mean is given both events and variables")

    def mean(*factors: Node) -> Node:
        if events == {False}:
            return node("conditional", node("mul", *factors), node("tuple", *conditions))
        event = node("and", *conditions)
        return node("div", node("expect", node("mul", *factors, node("indicator", event))), node("prob", event))

    if average.op in ("prob", "expect"):
        return mean(node("indicator", subject) if average.op == "prob" else subject)
    first, second = subject.args if average.op == "cov" else (subject, subject)
    if any(type_of(term, notation).kind not in ("real", "integer") for term in (first, second)):
        raise Untranslatable("it has no rules for a covariance matrix")
    return minus(mean(first, second), node("mul", mean(first), mean(second)))
