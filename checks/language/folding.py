"""Writing unfolded formulas with the symbols that were defined for their parts, for people to read."""

import re
from collections.abc import Mapping
from contextlib import suppress

from checks.errors import ReadError
from checks.language.notation import Notation
from checks.language.parser import parse
from checks.language.printer import latex
from checks.language.tree import CONNECTIVES, RELATIONS, Node, node, num, substitute, sym

# A body, what abbreviates it, and the parameters of both.
Rule = tuple[Node, Node, tuple[str, ...]]


def _match(pattern: Node, tree: Node, parameters: tuple[str, ...], values: dict[str, Node]) -> bool:
    if pattern.op == "sym" and pattern.text in parameters:
        return values.setdefault(pattern.text, tree) == tree
    if (pattern.op, pattern.text, len(pattern.args)) != (tree.op, tree.text, len(tree.args)):
        return False
    return all(_match(*pair, parameters, values) for pair in zip(pattern.args, tree.args, strict=True))


def _fold(tree: Node, rules: list[Rule]) -> Node:
    for body, head, parameters in rules:
        values: dict[str, Node] = {}
        if _match(body, tree, parameters, values):
            return substitute(head, {name: _fold(value, rules) for name, value in values.items()})
    return tree.with_args(_fold(arg, rules) for arg in tree.args)


def _rules(definitions: Mapping[str, Node], notation: Notation) -> list[Rule]:
    """The largest first. Bodies are printed and read back, as the formulas that they are matched against have been."""
    rules = []
    for name, value in definitions.items():
        parameters, body = (value.bound, value.args[1]) if value.op == "lambda" else ((), value)
        head = node("apply", sym(name), *map(sym, parameters)) if parameters else sym(name)
        forms = [(body, head), *([(body.args[0], node("pow", head, num(2)))] if body.op == "sqrt" else [])]
        for form, short in forms if body.args and body.op not in RELATIONS | CONNECTIVES else ():
            with suppress(ReadError):
                rules.append((parse(latex(form), notation), short, parameters))
    return sorted(rules, key=lambda rule: -sum(1 for _ in rule[0].walk()))


def folded_lines(lines: list[str], definitions: Mapping[str, Node], notation: Notation) -> list[str]:
    r"""The lines with each formula between \( and \) folded."""
    rules = _rules(definitions, notation)

    def fold(match: re.Match[str]) -> str:
        try:
            return rf"\({latex(_fold(parse(match[1], notation), rules), notation)}\)"
        except ReadError:
            return match[0]

    return [re.sub(r"\\\((.*?)\\\)", fold, line) for line in lines] if rules else lines
