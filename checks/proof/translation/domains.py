"""The conditions under which an expression has a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checks.language import meanings
from checks.language.notation import BOOLEAN
from checks.language.tree import CONNECTIVES, RELATIONS, Node, conjuncts, node, num, sym
from checks.proof.algebra.terms import Combination, Term, Untranslatable, children, terms, tree
from checks.proof.translation.abbreviations import PRIMITIVE, SPELLED_OUT
from checks.proof.translation.binding import INFINITY, bounds, exposed, forall, instantiate, minus
from checks.proof.translation.derivatives import derivatives
from checks.proof.translation.moments import integrable
from checks.proof.translation.sets import SETS, is_bounded

if TYPE_CHECKING:
    from checks.proof.translation.reader import Reader

# These are defined wherever their arguments are, or have conditions of their own. Anything else must be known to exist.
TOTAL = frozenset(
    {"sym", "num", "const", "add", "mul", "max", "min", "group", "pow", "prob", "unless"}
    | {"inner", "norm", "index", "slice", "transpose", "tr", "det", "rank", "vec", "diag", "kron", "inverse", "unit"}
    | {"identity", "ones", "zeros", "matrix", "tuple", "apply", "project", "law", "wherever"}
    | {"gradient", "prime"}
    | (PRIMITIVE - {"binom"})
    | {"indicator"}
    | SETS
    | RELATIONS
    | CONNECTIVES
)


def conditions(reader: Reader, expression: Node) -> list[Node]:
    op, args = expression.op, expression.args
    if op in ("defined", "invertible", "always", "lambda", "setof", "prime", "sim", "independent", "property"):
        return []
    if op in ("forall", "exists"):
        return [node("forall", *args[:2], c) for c in reader.domain(args[2])]
    if op in ("and", "or", "implies", "wherever"):
        # A later part matters only where the earlier ones leave the answer open.
        earlier = [node("not", arg) if op == "or" else arg for arg in args]
        return [
            node("wherever", node("and", *earlier[:k]), c) if k else c
            for k, arg in enumerate(args)
            for c in reader.domain(arg)
        ]
    if op in SPELLED_OUT:
        return reader.domain(SPELLED_OUT[op](*args))
    if op in ("prob", "expect", "conditional"):
        inside = [node("always", c) if exposed(c) & reader.table.random else c for c in reader.domain(args[0])]
        return inside + [node("defined", node("expect", args[0]))] * (op != "prob")
    if op in ("sum", "prod", "sup", "inf", "integral", "limit"):
        reader.value(expression)  # to refuse the forms that have no reading
        return _binder_domain(reader, expression)
    if op == "apply" and args[0].op == "lambda":
        return reader.domain(
            instantiate(args[0].args[1], dict(zip(args[0].bound, args[1:], strict=True)), reader.table)
        )
    if op == "apply" and (orders := derivatives(reader, expression)):
        return [c for order in reversed(orders) for c in reader.domain(order)]
    return [c for arg in args for c in reader.domain(arg)] + _own_domain(reader, expression)


def _own_domain(reader: Reader, expression: Node) -> list[Node]:
    op, args, zero = expression.op, expression.args, num(0)
    if recorded := meanings.domain(expression):
        return conjuncts(recorded)
    if op == "pow":
        return _power_domain(reader, expression)
    if op == "binom":
        return [node("or", node("and", node("ge", args[1], zero), node("ge", *args)), node("defined", expression))]
    if op == "norm" and len(args) == 2 and args[1] != INFINITY:
        return [node("gt", args[1], zero)]
    if op == "index" and isinstance(array := reader.value(args[0]), Combination):
        sizes = array.shape[1:] if array.kind == "row" else array.shape
        ends = [node("le", place, tree(size)) for place, size in zip(args[1:], sizes, strict=False) if size is not None]
        return ends + [c for i in args[1:] for c in (node("in", i, Node("domain", text="Z")), node("ge", i, num(1)))]
    differentiated = op == "apply" and args[0].op == "prime" and args[0].args[0].op == "lambda"
    return [] if op in TOTAL and not differentiated else [node("defined", expression)]


def _power_domain(reader: Reader, expression: Node) -> list[Node]:
    (base, exponent), zero = expression.args, num(0)
    value, power = reader.value(base), reader.number(exponent).number
    if power is not None and power.denominator == 1:
        return (
            []
            if power >= 0
            else [node("invertible", base) if isinstance(value, Combination) else node("ne", base, zero)]
        )
    if isinstance(value, Combination):
        return [node("succeq" if power is not None and power > 0 else "succ", base, zero)]
    whole = node("in", exponent, Node("domain", text="Z"))
    if power is not None:
        return [node("ge" if power > 0 else "gt", base, zero)]
    return [
        node(
            "or",
            node("gt", base, zero),
            node("and", node("ge", base, zero), node("gt", exponent, zero)),
            node("and", whole, node("or", node("ne", base, zero), node("ge", exponent, zero))),
        )
    ]


def _binder_domain(reader: Reader, binder: Node) -> list[Node]:
    names, exists = list(binder.bound), [node("defined", binder)]
    if binder.op == "limit":
        return exists
    if binder.op == "integral":
        body, *ends = binder.args[1:]
        finite = [end for end in ends if INFINITY not in end.walk()]
        sides = [node("gt", node("mul", minus(sym(names[0]), ends[0]), minus(ends[1], sym(names[0]))), num(0))]
        if len(finite) < 2:
            sides = [node("gt" if end is ends[0] else "lt", sym(names[0]), end) for end in finite]
        exists = [c for end in finite for c in reader.domain(end)] + exists
    else:
        sides, body = conjuncts(binder.args[1]), binder.args[2]
        exists = finite_range(reader, binder) or exists
    inside = [forall(names, sides, c) for c in reader.domain(body)]
    # An integral can do with less, so these suffice but are not to be inferred from it.
    return [node("always", c, text="almost") if binder.op == "integral" else c for c in inside] + exists


def finite_range(reader: Reader, binder: Node) -> list[Node]:
    """If the binder runs over finitely many integers, all that it takes for it to have a value."""
    names, sides = binder.bound, conjuncts(binder.args[1])
    ranges = [bounds(name, sides)[:2] for name in names if reader.table.type(name).kind == "integer"]
    ends = [end for pair in ranges for end in pair if end is not None and INFINITY not in end.walk()]
    if len(ends) < 2 * len(names) or any(end.free.intersection(names) for end in ends[:2]):
        return []
    if binder.op in ("sum", "prod"):
        return [node("eq", end, end) for end in ends[:2]]
    return [node("le", *ends)] * (
        len(sides) == 2 and all(reader.scalars.is_integer(reader.number(end)) for end in ends)
    )


def has_value(reader: Reader, expression: Node) -> Term:
    """That a mean, a supremum, an integral, a series or a limit exists and is finite."""
    if expression.op == "expect":
        return integrable(reader, reader.value(expression.args[0]))
    return reader.table.every(_defined(reader, atom) for atom in children(reader.value(expression)))


def is_finiteness(condition: Node) -> bool:
    """Whether a formula can hold without this condition of its domain: at infinity, or given a null event."""
    return any(part.op == "defined" or (part.op == "ne" and part.args[0].op == "prob") for part in condition.walk())


def bounding(reader: Reader, condition: Node) -> Node:
    """The condition on a bound symbol. Read as ours are, one that holds at infinity would leave values out."""
    if any(map(is_finiteness, reader.domain(condition))):
        raise Untranslatable("a range is given by a quantity that may be infinite")
    return condition


def _defined(reader: Reader, atom: Term) -> Term:
    if atom.op in ("sup", "inf", "prod") and (conditions := finite_range(reader, reader.origins[atom])):
        return reader.holds(node("and", *conditions))
    if atom.op in ("expect", "conditional"):
        return integrable(reader, atom.args[0])
    if atom.op in ("width", "support"):
        evident = is_bounded(terms(atom)[0])
    elif atom.op == "apply":
        evident = not any(head.op == "prime" and terms(head)[0].op == "lambda" for head in terms(atom)[:1])
    else:
        evident = atom.op in TOTAL or atom.text == "range"
    return reader.table.true if evident else reader.table.term("defined", atom, type=BOOLEAN)
