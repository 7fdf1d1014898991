"""Models for any statement, made from its hypotheses and its notation alone.

A parameter has the name of its symbol. Those that only say how it is drawn add a word: "q near", "A rank", "x size".
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from flint import fmpq

from checks.language.statement import Statement
from checks.language.tree import Node, replaced, sym
from checks.search.blind_spots import exemptions
from checks.search.maker import ANY_SIZE, ENDLESS, Maker, Values
from checks.search.model import LARGE, Model, Point
from checks.search.plan import ARRAYS, Step, eigenproblems, equation_of, plan
from checks.search.scalars import interval, listed, whole_numbers
from checks.search.shapes import ArrayDemands, is_chain
from checks.search.spaces import Choice, Entries, Growing, Integer, Near, Real, Scale, Several, Space, rounded
from checks.search.strategies import MAKERS, MODELS
from checks.search.trial import GRANTED, SEARCH_BITS
from checks.values.arrays import linear
from checks.values.calculus.piecewise import crossings
from checks.values.evaluate import Environment, Unsupported, Value, evaluate, evaluate_number, judge
from checks.values.numbers import HALF, ONE, ZERO, Undefined, Unknown, ball, is_exact, precision, rational, whole
from checks.values.terms import Variable

_LARGEST = {"matrix": 4, "vector": 6}
_LONG = {"matrix": 10, "vector": 150}
# How far a dimension with such a cap is followed.
_FAR = {_LONG["matrix"]: 24, _LONG["vector"]: 4800}
# These cost too much on large matrices.
_COSTLY = frozenset({"derivative", "prime", "limit", "integral", "sim", "kron", "sup", "inf", "expm", "logm"})
_ALONE, _ALTERNATING = "nothing", "none, with alternating signs"


class _Builder:
    """With `long`, arrays are large but made of three numbers (see `_patterned`), and samples have any size.

    With `unsorted`, a hypothesis that orders some entries is left to rejection.
    """

    def __init__(
        self,
        statement: Statement,
        makers: Sequence[Maker],
        *,
        long: bool = False,
        unsorted: bool = False,
        last: Collection[str] = (),
    ) -> None:
        self.unsorted = unsorted
        self.long, self.steps = long, {step.name: step for step in plan(statement, makers, last)}
        self.checks = [maker.check for maker in makers]
        together = {maker: partial(_made, maker) for maker in makers}
        self.makers = {
            name: together[step.maker] if step.maker else partial(self._alone, step)
            for name, step in self.steps.items()
        }
        self.parameters: dict[str, Space | Callable[[Point], Space]] = {}
        self.shapes: dict[str, ArrayDemands] = {}
        self.ranked = {name for part in statement.conclusion.walk() if part.op == "rank" for name in part.free}
        self.caps: dict[str, int | None] = {}
        arrays = [step for step in self.steps.values() if step.kind.kind in ARRAYS]
        for step in sorted(arrays, key=self._cap, reverse=True):
            self.caps |= {name: self._cap(step) for side in step.kind.shape for name in self._sources(side)}
        for tree in (statement.conclusion, *statement.hypotheses):
            for part in tree.walk():
                if part.op in ("identity", "ones", "zeros") and not long:
                    self.caps = dict.fromkeys(part.free, _LARGEST["vector"]) | self.caps
        self.reaches = {
            name: far
            for maker in makers
            for name, far in maker.reaches.items()
            if name not in self.caps or all(step.name in maker.lengths for step in arrays)
        }
        for maker in makers:
            self.caps |= maker.caps
        if statement.constants:
            self.caps |= {name: None for name, cap in self.caps.items() if cap == ENDLESS}
        if any(len(step.kind.shape) != 1 + (step.kind.kind == "matrix") and not step.formula for step in arrays):
            self.parameters[ANY_SIZE] = Integer(1, _LARGEST["matrix"])
        for step in self.steps.values():
            if step.maker:
                self.parameters |= {name: self._read(space) for name, space in step.maker.parameters().items()}
            elif not step.formula:
                (self._array if step in arrays else self._scalar)(step)

    def _cap(self, step: Step) -> int:
        if self.long and step.maker and step.kind.kind == "vector" and step.name in step.maker.lengths:
            return step.maker.lengths[step.name]
        return (_LONG if self.long else _LARGEST)[step.kind.kind]

    def _far(self, cap: int | None) -> int:
        return _FAR.get(cap, 0) if self.long and cap else 0

    def _sources(self, tree: Node) -> set[str]:
        formulas = {name: self.steps[name].formula for name in tree.free if name in self.steps}
        return {each for name, formula in formulas.items() for each in (self._sources(formula) if formula else {name})}

    def _read(self, space: Space | Callable[[Values], Space]) -> Space | Callable[[Point], Space]:
        def at(point: Point) -> Space:
            with precision(SEARCH_BITS):
                return space(Values(self.makers, point))  # type: ignore[operator]

        return space if isinstance(space, Space) else at

    def _dependent(self, trees: list[Node], name: str, make: Callable[[Values], Space]) -> Space | Callable[..., Space]:
        """A space as a function of the parameters that the trees rest on, remembered since it is often wanted."""

        def space(point: Point) -> Space:
            key = repr([point[each] for each in needed])
            if key not in made:
                with precision(SEARCH_BITS):
                    made[key] = make(Values(self.makers, point))
            return made[key]

        made: dict[str, Space] = {}
        sources = {each for tree in trees for each in self._sources(tree)} - {name}
        simple = all(self.steps[each].is_parameter for each in sources)
        needed = [p for p in self.parameters if not simple or p in sources or p == ANY_SIZE]
        return space if needed else space({})

    def _scalar(self, step: Step) -> None:
        if step.kind.kind not in ("real", "integer"):
            return
        if equation_of(step):
            self.parameters[f"{step.name} root"] = Integer(0, 3)
            return
        allowed = self._dependent(step.conditions, step.name, partial(self._scalar_space, step))
        if step.kind.kind == "integer":
            self.parameters[step.name] = allowed
            return
        anchors = [name for name in self.parameters if name in self.steps and self.steps[name].kind == step.kind][-3:]
        self.parameters[f"{step.name} near"] = Choice((_ALONE,) * (3 + 2 * len(anchors)) + ("middle", *anchors * 2))

        def space(point: Point) -> Space:
            plain, anchor = allowed if isinstance(allowed, Space) else allowed(point), point[f"{step.name} near"]
            if anchor == _ALONE or not isinstance(plain, Real):
                return plain
            centre = plain.middle if anchor == "middle" else point[anchor]
            near = not isinstance(centre, Growing) and centre in plain
            return Near(plain.low, plain.high, plain.ends, centre=centre) if near else plain

        self.parameters[step.name] = space

    def _scalar_space(self, step: Step, values: Values) -> Space:
        x, env = Variable(), dict[str, Value]()
        for condition in step.conditions:
            with suppress(Undefined, Unknown):
                env |= values.of([condition], but=step.name)
        space = interval(step.conditions, {**env, step.name: x}, x)
        cap = self.caps.get(step.name)
        far = self.reaches.get(step.name) or self._far(cap)
        fitted = whole_numbers(space, cap, far) if step.kind.kind == "integer" else space
        return listed(step.conditions, sym(step.name), env) or fitted

    def _array(self, step: Step) -> None:
        name, shape = step.name, ArrayDemands(step.name)
        self.shapes[name] = shape
        for condition in step.conditions:
            shape.learn(condition)
        shape.sortings *= not self.unsorted
        if step.kind.kind == "matrix" and name in self.ranked and not (shape.below or shape.above or shape.entrywise):
            shape.traits.add("any rank")
        sizes = list(step.kind.shape)
        if self.long:
            self.parameters[f"{name} decay"] = Choice((ZERO,) * 3 + (HALF, HALF, ONE, 2 * ONE, -ONE, _ALTERNATING))
            self.parameters[f"{name} head"] = self._dependent(
                sizes, name, lambda v: Integer(1, self._sizes(step, v)[0])
            )
        if shape.has_rank:
            self.parameters[f"{name} rank"] = self._dependent(
                sizes, name, lambda v: Integer(0, max(self._sizes(step, v)))
            )
        self.parameters[name] = self._dependent([*sizes, *shape.entrywise], name, partial(self._array_space, step))
        if not (shape.is_rigid or shape.entrywise):
            self.parameters[f"{name} size"] = Scale()
        if not shape.is_rigid and not any(bound.free for bound in shape.below + shape.above):
            anchors = [other for other in self.shapes if other != name and self.steps[other].kind == step.kind][-2:]
            self.parameters[f"{name} near"] = Choice((_ALONE,) * (4 + 2 * len(anchors)) + ("one", *anchors))
            self.parameters[f"{name} distance"] = Scale(small=True)

    def _sizes(self, step: Step, values: Values) -> tuple[int, ...]:
        sides: list[Node | None] = [*step.kind.shape, None, None][: 1 + (step.kind.kind == "matrix")]
        with suppress(Undefined, Unknown):
            sizes = [whole(evaluate(side, values)) if side else values.point[ANY_SIZE] for side in sides]
            if all(0 < size <= 4 * max(self._cap(step), self._far(self._cap(step))) for size in sizes):
                return tuple(sizes)
        return (1,) * len(sides)

    def _array_space(self, step: Step, values: Values) -> Space:
        shape, sizes = self.shapes[step.name], self._sizes(step, values)
        if self.long:
            return Several(len(sizes) + 1, self._entry_space(step, (0,) * len(sizes), values))
        sizes = (max(sizes),) * len(sizes) if shape.is_rigid else sizes
        if not shape.entrywise:
            entry = Real(decades=2)
            entry = whole_numbers(entry) if step.kind.item else entry  # type: ignore[assignment]
            return Several(sizes[0], Several(sizes[1], entry) if len(sizes) > 1 else entry)
        places = np.ndindex(*sizes)
        spaces = np.array([self._entry_space(step, place, values) for place in places], dtype=object).reshape(sizes)
        return Entries(tuple(Entries(tuple(row)) for row in spaces) if len(sizes) > 1 else tuple(spaces))

    def _entry_space(self, step: Step, place: tuple[int, ...], values: Values) -> Space:
        x, conditions, env = Variable(), [], {}
        with suppress(Undefined, Unknown):
            env = values.of(self.shapes[step.name].entrywise, but=step.name)
        for hypothesis in self.shapes[step.name].entrywise:
            relation = hypothesis.args[2] if hypothesis.op == "forall" else hypothesis
            use = next(part for part in relation.walk() if part.op == "index" and part.args[0] == sym(step.name))
            env |= {
                i.text: fmpq(k + 1) for i, k in zip(use.args[1:], place, strict=False) if i.text in hypothesis.bound
            }
            with suppress(Undefined, Unknown):
                here = [evaluate(index, env) for index in use.args[1:]] == [k + 1 for k in place]
                if here and not _is_exempt(hypothesis, env):
                    conditions.append(replaced(relation, use, sym(step.name)))
        space = replace(interval(conditions, {**env, step.name: x}, x), decades=4)
        return listed(conditions, sym(step.name), env) or (whole_numbers(space) if step.kind.item else space)

    def _alone(self, step: Step, values: Values) -> Environment:
        return {step.name: self._value(step, values)}

    def _value(self, step: Step, values: Values) -> Value:
        if step.granted:
            values.granted.append(step.granted)
        if step.formula:
            return evaluate(step.formula, values.of([step.formula]))
        if step.name in self.shapes:
            return self._array_value(step, values)
        if equation := equation_of(step):
            return self._root(step, equation, values)
        if step.name not in values.point:
            raise Unsupported(f"{step.name} is a {step.kind.kind}, and only numbers and arrays can be drawn")
        value = values.point[step.name]
        if isinstance(value, Growing):
            raise Unknown("a range does not follow a parameter along a family")
        if not is_exact(value):
            return value
        for condition, bound in step.irrational_ends:
            # The range stops at a rational just inside such an end, which stands for the end itself.
            with suppress(Undefined, Unknown):
                end = evaluate(bound, values.of([bound]))
                if not is_exact(end) and abs(ball(end - value)) < abs(ball(end)) * 3e-15:
                    values.granted.append(condition)
                    return end
        return rational(value)

    def _root(self, step: Step, equation: Node, values: Values) -> Value:
        x, env = Variable(), values.of(step.conditions, but=step.name)
        roots = []
        for point in crossings(evaluate_number(equation, {**env, step.name: x}), x):
            with suppress(Undefined):
                roots += [point] * all(judge(each, {**env, step.name: point}).holds or 0 for each in step.conditions)
        if not roots:
            raise Undefined("an equation has no solution")
        return roots[values.point[f"{step.name} root"] % len(roots)]

    def _array_value(self, step: Step, values: Values) -> Value:
        name, point, shape = step.name, values.point, self.shapes[step.name]
        sizes, env = self._sizes(step, values), values.of(step.conditions, but=name)
        raw = linear.array(point[name])
        if self.long:
            extent = (max(sizes),) * len(sizes) if shape.is_rigid else sizes
            raw = _patterned(extent, point[f"{name} head"], point[f"{name} decay"], *raw)
        value = shape.structured(raw, sizes, point.get(f"{name} rank"), env) * point.get(f"{name} size", ONE)
        value = shape.bounded(value, env)
        if (anchor := point.get(f"{name} near", _ALONE)) != _ALONE:
            one = _patterned(sizes, 0, ZERO, ONE, ONE)
            centre = values[anchor] if anchor != "one" else one * point.get(f"{name} size", ONE)
            value = centre + (value - centre) * point[f"{name} distance"]
        value, certain = shape.finished(value, env)
        values.granted += certain
        return value

    def build(self, **point: Any) -> Environment:
        values = Values(self.makers, point)
        env = values.of(map(sym, self.steps))
        for check in self.checks:
            check(env)
        return {**env, GRANTED: values.granted}


def _is_exempt(hypothesis: Node, env: Environment) -> bool:
    """Whether the indices are known to be outside the range of a hypothesis on all of them."""
    for condition in hypothesis.args[1].args if hypothesis.op == "forall" else ():
        with suppress(Undefined, Unknown):
            if condition.free <= env.keys() and judge(condition, env).false:
                return True
    return False


def _made(maker: Maker, values: Values) -> Environment:
    values.granted += maker.granted
    return maker.build(values)


def _patterned(
    sizes: tuple[int, ...], head: int, decay: fmpq | str, first: fmpq, later: fmpq, off: fmpq = ZERO
) -> linear.Array:
    """A vector, or a matrix's diagonal, of one value and then another, times a power of the place or of -1."""

    def factor(k: int) -> fmpq:
        return (-ONE) ** k if isinstance(decay, str) else rounded((k + 1) ** -float(decay), 3)

    line = [(first if k < head else later) * factor(k) for k in range(min(sizes))]
    result = np.full(sizes, off, dtype=object)
    result[np.diag_indices(min(sizes), len(sizes))] = line
    return result


def _is_over_entries(tree: Node) -> bool:
    if tree.op not in ("sup", "inf"):
        return False
    return {each.text for part in tree.walk() if part.op == "index" for each in part.args[1:]} >= {*tree.bound}


def _apart(makers: Sequence[Maker]) -> list[Maker]:
    """Without those that name a symbol of an earlier one."""
    kept: list[Maker] = []
    for maker in makers:
        kept += [maker] * all(set(maker.names).isdisjoint(other.names) for other in kept)
    return kept


def automatic_models(statement: Statement) -> list[Model]:
    """The same statement always gives the same models, so that a saved witness can be rebuilt."""
    offered = [maker for offer in MAKERS for maker in offer(statement)]
    usual = _apart([maker for maker in offered if not maker.model])
    small = _Builder(statement, usual)
    plain = not any(step.maker or step.kind.kind in ARRAYS for step in small.steps.values())
    weight = min([2.5 if plain else 4.0, *(maker.most_weight for maker in usual)])
    models = [Model("free values", small.parameters, small.build, weight)]
    matrices = any(step.kind.kind == "matrix" for step in small.steps.values())
    parts = (part for tree in (statement.conclusion, *statement.hypotheses) for part in tree.walk())
    ops = {part.op for part in parts if not _is_over_entries(part)}
    costly = matrices and (ops & _COSTLY or any(shape.equations for shape in small.shapes.values()))
    enlarged = [large for maker in usual if (large := maker.enlarged())]
    if not costly and len(enlarged) == len(usual):
        long = _Builder(statement, enlarged, long=True)
        if small.caps != long.caps:
            weight = 0.25 if matrices else 0.8 if small.shapes else 3.0
            models.append(Model(LARGE, long.parameters, long.build, weight))
    partly = [each.hypothesis for each in exemptions(statement)]
    if any(each in partly or not is_chain(each) for shape in small.shapes.values() for each in shape.sortings):
        loose = _Builder(statement, usual, unsorted=True)
        models.append(Model("unsorted values", loose.parameters, loose.build))
    if last := eigenproblems(statement):
        turned = _Builder(statement, usual, last=last)
        models.append(Model("eigenpairs", turned.parameters, turned.build))
    for name in dict.fromkeys(maker.model for maker in offered if maker.model):
        own = [maker for maker in offered if maker.model == name]
        further = _Builder(statement, _apart([*own, *usual]))
        models.append(Model(name, further.parameters, further.build, own[0].weight))
    models += [model for offer in MODELS for model in offer(statement)]
    return [replace(model, automatic=True) for model in models]
