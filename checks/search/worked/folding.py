"""A formula that a rule has made, as a person would have written it."""

from contextlib import suppress

from checks.language.tree import Node, node, num, rewrite
from checks.proof.wording.tidying import tidied
from checks.search.worked.numerals import as_numeral, is_rounded
from checks.values.digits import show
from checks.values.evaluate import evaluate
from checks.values.numbers import Undefined, Unknown, is_exact
from checks.values.work import allowance

_WORK, _SHORT = 2000, 8


def folded(tree: Node) -> Node:
    """With the arithmetic on numbers done, where that gives a short fraction."""
    return rewrite(tree, lambda part: _computed(_unwrapped(part)))


def _computed(tree: Node) -> Node:
    if tree.op in ("add", "mul", "div", "neg", "pow", "exp", "gamma") and not tree.free:
        with suppress(Unknown, Undefined), allowance(_WORK):
            if is_exact(value := evaluate(tree, {})) and len(show(value)) < _SHORT and not is_rounded(value):
                return as_numeral(value, _SHORT) or tree
    return tidied(tree)


def _unwrapped(tree: Node) -> Node:
    """Without what a formula of a law or a rule of differentiation leaves behind, and with a product's sign first."""
    args = tree.args
    if tree.op in ("add", "mul") and not args[1:]:
        return args[0]
    if tree.op == "neg" and args[0].op == "neg":
        return args[0].args[0]
    if (tree.op == "pow" and args[1] == num(0)) or (tree.op == "mul" and num(0) in args):
        return num(int(tree.op == "pow"))
    if tree.op == "div" and args[0] == num(1) and args[1].op == "div":
        return node("div", *args[1].args[::-1])
    if tree.op in ("mul", "div") and any(arg.op == "neg" for arg in args):
        size = tidied(tree.with_args(arg.args[0] if arg.op == "neg" else arg for arg in args))
        return node("neg", size) if sum(arg.op == "neg" for arg in args) % 2 else size
    return tree
