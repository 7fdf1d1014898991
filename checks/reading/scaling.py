"""Dimensional analysis: a relation that alone breaks a change of scale which its neighbours all respect.

Each symbol has an unknown dimension, and terms that are added or compared have the same one. This needs no values, so
it reaches definitions, hypotheses, bounds on an event and terms of unknown meaning.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np

from checks.language.facts import slot
from checks.language.mutations import numeral, sites
from checks.language.tree import MATRIX_ORDERS, ORDERS, Node, node, num
from checks.reading import wordset
from checks.reading.slips import Change

# The power of each unknown. None is any dimension at all, as zero and a generic constant have.
Dimension = dict[str, float] | None
_ALIKE = ORDERS | MATRIX_ORDERS | wordset("eq add min max pos interval converges to approx")
_THROUGH = dict.fromkeys(wordset("neg abs norm nuclear transpose tr expect under given eigenvalue singular vec"), 0)
_THROUGH |= {"sum": 2, "sup": 2, "inf": 2, "limit": 1, "lpnorm": 0, "subvector": 0, "columns": 0, "diag": 0}
_POWERS = {"sqrt": 0.5, "var": 2, "pinv": -1}
_PURE = wordset("num const prob indicator sign log identity ones Phi corr card rank cos sin factorial binom gamma")
_ANY = wordset("zeros dots bigO littleo Theta Omega det prod density pdf opaque")
_DENSITY = re.compile(r"[fpq]_.*|[pq]|\\(?:phi|pi)\b.*")
_COUNT = re.compile(r"[nNmdkijTK](?:_.*)?|\\ell")
_GENERIC = re.compile(r"[cC](?:_.*|'+)?")
_WINDOWS = (5, 20)


def is_count(name: str) -> bool:
    return bool(_COUNT.fullmatch(name))


def is_generic_constant(tree: Node) -> bool:
    return tree.op == "sym" and bool(_GENERIC.fullmatch(tree.text))


def has_generic_constant(tree: Node) -> bool:
    return any(map(_GENERIC.fullmatch, tree.free))


def _combined(*parts: tuple[Dimension, float]) -> Dimension:
    total: dict[str, float] = {}
    for part, times in parts:
        if part is None:
            return None
        for name, power in part.items():
            total[name] = total.get(name, 0) + power * times
    return {name: power for name, power in total.items() if abs(power) > 1e-9}


def _exponent(tree: Node) -> float:
    """Its value, with some number for each symbol."""
    values = [_exponent(arg) for arg in tree.args]
    match tree.op:
        case "num":
            return float(Fraction(tree.text))
        case "add":
            return sum(values)
        case "neg":
            return -values[0]
        case "mul":
            return float(np.prod(values))
        case "div" if values[1]:
            return values[0] / values[1]
    return 1.1 + zlib.crc32(repr(tree).encode()) % 997 / 1301


class _Demands:
    """`rows` are the dimensions that have to vanish for a tree to make sense."""

    def __init__(self, tree: Node) -> None:
        self.rows: list[dict[str, float]] = []
        self.dimension = self.of(tree)

    def _alike(self, parts: Sequence[Dimension]) -> Dimension:
        known = [part for part in parts if part is not None]
        self.rows += filter(None, (_combined((known[0], 1), (other, -1)) for other in known[1:]))
        return known[0] if known else None

    def _call(self, tree: Node, arguments: list[Dimension]) -> Dimension:
        callee = tree.args[0]
        if callee.text.startswith(r"\|") and len(arguments) == 1:
            return arguments[0]
        if callee.op in ("gradient", "hessian", "prime") and callee.args[0].op == "sym" and len(arguments) == 1:
            order = _exponent(callee.args[1]) if callee.op == "prime" else 1 + (callee.op == "hessian")
            return _combined(({callee.args[0].text + "()": 1}, 1), (arguments[0], -order))
        if _DENSITY.fullmatch(callee.text) or callee.text == r"\int":
            return None
        return {callee.text + "()" if callee.op == "sym" else repr(tree): 1}

    def of(self, tree: Node) -> Dimension:
        op, args = tree.op, tree.args
        if op in ("sym", "index") and (name := slot(tree)):
            return None if _GENERIC.fullmatch(name) else {} if _COUNT.fullmatch(name) else {name: 1}
        if tree == num(0) or op in _ANY or tree.text == "inf" or (op == "abs" and args[0].op == "mul"):
            return None
        parts = [self.of(arg) for arg in args]
        if op in _ALIKE:
            return self._alike(parts)
        if op == "sim" and args[1].text == "normal" and len(args[1].args) == 2:
            mean, variance = map(self.of, args[1].args)
            return self._alike([parts[0], mean, _combined((variance, 0.5))])
        if op in _THROUGH:
            return parts[_THROUGH[op]]
        if op in _POWERS or op == "pow":
            self._alike([{}, *parts[1:]])
            return _combined((parts[0], _POWERS.get(op) or _exponent(args[1])))
        if op in ("mul", "inner", "div") or (op == "cov" and len(args) == 2):
            return _combined(*((part, -1 if op == "div" and k else 1) for k, part in enumerate(parts)))
        if op == "exp":
            return self._alike([{}, parts[0]])
        if op == "derivative":
            return _combined((parts[0], 1), (parts[1], -_exponent(args[2])))
        if op in ("argmin", "argmax"):
            return self.of(args[0].args[0])
        if op == "integral":
            return _combined((parts[1], 1), *((self.of(each), 1) for each in args[0].args))
        if op == "apply":
            return self._call(tree, parts[1:])
        return {} if op in _PURE else {repr(tree): 1}


@lru_cache(maxsize=4096)
def _rows(relation: Node) -> list[dict[str, float]]:
    return _Demands(relation).rows


def _changes(side: Node, written: Container[Node]) -> Iterator[Change]:
    """Another power of one factor. Nobody forgets an inverse, unless it is `written` nearby."""
    for site in sites(side):
        here, inside = site.node, site.parent.op if site.parent else ""
        if site.role != "term" or not here.free or (inside == "index" and not site.path[-1]):
            continue
        if here.op in ("pow", "sqrt"):
            yield Change("exponent", here, here.args[0], site.path)
        if here.op == "pow":
            others = (num(2), node("neg", here.args[1])) if here.args[1].op != "neg" else here.args[1].args
            yield from (Change("exponent", here, node("pow", here.args[0], new), site.path) for new in others)
        elif inside not in ("pow", "sqrt") and here.op in ("sym", "index", "norm", "abs", "apply", "add"):
            powers = (num(2), *[num(-1)] * (node("pow", here, num(-1)) in written), numeral(Fraction(1, 2)))
            yield from (Change("exponent", here, node("pow", here, power), site.path) for power in powers)
        if here.op in ("mul", "div") and inside in ("mul", "add", ""):
            yield Change("exponent", here, node("sqrt", here), site.path)
        if here.op == "div":
            yield Change("quotient", here, node("div", *here.args[::-1]), site.path)


@dataclass(frozen=True)
class Imbalance:
    """`change` to side `k` balances the relation. The nearest of the relations that fix the dimension is `peer`."""

    k: int
    change: Change
    peer: int


def _symmetries(rows: Sequence[dict[str, float]], names: Sequence[str]) -> np.ndarray:
    """A column for each independent change of scale that the rows allow."""
    _, sizes, axes = np.linalg.svd(_matrix([*rows, {}], names))
    return axes[int((sizes > 1e-7).sum()) :].T


def _matrix(rows: Sequence[dict[str, float]], names: Sequence[str]) -> np.ndarray:
    return np.array([[row.get(name, 0.0) for name in names] for row in rows]).reshape(len(rows), len(names))


def _follows(rows: Sequence[dict[str, float]], others: Iterable[Node]) -> bool:
    """Whether each change of scale that the others allow is allowed by the rows."""
    rest = [row for each in others for row in _rows(each)]
    names = sorted({name for row in (*rows, *rest) for name in row})
    return bool(np.abs(_matrix(rows, names) @ _symmetries(rest, names)).max(initial=0) < 1e-6)


def _imbalance(relation: Node, others: dict[int, Node]) -> Imbalance | None:
    """The others have to fix the dimension in two ways, or the slip may as well be in one of them."""
    own, rest = _rows(relation), [row for each in others.values() for row in _rows(each)]
    names = sorted({name for row in (*own, *rest) for name in row})
    before = _symmetries(rest, names)
    moving = {name for name, each in zip(names, before, strict=True) if _moves(each)}
    lost = moving & dimensionless([relation, *others.values()]) if _moves(_matrix(own, names) @ before) else set()
    written = {part for each in others.values() for part in each.walk()} if lost else set()
    for k in (1, 0) if lost else ():
        for change in _changes(relation.args[k], written):
            changed = lost.intersection(_Demands(change.old).dimension or ())
            sides = (change.applied(side) if j == k else side for j, side in enumerate(relation.args))
            rows = _Demands(relation.with_args(sides)).rows if changed else []
            if not any(len(row) > 1 and changed & row.keys() for row in rows) or set().union(*rows) - {*names}:
                continue
            if not _moves(_matrix(rows, names) @ before) and all(
                _follows(rows, (each for j, each in others.items() if j != left_out)) for left_out in others
            ):
                peers = (j for j, each in others.items() if any(changed & row.keys() for row in _rows(each)))
                return Imbalance(k, change, next(peers))
    return None


def _moves(changes: np.ndarray) -> bool:
    return bool(np.abs(changes).max(initial=0) > 1e-6)


def dimensionless(relations: Iterable[Node]) -> frozenset[str]:
    """The symbols that no change of scale may move."""
    rows = [row for each in relations for row in _rows(each)]
    names = sorted(set().union(*rows))
    return frozenset(name for name, each in zip(names, _symmetries(rows, names), strict=True) if not _moves(each))


def imbalances(relations: Sequence[Node], wanted: Container[int]) -> dict[int, Imbalance]:
    """By the number of the relation, for those `wanted`."""
    telling = [k for k, each in enumerate(relations) if _rows(each)]
    found = {}
    for (place, k), width in product(enumerate(telling), _WINDOWS):
        near = sorted(telling[max(0, place - width) : place + width + 1], key=lambda j: abs(j - k))
        if (
            k in wanted
            and k not in found
            and (each := _imbalance(relations[k], {j: relations[j] for j in near if j != k}))
        ):
            found[k] = each
    return found
