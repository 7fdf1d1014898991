"""What the arguments of chances, means and densities stand for."""

import re
from functools import cache

from checks.language.tree import PROPOSITIONS, Node

# These give a number that depends on the outcome only through the variables that they are conditioned on.
AVERAGES = frozenset({"prob", "expect", "var", "cov", "corr"})
# These are about whole laws, and never depend on the outcome.
OF_LAWS = frozenset({"entropy", "information", "mass", "kl", "tv", "hellinger", "sd", "lpnorm", "esssup", "orlicz"})
OF_LAWS |= {"largest", "atom", "proxy", "quantile", "chisquare", "eqlaw", "converges", "independent", "property"}
_MARKS = re.compile(r"\\(?:widehat|widetilde|overline|mathbf) ?|\^\*|\^\{\*\}|'")


@cache
def frozen(average: Node) -> tuple[Node, ...]:
    """The parts that a mean, a chance or a density takes at the outcome outside it."""
    inside = (arg for arg in average.args if arg.op not in AVERAGES | OF_LAWS)
    return tuple(each for arg in inside for each in ((arg,) if arg.op == "frozen" else frozen(arg)))


@cache
def exposed(tree: Node, random: frozenset[str]) -> frozenset[str]:
    """The random symbols whose values, and not only whose laws, the tree depends on."""
    if tree.op == "sym" or random.isdisjoint(tree.free):
        return tree.free & random
    if tree.op == "under":
        named = frozenset().union(*((each.args[0] if each.op == "sim" else each).free for each in tree.args[1:]))
        inner = frozenset().union(*(exposed(arg, random) for arg in tree.args[0].args))
        return inner - named if named & random else exposed(tree.args[0], random)
    parts = tree.args[:0] if tree.op in OF_LAWS else tree.args
    if tree.op in AVERAGES or tree.op == "sim":
        conditions = tree.args[0].args[1:] if tree.args[0].op == "given" else ()
        parts = (*(each for each in conditions if each.op not in PROPOSITIONS), *tree.args[1:] * (tree.op == "sim"))
    if tree.op in AVERAGES | OF_LAWS:
        parts = (*parts, *(each.args[0] for each in frozen(tree)))
    return frozenset().union(*(exposed(part, random) for part in parts)) - set(tree.bound)


def axis(argument: Node, apart: frozenset[str] = frozenset()) -> tuple[str, Node]:
    r"""The variable that an argument of a density is a value of, and that value: \theta for \hat\theta or \theta=0.

    The symbols in `apart` keep their marks.
    """
    subject, value = argument.args if argument.op == "eq" else (argument, argument)
    subject = subject.args[0] if subject.op == "index" else subject
    name = _MARKS.sub("", subject.text) if subject.op == "sym" else ""
    return subject.text if name and subject.text in apart else lowered(name), value


def lowered(name: str) -> str:
    r"""The letter for the values of a variable: x for X, and \theta for \Theta."""
    return re.sub(r"^\\?[A-Z]", lambda match: match[0].lower(), name)
