"""A suspect's instance as a worked example, with round numbers. It is computed in floats, and certifies nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from checks.language.facts import Fact
from checks.language.printer import latex
from checks.language.tree import BINDERS, Node, node, num, size, substitute, sym
from checks.proof.translation.derivatives import differentiate
from checks.reading.cases import Construal, Worlds
from checks.reading.screen.compare import gap
from checks.reading.screen.deck import Floats
from checks.reading.screen.symbols import lookup
from checks.reading.screen.world import STAND_IN, TABLE, FloatWorld, NoValue, is_scalar
from checks.search.showing import dotted

_ARITHMETIC = ("add", "neg", "mul", "div", "pow", "sqrt", "exp", "log", "abs", "gamma")
_NAMED = ("apply", "norm", "inner", "trace", "det", "derivative", "expect", "var", "prob", "sum", "prod", "integral")
_OPAQUE = BINDERS | {"derivative", "expect", "var", "cov", "prob", "index", "prime", "gradient"}
# The size of a side that is worked from its symbols up, and the most parts that are listed.
_SHORT, _MOST_PARTS, _MOST_TERMS = 40, 8, 4
_FOLDED = {"sum": "add", "prod": "mul"}


def _block(value: Floats, instance: int) -> Floats:
    return value[min(instance, len(value) - 1)]


def _plain(block: Floats) -> str:
    rows = [", ".join(f"{entry:.5g}" for entry in row) for row in (block.T if block.shape[1] == 1 else block)]
    return rows[0] if block.size == 1 else f"({rows[0]})" if len(rows) == 1 else f"(({'), ('.join(rows)}))"


def _number(entry: float) -> str:
    digits, _, power = f"{entry + 0.0:.5g}".partition("e")
    return rf"{digits}\cdot10^{{{int(power)}}}" if power else digits


def _typeset(block: Floats) -> str:
    if block.shape[1] == 1:
        return _number(block.item()) if block.size == 1 else f"({','.join(map(_number, block[:, 0]))})"
    rows = r"\\".join("&".join(map(_number, row)) for row in block)
    return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}"


def _sign(block: Floats) -> str:
    """The one that its digits deserve."""
    exact = np.allclose([float(f"{entry:.5g}") for entry in block.ravel()], block.ravel(), rtol=1e-9, atol=0)
    return "=" if exact else r"\approx "


def _equals(block: Floats) -> str:
    return _sign(block) + _typeset(block)


def _is_entry(tree: Node) -> bool:
    """Whether its value can be read off those that are shown."""
    return tree.op in ("sym", "index", "num", "const") or (tree.op in ("transpose", "neg") and _is_entry(tree.args[0]))


def _is_squared_norm(tree: Node) -> bool:
    return tree.op == "pow" and tree.args[0].op == "norm" and tree.args[1] == num(2)


class _FloatExample:
    """`parts` gathers the terms whose values the working takes for granted, each after its own parts."""

    def __init__(self, world: FloatWorld, instance: int) -> None:
        self.world, self.instance = world, instance
        self.parts: dict[Node, str] = {}
        self._exact = True

    def value(self, tree: Node) -> Floats:
        return _block(self.world.measure(tree)[0], self.instance)

    def _is_arithmetic(self, tree: Node) -> bool:
        return (
            tree.op in _ARITHMETIC
            and not _is_squared_norm(tree)
            and all(is_scalar(self.value(arg)) for arg in tree.args)
        )

    def _note(self, tree: Node, *, whole: bool = False) -> None:
        """The arrays and the values of functions within a term. Under a binder there is no one value to give."""
        inner = tree.args[0] if _is_squared_norm(tree) else tree
        for part in () if tree.op in _OPAQUE else inner.args[tree.op == "apply" :]:
            self._note(part)
        if _is_entry(tree) or whole or tree.op in ("transpose", "neg", "tuple", "law"):
            return
        with suppress(NoValue):
            value = self.value(tree)
            if STAND_IN in self.world.measure(tree)[1]:
                return
            if (inner.op in _NAMED if is_scalar(value) else bool(value.any())) and np.isfinite(value).all():
                self.parts.setdefault(tree, f"${latex(tree)}{self._opened(tree)}{_equals(value)}$")

    def _opened(self, tree: Node) -> str:
        """The terms of a short sum or product of numbers, or the formula of a derivative, each after its sign."""
        with suppress(NoValue):
            if tree.op == "derivative" and tree.args[2] == num(1) and is_scalar(self.value(tree.args[1])):
                from checks.search.worked.folding import folded

                slope = differentiate(tree.args[0], tree.args[1].text)
                same = slope and np.allclose(self.value(slope), self.value(tree), rtol=1e-4)
                return "=" + latex(folded(slope)) if slope and same else ""
            limits = tree.args[1].args if tree.op in _FOLDED and is_scalar(self.value(tree)) else ()
            if [each.op for each in limits] == ["le", "le"]:
                first, last = (int(self.value(end).item()) for end in (limits[0].args[0], limits[1].args[1]))
                terms = [substitute(tree.args[2], {tree.bound[0]: num(k)}) for k in range(first, last + 1)]
                if 1 < len(terms) <= _MOST_TERMS and all(is_scalar(self.value(term)) for term in terms):
                    self._exact = True
                    filled = node(_FOLDED[tree.op], *(self._filled(term, 0) for term in terms))
                    return ("=" if self._exact else r"\approx ") + dotted(latex(filled))
        return ""

    def _filled(self, tree: Node, depth: int) -> Node:
        """The outer arithmetic of a term, with numbers for its parts."""
        if tree.op in ("num", "const"):
            return tree
        if depth and self._is_arithmetic(tree):
            return tree.with_args(self._filled(arg, depth - (tree.op != "neg")) for arg in tree.args)
        value = self.value(tree)
        self._exact &= _sign(value) == "="
        digits = Node("num", text=np.format_float_positional(abs(value.item()), 5, fractional=False, trim="-"))
        return node("neg", digits) if value.item() < 0 else digits

    def side(self, tree: Node) -> str:
        """A long one is worked in fewer and larger parts."""
        value, stages = self.value(tree), {latex(tree): ""}
        self._note(tree, whole=True)
        stages.setdefault(self._opened(tree), "")
        for depth in (9 if size(tree) < _SHORT else 2, 1) if is_scalar(value) and self._is_arithmetic(tree) else ():
            self._exact = True
            filled = self._filled(tree, depth)
            if depth > 1 or size(tree) > _SHORT / 2:
                stages.setdefault(dotted(latex(filled)), "=" if self._exact else r"\approx ")
        stages.setdefault(_typeset(value), _sign(value))
        return f"${''.join(sign + text for text, sign in stages.items())}$"

    def premise(self, fact: Fact) -> str:
        """It is met with equality."""
        text = f"${' '.join(fact.text.split())}$"
        with suppress(NoValue):
            value = self.value(fact.body.args[0])
            text += f" (both sides are ${_typeset(value)}$)" * (fact.body.args[1].op != "num")
        return text

    def derived(self, seen: set[object]) -> Iterator[str]:
        """The definitions that the sides rest on, with the values of those that name one thing."""
        facts = (each for each in seen if isinstance(each, Fact) and each.kind in ("definition", "value") and each.text)
        for fact in sorted(facts, key=lambda fact: (fact.step, fact.text)):
            text = " ".join(fact.text.split())
            with suppress(NoValue):
                text += _equals(self.value(fact.head)) if fact.head.op == "sym" and r"\text" not in text else ""
            yield f"${text}$"


def _small_worlds(case: Construal, worlds: Worlds, mended: Node | None) -> Iterator[FloatWorld]:
    """Those of low dimension in which the link fails, and its repair still holds, so that it fails by its slip."""
    for largest in (2, 3) if mended else ():
        with suppress(NoValue):
            world = worlds.of(case.setting, worlds.first._replace(rounded=True, largest=largest), ())
            assert world and mended
            found, held = gap(world, case.relation), gap(world, mended)
            sound = found.valid.all() and (held.slack(mended.op) >= 0).all()
            met = all(gap(world, fact.body).tied.all() for fact in case.premises)
            if sound and met and (found.slack(case.relation.op) < 0).any():
                yield world


def _world(case: Construal, worlds: Worlds) -> FloatWorld:
    """Round numbers, unless the instances have to be moved to meet the premises. Raises NoValue."""
    world = worlds.of(case.setting, worlds.first._replace(rounded=True), ())
    if world and all(gap(world, fact.body).tied.all() for fact in case.premises):
        return world
    if (world := worlds.of(case.setting, worlds.first, case.premises)) is None:
        raise NoValue("an earlier relation cannot be met")
    return world


def witness(case: Construal, worlds: Worlds, mended: Node | None = None) -> dict[str, Any] | None:
    """An instance on which the relation fails, unless a side has only a stand-in for its value.

    Nor is there one for a link that merely does not follow from its `reasons`, which the instance need not meet.
    """
    with suppress(NoValue), np.errstate(all="ignore"):
        world = next(_small_worlds(case, worlds, mended), None) or _world(case, worlds)
        found = gap(world, case.relation)
        met = [gap(world, fact.body).seen for fact in case.premises]
        strict = case.relation.op in ("lt", "gt") and found.tied.all()
        failing = np.flatnonzero(found.tied if strict else found.slack(case.relation.op) < 0)
        keys = sorted(key for key in found.seen if isinstance(key, tuple))
        vague = case.reasons or not {STAND_IN, TABLE}.isdisjoint(found.seen) or any(k[0].endswith("()") for k in keys)
        if not failing.size or vague:
            return None
        seen = found.seen.union(*met)
        keys = sorted(key for key in seen if isinstance(key, tuple) and not key[0].endswith("()"))
        wholes, example = {key[0] for key in keys if len(key) == 1}, _FloatExample(world, failing[0])
        values = {
            latex(node("index", sym(key[0]), *map(num, key[1:])) if key[1:] else sym(key[0])): _block(
                lookup(world, key, world.root), failing[0]
            )
            for key in keys
            if len(key) == 1 or key[0] not in wholes
        }
        steps = [("take", f"${name}{_equals(value)}$") for name, value in values.items()]
        sides = [example.side(side) for side in case.relation.args]
        steps += [("then", text) for text in (*example.derived(seen), *list(example.parts.values())[:_MOST_PARTS])]
        laws = (each for each in seen if isinstance(each, Fact) and each.kind in ("law", "mean", "variance"))
        steps += [("holds", text) for text in sorted(f"${' '.join(each.text.split())}$" for each in laws if each.text)]
        steps += [("holds", example.premise(fact)) for fact in case.premises]
        steps += zip(("left", "right"), sides, strict=True)
        return {
            "kind": "numerical",
            "model": "ordinary values",
            "parameters": {},
            "values": {name: _plain(value) for name, value in values.items()},
            "link": "",
            "span": None,
            "sides": [_plain(_block(side, failing[0])) for side in (found.left, found.right)],
            "worked": [{"role": role, "text": text} for role, text in steps],
        }
    return None
