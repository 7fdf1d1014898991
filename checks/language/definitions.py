"""Definitions among the hypotheses of a standalone statement, and the conventional ones that go unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from checks.errors import ReadError
from checks.language import names
from checks.language.declarations import names_in
from checks.language.normal import solve_definition
from checks.language.notation import MATRIX, REAL, VECTOR, Notation, Type, family, function
from checks.language.tokens import canonical, pairs, tokenize
from checks.language.tree import Node, node, num, substitute, sym
from checks.language.typecheck import ARRAYS, SCALARS, type_of
from checks.language.usage.randomness import is_random

# The text of an equation such as f(z)=z that is about one point, and defines no function.
AT_A_POINT = "at a point"
_FROM_POINT = re.compile(r"(?<![a-zA-Z])(?:([a-z])_[ij]-\1|([a-z])-\2_[ij])(?![_a-zA-Z^])")


def usual(formulas: Sequence[str], taken: Notation) -> list[str]:
    """Beside a normal law an undefined phi is its density, and beside a function f, an undefined f^* is its infimum."""
    mentions = [(name.stem, after) for formula in formulas for name, after in names_in(formula)]
    gaussian = any(stem in (r"\Phi", r"\mathcal N") or (stem, after) == ("N", "(") for stem, after in mentions)
    called = r"\phi" not in taken and {after for stem, after in mentions if stem == r"\phi"} == {"("}
    found = [r"\phi(x)=\frac{\exp(-x^2/2)}{\sqrt{2\pi}}"] * (gaussian and called)
    for letter in "fF":
        afters = {after for stem, after in mentions if stem == f"{letter}^*"}
        said = any(stem == f"{letter}^*" for text in formulas[1:] for stem in (name.stem for name, _ in names_in(text)))
        if afters and "(" not in afters and not said and (letter, "(") in mentions and f"{letter}^*" not in taken:
            found.append(rf"{letter}^*=\inf_\zeta {letter}(\zeta)")
    return found


def owners(formulas: Sequence[str]) -> dict[str, tuple[str, Type]]:
    r"""The arrays whose entries go by another letter: `x_i` of `\mathbf x`, and `a_{ij}` of A.

    In `x_i-x` the letter alone is a number, so only the family `x_\cdot` is an alias.
    """
    mentions = [name for formula in formulas for name, _ in names_in(formula)]
    bare = {name.stem for name in mentions if not name.subscript}
    found = {}
    for name in (name for name in mentions if name.stem not in bare):
        double = re.fullmatch(r"_\{[a-z0-9],?[a-z0-9]\}", name.subscript)
        letters = [name.stem, name.stem.title()] if double else [name.stem]
        spellings = [font + letter for letter in letters for font in ("\\mathbf ", "\\vec ", "\\vec", "")]
        if owner := next((spelling for spelling in spellings if spelling in bare), None):
            found[name.stem] = owner, MATRIX if double else VECTOR
    said = " ".join(map(canonical, formulas))
    if not re.search(r"\\\||\\top|\\langle|\\mathbb R\^|\\mathbf", said):  # a point beside a design on the line
        points = (first or second for first, second in _FROM_POINT.findall(said))
        found |= {rf"{letter}_\cdot": (rf"\mathbf {letter}", VECTOR) for letter in points}
    return found


@contextmanager
def about(hypothesis: str) -> Iterator[None]:
    try:
        yield
    except ReadError as error:
        raise ReadError(f"in the hypothesis `{hypothesis[:200]}`: {error}") from error


def defined(text: str, taken: set[str]) -> dict[str, Type]:
    """`f(x,y)=...` defines a function, and `a_n=...` a sequence, if n is on the right and `a` is not."""
    tokens = tokenize(text)
    texts, paired = [token.text for token in tokens], pairs(tokens)
    name = names.read_name(texts, paired, 0, len(texts))
    if name is None or name.primes or name.stem in names.FUNCTIONS or name.stem in names.PREFIXES:
        return {}
    rest = texts[name.end :]
    if rest[:1] == ["("] and name.end in paired and name.stem not in ("E", "P"):
        inner, after = texts[name.end + 1 : paired[name.end]], texts[paired[name.end] + 1 :]
        listed = all(map(names.is_letter, inner[::2])) and set(inner[1::2]) <= {","}
        # `\Phi(z)=0.95` is a condition on z, where `f(x)=x^2` holds for every x.
        general = listed and not set(inner[::2]).isdisjoint(after) and name.stem not in after
        return {name.whole: function()} if general and after[:1] == ["="] else {}
    index = name.subscript[1:]
    running = names.is_letter(index) and index in rest and index not in "UVWXYZ"  # a moment is named after its variable
    if rest[:1] == ["="] and running and name.stem not in {*taken, *rest}:
        return {name.stem + r"_\cdot": family()}
    return {}


def definition(tree: Node, types: Notation) -> tuple[str, Node] | None:
    """The symbol that a hypothesis defines and its value, where that value is to be written in."""
    if tree.op != "eq" or tree.text == AT_A_POINT:
        return None
    left, right = tree.args
    if left.op == "apply" and all(arg.op == "sym" for arg in left.args) and left.args[0].text in types:
        value = node("lambda", node("tuple", *left.args[1:]), right)
        recursive = left.args[0].text in right.free
        particular = len(left.args) == 2 and left.args[1].text.endswith(("^*", "_*", "_0"))
        return None if recursive or particular or right.free.isdisjoint(value.bound) else (left.args[0].text, value)
    if left.op == "sym" and is_random(right, types) and left.text not in right.free:
        return left.text, right
    if left.op == "pow" and left.args[0].op == "sym" and left.args[1] == num(2) and is_random(right, types):
        return None if is_random(left, types) else (left.args[0].text, solve_definition(tree, left.args[0].text, types))
    return None


def means(types: Notation) -> dict[str, Node]:
    """A bar over a vector is its mean, unless declared otherwise."""
    found: dict[str, Node] = {}
    for name, kind in types.items():
        listed = kind.kind == "family" and name.endswith(r"_\cdot") and "n" in types
        if listed or (kind.kind == "vector" and kind.shape and "_" not in name):
            index, size = sym("i"), sym("n") if listed else kind.shape[0]
            barred = names.join([r"\overline", name.removesuffix(r"_\cdot")])
            conditions = node("and", node("le", num(1), index), node("le", index, size))
            member = node("apply" if listed else "index", sym(name), index)
            total = node("sum", node("tuple", index), conditions, member)
            spellings = [barred, *[f"{barred}_{size.text}"] * (size.op == "sym")]
            found |= {each: node("div", total, size) for each in spellings if each not in types}
    return found


def unused(letters: str, trees: Sequence[Node], types: Notation) -> Node:
    taken = {part.text for tree in trees for part in tree.walk()} | types.keys()
    candidates = (letter + "'" * primes for primes in count() for letter in letters)
    return sym(next(name for name in candidates if name not in taken))


def jointly(trees: list[Node], types: dict[str, Type]) -> list[Node]:
    r"""`(X,Y)\sim\ldots` makes X and Y the components of a new random vector."""
    for k in range(1, len(trees)):
        subject = trees[k].args[0] if trees[k].op == "sim" else trees[k]
        subject = subject.args[0] if subject.op == "transpose" else subject
        if subject.op == "tuple" and all(part.op == "sym" for part in subject.args):
            vector = unused("ZWV", trees, types)
            types[vector.text] = Type("vector", (num(len(subject.args)),), random=True)
            trees[k] = trees[k].with_args((vector, trees[k].args[1]))
            parts = {part.text: node("index", vector, num(place)) for place, part in enumerate(subject.args, 1)}
            trees = [substitute(tree, parts) for tree in trees]
    return trees


def directional(conclusion: Node, hypotheses: Sequence[Node], types: dict[str, Type]) -> Node:
    """A gradient equals g when the derivative in every direction h is the inner product of g and h."""
    if conclusion.op != "eq" or conclusion.args[0].op != "derivative":
        return conclusion
    (body, variable, order), gradient = conclusion.args[0].args, conclusion.args[1]
    kind = types.get(variable.text, REAL)
    if kind.kind not in ARRAYS or order != num(1) or type_of(body, types).kind not in SCALARS:
        return conclusion
    if any(types.get(name, REAL).random for name in body.free):
        return conclusion  # the variable may be a parameter of a law, which a substitution would not reach
    trees = [conclusion, *hypotheses]
    direction, step = unused("hvu" if kind.kind == "vector" else "HVU", trees, types), unused("ts", trees, types)
    types[direction.text] = kind
    moved = substitute(body, {variable.text: node("add", variable, node("mul", step, direction))})
    slope = node("apply", node("prime", node("lambda", node("tuple", step), moved), order), num(0))
    row = kind.kind == "vector" and type_of(gradient, types).kind == "matrix"
    paired = Node("mul", (gradient if row else node("transpose", gradient), direction), span=gradient.span)
    return conclusion.with_args((slope, paired if kind.kind == "vector" else node("tr", paired)))
