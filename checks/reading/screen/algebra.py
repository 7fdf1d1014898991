"""Arithmetic, linear algebra and logic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

import numpy as np
from scipy import special

from checks.language.tree import Node
from checks.reading import wordset
from checks.reading.screen.deck import Floats
from checks.reading.screen.world import (
    KINK,
    ROUGH,
    RULES,
    At,
    FloatWorld,
    Misshapen,
    NoValue,
    is_scalar,
    number,
    rule,
    whole,
)


def _incomplete_beta(x: Floats, a: Floats, b: Floats) -> Floats:
    return special.betainc(a, b, x) * special.beta(a, b)


_SMOOTH: dict[str, Callable[..., Floats]] = {
    name: getattr(np, name) for name in wordset("exp log sin cos tan arcsin arccos arctan sinh cosh tanh")
}
_SMOOTH |= {name: getattr(special, name) for name in ("gamma", "digamma", "binom", "zeta", "erf")}
_SMOOTH |= {"Phi": special.ndtr, "probit": special.ndtri, "factorial": lambda x: special.gamma(x + 1)}
_SMOOTH |= {"gamma_above": lambda s, x: special.gammaincc(s, x) * special.gamma(s), "beta_below": _incomplete_beta}
_SMOOTH |= {"gamma_below": lambda s, x: special.gammainc(s, x) * special.gamma(s), "neg": np.negative}
_SMOOTH |= {"polygamma": lambda k, x: special.polygamma(whole(k), x), "hadamard": np.multiply}
_KINKED: dict[str, Callable[..., Floats]] = {"floor": np.floor, "ceil": np.ceil, "sign": np.sign}
_KINKED["pos"] = lambda x: np.maximum(x, 0)


def transposed(value: Floats) -> Floats:
    return value.swapaxes(-1, -2)


def is_square(value: Floats) -> bool:
    return value.shape[-1] == value.shape[-2] > 1


def is_identity(world: FloatWorld, tree: Node) -> bool:
    """Whether the tree is a multiple of an identity matrix whose size is not written. Its value is that multiple."""
    if tree.op in ("mul", "div", "neg", "pow", "transpose", "add"):
        return any(is_identity(world, arg) for arg in tree.args[: 1 if tree.op in ("div", "pow") else None])
    return tree.op == "identity" and not tree.args


def fitted(world: FloatWorld, trees: Sequence[Node], values: Sequence[Floats]) -> list[Floats]:
    """Terms that are added or compared, in one shape. A number stands for a constant vector."""
    shapes = {value.shape[-2:] for value in values} - {(1, 1)}
    if len(shapes) > 1:
        raise Misshapen("arrays of different shapes are added or compared")
    rows, columns = shapes.pop() if shapes else (1, 1)
    if rows == columns > 1:
        scaled = [is_scalar(value) and is_identity(world, tree) for tree, value in zip(trees, values, strict=True)]
        return [value * np.eye(rows) if scale else value for value, scale in zip(values, scaled, strict=True)]
    return list(values)


def _alike(values: Sequence[Floats]) -> Sequence[Floats]:
    if len({value.shape[-2:] for value in values} - {(1, 1)}) > 1:
        raise Misshapen("arrays of different shapes are combined")
    return values


def _values(world: FloatWorld, tree: Node, at: At) -> list[Floats]:
    return [world.value(arg, at) for arg in tree.args]


@rule(*_SMOOTH, *_KINKED)
def _function(world: FloatWorld, tree: Node, at: At) -> Floats:
    if tree.op == "pos" and min((matrix := world.value(tree.args[0], at)).shape[-2:]) > 1:
        return np.linalg.pinv(np.nan_to_num(matrix), 1e-10)  # which a raised plus also stands for
    if tree.op in _KINKED:
        world.seen.add(KINK)
    return (_SMOOTH.get(tree.op) or _KINKED[tree.op])(*_alike(_values(world, tree, at)))


@rule("num")
def _numeral(world: FloatWorld, tree: Node, at: At) -> Floats:
    if "." in tree.text and len(tree.text.replace(".", "").lstrip("0")) > 2:
        world.seen.add(ROUGH)  # it may have been rounded
    return number(float(Fraction(tree.text) if "/" in tree.text else tree.text))


RULES["const"] = lambda world, tree, at: number({"pi": np.pi, "e": np.e, "inf": np.inf}[tree.text])
RULES["transpose"] = lambda world, tree, at: transposed(world.value(tree.args[0], at))
RULES["add"] = lambda world, tree, at: reduce(np.add, fitted(world, tree.args, _values(world, tree, at)))


def product(factors: Sequence[Floats]) -> Floats:
    """A row times a column is a number wherever it stands, and so are two columns alone."""
    arrays: list[Floats] = []
    scale = None
    for factor in factors:
        while arrays and not is_scalar(factor) and arrays[-1].shape[-1] == factor.shape[-2]:
            if factor.shape[-2] == 1:
                break
            factor = arrays.pop() @ factor
        if is_scalar(factor):
            scale = factor if scale is None else scale * factor
        else:
            arrays.append(factor)
    alone = not any(min(factor.shape[-2:]) > 1 for factor in factors)
    if alone and len(arrays) == 2 and arrays[0].shape[-2:] == arrays[1].shape[-2:] and arrays[0].shape[-1] == 1:
        arrays = [transposed(arrays[0]) @ arrays[1]]
    while len(arrays) > 1:
        if arrays[0].shape[-1] != arrays[1].shape[-2]:
            raise Misshapen("the shapes of a product do not fit")
        arrays[:2] = [arrays[0] @ arrays[1]]
    return reduce(np.multiply, arrays + ([] if scale is None else [scale]))


RULES["mul"] = lambda world, tree, at: product(_values(world, tree, at))


def _finite(function: Callable[[Floats], Floats], value: Floats) -> Floats:
    """LAPACK refuses a whole batch for one instance that has no value."""
    good = np.isfinite(value).all(axis=(-2, -1), keepdims=True)
    return np.where(good, function(np.where(good, value, np.eye(*value.shape[-2:]))), np.nan)


def _inverse(value: Floats) -> Floats:
    sound = np.linalg.cond(value)[..., None, None] < 1e7
    return np.where(sound, np.linalg.inv(np.where(sound, value, np.eye(value.shape[-1]))), np.nan)


def spectral(function: Callable[[Floats], Floats], value: Floats) -> Floats:
    def applied(matrix: Floats) -> Floats:
        roots, axes = np.linalg.eigh(matrix)
        symmetric = np.isclose(matrix, transposed(matrix)).all(axis=(-2, -1), keepdims=True)
        return np.where(symmetric, (axes * function(roots[..., None, :])) @ transposed(axes), np.nan)

    return function(value) if is_scalar(value) else _finite(applied, _square(value))


def _square(value: Floats) -> Floats:
    if value.shape[-1] != value.shape[-2]:
        raise Misshapen("a matrix has to be square")
    return value


@rule("div")
def _quotient(world: FloatWorld, tree: Node, at: At) -> Floats:
    top, bottom = _values(world, tree, at)
    if not is_scalar(bottom):
        raise Misshapen("a denominator is an array")
    return top / np.where(bottom == 0, np.nan, bottom)


@rule("pow")
def _power(world: FloatWorld, tree: Node, at: At) -> Floats:
    base, exponent = _values(world, tree, at)
    if not is_scalar(exponent):
        raise Misshapen("an exponent is an array")
    if is_scalar(base):
        return base**exponent
    if not is_square(base) or exponent.size > 1 or exponent.item() % 1:
        return spectral(lambda roots: roots**exponent, base)
    times = whole(exponent)
    return np.linalg.matrix_power(_finite(_inverse, base) if times < 0 else base, abs(times))


for _op, _of in {"sqrt": np.sqrt, "expm": np.exp, "logm": np.log}.items():
    RULES[_op] = lambda world, tree, at, of=_of: spectral(of, world.value(tree.args[0], at))  # type: ignore[misc]


@rule("abs", "det")
def _bars(world: FloatWorld, tree: Node, at: At) -> Floats:
    value = world.value(tree.args[0], at)
    if tree.op == "det" or is_square(value):
        return np.linalg.det(_square(value))[..., None, None]
    if tree.args[0].text.startswith(r"\mathcal"):
        return 2 + np.abs(value)  # the size of a set
    world.seen.add(KINK)
    return np.abs(value) if is_scalar(value) else np.sqrt(np.sum(value**2, axis=(-2, -1), keepdims=True))


def _singular_values(value: Floats) -> Floats:
    return _finite(lambda matrix: np.linalg.svd(matrix, compute_uv=False)[..., None], value)


@rule("norm", "nuclear")
def _norm(world: FloatWorld, tree: Node, at: At) -> Floats:
    value, *order = _values(world, tree, at)
    world.seen.add(KINK)
    if min(value.shape[-2:]) > 1 and tree.text != "F":
        if order:
            return world.stand_in(tree, at)
        value = world.once(("singular", tree.args[0]), lambda: _singular_values(value), at)
        order = [number(1 if tree.op == "nuclear" else np.inf)]
    power = order[0] if order else number(2)
    if np.isinf(power).all():
        return np.max(np.abs(value), axis=(-2, -1), keepdims=True)
    return np.sum(np.abs(value) ** power, axis=(-2, -1), keepdims=True) ** (1 / power)


@rule("eigenvalue", "singular")
def _spectrum(world: FloatWorld, tree: Node, at: At) -> Floats:
    value, *place = _values(world, tree, at)
    if is_scalar(value):
        return value if tree.op == "eigenvalue" and tree.args[0].op == "add" else world.stand_in(tree, at)
    if tree.op == "singular":
        found = _singular_values(value)
    else:
        found = _finite(lambda matrix: np.linalg.eigvalsh(matrix)[..., ::-1, None], _square(value))
    k = whole(place[0]) if place else 1 if tree.text == "max" else found.shape[-2]
    return found[..., k - 1 : k, :] if 0 < k <= found.shape[-2] else world.stand_in(tree, at)


@rule("inner")
def _inner(world: FloatWorld, tree: Node, at: At) -> Floats:
    left, right = _values(world, tree, at)
    if left.shape[-2:] != right.shape[-2:]:
        raise Misshapen("an inner product is of different shapes")
    return np.sum(left * right, axis=(-2, -1), keepdims=True)


@rule("tr", "vec", "diag", "rank", "pinv")
def _of_matrix(world: FloatWorld, tree: Node, at: At) -> Floats:
    value = world.value(tree.args[0], at)
    if len(tree.args) > 1 or (is_scalar(value) and (tree.op == "rank" or is_identity(world, tree.args[0]))):
        return world.stand_in(tree, at)
    match tree.op:
        case "tr":
            return np.trace(_square(value), axis1=-2, axis2=-1)[..., None, None]
        case "vec":
            return transposed(value).reshape(*value.shape[:-2], -1, 1)
        case "rank":
            return _finite(lambda matrix: np.linalg.matrix_rank(matrix, 1e-8)[..., None, None] * 1.0, value)
        case "pinv":
            return np.linalg.pinv(np.nan_to_num(value), 1e-10)
    if is_square(value):
        return np.diagonal(value, axis1=-2, axis2=-1)[..., None]
    return value * np.eye(max(value.shape[-2:])) if min(value.shape[-2:]) == 1 else world.stand_in(tree, at)


@rule("kron")
def _kronecker(world: FloatWorld, tree: Node, at: At) -> Floats:
    def pair(a: Floats, b: Floats) -> Floats:
        blocks = a[..., :, None, :, None] * b[..., None, :, None, :]
        return blocks.reshape(*blocks.shape[:-4], a.shape[-2] * b.shape[-2], -1)

    return reduce(pair, _values(world, tree, at))


@rule("identity", "ones", "zeros")
def _constant_array(world: FloatWorld, tree: Node, at: At) -> Floats:
    sides = [whole(side) for side in _values(world, tree, at)]
    if not all(0 < side <= 30 for side in sides):
        raise NoValue("an array is too large")
    if tree.op == "identity":
        return np.eye((*sides, 1)[0])[None]
    return np.full((1, *(*sides, 1, 1)[:2]), float(tree.op == "ones"))


def _joined(parts: Sequence[Floats], axis: int) -> Floats:
    """Blocks side by side, or one above the other."""
    other = -1 if axis == -2 else -2
    lead, across = np.broadcast_shapes(*(part.shape[:-2] for part in parts)), {part.shape[other] for part in parts}
    if len(across) > 1:
        raise Misshapen("the blocks of a matrix do not fit")
    return np.concatenate([np.broadcast_to(part, lead + part.shape[-2:]) for part in parts], axis)


@rule("matrix")
def _matrix(world: FloatWorld, tree: Node, at: At) -> Floats:
    if any(part.op == "dots" for part in tree.walk()):
        return world.stand_in(tree, at)
    return _joined([_joined(_values(world, row, at), -1) for row in tree.args], -2)


@rule("tuple")
def _tuple(world: FloatWorld, tree: Node, at: At) -> Floats:
    values = _values(world, tree, at)
    plain = values and all(map(is_scalar, values)) and all(arg.op != "dots" for arg in tree.args)
    return _joined(values, -2) if plain else world.stand_in(tree, at)


@rule("min", "max")
def _extreme(world: FloatWorld, tree: Node, at: At) -> Floats:
    world.seen.add(KINK)
    values, pick = _alike(_values(world, tree, at)), np.minimum if tree.op == "min" else np.maximum
    return reduce(pick, values) if len(values) > 1 else world.stand_in(tree, at)


def truth(world: FloatWorld, tree: Node, at: At) -> Floats:
    """1 where a proposition holds and 0 where it does not. A term that names an event holds on some of its values."""
    value = world.value(tree, at)
    return value if tree.op in _LOGIC else (np.sin(40 * value[..., :1, :1]) > 0) * 1.0


@rule("lt", "le", "gt", "ge", "eq", "ne")
def _comparison(world: FloatWorld, tree: Node, at: At) -> Floats:
    world.seen.add(KINK)
    left, right = fitted(world, tree.args, _values(world, tree, at))
    tied = (np.abs(left - right) <= 1e-11 * np.abs(right)) & np.isfinite(right) | (left == right)
    below, above = (left < right) & ~tied, (left > right) & ~tied
    holds = {"lt": below, "le": ~above, "gt": above, "ge": ~below}.get(tree.op, tied).all(axis=(-2, -1), keepdims=True)
    return (holds != (tree.op == "ne")) * 1.0


@rule("in", "notin")
def _membership(world: FloatWorld, tree: Node, at: At) -> Floats:
    member, region = tree.args
    if region.op == "interval":
        low, high = (("le" if end in "[]" else "lt") for end in region.text)
        inside = Node("and", (Node(low, (region.args[0], member)), Node(high, (member, region.args[1]))))
    elif region.op == "set" and all(each.op != "dots" for each in region.args):
        inside = Node("or", tuple(Node("eq", (member, each)) for each in region.args))
    elif region.op in ("domain", "space"):
        inside = Node("and")
    else:
        inside = Node("opaque", tree.args, "in")
    value = truth(world, inside, at)
    return value if tree.op == "in" else 1 - value


@rule("and", "or", "not", "indicator", "implies", "iff")
def _connective(world: FloatWorld, tree: Node, at: At) -> Floats:
    parts = [truth(world, arg, at) for arg in tree.args]
    if tree.op in ("implies", "iff"):
        return (parts[0] <= parts[1] if tree.op == "implies" else parts[0] == parts[1]) * 1.0
    if tree.op == "or":
        return reduce(np.maximum, parts, number(0))
    return 1 - parts[0] if tree.op == "not" else reduce(np.minimum, parts, number(1))


@rule("cases")
def _cases(world: FloatWorld, tree: Node, at: At) -> Floats:
    result = world.value(tree.args[-1], at) if len(tree.args) % 2 else number(np.nan)
    for value, condition in reversed(list(zip(tree.args[::2], tree.args[1::2], strict=False))):
        result = np.where(truth(world, condition, at) > 0, *_alike([world.value(value, at), result]))
    return result


_LOGIC = wordset("lt le gt ge eq ne in notin and or not implies iff forall exists")
