"""Notation that authors use in more than one sense, with the senses that we do not give it."""

from collections.abc import Callable, Iterator
from functools import partial

from checks.language.laws.formulas import rivals
from checks.language.notation import REAL, Notation
from checks.language.printer import latex
from checks.language.statement import Statement
from checks.language.tree import Node, node, num, sym
from checks.language.typecheck import known_type
from checks.language.usage.letters import letter

# The question that settles it, and what the other sense makes of a node.
Convention = tuple[str, Callable[[Node], Node]]
_THETA, _RATE = sym(r"\theta"), node("law", sym(r"\lambda"), text="exponential")


def _kind(tree: Node, types: Notation) -> str:
    return (known_type(tree, types) or REAL).kind


def _swapped(old: Node, new: Node, part: Node) -> Node:
    return new if part == old else part


def _other_laws(law: Node, *, has_rate: bool) -> Iterator[tuple[str, Node]]:
    *first, last = law.args or (num(1),)
    if law.text == "normal" and last.op == "sym" and letter(last.text) == r"\sigma":
        squared = law.with_args((*first, node("pow", last, num(2))))
        yield f"is `{latex(last)}` the standard deviation? Then write `{latex(squared)}`", squared
    elif law.text == "gamma" and last == node("div", num(1), _THETA):  # it was taken for a scale by its letter
        yield r"is `\theta` a rate? Then call it `\lambda`", law.with_args((*first, _THETA))
    elif law.text != "exponential" or (last.text in (r"\theta", r"\beta", r"\mu") and not has_rate):
        yield from ((f"is `{latex(law)}` given by {how}? Then write `{latex(new)}`", new) for how, new in rivals(law))


def _turned(types: Notation, part: Node) -> Node:
    jacobian = part.op == "derivative" and all(_kind(each, types) == "vector" for each in part.args[:2])
    return node("transpose", part) if jacobian else part


def _frobenius(types: Notation, part: Node) -> Node:
    bare = (part.op, part.text, len(part.args)) == ("norm", "", 1) and _kind(part.args[0], types) == "matrix"
    return node("norm", *part.args, text="F") if bare else part


def _by_entries(types: Notation, part: Node) -> Node:
    induced = part.op == "norm" and len(part.args) == 2 and _kind(part.args[0], types) == "matrix"
    return part.with_args((node("vec", part.args[0]), part.args[1])) if induced else part


def _rising(types: Notation, part: Node) -> Node:
    counted = part.op == "eigenvalue" and len(part.args) == 2
    if not counted or not (shape := (known_type(part.args[0], types) or REAL).shape):
        return part
    return part.with_args((part.args[0], node("add", shape[0], num(1), node("neg", part.args[1]))))


def _empirical(types: Notation, part: Node) -> Node:
    if part.op != "norm" or part.args[1:] != (known_type(part.args[0], types) or REAL).shape or not part.args[1:]:
        return part
    return node("div", node("norm", part.args[0]), node("sqrt", part.args[1]))


def _falling(part: Node) -> Node:
    return node("neg", part.with_args((node("neg", part.args[0]), part.args[1]))) if part.op == "order" else part


def other_conventions(statement: Statement) -> Iterator[Convention]:
    """Most leave any one statement as it is."""
    parts = {part for tree in (statement.conclusion, *statement.hypotheses) for part in tree.walk()}
    types = statement.notation
    for law in sorted((part for part in parts if part.op == "law"), key=repr):
        for question, other in _other_laws(law, has_rate=_RATE in parts):
            yield question, partial(_swapped, law, other)
    question = "does the derivative have a row for each entry of its variable? Then transpose the other side"
    yield question, partial(_turned, types)
    if not any((part.op, part.text) == ("norm", "F") for part in parts):
        yield r"which norm of a matrix is it? Write `\|A\|_F` or `\|A\|_{op}`", partial(_frobenius, types)
    yield "is the norm of a matrix that of its entries? Write it as a sum or a maximum", partial(_by_entries, types)
    yield r"do the eigenvalues rise? Write `\lambda_{\min}` and `\lambda_{\max}`", partial(_rising, types)
    yield r"is `\|x\|_n` the empirical norm? Define it", partial(_empirical, types)
    if not any(types.get(name, REAL).random for name in statement.free):
        yield r"is `x_{(1)}` the largest entry? We count from the smallest", _falling
