r"""Unfolding definitions, and rewriting what they yield into the atoms that models and the prover know.

Sums over components become inner products and norms, and suprema of linear functions over a part of a ball become
`width` or `support`. Constant factors are carried along, which is how a rescaled definition flows through.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction

from checks.errors import ReadError
from checks.language.notation import Notation
from checks.language.tree import Node, conjuncts, node, num, rewrite, substitute
from checks.language.typecheck import SCALARS, type_of

ONE = num(1)
# A root that only solves a definition of a square, so that squaring it undoes it.
_SOLVED = "solved"

Monomial = tuple[Node, list[tuple[Node, Fraction]]]


def _product(*factors: Node) -> Node:
    kept = [factor for factor in factors if factor != ONE]
    return ONE if not kept else kept[0] if len(kept) == 1 else node("mul", *kept)


def _power(base: Node, exponent: Fraction) -> Node:
    if base == ONE or exponent == 1:
        return base
    if base.op == "pow" and (inner := _exponent(base)) is not None and inner.denominator == 1 and inner % 2:
        return _power(base.args[0], inner * exponent)
    if base.op == "div" and exponent < 0:
        return _power(base.args[1] if base.args[0] == ONE else node("div", *base.args[::-1]), -exponent)
    if exponent < 0:
        return node("div", ONE, _power(base, -exponent))
    return node("sqrt", base) if exponent == Fraction(1, 2) else node("pow", base, num(exponent))


def _exponent(tree: Node) -> Fraction | None:
    """The power that the node raises its first argument to, if that is a plain number."""
    if tree.op == "sqrt" and len(tree.args) == 1:
        return Fraction(1, 2)
    if tree.op != "pow":
        return None
    exponent = tree.args[1]
    if exponent.op == "neg" and exponent.args[0].op == "num":
        return -Fraction(exponent.args[0].text)
    return Fraction(exponent.text) if exponent.op == "num" else None


def _factors(tree: Node, name: str, outer: Fraction = Fraction(1)) -> Monomial:
    """The tree to the power `outer`, as a coefficient free of the symbol times powers of factors that have it."""
    if name not in tree.free:
        return _power(tree, outer), []
    if tree.op in ("mul", "div"):
        parts = [_factors(arg, name, -outer if tree.op == "div" and k else outer) for k, arg in enumerate(tree.args)]
        return _product(*(part[0] for part in parts)), [factor for part in parts for factor in part[1]]
    if (exponent := _exponent(tree)) is not None:
        coefficient, factors = _factors(tree.args[0], name, outer * exponent)
        if exponent.denominator == 1 or all(base.op in ("norm", "abs") for base, _ in factors):
            return coefficient, factors
    return ONE, [(tree, outer)]


def vectorise(tree: Node, index: Node, notation: Notation) -> Node | None:
    """The vector whose component at `index` is the tree, if that is linear in components."""
    if index.text not in tree.free:
        return _product(tree, node("ones"))
    if tree.op == "index" and tree.args[1:] == (index,) and index.text not in tree.args[0].free:
        return tree.args[0] if type_of(tree.args[0], notation).kind == "vector" else None
    varying = [k for k, arg in enumerate(tree.args) if tree.op == "add" or index.text in arg.free]
    if not (
        tree.op in ("add", "neg") or (tree.op == "mul" and len(varying) == 1) or (tree.op, varying) == ("div", [0])
    ):
        return None
    parts = [vectorise(arg, index, notation) if k in varying else arg for k, arg in enumerate(tree.args)]
    return None if None in parts else Node(tree.op, tuple(part for part in parts if part))


def _component_sum(tree: Node, notation: Notation) -> Node | None:
    (index, *others), conditions, body = tree.args[0].args, conjuncts(tree.args[1]), tree.args[2]
    coefficient, factors = _factors(body, index.text)
    if others or [exponent for _, exponent in factors] not in ([1], [2], [1, 1]):
        return None
    vectors = [vector for base, _ in factors if (vector := vectorise(base, index, notation))]
    if len(vectors) < len(factors):
        return None
    shape = type_of(vectors[0], notation).shape
    if conditions and (not shape or conditions != [node("le", ONE, index), node("le", index, shape[0])]):
        return None
    # A vector of unstated length may reach beyond the range of the sum.
    indexed = (part.args[0] for part in body.walk() if part.op == "index" and part.args[1:] == (index,))
    if conditions and not all(type_of(each, notation).shape for each in indexed):
        return None
    if factors[0][1] == 2:
        return _product(coefficient, node("pow", node("norm", vectors[0]), num(2)))
    return _product(coefficient, node("inner", *[*vectors, node("ones", *shape)][:2]))


def _is_positive(tree: Node, notation: Notation) -> bool:
    """Products and powers of nonzero numerals and of dimensions."""
    if tree.op == "sym":
        return any(tree in kind.shape for kind in notation.values())
    if tree.op == "num":
        return Fraction(tree.text) > 0
    inspected = tree.args if tree.op in ("mul", "div") else tree.args[:1] if tree.op in ("pow", "sqrt") else ()
    return bool(inspected) and all(_is_positive(arg, notation) for arg in inspected)


def _region(variable: Node, conditions: Node, notation: Notation) -> Node | None:
    """The set that a membership and an upper bound on the norm describe."""
    sets, radii = [], []
    for condition in conjuncts(conditions):
        op, sides = ("le", condition.args[::-1]) if condition.op == "ge" else (condition.op, condition.args)
        if op not in ("in", "le") or variable.text in sides[1].free:
            return None
        if op == "in" and sides[0] == variable:
            sets.append(sides[1])
            continue
        coefficient, factors = _factors(sides[0], variable.text)
        if op == "in" or [base for base, _ in factors] != [node("norm", variable)] or factors[0][1] <= 0:
            return None
        if not _is_positive(coefficient, notation):
            return None
        radii.append(_power(_product(_power(coefficient, Fraction(-1)), sides[1]), 1 / factors[0][1]))
    if len(sets) != 1 or len(radii) > 1:
        return None
    return node("cap", sets[0], node("ball", radii[0])) if radii else sets[0]


def _supremum(tree: Node, notation: Notation) -> Node | None:
    (variable, *others), conditions, body = tree.args[0].args, tree.args[1], tree.args[2]
    coefficient, factors = _factors(body, variable.text)
    region = _region(variable, conditions, notation)
    if others or region is None or len(factors) != 1 or factors[0][1] != 1:
        return None
    core = factors[0][0]
    two_sided = core.op == "abs"
    inside, factors = _factors(core.args[0], variable.text) if two_sided else (ONE, factors)
    if len(factors) != 1 or factors[0][1] != 1 or factors[0][0].op != "inner" or variable not in factors[0][0].args:
        return None
    left, right = factors[0][0].args
    direction = right if left == variable else left
    if variable.text in direction.free:
        return None
    atom = node("width" if two_sided else "support", region, direction)
    atom = _product(inside if _is_positive(inside, notation) else node("abs", inside), atom)
    # A negative factor outside the bars would turn the supremum into an infimum; the root keeps that undefined.
    return _product(coefficient if _is_positive(coefficient, notation) else _nonnegative(coefficient), atom)


def _nonnegative(tree: Node) -> Node:
    return node("pow", node("sqrt", tree), num(2))


def _dot_product(product: Node, notation: Notation) -> Node:
    """A product that ends in one vector transposed and another, after nothing but numbers."""
    *numbers, row, column = product.args
    kinds = [type_of(factor, notation).kind for factor in (*numbers, row.args[0], column)]
    if kinds[-2:] != ["vector", "vector"] or not set(kinds[:-2]) <= set(SCALARS):
        return product
    square = node("pow", node("norm", column), num(2))
    return _product(*numbers, square if row.args[0] == column else node("inner", row.args[0], column))


def normalise(tree: Node, notation: Notation) -> Node:
    def step(part: Node) -> Node:
        if part.op == "norm" and part.text == "2" and type_of(part.args[0], notation).kind == "vector":
            return Node("norm", part.args, span=part.span)
        if part.op == "pow" and part.args[0].op == "sqrt" and part.args[0].text == _SOLVED and part.args[1] == num(2):
            return part.args[0].args[0]
        if part.op == "mul" and len(part.args) > 1 and part.args[-2].op == "transpose":
            part = _dot_product(part, notation)
        if part.op == "setof" and len(part.bound) == 1:
            return _region(part.args[0].args[0], part.args[1], notation) or part
        if part.op == "cap" and part.args[1].op == "cap" and part.args[0] == part.args[1].args[0]:
            return part.args[1]
        if part.op == "inner" and part.args[0] == part.args[1]:
            return node("pow", node("norm", part.args[0]), num(2))
        if part.op == "sum":
            return _component_sum(part, notation) or part
        return (_supremum(part, notation) or part) if part.op == "sup" else part

    return rewrite(tree, step)


def unfold(tree: Node, definitions: Mapping[str, Node], notation: Notation) -> Node:
    return normalise(with_definitions(tree, definitions), notation)


def with_definitions(tree: Node, definitions: Mapping[str, Node]) -> Node:
    for _ in range(len(definitions) + 1):
        if tree.free.isdisjoint(definitions):
            return tree
        tree = substitute(tree, definitions)
    raise ReadError(f"the definition of {min(tree.free & set(definitions))} refers to itself")


def _isolate(side: Node, value: Node, name: str) -> tuple[Node, Node]:
    """Undo the operations around the symbol, down to the symbol with its arguments or its index."""
    holders = [k for k, arg in enumerate(side.args) if name in arg.free]
    if side.op == "sym" or (side.op in ("apply", "index") and side.args[0].text == name):
        return side, value
    if len(holders) == 1:
        (k,) = holders
        rest = [arg for position, arg in enumerate(side.args) if position != k]
        undo: dict[str, Callable[[], Node]] = {
            "neg": lambda: node("neg", value),
            "add": lambda: node("add", value, *(a.args[0] if a.op == "neg" else node("neg", a) for a in rest)),
            "mul": lambda: _product(node("pow", _product(*rest), num(-1)), value),
            "div": lambda: node("div", rest[0], value) if k else _product(rest[0], value),
        }
        if side.op == "pow" and rest == [num(2)]:
            return _isolate(side.args[0], node("sqrt", value, text=_SOLVED), name)
        if side.op in undo and (side.op != "mul" or k == len(rest)):
            return _isolate(side.args[k], undo[side.op](), name)
    raise ReadError(f"this cannot be solved for {name}", side.span or (0, 0))


def solve_definition(equation: Node, name: str, notation: Notation) -> Node:
    """What an equation makes the symbol: a term, or a lambda if the symbol has arguments."""
    holders = [side for side in equation.args if name in side.free]
    if equation.op != "eq" or len(holders) != 1:
        raise ReadError(f"this should be an equation that defines {name}", equation.span or (0, 0))
    head, value = _isolate(holders[0], next(side for side in equation.args if side is not holders[0]), name)
    if head.op == "sym":
        return value
    parameters = head.args[1:]
    if any(parameter.op != "sym" for parameter in parameters):
        raise ReadError(f"{name} should be defined at plain symbols", head.span or (0, 0))
    vector = vectorise(value, parameters[0], notation) if head.op == "index" and len(parameters) == 1 else None
    return vector or node("lambda", node("tuple", *parameters), value)


def defined_name(equation: Node) -> str:
    """The symbol on the left of a definition."""
    side = equation.args[0]
    while side.op != "sym":
        side = side.args[0]
    return side.text
