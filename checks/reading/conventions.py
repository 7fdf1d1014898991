"""Definitions that go unsaid: a bar is a mean, and the blocks of a symmetric matrix mirror each other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checks.language.facts import slot
from checks.language.printer import latex
from checks.language.tree import Node, conjuncts, node, num, sym
from checks.reading.learning import Learned
from checks.reading.setting import ArrayShape, Types

_BAR = re.compile(r"\\overline ?(\\?[A-Za-z]+|\\mathbf .)(?:_n)?")
_PART = re.compile(r"(?P<stem>.+?)_\{?(?P<zero>0,)?(?P<minus>-)?(?P<set>[A-Z])(?P<rest>\^c)?\}?")
_TRUTH = re.compile(r"\\(?:beta|theta)(?:_0|\^\*|\^0)")
_LOWER_BLOCK = re.compile(r"(.+)_\{21\}")


def _ranges(parts: Sequence[Node]) -> dict[str, tuple[Node, list[Node]]]:
    """For each symbol with members that are summed over: such a member, and the sums around it from the outside in."""
    found: dict[str, tuple[Node, list[Node]]] = {}

    def visit(tree: Node, sums: list[Node]) -> None:
        if tree.op == "index" and tree.args[0].op == "sym":
            own = [each for place in tree.args[1:] for each in sums if each.bound == (place.text,)]
            if len(own) == len(tree.args) - 1 and all(len(conjuncts(each.args[1])) == 2 for each in own):
                found.setdefault(tree.args[0].text, (tree, own))
        for arg in tree.args:
            visit(arg, [*sums, tree] if tree.op in ("sum", "prod") else sums)

    for part in parts:
        visit(part, [])
    return found


def _mean(member: Node, sums: Sequence[Node]) -> Node:
    def total(term: Node) -> Node:
        for each in reversed(sums):
            term = node("sum", *each.args[:2], term)
        return term

    return node("div", total(member), total(num(1)))


def _subvectors(trees: Sequence[Node], sets: frozenset[str]) -> Iterator[tuple[Learned, str]]:
    r"""Under a norm, `v_S` is a part of v. The true coefficients `\beta_0` or `\beta^*` have their support in S."""
    norms = (part for tree in trees for part in tree.walk() if part.op == "norm")
    for name in sorted(frozenset().union(*(norm.free for norm in norms))):
        if (
            (match := _PART.fullmatch(name))
            and match["set"] in sets
            and not re.match(r"[A-Z]|\\(?:widehat)?\\?Sigma", name)
        ):
            whole, outside = sym(match["stem"] + "_0" * bool(match["zero"])), match["minus"] or match["rest"]
            region = node("complement", sym(match["set"])) if outside else sym(match["set"])
            yield ("definition", sym(name), node("subvector", whole, region)), rf"{name}\text{{ is a part of }}{whole}"
    for name in sorted(frozenset().union(*(tree.free for tree in trees))) if sets else ():
        if _TRUTH.fullmatch(name):
            yield ("trait", sym(name), sym("sparse")), rf"{name}\text{{ is supported on }}{min(sets)}"


def index_sets(text: str) -> frozenset[str]:
    """The capitals whose complement stands as a subscript."""
    return frozenset("".join(found) for found in re.findall(r"[{,]\s*-\s*([A-Z])\s*\}|[{,]\s*([A-Z])\^\{?c\}?\}", text))


def conventions(trees: Sequence[Node], types: Types, prose: str, sets: frozenset[str]) -> Iterator[tuple[Learned, str]]:
    """Each with its text. `sets` are the document's sets of indices."""
    yield from _subvectors(trees, sets)
    ranges, heads = (
        _ranges(trees),
        {slot(part): part for tree in trees for part in tree.walk() if part.op in ("sym", "index")},
    )
    called = {part.args[0].text for tree in trees for part in tree.walk() if part.op == "apply"}
    x = sym("x")
    normal = re.search("normal|gaussian", prose) or any(part.text == "normal" for each in trees for part in each.walk())
    if r"\phi" in called and normal:
        standard = node("pdf", node("law", num(0), num(1), text="normal"), x)
        yield ("definition", node("apply", sym(r"\phi"), x), standard), r"\phi\text{ is the standard normal density}"
    for name in sorted(called):
        if name.startswith(r"\dot") and (plain := name.removeprefix(r"\dot").strip()) in called:
            slope = node("apply", node("prime", sym(plain), num(1)), x)
            yield ("definition", node("apply", sym(name), x), slope), f"{name}={plain}'"
    if types.shapes.get("Y") == ArrayShape(sym("n")) and "y" not in types.shapes:
        yield ("definition", node("index", sym("Y"), sym("i")), node("index", sym("y"), sym("i"))), "Y_i=y_i"
    for member, sums in ranges.values():
        # With groups of n_i members, n is the number of them all.
        sizes = [conjuncts(each.args[1])[1].args[1] for each in sums]
        if len(sums) == 2 and slot(sizes[1]) == "n_" and sizes[0] != sym("n") and "n" in heads:
            yield (
                ("definition", sym("n"), node("sum", *sums[0].args[:2], sizes[1])),
                rf"n\text{{ counts the }}{latex(member)}",
            )
    for name, head in heads.items():
        if (bar := _BAR.fullmatch(name.rstrip("_"))) and (bar[1] in ranges or bar[1] in types.shapes):
            i = sym("i")
            member, sums = ranges.get(
                bar[1], (node("index", sym(bar[1]), i), [node("sum", node("tuple", i), node("and"))])
            )
            if (kept := len(head.args[1:])) < len(sums):
                head = node("index", head.args[0], *member.args[1 : kept + 1]) if kept else head
                yield (
                    ("definition", head, _mean(member, sums[kept:])),
                    rf"{latex(head)}\text{{ is the mean of }}{latex(member)}",
                )
        elif (
            (block := _LOWER_BLOCK.fullmatch(name))
            and (other := block[1] + "_{12}") in heads
            and block[1] in (r"\Sigma", r"\Lambda", r"\sigma")
        ):
            yield ("definition", head, node("transpose", sym(other))), rf"{name}={other}^\top"
