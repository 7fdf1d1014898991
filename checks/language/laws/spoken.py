"""What words say of laws and of how variables depend on each other, as formulas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from checks.errors import ReadError
from checks.language.definitions import jointly, unused
from checks.language.laws import LAWS
from checks.language.notation import REAL, Notation, Type
from checks.language.tree import Node, conjunction, conjuncts, node, num, rewrite, sym

_MODES = {"in probability": "p", "in distribution": "d"}


def _given(part: Node, types: Notation) -> Node:
    """To be given what is not random changes nothing."""
    *subjects, condition = part.args[0].args
    alike = [node("property", node("tuple", *subjects), text="identically distributed")] * (part.text == "iid given")
    if any(types.get(name, REAL).random for name in condition.free):
        subjects = [node("given", node("tuple", *subjects), condition)]
    return conjunction([node("independent", *subjects), *alike])


def _martingale(part: Node, types: Notation) -> Node:
    subject, i, steps = part.args[0].args[0], sym("i"), part.text != "martingale differences"
    run, before = subject.args[0] if subject.op in ("slice", "index") else subject, node("add", i, num(-1))
    if not (shape := types.get(run.text, REAL).shape):
        raise ReadError(r"list the terms of a martingale, as in M_1,\ldots,M_n", part.span or (0, 0))
    mean = node("expect", node("given", node("index", run, i), node("slice", run, num(1), before)))
    limits = [node("le", num(2), i), node("le", i, shape[0])] * steps
    relation = node(
        {"above": "ge", "below": "le"}.get(part.text.split()[-1], "eq"),
        mean,
        node("index", run, before) if steps else num(0),
    )
    return node("forall", node("tuple", i), node("and", *limits), relation)


def _stochastic_order(link: Node) -> Node:
    """X = Y + O_p(r) says that (X - Y)/r stays bounded in probability, and with o_p that it tends to zero."""
    *rest, term = link.args[1].args if link.args[1].op == "add" else link.args[1:]
    if term.op not in ("bigO", "littleo") or not term.text:
        return link
    ratio = node("add", link.args[0], *(node("neg", each) for each in rest)) if rest else link.args[0]
    ratio = ratio if term.args[0] == num(1) else node("div", ratio, term.args[0])
    target, mode = (term.with_args([num(1)]), "bounded") if term.op == "bigO" else (num(0), "p")
    return Node("converges", (ratio, target), mode, link.span)


class _SpokenWriter:
    """A law that is only named gets symbols of its own for its parameters, which are `found` with their types."""

    def __init__(self, trees: Sequence[Node], types: Notation) -> None:
        self.trees, self.types, self.found = trees, types, dict[str, Type]()

    def _parameter(self, letters: str, shape: tuple[Node, ...]) -> Node:
        symbol = unused(letters, self.trees, {**self.types, **self.found})
        self.found[symbol.text] = Type(("real", "vector", "matrix")[len(shape)], shape)
        return symbol

    def _law(self, name: str, subject: Node) -> Node:
        if name != "normal":
            return node("law", *(self._parameter("abc", ()) for _ in LAWS[name].parameters), text=name)
        kind = self.types.get(subject.args[0].text if subject.op == "index" else subject.text, REAL)
        shape = (kind.item or REAL).shape if subject.op == "index" else kind.shape
        shape = (num(len(subject.args)),) if subject.op == "tuple" else shape
        means = (
            part.args[1]
            for tree in self.trees[1:]
            if (part := tree.args[2] if tree.op == "forall" else tree).op == "eq"
            and part.args[0] == node("expect", subject)
        )
        mean = next(means, None) or self._parameter("mabc", shape)
        return node("law", mean, self._parameter("VWS" if shape else "vws", shape * 2), text=name)

    def assumed(self, part: Node) -> Node:
        if part.op != "property" or not part.text.startswith("law "):
            return part
        subject = part.args[0] if part.args[0].args[1:] else part.args[0].args[0]
        if part.text != "law uniform":
            return node("sim", subject, self._law(part.text.removeprefix("law "), subject))
        if (region := part.args[1]).op == "cap" and [each.text for each in region.args] == ["Z", "[]"]:
            return node("sim", subject, node("law", *region.args[1].args, text="discreteuniform"))
        if region.op != "interval":
            raise ReadError("in words, a uniform law is read on an interval or on a run of integers")
        return node("sim", subject, node("law", *part.args[1].args, text="uniform"))

    def rule(self, part: Node) -> Node:
        words = part.text if part.op == "property" else ""
        if words in ("independent given", "iid given"):
            return _given(part, self.types)
        if words in _MODES and len(part.args[0].args) == 2:
            return replace(part, op="converges", args=part.args[0].args, text=_MODES[words])
        return _martingale(part, self.types) if words.startswith("martingale") else part


def with_words(trees: Sequence[Node], types: Notation) -> tuple[list[Node], dict[str, Type]]:
    writer = _SpokenWriter(trees, types)
    conclusion, *hypotheses = (rewrite(tree, writer.rule) for tree in trees)
    conclusion = rewrite(conclusion, lambda part: _stochastic_order(part) if part.op == "eq" else part)
    lawful = [rewrite(link, writer.assumed) for each in hypotheses for link in conjuncts(each)]
    if not writer.found:
        return [conclusion, *lawful], {}
    result = jointly([conclusion, *lawful], known := {**types, **writer.found})
    return result, {name: kind for name, kind in known.items() if name not in types}
