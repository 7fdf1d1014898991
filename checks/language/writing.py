r"""Writing definitions into the formulas that use them.

A definition is a function of all the symbols that it mentions. So binders capture them, where `substitute` would
rename: with `y=x^2`, `\int y\,dx` is `\int x^2\,dx`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from checks.errors import ReadError
from checks.language.parser.cursor import MAX_DEPTH, MAX_NODES
from checks.language.tree import Node, num, scoped, substitute

Written = tuple[Node, frozenset[str]]

_TOO_LARGE = "the statement is too large once the definitions are written out"
_MOST_LEVELS = 2 * MAX_DEPTH


class Unfolder:
    def __init__(self, values: Mapping[str, Node]) -> None:
        self.values = values
        self._known: dict[tuple[str, frozenset[str]], Written] = {}
        self._mentions: dict[str, frozenset[str]] = {}

    def mentions(self, name: str) -> frozenset[str]:
        """The symbol, and all that its definition mentions at any remove."""
        if name not in self._mentions:
            found, pending = {name}, [name]
            while pending:
                if (each := pending.pop()) in self._mentions:
                    found |= self._mentions[each]
                elif each in self.values:
                    pending += self.values[each].free - found
                    found |= self.values[each].free
            self._mentions[name] = frozenset(found)
        return self._mentions[name]

    def reach(self, names: Iterable[str]) -> frozenset[str]:
        """The symbols with no definition that these rest on."""
        return frozenset(each for name in names for each in self.mentions(name) if each not in self.values)

    def written(self, tree: Node) -> Written:
        """The tree, and the names of the definitions that went into it."""
        used: set[str] = set()
        return _bounded(self._write(tree, frozenset(), (), used, 0)), frozenset(used)

    def _value(self, name: str, bound: frozenset[str], within: tuple[str, ...], used: set[str], level: int) -> Node:
        if name in within:
            others = "".join(f", through `{other}`" for other in within[within.index(name) + 1 :][:1])
            raise ReadError(f"`{name}` is defined by itself{others}")
        key = name, bound and bound & self.mentions(name)
        if key not in self._known:
            inner = {name}
            value = self._write(self.values[name], key[1], (*within, name), inner, level + 1)
            self._known[key] = _bounded(value), frozenset(inner)
        used |= self._known[key][1]
        return self._known[key][0]

    def _write(self, tree: Node, bound: frozenset[str], within: tuple[str, ...], used: set[str], level: int) -> Node:
        def write(part: Node, *binding: str) -> Node:
            return self._write(part, bound.union(binding), within, used, level + 1)

        if all(name in bound or name not in self.values for name in tree.free):
            return tree
        if level > _MOST_LEVELS:
            raise ReadError(_TOO_LARGE)
        if tree.op == "sym":
            return self._value(tree.text, bound, within, used, level)
        if tree.op == "derivative":
            body, variable, order = tree.args
            result = tree.with_args((write(body, variable.text), variable, write(order)))
            point = write(variable)
            return result if point == variable else substitute(result, {variable.text: point})
        result = tree.with_args(write(arg, *tree.bound * (k < scoped(tree))) for k, arg in enumerate(tree.args))
        return _bounded(_reduced(result, tree)) if tree.op in ("apply", "index", "pow") else result


def _reduced(tree: Node, original: Node) -> Node:
    """Apply a function that has been written in, and square the root that solved the definition of a square."""
    head, *arguments = tree.args
    if tree.op == "pow":
        return head.args[0] if (head.op, head.text, arguments) == ("sqrt", "solved", [num(2)]) else tree
    if head.op == "lambda":
        if len(arguments) != len(head.bound):
            raise ReadError(f"`{original.args[0].text}` is used with another number of arguments", tree.span or (0, 0))
        return substitute(head.args[1], dict(zip(head.bound, arguments, strict=True)))
    if head.op in ("prime", "gradient") and (function := head.args[0]).op == "lambda" and len(function.bound) == 1:
        point, order = arguments[0], (*head.args, num(1))[1]
        if point.op == "sym" and point.text not in function.free:
            body = substitute(function.args[1], {function.bound[0]: point})
            return Node("derivative", (body, point, order), span=tree.span)
    return tree


def _bounded(tree: Node) -> Node:
    """Definitions that build on each other can double a formula at every step."""
    level, size = [tree], 0
    for _ in range(_MOST_LEVELS):
        level = [arg for part in level for arg in part.args]
        size += len(level)
        if not level or size > MAX_NODES:
            break
    if level:
        raise ReadError(_TOO_LARGE)
    return tree
